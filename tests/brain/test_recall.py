import random

import numpy as np
import pytest
from world_model import minute

from pybrain import Brain, Event, Fact, InputError

GO, TAKE = Event("Ann", "moves_to", "hall"), Event("Ann", "picks_up", "key")


def ends(brain, window):
    return list(brain.occurrences(window))


def test_an_integer_its_digits_and_an_event_never_match(brain):
    brain.extend([5, "5", Event("5", "sets", "x", value=1), Event("5", "sets", "x", value=True)])
    windows = [5], ["5"], [Event("5", "sets", "x", value=1)], [Event("5", "sets", "x", value=True)]
    assert [ends(brain, window) for window in windows] == [[1], [2], [3], [4]]


def test_an_event_is_known_by_its_resolved_names_and_not_by_its_time_or_spelling(brain):
    brain.extend([GO, Event("P", "Picks Up", "key", time=minute(1)), Event("Bo", "hums"), Event("Bo", "HUMS")])
    assert (
        ends(brain, [GO, TAKE])
        == ends(brain, [Event(" Ann", "MOVES-TO", "hall"), Event("P", "picks_up", "key")])
        == [2]
    )
    assert ends(brain, [Event("Bo", "Hums")]) == [3, 4]
    brain.alias("Ann", "Anna")
    assert ends(brain, [Event("Anna", "moves_to", "hall"), TAKE]) == [2]


def test_other_and_retracted_records_are_skipped(brain):
    brain.extend(["a", Fact("x", "IS_A", "y"), "wrong", "b"])
    assert brain.localize(["a", "b"]) == []
    brain.retract(3)
    (match,) = brain.localize(["a", "b"])
    assert (match.start, match.end, match.score) == (1, 4, 1)
    assert [found.text for found in brain.evidence_of(match)] == ["a", "b"]


def test_occurrences_equal_a_scan_through_writes_corrections_and_other_connections(path):
    rng, live = random.Random(3), {}
    with Brain(path) as brain, Brain(path) as other:
        for round_number in range(40):
            writer, choice = rng.choice([brain, other]), rng.random()
            if choice < 0.15 and live:
                writer.retract(step := rng.choice(list(live)))
                del live[step]
            elif choice < 0.2 and (source := f"s{round_number - 1}") in brain.sources():
                writer.forget(source)
                live = {step: held for step, held in live.items() if held[1] != source}
            else:
                tokens = [rng.randrange(3) for _ in range(rng.choice([1, 5, 1300]))]
                records = rng.choice([np.array(tokens), tokens, [[0, "b", GO][token] for token in tokens]])
                steps = writer.extend(records, source=f"s{round_number}")
                live |= {step: (record, f"s{round_number}") for step, record in zip(steps, records, strict=True)}
            steps, stream = list(live), [record for record, _ in live.values()]
            window = stream[-3:] or [0]
            found = [
                steps[end - 1]
                for end in range(len(window), len(stream) + 1)
                if stream[end - len(window) : end] == window
            ]
            assert ends(brain, window) == found


def test_predictions_and_surprises_come_back_as_records_with_their_steps(brain):
    brain.extend([GO, TAKE] * 20 + [Event("Ann", "dies"), GO])
    ((event, probability),) = guesses = brain.predict([GO])
    assert (event, probability, guesses[0].steps[-2:]) == (TAKE, 1, (38, 40))
    assert brain.predict()[0][0] == TAKE
    assert brain.surprises(1)[0][:2] == (41, Event("Ann", "dies"))


def test_batches_views_and_locations_go_through_the_brain(brain):
    stream = np.random.default_rng(0).integers(0, 100, 5000, dtype=np.uint32)
    brain.append(Fact("x", "IS_A", "y"))
    brain.extend(stream)
    window = stream[100:110].tolist()
    assert [found[0].end for found in brain.localize_many([window, stream[:8]], threads=2)] == [111, 9]
    assert brain.consensus([[None, *window[1:]], [*window[:5], "?", *window[6:]]])[0].end == 111
    assert brain.locate(window).top1 == brain.localize(window)[0].loc_key


def test_summaries_are_found_by_step_range_and_follow_new_writes(brain):
    brain.extend([GO, TAKE, "x", "y", GO])
    assert [(one.start, one.end, one.names) for one in brain.summaries(window_size=2)] == [
        (1, 2, ("Ann", "hall", "key")),
        (3, 4, ()),
    ]
    brain.append(GO)
    assert [one.actions for one in brain.summaries(5, 6, window_size=2)] == [("moves_to",)]


@pytest.mark.parametrize(
    ("window", "limit"), [([], 5), (["a"], -1), ("ab", 5), ([1.5], 5), (7, 5), ([Event(1, "x")], 5)]
)
def test_a_bad_window_or_limit_is_a_clear_error(brain, window, limit):
    brain.extend(["a", "b"])
    with pytest.raises(InputError):
        brain.localize(window, limit)


def test_a_time_can_be_the_last_time_that_some_events_happened(brain):
    brain.tell("Bob went to the yard. Ann went to the hall. Ann took the key. Ann dropped the key.")
    brain.tell("Bob went to the loft. Ann entered the hall. Ann took the key. Bob went to the shed.")
    answer = brain.ask("Where was Bob the last time that ann went to the hall and took the key?")
    assert (answer.value, [found.step for found in answer.evidence]) == ("loft", [5, 6, 7])
    assert brain.lookup("Bob", "location", at=[TAKE, Event("Ann", "drops", "key")]).value == "yard"
    assert brain.replay([GO, TAKE]) == brain.replay(7) != brain.replay(3)
    assert brain.lookup("Bob", "location", at=[Event("Ann", "dies")]).reason == "no_candidates"
    with pytest.raises(InputError, match="not known to have happened"):
        brain.replay([Event("Ann", "dies")])


def test_a_window_is_a_moment_in_time_with_all_corrections_applied(brain):
    days = [
        ("Bob", "enters", "hall", 1),
        ("Bob", "enters", "yard", 5),
        ("Ann", "picks_up", "key", 2),
        ("Ann", "picks_up", "key", 0),
    ]
    brain.extend(Event(*words, time=minute(day)) for *words, day in days)
    assert brain.lookup("Bob", "location", at=[TAKE]).value == "hall"
    brain.append(Event("Bobby", "enters", "loft", time=minute(1)))
    brain.alias("Bobby", "Bob")
    assert brain.lookup("Bob", "location", at=[TAKE]).value == "loft"
    brain.retract(5)
    assert brain.replay([TAKE]).entities["Bob"].location == "hall"


@pytest.mark.parametrize(
    ("more", "question", "reason"),
    [
        ("Ann took the key and frobnicated.", "when Ann took the key", "unread_sentence"),
        ("Ann died. Ann went to the cellar.", "when Ann went to the cellar", "violation"),
        (
            "Ann is in the shed. Bob went to the mill. Ann went to the shed.",
            "when Ann was in the shed",
            "inexact_window",
        ),
    ],
)
def test_a_window_that_is_in_doubt_leaves_the_answer_in_doubt(brain, more, question, reason):
    brain.tell(f"Bob went to the hall. Ann took the key. {more}")
    answer = brain.ask(f"Where was Bob {question}?")
    assert (answer.reason, answer.value) == (reason, {"unread_sentence": "hall", "inexact_window": "mill"}.get(reason))


def test_a_bad_event_in_a_moment_or_a_bad_grammar_is_a_clear_error(brain):
    with pytest.raises(InputError, match="a name in the window must be a str"):
        brain.lookup("Ann", "location", at=[Event(1, 2)])
    with pytest.raises(InputError, match="grammar must be"):
        Brain(grammar=5)


def test_a_window_that_is_only_nearly_in_the_log_gives_a_plausible_answer(brain):
    brain.extend(events := [Event("Ann", "moves_to", f"room {n}") for n in range(200)])
    answer = brain.lookup("Ann", "location", at=[*events[50:55], GO, *events[56:60]])
    assert (answer.value, answer.truth, answer.reason) == ("room 59", "PLAUSIBLE", "inexact_window")


@pytest.mark.parametrize("at", [7, minute(6)])
def test_localize_adds_candidates_and_a_snapshot_to_a_lookup(brain, at):
    brain.extend(Event("Ann", "moves_to", f"room {n % 6}", time=minute(n)) for n in range(14))
    answer = brain.lookup("ann", "location", at, localize=True)
    assert [match.end for match in answer.provenance["candidates"] if match.score == 1] == [13, 7]
    assert answer.provenance["snapshot"].location == answer.value == "room 0"
