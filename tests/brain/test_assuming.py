import io
import random
from datetime import datetime

import pytest

from pybrain import Brain, Domain, Event, Fact, InputError
from pybrain.reason import TheoryLayer

STORY = """Mary went to the kitchen. Mary picked up the key. Tom is a cat. Every cat is an animal.
The timeout of the session is 30 minutes. The status of A-17 is open. Tickets expire after 3 days. T1 is a ticket."""


def exported(brain):
    brain.export(text := io.StringIO())
    return text.getvalue()


@pytest.fixture
def brain():
    with Brain() as brain:
        brain.tell(STORY)
        before = exported(brain)
        yield brain
        assert exported(brain).splitlines()[1:][: before.count("\n") - 1] == before.splitlines()[1:]
        assert (brain.ask("Where is the key?").value, brain.ask("Is Tom an animal?").value) == ("kitchen", True)


@pytest.mark.parametrize(
    ("assume", "question", "value"),
    [
        ("Bob is a cat.", "Is Bob an animal?", True),
        ("Tom is not a cat.", "Is Tom a cat?", False),
        ("The timeout of the session is 5 minutes.", "What is the timeout of the session?", "5 minutes"),
        ("The timeout of the session is 5 minutes.", "Is the timeout of the session 30 minutes?", False),
        (
            ["The timeout of the session is 5 minutes.", "The timeout of the session is 1 hour."],
            "What is the timeout of the session?",
            "1 hour",
        ),
        ("The status of A-17 is paid.", "What is the status of A-17?", "paid"),
        ("Mary went to the garden.", "Where is the key?", "garden"),
        ("Mary went to the garden. She dropped the key.", "What is Mary carrying?", []),
        ("Cats are afraid of mice.", "Is Tom afraid of mice?", True),
        ("Tickets expire after 5 days.", "Does T1 expire after 5 days?", True),
        ("Tom is red.", "Where is Mary?", "kitchen"),
        (TheoryLayer("paid", [Fact("A-17", "status", "paid")]), "What is the status of A-17?", "paid"),
        (TheoryLayer("moved", [Fact("Mary", "IS_IN", "garden")]), "Is Mary in the garden?", True),
        (TheoryLayer("moved", [Fact("Mary", "IS_IN", "garden")]), "Where is Mary?", "garden"),
    ],
)
def test_an_assumption_prevails_for_one_question(brain, assume, question, value):
    last = len(brain)
    answer = brain.ask(question, assume=assume)
    assert (answer.verdict, answer.value, len(brain)) == ("supported", value, last)
    assert all(one == brain.evidence(one.step) for one in answer.evidence)
    assert answer.provenance["assumed"]


def test_an_assumed_event_that_cannot_happen_is_conflicting(brain):
    answer = brain.ask("Who has the key?", assume="Tom dropped the key.")
    assert (answer.verdict, "which is assumed" in answer.explanation) == ("conflicting", True)


def test_an_assumed_attribute_hides_one_that_a_fact_states(brain):
    brain.append(Fact("B-2", "status", "open"))
    assert brain.ask("What is the status of B-2?", assume="The status of B-2 is paid.").value == "paid"


def test_an_event_is_assumed_at_the_moment_of_the_question(brain):
    assert brain.ask("What is Mary carrying?", 1, assume="Mary picked up the lamp.").value == ["lamp"]
    assert brain.ask("Where is Mary?", 99, assume="Mary went to the hall.").reason == "step_out_of_range"
    timed = Brain()
    timed.extend(
        Event("Ann", "enters", place, time=datetime(2026, 1, day)) for day, place in [(1, "hall"), (9, "yard")]
    )
    assert timed.ask("Where is the key?", datetime(2026, 1, 5), assume="Ann picked up the key.").value == "hall"


def test_an_assumed_event_follows_the_brains_own_actions():
    domain = Domain()

    @domain.action("teleports", needs=("object",))
    def teleports(scene, event):
        scene.place(event.actor, event.object)

    brain = Brain(domain=domain)
    brain.append(Event("Ann", "teleports", "moon"))
    assert brain.ask("Where is the key?", assume="Ann picked up the key.").value == "moon"


def test_a_stored_layer_is_assumed_by_its_name(brain):
    step = brain.concepts.save_layer(TheoryLayer("no cats", hides=[Fact("?x", "IS_A", "cat")]))
    assert brain.ask("Is Tom an animal?", assume="no cats").verdict == "unsupported"
    with pytest.raises(InputError, match="'no cat' was not understood, and the stored layers are: no cats"):
        brain.ask("Is Tom an animal?", assume="no cat")
    with pytest.raises(InputError, match="not understood"):
        brain.ask("Is Tom an animal?", step - 1, assume="no cats")


def test_a_layer_that_the_world_cannot_follow_is_not_ignored(brain):
    layer = TheoryLayer("lamp", [Fact("Mary", "HOLDS", "lamp")])
    assert brain.ask("How many objects is Mary carrying?", assume=layer).reason == "assumption_not_applicable"


@pytest.mark.parametrize(
    ("assume", "at", "message"),
    [
        ("Colourless ideas sleep, furiously", None, "not understood"),
        (" ", None, "empty"),
        (5, None, "text or a TheoryLayer"),
        ("Mary went to the hall.", [Event("Mary", "picks_up", "key")], "not at a window"),
    ],
)
def test_what_cannot_be_assumed_is_refused(brain, assume, at, message):
    with pytest.raises(InputError, match=message):
        brain.ask("Where is Mary?", at, assume=assume)


@pytest.mark.parametrize("seed", range(3))
def test_to_assume_events_is_to_tell_them_to_a_copy(seed):
    rng = random.Random(seed)

    def sentence():
        deed = rng.choice(["went to the hall", "went to the yard", "picked up the key", "dropped the key"])
        return f"{rng.choice(['Ann', 'Bob', 'Cy'])} {deed}."

    story, assumed = [" ".join(sentence() for _ in range(12)) for _ in range(3)], f"{sentence()} {sentence()}"
    supposing, told = Brain(), Brain()
    for one in (supposing, told):
        one.extend(range(1010))
        for number, text in enumerate(story):
            one.tell(text, source=str(number))
        one.forget("1")
        one.retract(len(one))
    told.tell(assumed)
    for question in (
        "Where is the key?",
        "Who has the key?",
        "Where is Ann?",
        "Who is in the hall?",
        "Is Bob in the yard?",
    ):
        ours, theirs = supposing.ask(question, assume=assumed), told.ask(question)
        assert (ours.verdict, ours.truth, ours.value) == (theirs.verdict, theirs.truth, theirs.value)
        assert ours.evidence == tuple(one for one in theirs.evidence if one.step <= len(supposing))


@pytest.mark.parametrize(
    ("assumed", "question", "value"),
    [
        ("mary went to the garden.", "Where is Mary?", "garden"),
        ("Mary dropped the Key. Mary went to the garden.", "Where is the key?", "kitchen"),
        ("John went to the Kitchen.", "Who is in the kitchen?", ["John", "Mary"]),
    ],
)
def test_an_assumed_event_means_the_stored_names_however_it_spells_them(brain, assumed, question, value):
    assert brain.ask(question, assume=assumed).value == value
