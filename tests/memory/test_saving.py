import copy
import pickle
import re
import struct
import threading
from importlib.metadata import version
from pathlib import Path

import mmh3
import numpy as np
import pytest

from pybrain.errors import InputError, InputTypeError
from pybrain.hashing import murmur_hash32
from pybrain.memory import (
    CaseMap,
    Column,
    GridMap,
    HeavyHitters,
    Localizer,
    LocationIndex,
    MemorySettings,
    SequenceMemory,
    SlowMapManager,
    Voter,
)

CSRC = Path(__file__).parents[2] / "csrc"
STREAM = [murmur_hash32(i) % 30 for i in range(300)]
SETTINGS = MemorySettings(
    columns=(2, 5),
    grid_check=True,
    max_candidates=99,
    min_evidence=1,
    seed=9,
    context_length=3,
    width=50,
    height=7,
    k=2,
)

# How to make each part, update it with a step and a token, and ask it.
PARTS = {
    "column": (lambda: Column(9, 200, k=2), lambda c, _, t: c.step(t, [t // 2]), lambda c: c.localize(STREAM[20:26])),
    "localizer": (lambda: Localizer(SETTINGS), lambda m, _, t: m.extend([t]), lambda m: m.localize(STREAM[20:30])),
    "dense": (lambda: GridMap(4, 3, 2), lambda g, s, t: g.update(s, t, t, 0.1), lambda g: g.top_k(-1, 7)),
    "sparse": (lambda: GridMap(4, 3, 2, True), lambda g, s, t: g.update(s, t, t, 0.1), lambda g: g.top_k(-1, 7)),
    "index": (lambda: LocationIndex(3), lambda i, s, t: i.update(t % 5, t, 1, s), lambda i: i.candidates(2)),
    "hitters": (lambda: HeavyHitters(20), lambda h, _, t: h.update(t, 0.1), lambda h: h.top_k()),
    "voter": (Voter, lambda v, s, t: v.vote(t, 1 / s), lambda v: v.ranking()),
}
OTHERS = {
    "sequence": (
        lambda: SequenceMemory(SETTINGS),
        lambda m, s, t: m.extend([3 * s], [[t, str(t), (t, "x"), 2**31 + t][t % 4]]),
        lambda m: (m.predict(), m.most_unusual(), m.settings),
    ),
    "slow maps": (
        lambda: SlowMapManager(7, index_summaries=True),
        lambda m, s, t: m.add_token(s, t),
        lambda m: (m.summaries(), m.grid.to_bytes(), m.index.to_bytes()),
    ),
}


def filled(make, update, _):
    part = make()
    for step, token in enumerate(STREAM[:150], 1):
        update(part, step, token)
    return part


def framed(kind, body, format_version=1):
    """Bytes made from the manual's description alone."""
    head = b"\x89PBM\r\n\x1a\n" + struct.pack("<IIQ", format_version, kind, len(body) + 28) + body
    return head + struct.pack("<I", mmh3.hash(head, 0, signed=False))


def grid_body(cells, k=2, width=5):
    listed = (
        struct.pack("<II", location, len(hitters)) + b"".join(struct.pack("<Id", *hitter) for hitter in hitters)
        for location, hitters in cells
    )
    return struct.pack("<5I", width, 4, k, 0, len(cells)) + b"".join(listed)


def index_body(tokens, most=2):
    listed = (
        struct.pack("<II", token, len(seen)) + b"".join(struct.pack("<IQQ", *sighting) for sighting in seen)
        for token, seen in tokens
    )
    return struct.pack("<IQI", most, 0, len(tokens)) + b"".join(listed)


def column_body(steps=1, location=0, context=(8,), sighting=(0, 1, 1), max_step=3):
    head = struct.pack(f"<3IQII{len(context)}I", 0, 2, max_step, steps, location, len(context), *context)
    return head + grid_body([(0, [(8, 1)])]) + index_body([(8, [sighting])])


@pytest.mark.parametrize("duplicate", [lambda part: pickle.loads(pickle.dumps(part)), copy.deepcopy])
@pytest.mark.parametrize("name", PARTS | OTHERS)
def test_a_pickled_part_answers_and_goes_on_as_the_original_does(name, duplicate):
    _, update, ask = recipe = (PARTS | OTHERS)[name]
    original = filled(*recipe)
    twin = duplicate(original)
    assert type(twin) is type(original)
    assert ask(twin) == ask(original)
    assert ask(twin)
    for part in (original, twin):
        for step, token in enumerate(STREAM[150:], 151):
            update(part, step, token)
    assert ask(twin) == ask(original)


@pytest.mark.parametrize("name", PARTS)
def test_bytes_load_from_any_buffer_and_save_as_themselves(name):
    for part in (PARTS[name][0](), filled(*PARTS[name])):
        saved = part.to_bytes()
        for buffer in (saved, bytearray(saved), memoryview(b"." + saved)[1:], np.frombuffer(saved, np.uint8)):
            assert type(part).from_bytes(buffer).to_bytes() == saved


def test_the_order_of_updates_leaves_no_trace():
    forwards, backwards = GridMap(2**16, 2**16), GridMap(2**16, 2**16)
    keys = murmur_hash32(np.arange(5000))
    forwards.update_many(keys, keys)
    backwards.update_many(keys[::-1], keys[::-1])
    assert forwards.to_bytes() == backwards.to_bytes()


def test_the_committed_column_of_format_1_opens_and_answers():
    saved = (CSRC / "tests/column-v1.bin").read_bytes()
    column = Column.from_bytes(saved)
    assert (len(column), column.location, column.stats().index.pruned) == (300, (145, 14), 68)
    assert column.localize(STREAM[242:250]) == [(10027018, 250, 1.0)]
    assert column.candidates(3, 2) == [(8978434, 1, 285), (9043969, 1, 284)]
    assert column.top_k(0, 0) == [(4, 1.0)]
    built = Column(200, 16, k=2, max_locations_per_token=8, seed=7)
    built.extend(STREAM)
    assert built.to_bytes() == saved


def test_each_kind_has_the_documented_layout():
    column = Column(5, 4, k=2, max_locations_per_token=2)
    localizer, grid, index = Localizer(SETTINGS), GridMap(5, 4, 2), LocationIndex(2)
    hitters, voter = HeavyHitters(3), Voter()
    column.step(8)
    localizer.extend([6, 7])
    for token, weight in [(9, 0.5), (4, 0.25)]:
        grid.update(1, 2, token, weight)
        index.update(token, 1, 2, 77)
        hitters.update(token, weight)
        voter.vote(token, weight)
    x, y = column.location
    assert column.to_bytes() == framed(1, column_body(location=x << 16 | y))
    assert localizer.to_bytes() == framed(2, struct.pack("<15I", 9, 3, 3, 50, 7, 2, 99, 1, 1, 2, 2, 5, 2, 6, 7))
    assert grid.to_bytes() == framed(3, grid_body([(0x10002, [(9, 0.5), (4, 0.25)])]))
    assert index.to_bytes() == framed(4, index_body([(4, [(0x10002, 1, 77)]), (9, [(0x10002, 1, 77)])]))
    assert hitters.to_bytes() == framed(5, struct.pack("<IIIdId", 3, 2, 9, 0.5, 4, 0.25))
    assert voter.to_bytes() == framed(6, struct.pack("<dIIdId", 0.75, 2, 4, 0.25, 9, 0.5))


GOOD = framed(1, column_body())
REFUSALS = [
    (Column, b"", "are empty"),
    (Column, pickle.dumps(1), "not saved by pybrain"),
    (Column, GOOD.replace(b"\r\n", b"\n"), "not saved by pybrain"),
    (Column, GOOD[:-1], "cut short"),
    (Column, GOOD + b"\n", "past the end"),
    (Column, GOOD[:30] + b"\1" + GOOD[31:], "checksum"),
    (Column, framed(1, column_body(), format_version=2), "format version"),
    (Column, framed(8, b""), "unknown kind"),
    (CaseMap, framed(7, struct.pack("<4I", 2, 2**32 - 1, 5, 0)), "cases are ill-formed"),
    (CaseMap, framed(7, struct.pack("<6I", 3, 2**32 - 1, 5, 2**32 - 1, 1, 1)), "cases are ill-formed"),
    (GridMap, GOOD, "they hold a column"),
    (Column, framed(1, column_body()[:12]), "ends too soon"),
    (Column, framed(1, column_body() + bytes(4)), "past its last item"),
    (Column, framed(1, column_body(max_step=0)), "option is out of range"),
    (Column, framed(1, column_body(context=())), "context has the wrong length"),
    (Column, framed(1, column_body(steps=2**63, context=(1, 2))), "too many steps"),
    (Column, framed(1, column_body(location=4)), "outside the grid"),
    (Column, framed(1, column_body(sighting=(0, 1, 2))), "sighting is impossible"),
    (GridMap, framed(3, grid_body([], width=0)), "option is out of range"),
    (GridMap, framed(3, struct.pack("<5I", 5, 4, 2, 1, 2**32 - 1)), "count exceeds"),
    (GridMap, framed(3, struct.pack("<5I", 5, 4, 2, 2, 0)), "neither 0 nor 1"),
    (GridMap, framed(3, grid_body([(1, [(1, 1)]), (1, [(2, 1)])])), "keys do not ascend"),
    (GridMap, framed(3, grid_body([(0, []), (1, [(1, 2), (2, 1)])])), "cell is empty"),
    (GridMap, framed(3, grid_body([(0, [(1, 2), (2, 1)])], k=1)), "more than k"),
    (GridMap, framed(3, grid_body([(0, [(1, float("nan"))])])), "not positive"),
    (GridMap, framed(3, grid_body([(0, [(1, 1), (2, 2)])])), "out of order"),
    (GridMap, framed(3, grid_body([(0, [(1, 2), (1, 1)])])), "token twice"),
    (GridMap, framed(3, grid_body([(0, [(i % 20, 30 - i) for i in range(21)])], k=30)), "token twice"),
    (LocationIndex, framed(4, index_body([(1, [(0, 2, 2), (1, 1, 1)])], most=1)), "too many"),
    (LocationIndex, framed(4, index_body([(1, [(0, 1, 1), (1, 2, 2)])])), "out of order"),
    (LocationIndex, framed(4, index_body([(1, [(0, 2, 2), (0, 1, 1)])])), "location twice"),
    (Voter, framed(6, struct.pack("<dI", 1, 0)), "total weight"),
    (Voter, framed(6, struct.pack("<dIId", 1, 1, 5, 2)), "weight is impossible"),
    (Voter, framed(6, struct.pack("<dIId", 9, 1, 5, 2)), "total weight"),
]


@pytest.mark.parametrize(("kind", "data", "reason"), REFUSALS, ids=[reason for *_, reason in REFUSALS])
def test_bad_bytes_are_refused_with_the_reason(kind, data, reason):
    with pytest.raises(InputError, match=f"cannot load a {kind.__name__} from these bytes: .*{reason}"):
        kind.from_bytes(data)


def test_a_path_is_not_bytes():
    with pytest.raises(InputTypeError, match="bytes-like object, not str"):
        Column.from_bytes("column.bin")


def test_a_subclass_keeps_its_attributes_and_a_copy_stands_alone():
    class Named(Column):
        pass

    original = Named()
    original.name = "door"
    twin = copy.copy(original)
    twin.step(1)
    assert (type(twin), twin.name, len(twin), len(original)) == (Named, "door", 1, 0)


def test_a_memory_pickled_during_writes_holds_whole_writes():
    memory = SequenceMemory()

    def write():
        for first in range(1, 4000, 10):
            memory.extend(range(2 * first, 2 * first + 10), map(str, range(first, first + 10)))

    writer = threading.Thread(target=write)
    writer.start()
    twins = [pickle.loads(pickle.dumps(memory)) for _ in range(20)]
    writer.join()
    for twin in filter(len, [*twins, copy.copy(memory)]):
        assert twin.occurrences([str(len(twin))]).tolist() == [2 * len(twin) - 9]


def test_the_c_library_has_the_packages_version():
    header = (CSRC / "include/pybrain/base.h").read_text("utf-8")
    assert re.findall(r'#define PB_VERSION "(.*)"', header) == [version("pybrain-memory")]
