import random
from itertools import product

import pytest
from world_model import ITEMS, PEOPLE, minute, random_event

from pybrain import Event, InputError, InputTypeError
from pybrain.model.queries import Lookup

STORY = """Mary went to the cellar.
Mary took the key.
John went to the kitchen.
Mary went to the kitchen.
Mary gave John the key.
John went to the tower.
John took the lamp.
John dropped the key.
John went to the garden.
Peter died.
Susan is either in the tower or the garden.
Mary is no longer in the kitchen."""


def steps(answer):
    return [found.step for found in answer.evidence]


@pytest.mark.parametrize(
    ("question", "value", "text", "cited"),
    [
        ("Where is John?", "garden", "garden", [9]),
        ("Where is John at t=5?", "kitchen", "kitchen", [3]),
        ("Where is the lamp?", "garden", "garden", [7, 9]),
        ("Where is the key?", "tower", "tower", [6, 8]),
        ("What does John have at t=7?", ["key", "lamp"], "key, lamp", [5, 7]),
        ("STATE? time=7 entity=John attribute=inventory", ["key", "lamp"], "key, lamp", [5, 7]),
        ("What is Mary carrying?", [], "nothing", [2, 5]),
        ("Who has the key at t=2?", "Mary", "Mary", [2]),
        ("Who has the key?", None, "nobody", [8]),
        ("How many objects is John carrying?", 1, "1", [7]),
        ("Is John in the garden?", True, "yes", [9]),
        ("Is John in the attic?", False, "no", [9]),
        ("John is not in the garden.", False, "no", [9]),
        ("Is Mary in the kitchen?", False, "no", [12]),
        ("Is Susan in the cellar?", False, "no", [11]),
        ("Does Mary have the lamp?", False, "no", [7]),
        ("Is Peter alive?", False, "no", [10]),
        ("Is Peter dead?", True, "yes", [10]),
        ("Where was John before the tower?", "kitchen", "kitchen", [3, 6]),
        ("Where was the key before the kitchen?", "cellar", "cellar", [1, 2, 4]),
        ("Who gave the key to John?", "Mary", "Mary", [5]),
        ("What did Mary give to John?", "key", "key", [5]),
        ("Who is in the kitchen at t=4?", ["John", "Mary"], "John, Mary", [3, 4]),
        ("What is in the tower at t=10?", ["key"], "key", [6, 8]),
    ],
)
def test_a_supported_answer_has_its_value_and_just_its_evidence(brain, question, value, text, cited):
    assert not brain.tell(STORY).skipped
    answer = brain.ask(question)
    assert (answer.verdict, repr(answer.value), answer.text, steps(answer)) == ("supported", repr(value), text, cited)
    assert (answer.truth, answer.reason) == ("FALSE" if value is False else "TRUE_CERTAIN", None)


@pytest.mark.parametrize(
    ("question", "reason", "hint"),
    [
        ("Where is Jonh?", "entity_not_found", "Did you mean John?"),
        ("Where is John at t=2?", "entity_not_found", "John"),
        ("Where is John at t=13?", "step_out_of_range", "has 12"),
        ("Where is Peter?", "attribute_not_found", "not known"),
        ("Where is Mary?", "attribute_not_found", "not in kitchen"),
        ("Is Mary in the garden?", "attribute_not_found", "not in kitchen"),
        ("Where is Susan?", "alternatives", "either in tower or in garden"),
        ("Who is in the tower?", "alternatives", "Susan"),
        ("Who is in the attic?", "entity_not_found", "attic"),
        ("What is the age of John?", "attribute_not_found", "No age"),
        ("What does the key have?", "attribute_not_found", "inventory"),
        ("Where was Mary before the cellar?", "attribute_not_found", "before cellar"),
        ("Where was Mary before the tower?", "no_evidence", "not known to have been"),
        ("Who gave the lamp to John?", "no_evidence", "No such event"),
        ("Why is the sky blue?", "question_not_understood", '?"'),
    ],
)
def test_an_unsupported_answer_says_why(brain, question, reason, hint):
    brain.tell(STORY)
    answer = brain.ask(question)
    assert (answer.verdict, answer.truth, answer.value, answer.text) == ("unsupported", "UNKNOWN", None, None)
    assert (answer.reason, answer.evidence) == (reason, ())
    assert hint in answer.explanation


def test_maybe_is_supported_and_plausible_without_a_value(brain):
    brain.tell(STORY)
    answer = brain.ask("Is Susan in the tower?")
    assert (answer.verdict, answer.truth, answer.value, steps(answer)) == ("supported", "PLAUSIBLE", None, [11])


def test_a_place_within_a_place_is_not_elsewhere(brain):
    brain.extend([Event("Ann", "enters", "pantry"), Event("pantry", "is_in", "house"), Event("Bob", "enters", "house")])
    assert (brain.ask("Is Ann in the house?").value, steps(brain.ask("Is Ann in the house?"))) == (True, [1, 2])
    assert brain.ask("Is Bob in the pantry?").text == "maybe"
    assert brain.ask("Who is in the house?").value == ["Ann", "Bob"]


def test_before_a_place_looks_past_the_leaving_of_the_last_one(brain):
    brain.extend([Event("Ann", "enters", "hall"), Event("Ann", "exits", "hall"), Event("Ann", "enters", "yard")])
    assert brain.ask("Where was Ann before the yard?").value == "hall"


def test_leaving_a_thing_drops_it_and_leaving_a_place_exits_it(brain):
    brain.extend(
        Event("Ann", *rest) for rest in [("enters", "den"), ("picks_up", "orb"), ("leaves", "orb"), ("leaves", "den")]
    )
    assert (brain.lookup("orb", "location").value, brain.ask("Is Ann in the den?").value) == ("den", False)
    assert steps(brain.ask("Who dropped the orb?")) == [3]


def test_a_loose_name_is_taken_only_if_it_is_the_only_one(brain):
    brain.extend([Event("Big_Ann", "enters", "room_A"), Event("bob", "enters", "a"), Event("BOB", "enters", "b")])
    assert brain.ask("Is big ann in Room A?").value is True
    assert [brain.lookup(name, "location").value for name in ("bob", "BOB")] == ["a", "b"]
    assert brain.lookup("Bob", "location").reason == "ambiguous_name"
    assert brain.lookup("Bob", "location", at=2).value == "a"


def test_any_attribute_is_set_without_code_and_keeps_its_type(brain):
    values = {"Total Due": 0, "paid": False, "status": "On Hold", "Location": "Berlin"}
    brain.extend(Event("A-17", "sets", attribute, value=value) for attribute, value in values.items())
    assert [repr(brain.lookup("a-17", name).value) for name in ("total_due", "paid", "Status")] == [
        "0",
        "False",
        "'On Hold'",
    ]
    assert brain.ask("Is A-17 in berlin?").value is True
    assert brain.replay().entities["A-17"].attributes == {"Total Due": 0, "paid": False, "status": "On Hold"}
    assert brain.ask('The status of A-17 is "on hold".').value is True
    assert brain.ask("The total_due of A-17 is 0.").value is True
    assert brain.ask("The total_due of A-17 is 5.").value is False
    assert brain.ask('The total_due of A-17 is "$0".').reason == "not_comparable"


def test_an_unread_sentence_casts_doubt_on_the_names_in_it_until_later_evidence(brain):
    report = brain.tell("Mary went to the hall.\nMary took the key.\nJohn went to the yard.\nMary frobnicated away.")
    assert [(row.line, row.text) for row in report.skipped] == [(4, "Mary frobnicated away.")]
    for question in ("Where is Mary?", "Where is the key?"):
        answer = brain.ask(question)
        assert (answer.value, answer.truth, answer.reason, steps(answer)[-1]) == (
            "hall",
            "PLAUSIBLE",
            "unread_sentence",
            4,
        )
    assert brain.ask("Is Mary in the yard?").truth == "PLAUSIBLE"
    assert brain.ask("Where is John?").truth == brain.ask("Where is Mary at t=3?").truth == "TRUE_CERTAIN"
    brain.tell("Mary went to the loft.")
    assert brain.ask("Where is Mary?").truth == "TRUE_CERTAIN"


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("Ann went to the hall. Ann took the key. Ann frobnicated off. Ann dropped the key.", "Where is the key?"),
        ("Ann took the key. Ann frobnicated everything. Ann went to the hall.", "Where is the key?"),
        ("Ann took the key. Bob frobnicated Ann.", "Who has the key?"),
        ("Ann went to the hall. Ann went to the yard.", "Was Ann in the hall?"),
        ("Ann went to the hall. Ann went to the yard.", "Who was in the hall?"),
        ("Ann bought the key. Bob stole the key.", "Did Ann steal the key?"),
        ("Ann went to the old mill.", "Is Ann in the mill?"),
        ("Ann went to the Kitchen. Bob went to the kitchen.", "Is Ann in the kitchen?"),
        ("Ann went to the hall. The guard is in the yard.", "Who is in the yard?"),
        ("Ann went to the hall. Ann put the key in the box.", "What is in the hall?"),
        ("Ann frobnicated the map. Ann took the key.", "What does Ann have?"),
        ("Bob frobnicated into the hall. Ann went to the hall.", "Who is in the hall?"),
        ("Bob went to the yard. Bob frobnicated off. Ann went to the hall.", "Who is in the hall?"),
        ("Ann went to the hall. Ann took the key. Ann put the key in the drawer.", "Is the key in the hall?"),
    ],
)
def test_what_a_story_leaves_open_is_not_certain(brain, story, question):
    brain.tell(story)
    assert brain.ask(question).truth == "PLAUSIBLE"


def test_who_just_left_left_the_place_where_they_were(brain):
    brain.extend([Event("Ann", "enters", "hall"), Event("Bob", "exits", "hall"), Event("Ann", "exits")])
    assert brain.ask("Who left the hall?").value == "Ann"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Where did Ann leave the key?", "shed"),
        ("Was Ann in the hall?", True),
        ("Did Ann steal the key?", True),
        ("Is Ann in trouble?", None),
    ],
)
def test_what_a_story_says_outright_is_certain_and_an_idiom_is_no_place(brain, question, value):
    brain.tell("Ann went to the hall. Ann stole the key. Ann left the key in the shed.")
    answer = brain.ask(question)
    assert (answer.value, answer.truth) == (value, "TRUE_CERTAIN" if value else "UNKNOWN")


def test_having_a_thing_is_not_taking_it(brain):
    brain.tell("Ann has the key.")
    assert (brain.ask("Who has the key?").value, brain.ask("When did Ann take the key?").verdict) == (
        "Ann",
        "unsupported",
    )


@pytest.mark.parametrize(
    ("name", "sentence", "doubts"),
    [
        ("Ann", "Annie frobnicated.", False),
        ("Ann", "ANN’s twin frobnicated.", True),
        ("Old Tom", "Old Joe and Young Tom frobnicated.", False),
        ("Old_Tom", "Why did old Tom frobnicate?", True),
        ("李明", "后来李明走了。", True),
    ],
)
def test_doubt_needs_the_whole_name(brain, name, sentence, doubts):
    brain.append(Event(name, "enters", "hall"))
    brain.tell(sentence)
    assert (brain.lookup(name, "location").truth == "PLAUSIBLE") == doubts


def test_doubt_follows_pronouns_and_aliases_and_ends_with_a_retraction(brain):
    brain.tell("Mary went to the hall. She frobnicated away.")
    assert brain.lookup("Mary", "location").truth == "PLAUSIBLE"
    brain.retract(2)
    brain.tell("Molly frobnicated away.")
    assert brain.lookup("Mary", "location").truth == "TRUE_CERTAIN"
    brain.alias("Molly", "Mary")
    assert brain.lookup("Mary", "location").truth == "PLAUSIBLE"


def test_a_question_about_events_takes_the_latest_in_time(brain):
    for giver, time in (("Ann", 9), ("Bob", 1)):
        brain.extend([*range(1100), Event(giver, "gives", f"{giver}'s cup", recipient="Cy", time=minute(time))])
    assert brain.ask("What did Cy receive?").value == "Ann's cup"
    assert brain.ask("What did Cy receive?", at=minute(5)).value == "Bob's cup"


def test_history_and_changes(brain):
    brain.tell(STORY)
    assert [(one.step, one.value) for one in brain.history("john", "inventory")] == [
        (5, ["key"]),
        (7, ["key", "lamp"]),
        (8, ["lamp"]),
    ]
    assert [one.evidence.text for one in brain.history("John", "location", at=3)] == ["John went to the kitchen."]
    changed = [(one.name, one.attribute, one.before, one.after) for one in brain.changes(7, 9)]
    assert changed == [
        ("John", "inventory", ["key", "lamp"], ["lamp"]),
        ("John", "location", "tower", "garden"),
        ("key", "held_by", "John", None),
        ("key", "location", None, "tower"),
    ]
    with pytest.raises(InputError, match="Did you mean John"):
        brain.history("Jonh", "location")
    with pytest.raises(InputError, match="nothing has an attribute 'locaton'"):
        brain.history("John", "locaton")


@pytest.mark.parametrize(
    ("at", "error"), [(-1, InputError), (True, InputTypeError), (1.0, InputTypeError), ("3", InputTypeError)]
)
def test_a_bad_moment_is_an_error(brain, at, error):
    for call in (
        lambda: brain.lookup("Ann", "location", at),
        lambda: brain.replay(at),
        lambda: brain.ask("Where is Ann?", at),
    ):
        with pytest.raises(error):
            call()


def test_two_different_moments_are_an_error(brain):
    with pytest.raises(InputError, match="a moment of its own"):
        brain.ask("Where is Ann at t=1?", at=2)


@pytest.mark.parametrize("seed", range(10))
def test_the_shortcut_of_a_lookup_equals_the_full_inquiry(brain, seed):
    rng = random.Random(seed)
    brain.extend(
        random_event(rng, minute(rng.randrange(60)) if seed % 2 else None, statements=seed > 6) for _ in range(60)
    )
    complications = [
        lambda: brain.retract(rng.randrange(1, 60)),
        lambda: brain.tell("Ann frobnicated."),
        lambda: brain.alias("Ann", "Bob"),
    ]
    for complicate in (lambda: None, *rng.sample(complications, 2)):
        complicate()
        for at, name in product((None, *rng.sample(range(63), 4)), PEOPLE + ITEMS):
            for attribute in ("location", "held_by", "inventory", "mood", " mentions"):
                assert brain.lookup(name, attribute, at) == brain._router.lookup(
                    Lookup(name, attribute), at, None, localize=False
                )
