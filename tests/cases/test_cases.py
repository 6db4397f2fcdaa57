"""A brain's cases: their runs against a sort of the whole log, and what is said of them."""

import random
import warnings
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from msgspec.structs import replace

from pybrain import Brain, Entry, Event, Fact, InputError, InputTypeError
from pybrain.cases import runs as runs_module
from pybrain.cases import view as view_module
from pybrain.cases.view import CaseView
from pybrain.model.batch import PAGE
from pybrain.model.columns import Coded, Integers

START = datetime(2026, 1, 1, tzinfo=UTC)
NAMES = ["a", "b", "c", "d", "e", "new", "done"]
ACTIONS = ["open", "work", "wait", "close"]
USUAL = "open check pay close"


def hour(number):
    return START + timedelta(hours=number)


def write(brain, **runs):
    """Each case starts an hour after the one before, and has an event every hour and a half."""
    events = [
        Event(name, action, time=hour(start + 1.5 * place))
        for start, (name, run) in enumerate(runs.items())
        for place, action in enumerate(run.split())
    ]
    brain.extend(sorted(events, key=lambda event: event.time))
    return brain.cases()


def usual(count=30):
    return {f"u{number}": USUAL for number in range(count)}


def sorted_runs(brain, aliases, attribute, at):
    """`aliases` has the step, the name and the canonical name of each."""
    known = at if isinstance(at, int) else len(brain)

    def is_live(step):
        return step <= known < (brain.retracted_by(step) or known + 1)

    def canonical(name):
        return next((canonical(to) for step, alias, to in aliases if alias == name and is_live(step)), name)

    events = [one for one in brain.log.get_range(1, known) if isinstance(one.record, Event) and is_live(one.step)]
    runs = {}
    for entry in sorted(events, key=lambda entry: entry.record.time):
        event = entry.record
        if attribute is None:
            activity = None if event.action == "sets" else event.action
        else:
            activity = canonical(event.value) if event.object == attribute else None
        if activity is not None and (isinstance(at, int) or event.time <= (at or hour(40))):
            runs.setdefault(canonical(event.subject), []).append(activity)
    return runs


def record(rng):
    name, time = rng.choice(NAMES), hour(rng.randrange(50))
    setting = Event(name, "sets", rng.choice(["status", "size"]), value=rng.choice([*NAMES[4:], 7, None]), time=time)
    return rng.choice([*[Event(name, rng.choice(ACTIONS), time=time)] * 3, setting, setting, Fact(name, "IS_A", "job")])


def has_in_order(run, wanted):
    rest = iter(run)
    return all(activity in rest for activity in wanted)


@pytest.mark.parametrize("seed", range(10))
def test_runs_follow_late_events_plans_and_corrections(seed):
    rng, aliases, attribute = random.Random(seed), [], "status" if seed % 2 else None
    brain = Brain(clock=lambda: hour(40))
    first = [Event("a", "open", time=START), Event("a", "sets", "status", value="new", time=START)]
    steps = list(brain.extend([*first, *(record(rng) for _ in range(1100 if seed < 2 else 30))]))
    asked = {at: brain.cases(attribute, at) for at in (None, hour(25), 20)}
    for _ in range(12):
        change = rng.randrange(4)
        if change == 0:
            brain.retract(steps.pop(rng.choice([-1, rng.randrange(len(steps))])))
        elif change == 1:
            with suppress(InputError):  # It may close a circle, or the name may have an alias.
                aliases.append((brain.alias(*(pair := rng.sample(NAMES, 2))), *pair))
                steps.append(len(brain))
        else:
            steps += brain.extend(record(rng) for _ in range(rng.randrange(1, 5)))
        for at, cases in asked.items():
            expected = sorted_runs(brain, aliases, attribute, at)
            assert [(name, cases.run(name)) for name in cases.scores()] == list(expected.items())
            assert {one.run: one.count for one in cases.variants()} == Counter(map(tuple, expected.values()))
            run = rng.choices([activity for one in expected.values() for activity in one] or [7], k=rng.randrange(1, 4))
            whole = [
                name for name, one in expected.items() if any(one[i : i + len(run)] == run for i in range(len(one)))
            ]
            assert cases.through(run) == whole
            assert cases.through(run, gaps=True) == [name for name, one in expected.items() if has_in_order(one, run)]


def is_running(name, runs):
    """`runs` has each case's activities with their times."""
    end = max(run[-1][1] for run in runs.values())
    last, silence = runs[name][-1][0], end - runs[name][-1][1]
    waits = [then - time for run in runs.values() for (one, time), (_, then) in pairwise(run) if one == last]
    stops = [end - run[-1][1] for run in runs.values() if run[-1][0] == last]
    return sum(wait >= silence for wait in waits) > sum(stop > silence for stop in stops)


@pytest.mark.parametrize("seed", range(4))
def test_a_case_is_running_if_more_went_on_after_such_a_silence_than_stopped(seed, brain):
    rng = random.Random(seed)
    runs = {
        f"c{number}": [(rng.choice(ACTIONS), time) for time in sorted(rng.choices(range(12), k=rng.randrange(1, 6)))]
        for number in range(25)
    }
    brain.extend(Event(name, action, time=hour(time)) for name, run in runs.items() for action, time in run)
    cases = brain.cases()
    assert [cases.judge(name).running for name in runs] == [is_running(name, runs) for name in runs]


@pytest.mark.parametrize("attribute", [None, "size"])
def test_a_large_table_is_read_as_arrays_and_gives_the_same_runs(attribute, monkeypatch):
    pa, rng, taken = pytest.importorskip("pyarrow"), random.Random(0), []
    events = [
        Event(f"c{rng.randrange(99)}", *(("sets", "size") if attribute else [rng.choice(ACTIONS)]), time=hour(time))
        for time in rng.choices(range(40), k=3 * PAGE)
    ]
    events = [replace(event, value=rng.randrange(5)) for event in events] if attribute else events
    fields = ("subject", "action", "time", *(("object", "value") if attribute else ()))
    brain, take = Brain(), CaseView.take
    brain.extend(pa.table({field: [getattr(event, field) for event in events] for field in fields}))
    monkeypatch.setattr(CaseView, "take", lambda *given: taken.extend(given[2].columns.values()) or take(*given))
    monkeypatch.setattr(view_module, "_JOINED_PAGES", 2)
    cases = brain.cases(attribute)
    assert {name: cases.run(name) for name in cases.scores()} == sorted_runs(brain, [], attribute, len(brain))
    assert set(map(type, taken)) == {Coded, Integers}


def test_a_write_sorts_only_the_cases_that_it_touches(brain, monkeypatch):
    cases, sizes, order_within = write(brain, **usual()), [], runs_module.order_within
    monkeypatch.setattr(runs_module, "order_within", lambda *keys: sizes.append(len(keys[0])) or order_within(*keys))
    brain.append(Event("u3", "note", time=hour(4)))
    assert (cases.run("u3"), sizes) == (["open", "note", "check", "pay", "close"], [5])


def test_what_is_forgotten_is_gone_from_cases_that_were_already_asked(brain):
    brain.extend([Event("a", "open"), Event("a", "confess")], source="secret")
    brain.append(Event("b", "open"))
    cases = brain.cases()
    brain.forget("secret")
    assert cases.variants() == [(("open",), 1, ["b"])]


def test_nothing_crosses_from_one_case_into_another(brain):
    cases = write(brain, a="open close", b="open close", c="open wait")
    assert cases.through(["close", "open"]) == cases.through(["close", "wait"], gaps=True) == cases.predict("a") == []
    assert [(*guess, guess.context) for guess in cases.predict([])] == [("open", 1, 0)]
    likeliest, _ = cases.predict(["OPEN"])
    assert likeliest == ("close", pytest.approx(2 / 3))
    assert [brain.log.get(step).record.subject for step in likeliest.steps] == ["a", "b"]


def test_evidence_is_the_first_passage_through_a_run(brain):
    brain.extend(Event("a", action) for action in ["open", "wait", "work", "open", "work", "open", "work"])
    cases, run = brain.cases(), ["open", "work"]
    steps = [[one.step for one in cases.evidence("a", run, gaps=gaps)] for gaps in (False, True)]
    assert steps == [[4, 5], [1, 3]]
    assert (len(cases.evidence("a")), cases.evidence("a", ["wait", "wait"], gaps=True)) == (7, [])


def test_the_steps_of_all_cases_are_those_of_their_evidence(brain):
    assert brain.cases().steps() == {}
    cases = write(brain, a=USUAL, b="open pay close", c="other")
    brain.retract(2)
    assert cases.steps() == {name: [one.step for one in cases.evidence(name)] for name in "abc"}


def test_values_keep_their_types_and_a_location_is_set_or_moved_to(brain):
    brain.extend(Event("a", "sets", "Status Code", value=value) for value in (1, "1", True, None, 1.0))
    brain.extend([Event("a", "enters", "hall"), Event("a", "sets", "location", value="shed")])
    cases = brain.cases("status_code")
    assert list(map(repr, cases.run("a"))) == ["1", "'1'", "True", "1"]
    assert (cases.through([True, 1]), cases.through([1, True])) == (["a"], [])
    assert brain.cases("Location").run("a") == ["hall", "shed"]


def test_similar_cases_come_with_their_lines_and_without_the_case_itself(brain):
    cases = write(brain, a=USUAL, b="open pay close", c="open check check refuse", d="other")
    assert [(name, round(score, 2)) for name, score, _ in cases.similar("a")] == [("b", 0.86), ("c", 0.5)]
    assert cases.similar(["open", "?", "pay", "close"], 1) == [("b", 6 / 7, cases.evidence("b"))]


@pytest.mark.parametrize(
    ("run", "words", "missing", "extra"),
    [
        ("open pay close", "pay without check before it, unlike any known case. It left the map at", ("check",), ()),
        ("open check pay pay close", "It has pay 2 times", (), ("pay",)),
        ("open check hack pay close", "activity 3, hack, where known cases went on with pay.", (), ("hack",)),
        ("open check pay", "It ended early, at pay, where known cases went on with close.", ("close",), ()),
        ("open pay check close", "has the same activities in another order", (), ()),
        (f"{USUAL} open", "where known cases ended.", (), ("open",)),
    ],
)
def test_judge_says_why_and_learns_nothing(run, words, missing, extra, brain):
    cases = write(brain, **usual())
    found = cases.judge(run.split())
    assert (found.unusual, found.nearest, found.missing, found.extra) == (True, "u0", missing, extra)
    assert words in found.explanation
    assert found.evidence[0].text.startswith(f"u0 {(*missing, 'close')[0]}")
    assert cases.judge(run.split()) == found
    assert (cases.judge(USUAL.split()).unusual, cases.judge(USUAL.split()).score) == (False, 0)


def test_a_new_mix_of_activities_in_which_cases_often_vary_is_usual(brain):
    runs = ["open close", "open call close", "open mail close", "open mail mail close", "open mail call close"] * 6
    cases = write(brain, **{f"c{number}": run for number, run in enumerate(runs)})
    assert not cases.judge(["open", "mail", "mail", "call", "close"]).unusual
    assert cases.judge(["open", *["mail"] * 9, "close"]).unusual


@pytest.mark.parametrize("is_timed", [True, False])
def test_a_case_that_is_still_running_is_told_from_one_that_ended_early(is_timed, brain):
    runs = {"stuck": "open check", **usual(), "fresh": "open check"}
    if is_timed:
        cases = write(brain, **runs | {"fresh": "open"})
        brain.extend([Event("fresh", "check", time=hour(34)), Event("astray", "pay", time=hour(34))])
        assert (cases.judge("astray").running, cases.judge("astray").unusual) == (True, True)
    else:
        brain.extend(Event(name, action) for name, run in runs.items() for action in run.split())
        cases = brain.cases()
    fresh, stuck = cases.judge("fresh"), cases.judge("stuck")
    assert [(one.running, one.unusual) for one in (fresh, stuck)] == [(True, False), (False, True)]
    assert stuck.evidence[0].text.startswith("stuck check")
    assert (cases.judge("u29").running, cases.judge("stuck", running=True).unusual) == (False, False)


def test_a_fault_that_repeats_ranks_above_rarer_runs_that_are_harmless(brain):
    runs = [f"open {'call ' * calls}{'mail ' * mails}pay close" for calls in range(5) for mails in range(5)] * 7
    faults = {f"fault{number}": "open crash" for number in range(20)}
    cases = write(brain, **faults, **{f"c{number}": run for number, run in enumerate(runs)})
    found = cases.unusual(20)
    assert [one.name for one in found] == list(faults)
    assert "19 of 194 known cases" in found[0].explanation
    assert found[0].score == cases.judge("fault0").score == cases.scores()["fault0"]


def test_what_is_said_of_a_usual_run_is_true(brain):
    runs = {"slow": "open wait close", "again": "open close open close", **{f"c{n}": "open close" for n in range(9)}}
    cases = write(brain, **runs, **{f"d{number}": "open wait close" for number in range(3)}, late="open")
    assert cases.judge(["open", "wait"], running=True).explanation.startswith("It has wait, like 4 of 15 known cases.")
    assert cases.judge(["open"], running=True).explanation.startswith("Nothing in it is rare among 15 known cases.")
    found = {one.name: one.explanation for one in cases.unusual(99)}
    assert ("slow" in found, "c0" in found, "ended early" in found["slow"]) == (True, False, False)


def test_a_prediction_for_a_case_that_has_ended_says_so(brain):
    cases = write(brain, again=f"{USUAL} open check", **usual())
    with pytest.warns(UserWarning, match="u0 seems to have ended"):
        assert cases.predict("u0")[0].symbol == "open"


def test_a_very_long_run_is_judged_without_seeking_its_nearest_case(brain):
    cases = write(brain, **usual())
    found = [cases.judge(["open"] * length) for length in (4096, 4097)]
    assert [(one.unusual, one.nearest) for one in found] == [(True, "u0"), (True, None)]


def test_cases_that_are_all_alike_or_alone_are_not_unusual(brain):
    cases = write(brain, a=USUAL)
    assert (cases.unusual(), cases.judge("a").unusual) == ([], False)
    assert write(brain, b=USUAL, c=USUAL).unusual() == []


def test_an_order_in_doubt_and_a_loose_identifier_are_warned_of(brain):
    brain.extend([Event("T1", "open", time=START), Entry(record=Event("T1", "close"), timing="unknown")])
    cases = brain.cases()
    for ask in (lambda: cases.through(["close", "open"]), cases.variants, lambda: cases.predict("T1")):
        with pytest.warns(UserWarning, match="do not settle the order of the events of T1"):
            ask()
    with pytest.warns(UserWarning, match="t1 was taken to mean T1"):
        assert "do not settle" in cases.judge("t1").explanation
    with warnings.catch_warnings(action="error"):
        assert cases.through(["open", "wait"]) == []


def test_a_brain_without_events_has_no_cases(brain):
    cases = brain.cases()
    assert [cases.through(["a"]), cases.predict(["a"]), cases.similar(["a"]), cases.unusual(), cases.variants()] == [
        []
    ] * 5
    with pytest.raises(InputError, match="no cases"):
        cases.judge(["a"])


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda brain: brain.cases(), InputError, "name an attribute: status"),
        (lambda brain: brain.cases("state"), InputError, "no event sets state; the attributes are: status"),
        (lambda brain: brain.cases("status", 9), InputError, "no step 9"),
        (lambda brain: brain.cases("status").through("new"), InputTypeError, "a run must be a sequence"),
        (lambda brain: brain.cases("status").through([]), InputError, "at least one activity"),
        (lambda brain: brain.cases("status").judge("new"), InputError, "there is no case 'new'"),
        (lambda brain: brain.cases("status").judge("a", running="no"), InputTypeError, "running must be"),
        (lambda brain: brain.cases("status").similar("a", -1), InputError, "must not be negative"),
    ],
)
def test_bad_questions_are_refused(ask, error, message, brain):
    brain.append(Event("a", "sets", "status", value="new"))
    with pytest.raises(error, match=message):
        ask(brain)
