from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory import models

from pybrain.errors import InputError, InputTypeError
from pybrain.memory import Column, Localizer, MemorySettings, Voter, pack_location

STREAM = np.random.default_rng(1).integers(0, 100, 100_000, dtype=np.uint32)
UNKNOWN = 1000


def remember(tokens, **settings):
    localizer = Localizer(MemorySettings(**settings))
    localizer.extend(tokens)
    return localizer


@pytest.fixture(scope="module")
def localizer():
    return remember(STREAM)


def ends_of(matches):
    return [match.end for match in matches]


def damaged(rng, window, kind, rate):
    struck = np.append(rng.random(len(window) - 1) < rate, False)
    strangers = rng.integers(0, 100, len(window), dtype=np.uint32)
    if kind == "inserted":
        return np.insert(window, np.flatnonzero(struck), strangers[struck])
    return np.where(struck, strangers, window) if kind == "replaced" else window[~struck]


@given(
    st.lists(st.integers(0, 2), max_size=200),
    st.lists(st.integers(0, 2), min_size=1, max_size=7),
    st.sets(st.integers(1, 8), min_size=1, max_size=3),
)
def test_exact_occurrences_are_complete_and_come_first_whatever_the_columns(log, window, columns):
    localizer, expected = remember(log, columns=sorted(columns)), models.occurrences(log, window)
    assert localizer.occurrences(window).tolist() == expected
    matches = localizer.localize(window, 4)
    assert [match.end for match in matches if match.score == 1] == ends_of(matches[: len(expected)]) == expected[:-5:-1]


@pytest.mark.parametrize("period", [1, 2, 5])
def test_a_periodic_log_gives_every_overlapping_occurrence(period):
    log = [step % period for step in range(12_000)]
    log[3000] = 9
    localizer = remember(log)
    for window in (log[:1], log[:7], log[:100], log[2990:3020], log[3000:3002], [*log[:30], 9, 9]):
        assert localizer.occurrences(window).tolist() == models.occurrences(log, window)


def test_a_match_carries_its_steps_score_location_and_agreement():
    log = STREAM[:500].tolist()
    localizer, cell = remember(log), pack_location(*models.path(log, 65536, 65536)[115])
    window = log[100:116]
    assert localizer.localize(window) == [(101, 116, 1, cell, 1)]
    assert localizer.locate(window) == (cell, [cell], 1)
    window[4] = window[9] = window[12] = UNKNOWN
    assert localizer.localize(window) == [(101, 116, pytest.approx(13 / 16, abs=0.02), cell, 3 / 5)]
    assert localizer.locate([UNKNOWN]) == (None, [], 0)


@pytest.mark.parametrize("kind", ["replaced", "dropped", "inserted"])
def test_the_best_match_is_that_of_a_full_alignment(kind):
    rng, log = np.random.default_rng(2), STREAM[:300]
    localizer = remember(log)
    for end in [20, 300, *rng.integers(20, 300, 20)]:
        window = damaged(rng, log[end - 20 : end], kind, 0.25).tolist()
        scores, best = models.alignment_scores(log.tolist(), window), localizer.localize(window)[0]
        assert best.score == pytest.approx(max(scores), abs=0.003)
        assert scores[best.end] == pytest.approx(max(scores), abs=0.003)


@pytest.mark.parametrize("grid_check", [False, True])
def test_damaged_windows_are_found_and_unseen_ones_are_not(grid_check):
    rng, localizer = np.random.default_rng(3), remember(STREAM[:20_000], grid_check=grid_check)
    for kind, rate in (("replaced", 0.2), ("dropped", 0.3), ("inserted", 0.1)):
        ends = rng.integers(16, 20_000, 200).tolist()
        found = localizer.localize_many([damaged(rng, STREAM[end - 16 : end], kind, rate) for end in ends], 1)
        assert sum(ends_of(matches) == [end] for matches, end in zip(found, ends, strict=True)) >= 192
    assert not any(localizer.localize_many(rng.integers(0, 100, (100, 16))))


def test_a_long_window_is_followed_through_its_gaps(localizer):
    window = damaged(np.random.default_rng(4), STREAM[50_000:53_000], "dropped", 0.3)
    [match] = localizer.localize([STREAM[49_999], *window[:900], *window[910:]])
    assert (match.start, match.end) == (50_000, 53_000)


def test_votes_too_many_to_hold_apart_still_find_the_one_odd_place():
    log = np.arange(60_000) % 2
    log[30_000] = 2
    window = log[25_000:35_000].copy()
    window[[100, 9000]] = UNKNOWN
    assert [match[:2] for match in remember(log).localize(window, 1)] == [(25_001, 35_000)]


def test_a_window_may_overhang_the_log():
    localizer = remember(STREAM[10:30])
    assert [match[:2] for match in localizer.localize(STREAM[8:32])] == [(1, 20)]


def test_matches_rank_by_score_and_then_newest():
    motif = list(range(200, 216))
    one_off, two_off = [*motif[:5], 1, *motif[6:]], [*motif[:5], 1, 1, *motif[7:]]
    log = [token for copy in (one_off, motif, one_off, two_off) for token in (*STREAM[:84], *copy)]
    assert ends_of(remember(log).localize(motif)) == [200, 300, 100, 400]


def test_what_sets_one_copy_of_a_motif_apart_finds_that_copy():
    log = np.tile(STREAM[:20], 2000)
    log[205] = 500
    window = log[200:220].copy()
    window[15] = UNKNOWN
    assert ends_of(remember(log).localize(window, 3)) == [220, 40_000, 39_980]


def test_repeating_a_routine_does_not_make_it_harder_to_recognise():
    assert ends_of(remember(np.arange(100_000) % 10).localize([2, 3, 4, UNKNOWN, 6, 7], 2)) == [99_998, 99_988]


def test_more_evidence_can_be_demanded():
    window = [*STREAM[100:104], UNKNOWN, *STREAM[105:108]]
    assert ends_of(remember(STREAM).localize(window)) == [108]
    assert remember(STREAM, min_evidence=30).localize(window) == []


def test_results_do_not_depend_on_batching_or_threads():
    rng, log = np.random.default_rng(5), STREAM[:6000] % 7
    whole, pieces = remember(log), Localizer()
    for piece in np.split(log, [*range(20), *range(1020, 1030), 4000]):
        pieces.extend(piece)
    windows = [damaged(rng, log[end - 30 : end], "replaced", 0.1) for end in range(30, 6000, 20)]
    expected = [whole.localize(window) for window in windows]
    assert any(expected)
    assert all(pieces.localize_many(windows, threads=threads) == expected for threads in (1, 3, None))


def test_five_views_together_find_what_one_often_misses(localizer):
    rng, together, alone = np.random.default_rng(6), 0, 0
    for end in rng.integers(6, len(STREAM), 200).tolist():
        views = np.where(rng.random((5, 6)) < 0.25, rng.integers(0, 100, (5, 6)), STREAM[end - 6 : end])
        together += ends_of(localizer.consensus(views, 1)) == [end]
        alone += ends_of(localizer.localize(views[0], 1)) == [end]
    assert together >= 198
    assert alone <= 170


def test_views_may_differ_in_length_and_have_gaps(localizer):
    window = STREAM[984:1000]
    views = [window[6:], np.delete(window, [3, 9]), np.insert(window, 8, 5), [UNKNOWN] * 4]
    assert ends_of(localizer.consensus(views)) == [1000]
    assert localizer.consensus(views[1:2]) == localizer.localize(views[1])


def test_views_that_each_see_a_part_find_the_whole(localizer):
    window = STREAM[984:993]
    views = [np.where(np.arange(9) % 3 == part, window, UNKNOWN) for part in range(3)]
    assert ends_of(localizer.consensus(views)) == [993]
    assert not any(localizer.localize_many(views))


def test_one_fault_in_a_window_of_common_tokens_still_beats_chance():
    log = STREAM[:2000] % 3
    assert ends_of(remember(log).localize([*log[100:108], UNKNOWN, *log[109:117]])) == [117]


def test_copies_of_one_view_are_no_more_evidence_than_it_is(localizer):
    half_seen = [*STREAM[500:503], UNKNOWN, UNKNOWN, UNKNOWN]
    assert localizer.consensus([half_seen] * 9) == localizer.localize(half_seen) == []
    assert localizer.consensus([STREAM[:2]] * 3) == localizer.localize(STREAM[:2])


def test_sensors_with_their_own_memories_vote_for_a_step():
    voter = Voter()
    for stream in np.split(STREAM[:9000] % 10, 3):
        matches = remember(stream).localize(stream[1497:1500], 50)
        assert len(matches) > 1
        voter.vote_matches(matches)
    assert voter.ranking(1)[0][:2] == (1500, 3)


def test_stats_describe_the_first_column():
    log = STREAM[:3000] % 5
    column = Column(16, 16)
    column.extend(log)
    stats = remember(log, width=16, height=16, columns=(1, 6), max_candidates=100).stats()
    grid = column.stats().grid
    assert stats[:6] == (3000, 5, grid.used_cells, grid.utilisation, grid.saturation, {1: 1, 6: 0})
    assert stats.bytes > 4 * 3000


def test_an_empty_localizer_answers_nothing():
    empty = Localizer()
    assert empty.localize([1]) == empty.consensus([[1], [2]]) == empty.predict() == empty.predict([1]) == []
    assert len(empty.occurrences([1])) == len(empty.surprise()) == empty.stats().steps == 0
    assert empty.localize_many([]) == []


def test_readers_and_writers_may_share_one():
    shared = remember(STREAM[:1000])

    def work(turn):
        if turn % 4 == 0:
            shared.extend(STREAM[1000:6000])
        return ends_of(shared.localize([*STREAM[100:110], UNKNOWN, *STREAM[111:120]])), len(shared) % 5000

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(200))) == [([120], 1000)] * 200
    assert len(shared.occurrences(STREAM[1000:6000])) == 50


@pytest.mark.parametrize(
    ("method", "arguments", "error", "message"),
    [
        ("localize", ([],), InputError, "at least one token"),
        ("occurrences", (np.empty(0),), InputError, "at least one token"),
        ("predict", ([],), InputError, "at least one token"),
        ("localize", ([1], -1), InputError, "limit must not be negative"),
        ("localize", ([1], 1.5), InputTypeError, "limit must be an integer"),
        ("localize", (5,), InputTypeError, "a sequence, not int"),
        ("localize", (np.zeros((2, 2), int),), InputError, "one dimension, not 2"),
        ("localize", (np.zeros(65537, int),), InputError, "at most 65536 tokens"),
        ("localize_many", ([[1], []],), InputError, "at least one token"),
        ("localize_many", ([[1]], 5, 0), InputError, "threads must be in"),
        ("consensus", ([],), InputError, "number of views must be in 1..256"),
        ("extend", ([1, -1],), InputError, "a token must be in"),
        ("token_at", (0,), InputError, "step must be in"),
    ],
)
def test_bad_input_is_a_clear_error(localizer, method, arguments, error, message):
    with pytest.raises(error, match=message):
        getattr(localizer, method)(*arguments)
    assert len(localizer) == len(STREAM)


@pytest.mark.parametrize(
    "settings",
    [{"columns": ()}, {"columns": (3, 2)}, {"columns": (65,)}, {"columns": 3}, {"grid_check": 1}, {"width": 0}],
)
def test_settings_are_checked_when_made(settings):
    with pytest.raises(InputError):
        MemorySettings(**settings)


def test_settings_are_frozen_values():
    settings = MemorySettings(columns=[2, 3])
    assert hash(Localizer(settings).settings) == hash(MemorySettings(columns=(2, 3)))
    with pytest.raises(FrozenInstanceError):
        settings.k = 2
    with pytest.raises(InputTypeError, match="MemorySettings, not dict"):
        Localizer({})
