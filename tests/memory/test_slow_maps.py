import pytest
from memory import models

from pybrain.errors import InputError, InputTypeError
from pybrain.memory import SlowMapManager, unpack_location


def of_tokens(tokens, window_size, **options):
    maps = SlowMapManager(window_size, **options)
    for step, token in enumerate(tokens, 1):
        maps.add_token(step, token)
    return maps


def test_a_summary_lists_what_its_window_held():
    maps = SlowMapManager(3)
    maps.add_event(2, "gives", ["Bob", "key", "Alice"])
    maps.add_token(5, "E7")
    assert maps.summaries() == []
    maps.add_event(6, "dies", ["Bob", None])
    assert [summary[:5] for summary in maps.summaries()] == [
        (2, 6, ("Bob", "key", "Alice"), ("gives", "dies"), ("E7",))
    ]


def test_a_range_gives_the_windows_that_it_overlaps():
    maps = of_tokens(range(23), 5)
    for start in range(25):
        for end in range(start, 25):
            expected = [first for first in (1, 6, 11, 16) if first <= end and first + 4 >= start]
            assert [summary.start for summary in maps.summaries(start, end)] == expected


def test_summary_tokens_walk_the_coarse_map_as_a_column_would():
    maps = of_tokens([1, 2, 2, 1, 3, "x", 4, 4], 2, index_summaries=True)
    summaries = maps.summaries()
    tokens = [summary.token for summary in summaries]
    assert tokens[0] == tokens[1] != tokens[2]
    assert [unpack_location(summary.loc_key) for summary in summaries] == models.path(tokens, 64, 64)[:-1]
    assert (tokens[2], 1) in maps.grid.top_k(*unpack_location(summaries[2].loc_key))
    assert maps.index.candidates(tokens[2]) == [(summaries[2].loc_key, 1, 6)]
    assert SlowMapManager().index is None


def test_bad_input_changes_nothing():
    maps = of_tokens([1], 2)
    with pytest.raises(InputError, match="1 follows 1"):
        maps.add_token(1, 9)
    with pytest.raises(InputTypeError, match="must be strings"):
        maps.add_event(2, "sets", [9])
    with pytest.raises(InputError, match=r"end must be in 5\.\."):
        maps.summaries(5, 4)
    with pytest.raises(InputError, match="window_size"):
        SlowMapManager(0)
    maps.add_token(2, 2)
    assert maps.summaries() == of_tokens([1, 2], 2).summaries()
