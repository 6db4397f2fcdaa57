import pytest

from pybrain import Brain, Domain, DomainError, Event, InputError, State
from pybrain.store import EpisodicStore
from pybrain.world import CheckpointManager, Entity, Item, Replayer, Verifier, apply_event_to_state, same_room


def events(*lines):
    return [Event(*words[:3], recipient=(words[3:] or [None])[0]) for words in map(str.split, lines)]


def verdicts(brain, *cells):
    return [brain.lookup(*cell.split()).verdict for cell in cells]


def steps(answer):
    return [found.step for found in answer.evidence]


def test_a_violation_changes_nothing_and_makes_just_what_it_touched_conflicting(brain):
    brain.extend(events("Ann enters hall", "Ann picks_up key", "Bob enters hall", "Ann dies", "Ann enters yard"))
    assert brain.replay().entities["Ann"] == Entity("hall", ["key"], alive=False)
    assert brain.conflicts() == [(5, (("dead_actor", "Ann is dead"),))]
    answer = brain.ask("Where is Ann?")
    assert (answer.verdict, answer.truth, answer.value, answer.text, steps(answer)) == (
        "conflicting",
        "UNKNOWN",
        None,
        None,
        [1, 4, 5],
    )
    assert verdicts(brain, "key location") == [brain.ask("Who is in the hall?").verdict] == ["conflicting"]
    assert set(verdicts(brain, "Ann alive", "Ann inventory", "key held_by", "Bob location")) == {"supported"}
    assert brain.lookup("Ann", "location", at=4).value == "hall"


def test_a_later_valid_event_settles_a_conflict_which_stays_listed(brain):
    brain.extend(events("Ann dies", "Ann enters yard", "Ann revives"))
    assert verdicts(brain, "Ann location") == ["conflicting"]
    brain.extend(events("Ann enters loft"))
    assert (brain.lookup("Ann", "location").value, len(brain.conflicts())) == ("loft", 1)
    assert [one.conflicting for one in brain.history("Ann", "location")] == [True, False]


def test_giving_what_another_holds_contests_both_inventories(brain):
    brain.extend(events("Ann picks_up key", "Bob picks_up map", "Bob gives key Cy"))
    assert set(verdicts(brain, "key held_by", "key location", "Ann inventory", "Cy inventory")) == {"conflicting"}
    assert steps(brain.lookup("Cy", "inventory")) == [1, 3]
    assert brain.ask("Who gave the key to Cy?").verdict == "conflicting"
    assert brain.lookup("Bob", "inventory").value == ["map"]
    brain.extend(events("Cy enters hall", "Ann drops key"))
    assert [brain.lookup(name, "inventory").value for name in ("Ann", "Cy")] == [[], []]


def test_an_unknown_holder_is_no_violation_but_a_known_other_place_is(brain):
    brain.extend(events("Ann enters hall", "Ann drops key", "Ann drops key", "map is_in yard", "Ann gives map Bob"))
    assert [conflict.step for conflict in brain.conflicts()] == [3, 5]


def test_taking_what_another_holds_transfers_it(brain):
    brain.extend(events("Ann enters hall", "Bob enters yard", "Ann picks_up key", "Bob picks_up key"))
    state = brain.replay()
    assert (state.entities["Ann"].inventory, state.items["key"], state.conflicts) == ([], Item(None, "Bob"), [])


def test_conflicts_survive_checkpoints_and_reopening(path):
    with Brain(path) as brain:
        brain.extend(events("Ann dies", "Ann enters yard", *["Bob enters hall"] * 2000))
    with Brain(path) as brain:
        assert brain.stats()["replay"]["checkpoints"] > 1
        assert ([conflict.step for conflict in brain.replay().conflicts], verdicts(brain, "Ann location")) == (
            [2],
            ["conflicting"],
        )


def test_checkpoints_are_spaced_by_the_size_of_the_state(brain):
    brain.extend(Event(f"E{n % 3000}", "enters", "hall") for n in range(30_000))
    assert 1 <= brain.stats()["replay"]["checkpoints"] <= 3


def test_the_same_room_rule_is_opt_in():
    story = events("Ann enters hall", "Bob enters yard", "Ann picks_up key", "Ann gives key Bob", "Bob picks_up key")
    (plain := Brain()).extend(story)
    (strict := Brain(domain=same_room.domain)).extend(story)
    assert (plain.conflicts(), [conflict.step for conflict in strict.conflicts()]) == ([], [4, 5])
    assert steps(strict.lookup("key", "held_by")) == [1, 2, 3, 5]


def counting(version=1, by=1):
    domain = Domain()

    @domain.action("scores", needs=["value"], version=version)
    def scores(scene, event):
        scene.set(event.subject, "points", scene.get(event.subject, "points", 0) + by * event.value)
        scene.set("board", "leader", event.subject)

    return domain


def test_what_an_action_reads_is_the_evidence_of_what_it_sets():
    brain = Brain(domain=counting())
    brain.extend(Event(name, "SCORES", value=2) for name in ("Ann", "Bob", "Ann"))
    assert (brain.lookup("Ann", "points").value, steps(brain.lookup("Ann", "points"))) == (4, [1, 3])
    assert brain.lookup("board", "leader").value == "Ann"
    with pytest.raises(InputError, match="scores needs a value"):
        brain.append(Event("Ann", "scores"))


def test_derived_data_is_rebuilt_when_a_version_changes_and_the_old_connection_is_told(path):
    with Brain(path, domain=counting()) as old:
        old.append(Event("Ann", "scores", value=2))
        with Brain(path, domain=counting(version=2, by=10)) as new:
            assert new.lookup("Ann", "points").value == 20
        for call in (lambda: old.lookup("Ann", "points"), old.replay, lambda: old.append(1)):
            with pytest.raises(DomainError, match="open it again"):
                call()


def test_a_brain_does_not_open_without_its_actions_unless_they_are_retired(path):
    with Brain(path, domain=counting()) as brain:
        brain.append(Event("Ann", "scores", value=2))
    with pytest.raises(DomainError, match=r"test\.brain: it was written with the action scores"):
        Brain(path)
    (domain := Domain()).retire("scores")
    Brain(path, domain=domain).close()
    with Brain(path) as brain:
        assert (len(brain), brain.lookup("Ann", "points").verdict) == (1, "unsupported")


def test_a_new_action_that_stored_events_do_not_fit_names_the_step_and_changes_nothing(path):
    with Brain(path) as brain:
        brain.extend([1, Event("Ann", "scores")])
    with pytest.raises(DomainError, match="step 2: the action scores needs a value"):
        Brain(path, domain=counting())
    Brain(path).close()


def test_an_action_or_rule_that_fails_is_named_and_nothing_is_written():
    brain = Brain(domain=counting())
    with pytest.raises(DomainError, match=r"the action scores failed on Event\(subject='Ann'.*TypeError"):
        brain.extend([Event("Bob", "scores", value=1), Event("Ann", "scores", value="many")])
    assert (len(brain), brain.lookup("Bob", "points").verdict) == (0, "unsupported")
    (domain := Domain()).rule("vague")(lambda scene, event: True)
    with pytest.raises(DomainError, match="the rule vague must return a message or None"):
        Brain(domain=domain).append(Event("Ann", "dies"))


def test_a_users_action_takes_the_place_of_a_built_in_one():
    (domain := Domain()).action("drops")(lambda scene, event: scene.set(event.subject, "link", "down"))
    (brain := Brain(domain=domain)).extend([Event("router", "drops")] * 2)
    assert (brain.lookup("router", "link").value, brain.conflicts()) == ("down", [])


def test_applying_an_event_does_not_verify_and_verifying_does_not_apply():
    state, (death, move) = State(), events("Ann dies", "Ann Moves-To hall")
    apply_event_to_state(state, death)
    assert [violation.rule for violation in Verifier().check_transition(state, move)] == ["dead_actor"]
    assert state.entities["Ann"].location is None
    apply_event_to_state(state, move)
    assert (state.entities["Ann"].location, state.conflicts) == ("hall", [])


@pytest.mark.parametrize("spacing", [1, 3, 100])
def test_a_replayer_over_a_bare_store_applies_each_step_once(spacing):
    store, checkpoints = EpisodicStore(), CheckpointManager(spacing=spacing)
    for _ in range(10):
        store.append(Event("Ann", "scores", value=1))
    replayer = Replayer(store, checkpoints, counting())
    targets = [4, 4, 9, 5, 10, 1]
    assert [replayer.replay(step).entities["Ann"].attributes["points"] for step in targets] == targets
    assert Replayer(store, checkpoints, counting(version=2, by=10)).replay().entities["Ann"].attributes["points"] == 100


@pytest.mark.parametrize(
    "change",
    [("RATE = 2", "RATE = 3"), ("RATE * amount", "3 * amount"), ("bonus=0", "bonus=5"), ("(event.value)", "(7.5)")],
)
def test_an_action_that_has_changed_is_run_again_though_its_version_has_not(path, change):
    program = """
RATE = 2
def worth(amount, bonus=0):
    return RATE * amount + bonus
@domain.action("earns")
def earns(scene, event):
    scene.set(event.subject, "total", worth(event.value))
"""

    def opened(text):
        exec(text, {"domain": (domain := Domain()), "__name__": "actions"})
        return Brain(path, domain=domain)

    with opened(program) as brain, opened(program) as same:
        brain.append(Event("Ann", "earns", value=5))
        assert same.lookup("Ann", "total").value == 10
    with opened(program.replace(*change)) as brain:
        assert brain.lookup("Ann", "total").value == 15
