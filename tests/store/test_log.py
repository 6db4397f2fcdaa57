import random
import sqlite3
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pybrain import Brain, Entry, Event, Fact, InputError, Line, StoreError
from pybrain.model.batch import PAGE, Batch
from pybrain.store import EpisodicStore, blocks
from pybrain.store.file import APPLICATION_ID, FORMAT_VERSION

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
INTEGERS = st.integers(-(2**63), 2**63 - 1)
CELLS = st.one_of(st.none(), st.booleans(), INTEGERS, st.floats(allow_nan=False), st.text(max_size=3))


def run_sql(path, statement, *parameters):
    connection = sqlite3.connect(path)
    with connection:
        rows = connection.execute(statement, parameters).fetchall()
    connection.close()
    return rows


@given(
    st.one_of(
        *(st.lists(cells, min_size=1) for cells in (CELLS, INTEGERS, st.integers(0, 3), st.sampled_from(["a", None]))),
        st.lists(st.sampled_from([1, True, 1.0]), min_size=1),
        st.lists(st.none() | st.tuples(st.tuples(INTEGERS, INTEGERS)), min_size=1),
    )
)
def test_a_block_gives_back_each_cell_with_its_type(column):
    decoded = blocks.decode(blocks.encode(Batch(len(column), {"cells": column})), len(column))
    assert repr(list(decoded.column("cells"))) == repr(column)


@pytest.mark.parametrize(
    "column",
    [[f"name {n % 300}" for n in range(PAGE)], [f"{n} " * 30 for n in range(PAGE)], [5, 7, 6, 8], list(range(9, 99))],
    ids=["wide codes", "deflated", "not quite counting", "counting"],
)
def test_each_encoding_of_a_column_is_read_back(column):
    assert list(blocks.decode(blocks.encode(Batch(len(column), {"c": column})), len(column)).column("c")) == column


def test_every_kind_of_record_is_read_back_after_reopening(path):
    records = [
        7,
        "7",
        Event("Ann", "gives", "key", recipient="Bob", value=1.5, time=NOON),
        Fact("timeout", "HAS_VALUE", 0, negated=True, qualifiers={"version": "2.0"}),
        Line("Mira", "  I open the chest. ", time=NOON),
    ]
    with EpisodicStore(path) as store:
        assert [store.append(record, source="notes") for record in records] == [1, 2, 3, 4, 5]
        store.append(Entry(record="E1", line=9, text="a row", span=(0, 1), time=NOON, plausible=True, parent=5))
    with EpisodicStore(path) as store:
        assert [entry.record for entry in store.get_range(1, 5)] == records
        assert store.get(6) == Entry(
            step=6,
            record="E1",
            source="appended",
            line=9,
            text="a row",
            span=(0, 1),
            time=NOON,
            plausible=True,
            parent=5,
        )


def test_ranges_are_inclusive_and_end_with_the_log():
    store = EpisodicStore()
    for token in range(5):
        store.append(token)
    assert [entry.step for entry in store.get_range(2, 4)] == [2, 3, 4]
    assert [entry.step for entry in store.get_range(0, 99)] == [1, 2, 3, 4, 5]
    assert [entry.record for entry in store.get_many([5, 1])] == [4, 0]
    with pytest.raises(InputError, match="no step 6"):
        store.get(6)


def test_writes_of_any_size_are_read_back_and_merged_into_pages(path):
    rng, written = random.Random(1), []
    with Brain(path) as brain:
        for size in (rng.choice((1, 1, 1, 2, 70, 1500)) for _ in range(60)):
            records = [rng.choice((rng.randrange(2**32), "word", Event("Ann", "waves"))) for _ in range(size)]
            brain.extend(records)
            written += records
            assert brain.log.get(len(written)).record == written[-1]
    with EpisodicStore(path) as store:
        assert [entry.record for entry in store.get_range(1, len(store))] == written
    assert run_sql(path, "SELECT count(*) FROM log")[0][0] < len(written) // PAGE + 65


def test_one_question_reads_only_a_few_pages(path, monkeypatch):
    with Brain(path) as brain:
        brain.extend(Event(f"E{n % 7}", "moves_to", f"L{n % 11}") for n in range(20 * PAGE))
    decoded, decode = [], blocks.decode
    monkeypatch.setattr(blocks, "decode", lambda *arguments: decoded.append(1) or decode(*arguments))
    with Brain(path) as brain:
        assert brain.ask("Where is E3 at t=9999?").value == f"L{9992 % 11}"
        assert brain.replay(5000).entities["E3"].location == f"L{4994 % 11}"
    assert 1 <= len(decoded) <= 3


def test_the_file_says_what_it_is(path):
    Brain(path).close()
    pragmas = [run_sql(path, f"PRAGMA {name}")[0][0] for name in ("application_id", "user_version", "journal_mode")]
    assert pragmas == [APPLICATION_ID, FORMAT_VERSION, "wal"]


@pytest.mark.parametrize("content", [b"x", b"Ann went to the hall.\n" * 50])
def test_a_file_that_is_not_a_brain_is_refused_and_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(StoreError, match=r"test\.brain: it is not a brain file"):
        Brain(path)
    assert path.read_bytes() == content


def test_another_programs_database_is_refused_and_left_alone(path):
    run_sql(path, "CREATE TABLE theirs(x)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="SQLite database, but not a brain"):
        Brain(path)
    assert path.read_bytes() == before


def test_a_newer_format_is_refused(path):
    Brain(path).close()
    run_sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match=f"format version {FORMAT_VERSION + 1}.*upgrade"):
        Brain(path)


def test_a_path_that_cannot_be_a_file_is_named(tmp_path):
    with pytest.raises(StoreError, match="folder, not a brain"):
        Brain(tmp_path)
    with pytest.raises(StoreError, match=r"a\.brain: it cannot be opened"):
        Brain(tmp_path / "missing" / "a.brain")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE log SET data = CAST(replace(data, 'hall', 'yard') AS BLOB)",
        "UPDATE world_leaves SET data = CAST(data || 'x' AS BLOB)",
    ],
)
def test_changed_bytes_give_an_error_and_no_answer(path, damage):
    with Brain(path) as brain:
        brain.append(Event("Ann", "moves_to", "hall"))
    run_sql(path, damage)
    with Brain(path) as brain, pytest.raises(StoreError, match="damaged"):
        brain.lookup("Ann", "location")


@pytest.mark.parametrize("damage", ["UPDATE log SET checksum = 0", "UPDATE log SET data = 'text'"])
def test_damage_amid_pages_that_are_read_together_is_found(path, damage):
    with Brain(path) as brain:
        brain.extend(np.arange(5 * PAGE))
    run_sql(path, f"{damage} WHERE first = ?", 2 * PAGE + 1)
    with Brain(path) as brain, pytest.raises(StoreError, match="damaged at step 2049"):
        brain.localize([1, 2])


def test_derived_data_of_another_version_is_rebuilt(path, monkeypatch):
    with Brain(path) as brain:
        brain.append(Event("Ann", "moves_to", "hall"))
    run_sql(path, "DROP TABLE world_leaves")
    monkeypatch.setattr("pybrain.world.view.CACHE_VERSION", -1)
    with Brain(path) as brain:
        assert brain.lookup("Ann", "location").value == "hall"


def test_a_bare_stores_file_opens_as_a_brain_and_is_then_written_only_through_one(path):
    with EpisodicStore(path) as store:
        store.append(Event("Ann", "Moves To", "hall"))
        with Brain(path) as brain:
            assert brain.lookup("Ann", "location").value == "hall"
        with pytest.raises(StoreError, match="must be written through"):
            store.append(1)


def test_a_closed_brain_says_so(brain):
    brain.close()
    with pytest.raises(StoreError, match="closed"):
        brain.lookup("Ann", "location")


def test_a_protected_file_that_somebody_else_writes_to_is_not_read_on(path, monkeypatch):
    with Brain(path) as brain:
        brain.append(Event("Ann", "moves_to", "hall"))
    with monkeypatch.context() as protected:
        protected.setattr("os.access", lambda *_: False)
        guest = Brain(path)
    with guest:
        assert guest.lookup("Ann", "location").value == "hall"
        with Brain(path) as owner:
            owner.append(Event("Ann", "moves_to", "yard"))
            with pytest.raises(StoreError, match="open it again"):
                guest.lookup("Ann", "location")
