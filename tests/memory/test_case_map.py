"""The map of cases, against its rules written out plainly."""

import copy
import random
from collections import Counter
from itertools import pairwise

import pytest

from pybrain import InputError
from pybrain.memory import CaseMap

END = None


def varying(ended, activity):
    groups = {}
    for run in ended:
        rest = tuple(sorted(one for one in run[:-1] if one != activity))
        groups.setdefault(rest, Counter())[run.count(activity)] += 1
    return sum(group.total() - max(group.values()) for group in groups.values())


def tally_support(known, run, is_own):
    """An own case is in the measures of how cases vary, and is then taken off them."""
    ended = [one for one in known if one[-1] is END]
    loose = {one: cases for one in set().union(*known) - {END} if (cases := varying(ended, one)) >= 2}
    levels = {one: next(n for n in range(1, 99) if cases << n >= len(ended)) for one, cases in loose.items()}
    levels = {one: level for one, level in levels.items() if 100 * loose[one] >= len(ended)}

    def alike(level):
        def kept(one):
            return Counter(activity for activity in one if levels.get(activity, 99) > level)

        return sum(kept(one) == kept(run) for one in ended) - is_own

    return max(
        [
            alike(0),
            *(
                min(alike(level), *(loose[one] - is_own for one in levels if levels[one] == level))
                for level in set(levels.values())
                if alike(level) >= max(2, len(ended) / 1000)
            ),
        ]
    )


def before(run, activity):
    return set(run[: run.index(activity)])


def successions(run):
    return set(pairwise([END, *run]))


def support(known, run, own=None):
    """Runs that have ended have END last."""
    others = [one for number, one in enumerate(known) if number != own]
    sharing = []
    for activity in run:
        having = [one for one in others if activity in one]
        sharing.append(sum(2 * one.count(activity) > run.count(activity) for one in having))
        lacking = set().union(*known) - before(run, activity)
        sharing += (sum(other not in before(one, activity) for one in having) for other in lacking)
    seen = Counter(pair for one in known for pair in successions(one))
    lone = sum(any(seen[pair] == 1 for pair in successions(one)) for one in known) - (own is not None)
    for pair in successions(run):
        sharing.append(max(sum(pair in successions(one) for one in others), 0 if pair[1] is END else lone))
    tallies = [tally_support(known, run, own is not None and known[own][-1] is END)] if run[-1] is END else []
    return min(len(others), min(sharing) * len(set(run)), *tallies)


def followed(known, run):
    cells = {tuple(sorted(one[:length])) for one in known for length in range(len(one))}
    return next((length for length in range(len(run)) if tuple(sorted(run[: length + 1])) not in cells), len(run))


def common(one, other):
    row = [0] * (len(other) + 1)
    for token in one:
        above = row[:]
        for j, theirs in enumerate(other, 1):
            row[j] = above[j - 1] + 1 if token == theirs else max(above[j], row[j - 1])
    return row[-1]


def drawn(rng, noise):
    run = [0, *rng.choice([[1, 2], [2, 1]]), *[3] * rng.choice([0, 0, 1, 2]), *[4] * (rng.random() < 0.2), 5]
    while rng.random() < noise:
        place = rng.randrange(1, len(run) + 1)
        run[place : place + rng.randrange(3)] = rng.choices(range(8), k=rng.randrange(2))
    return run


@pytest.mark.parametrize("seed", range(20))
def test_it_judges_by_its_rules(seed):
    rng = random.Random(seed)
    runs = [drawn(rng, seed % 4 / 8) for _ in range(rng.choice([1, 2, 8, 25]))]
    running = [number for number in range(len(runs)) if rng.random() < 0.2]
    known = [run + [END] * (number not in running) for number, run in enumerate(runs)]
    cases = copy.deepcopy(CaseMap(runs, running))
    assert cases.supports().tolist() == [support(known, run, own) for own, run in enumerate(known)]
    for ended in (True, False):
        for run in (drawn(rng, 0.5) for _ in range(8)):
            found = cases.judge(run, ended=ended)
            assert (found.support, found.followed) == (support(known, run + [END] * ended), followed(known, run))
        for own, run in enumerate(runs[:8]):
            found, others = cases.judge_case(own, ended=ended), known[:own] + known[own + 1 :]
            assert (found.support, found.followed) == (support(known, run + [END] * ended, own), followed(others, run))


@pytest.mark.parametrize(
    ("run", "trait", "position", "lacking"),
    [
        ([1, 2, 9], "activity", 2, None),
        ([1, 2, 3, 2, 3, 2, 3, 2, 3, 4], "repeats", 1, None),
        ([1, 3, 2, 2, 3, 4], "prerequisite", 1, 2),
        ([1, 2, 2, 3, 3, 4], "succession", 2, None),
        ([1, 2, 3], "prerequisite", 3, 4),
        ([1, 2, 3, 4], "tally", 4, None),
    ],
)
def test_it_names_the_first_trait_that_no_case_has(run, trait, position, lacking):
    assert CaseMap([[1, 2, 3, 2, 3, 4]] * 5).judge(run)[:6] == (5, 0, trait, 0, position, lacking)


def test_a_stray_case_vouches_only_for_its_own_tally():
    usual = [[1, 3], [1, 2, 3]] * 1100
    assert [CaseMap([*usual, *[[1, 9, 3]] * 2]).judge(run).support for run in ([1, 9, 3], [1, 2, 9, 3])] == [2, 0]
    assert CaseMap([*usual, *[[1, 9, 3]] * 2, [1, 2, 9, 2, 3]]).judge([1, 2, 9, 3]).support == 3


def test_the_commonest_activities_are_the_prerequisites_among_many():
    cases = CaseMap([*([rare] for rare in range(100, 300)), *[[1, 2]] * 3])
    assert cases.judge([2, 1])[1:6] == (0, "prerequisite", 0, 0, 1)


@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 200])
def test_it_compares_runs_of_any_length(length):
    rng = random.Random(length)
    runs, run = [rng.choices(range(4), k=rng.randrange(1, 150)) for _ in range(6)] * 2, rng.choices(range(5), k=length)
    assert CaseMap(runs, [3]).compare(run).tolist() == [common(one, run) for one in runs]


@pytest.mark.parametrize("seed", range(6))
def test_it_predicts_from_contexts_within_a_case(seed):
    rng = random.Random(seed)
    runs, run = [drawn(rng, 0.4) for _ in range(400)], [END, *drawn(rng, 0.3)[:seed]]
    expected = {}
    for context in dict.fromkeys(tuple(run[-length:]) for length in (1, 2, 3, 4, 6, 12)):
        after = [one[i] for one in runs for i in range(len(one)) if (END, *one[:i])[-len(context) :] == context]
        if counts := Counter(after[-256:]):
            doubt = 3 * len(counts) if expected else 0
            weights = {token: counts[token] + doubt * expected.get(token, 0) for token in {*expected, *counts}}
            expected = {token: weight / (counts.total() + doubt) for token, weight in weights.items()}
    assert dict(CaseMap(runs).predict(run[1:])) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CaseMap([[1], []]), "run 1 must have activities"),
        (lambda: CaseMap([[2**32 - 1]]), "less than"),
        (lambda: CaseMap([[1]], [1]), "case 1 cannot be running"),
        (lambda: CaseMap([[1]]).judge([]), "at least one activity"),
        (lambda: CaseMap([[1]]).predict([2**32 - 1]), "less than"),
        (lambda: CaseMap([[1]]).judge_case(1), "0..0"),
    ],
)
def test_it_refuses_what_is_no_run(call, message):
    with pytest.raises(InputError, match=message):
        call()
