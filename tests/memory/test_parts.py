import subprocess
import sys
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory import models

from pybrain.errors import InputError, InputTypeError
from pybrain.memory import (
    Column,
    DisplacementEncoder,
    GridMap,
    HeavyHitters,
    LocationIndex,
    Voter,
    pack_location,
    unpack_location,
)

tokens = st.integers(0, 5) | st.just(2**32 - 1)
weights = st.sampled_from([1, 2, 0.5])
encoders = st.fixed_dictionaries(
    {"seed": st.integers(0, 2**32 - 1), "context_length": st.integers(1, 4), "max_step": st.integers(1, 32767)}
)


@given(st.integers(1, 5), st.lists(st.tuples(tokens, weights), max_size=40))
def test_heavy_hitters_equal_the_model_and_keep_their_error_bound(k, updates):
    hitters, model, truth = HeavyHitters(k), models.Cell(k), Counter()
    for token, weight in updates:
        hitters.update(token, weight)
        model.update(token, weight)
        truth[token] += weight
        assert hitters.top_k() == model.top_k()
    assert all(0 <= hitter.count - truth[hitter.token] <= truth.total() / k for hitter in hitters.top_k())


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(("width", "height", "k"), [(1, 1, 1), (7, 3, 2), (20, 31, 4)])
def test_dense_and_sparse_grids_equal_the_model(width, height, k, sparse):
    rng = np.random.default_rng(k)
    grid, cells = GridMap(width, height, k, sparse), defaultdict(lambda: models.Cell(k))
    for x, y, token, weight in rng.integers([-40, -40, 0, 1], [40, 40, 7, 4], (1500, 4)).tolist():
        grid.update(x, y, token, weight)
        cells[x % width, y % height].update(token, weight)
    stats = grid.stats()
    assert (stats.sparse, stats.utilisation) == (sparse, len(cells) / (width * height))
    assert stats.saturation == sum(len(cell.counts) == k for cell in cells.values()) / len(cells)
    for x, y in np.ndindex(width, height):
        assert grid.top_k(x - width, y + height) == cells[x, y].top_k()


def test_a_grid_is_sparse_when_a_side_exceeds_128():
    assert [GridMap(*sides).stats().sparse for sides in ((128, 128), (129, 1), (1, 129))] == [False, True, True]
    assert GridMap(65536, 65536).stats().bytes < 1000


def test_a_batch_of_location_keys_wraps_like_coordinates():
    grid = GridMap(10, 10)
    grid.update_many([pack_location(1, 2), pack_location(11, 22)], [7, 7])
    assert grid.top_k(1, 2) == [(7, 2)]
    assert unpack_location(pack_location(65535, 3)) == (65535, 3)


@pytest.mark.parametrize("most", [1, 2, 7, 30])
@pytest.mark.parametrize("steps_ascend", [True, False])
def test_the_index_keeps_what_sorting_on_every_update_would(most, steps_ascend):
    rng = np.random.default_rng(most)
    index, model = LocationIndex(most), models.Index(most)
    for turn, (token, x, y, step) in enumerate(rng.integers(0, [4, 12, 12, 5], (2000, 4)).tolist()):
        for side in (index, model):
            side.update(token, x, y, turn if steps_ascend else step)
        assert index.candidates(token) == model.candidates(token)
    assert index.candidates(0, 3) == model.candidates(0)[:3]
    assert index.candidates(99, 3) == index.candidates(0, 0) == []
    assert index.stats()[:3] == (4, 4 * most, model.pruned)


@given(st.lists(tokens, max_size=6), encoders)
def test_displacement_follows_its_formula(context, encoder):
    assert DisplacementEncoder(**encoder).encode(context) == models.displacement(context, **encoder)


@given(st.lists(st.tuples(tokens, st.lists(tokens, max_size=2)), max_size=30), st.sampled_from([3, 65536]), encoders)
def test_a_column_writes_indexes_and_then_moves(steps, width, encoder):
    column = Column(width, 5, k=2, max_locations_per_token=3, **encoder)
    cells, index = defaultdict(lambda: models.Cell(2)), models.Index(3)
    *written, following = models.path([token for token, _ in steps], width, 5, **encoder)
    for step, ((token, extras), cell) in enumerate(zip(steps, written, strict=True), 1):
        assert unpack_location(column.step(token, extras)) == cell
        index.update(token, *cell, step)
        for each in (token, *extras):
            cells[cell].update(each)
        assert column.top_k(*cell) == cells[cell].top_k()
        assert column.candidates(token) == index.candidates(token)
    assert (column.location, len(column)) == (following, len(steps))


def test_a_bare_column_finds_any_window_that_its_index_still_holds():
    rng = np.random.default_rng(0)
    stream, column = rng.integers(0, 100, 5000).tolist(), Column()
    column.extend(stream)
    cells = models.path(stream, 512, 512)
    for end in range(6, 5001, 37):
        assert column.localize(stream[end - 6 : end])[0] == (pack_location(*cells[end - 1]), end, 1)
    assert not any(column.localize(window) for window in rng.integers(0, 100, (30, 12)))


def test_the_grid_confirms_a_token_that_was_written_only_as_an_extra():
    plain, annotated = Column(), Column()
    for token in range(10):
        plain.step(token)
        annotated.step(token, [token + 100])
    window = [3, 4, 5, 6, 107]
    assert (plain.localize(window)[0].score, annotated.localize(window)[0].score) == (0.75, 1)


def test_a_bare_column_stops_growing():
    rng, column = np.random.default_rng(0), Column(150, 20, max_locations_per_token=50)
    sizes = []
    for _ in range(2):
        column.extend(rng.integers(0, 100, 100_000))
        sizes.append(column.stats().grid.bytes + column.stats().index.bytes)
    assert sizes[0] == sizes[1]


@given(st.lists(st.tuples(tokens, weights), max_size=30))
def test_a_voter_ranks_by_total_weight_and_then_newest(votes):
    voter, totals = Voter(), Counter()
    for candidate, weight in votes:
        voter.vote(candidate, weight)
        totals[candidate] += weight
    ranked = sorted(totals, key=lambda candidate: (totals[candidate], candidate), reverse=True)
    assert voter.ranking() == [(each, totals[each], totals[each] / totals.total()) for each in ranked]
    assert (voter.winner, voter.confidence) == ((ranked[0], totals[ranked[0]] / totals.total()) if votes else (None, 0))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: HeavyHitters(0), InputError, "k must be in 1..65536, not 0"),
        (lambda: HeavyHitters().update(1, 0), InputError, "positive and finite"),
        (lambda: HeavyHitters().update(1, float("nan")), InputError, "not nan"),
        (lambda: HeavyHitters().update(1, 10**400), InputError, "positive and finite"),
        (lambda: HeavyHitters().update(1, "1"), InputTypeError, "a number, not str"),
        (lambda: GridMap(65537, 1), InputError, "width must be in 1..65536"),
        (lambda: GridMap(4, 4.0), InputTypeError, "height must be an integer"),
        (lambda: GridMap(4, 4, sparse="no"), InputTypeError, "sparse must be"),
        (lambda: GridMap(65536, 65536, sparse=False), InputError, "use sparse=True"),
        (lambda: GridMap(4, 4).update(0, 0, -1), InputError, "token must be in"),
        (lambda: GridMap(4, 4).update_many([1], [1, 2]), InputError, "1 location keys for 2 tokens"),
        (lambda: LocationIndex(0), InputError, "max_locations_per_token"),
        (lambda: LocationIndex().update(1, 65536, 0, 1), InputError, "x must be in 0..65535"),
        (lambda: LocationIndex().candidates(1, -1), InputError, "limit must not be negative"),
        (lambda: DisplacementEncoder(max_step=0), InputError, "max_step"),
        (lambda: Column().localize([]), InputError, "at least one token"),
        (lambda: Voter().vote(1, -1), InputError, "positive"),
    ],
)
def test_bad_input_is_a_clear_error(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_vote_that_would_overflow_the_total_is_refused():
    voter = Voter()
    voter.vote(1, 1e308)
    with pytest.raises(InputError, match="out of range"):
        voter.vote(2, 1e308)
    assert voter.ranking() == [(1, 1e308, 1)]


def test_the_parts_load_no_dependency_but_numpy():
    code = "import sys, pybrain.hashing, pybrain.memory; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "numpy" in loaded
    assert not loaded & {"msgspec", "click", "rich", "sqlite3", "pybrain.brain", "pybrain.store", "pybrain.world"}
