"""pybrain beside the fastest tool for each job, on one thread. Each pair must first give the same results.

python benchmarks/peers.py [hashes] [windows] [logs] [events] [tables] [search] [proofs] [nearest]

`logs` reads the log files that PYBRAIN_BENCH_LOGS lists, as PATH lists folders, or else generates streams like them.
"""

from __future__ import annotations

import json
import os
import random
import sqlite3
import subprocess
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from operator import contains
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from measuring import (
    best,
    chosen,
    duration,
    messages,
    orders,
    print_table,
    routines,
    story,
    taxonomy,
    uniform,
    write_rows,
)

from pybrain import Brain, Fact, Line, hashing, vectors
from pybrain.memory import Match

MILLION = 1_000_000
EVENTS = 500_000


class Race(NamedTuple):
    work: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], bool]
    """Given what `ours` and `theirs` return."""
    each: int = 1
    """The times are shown divided by this."""
    rounds: int = 7


def equal(ours: Any, theirs: Any) -> bool:
    return bool(np.array_equal(ours, theirs))


def hashes() -> Iterator[Race]:
    from mmh3 import hash as signed_hash
    from sklearn.utils import murmurhash3_32

    def same_bits(ours: Any, theirs: Any) -> bool:
        return equal(ours, np.array(theirs, np.int32).view(np.uint32))

    words, numbers, ours = [f"word{n}" for n in range(MILLION)], np.arange(MILLION, dtype=np.int32), hashing.hash_string

    def loop() -> list[int]:
        return [signed_hash(word) for word in words]

    yield Race("Hash one string", "mmh3", lambda: [ours(word) for word in words], loop, same_bits, MILLION)
    yield Race("Hash 1M strings at once", "mmh3 in a loop", lambda: hashing.hash_strings(words), loop, same_bits)
    yield Race(
        "Hash 1M integers",
        "scikit-learn",
        lambda: hashing.murmur_hash32(numbers.view(np.uint32)),
        lambda: murmurhash3_32(numbers, positive=True),
        equal,
        rounds=30,
    )


def windows() -> Iterator[Race]:
    import edlib
    from pydivsufsort import divsufsort, sa_search

    tokens = uniform(MILLION)
    letters, ends = tokens.astype(np.uint8), random.Random(1).sample(range(20, MILLION), 2000)
    damaged = [np.delete(tokens[end - 17 : end], 10) for end in ends[:20]]
    for window in damaged:
        window[4] = (window[4] + 1) % 100

    def index() -> Brain:
        brain = Brain()
        brain.extend(tokens)
        brain.localize(damaged[0])  # An index is built on first use.
        return brain

    def starts(suffixes: Any, found: tuple[int, int]) -> list[int]:
        return sorted(suffixes[found[1] : found[1] + found[0]])

    def same_index(brain: Brain, suffixes: Any) -> bool:
        return equal(brain.occurrences(tokens[:2]) - 2, starts(suffixes, sa_search(letters, suffixes, letters[:2])))

    yield Race("Store and index 1M tokens", "pydivsufsort", index, lambda: divsufsort(tokens), same_index)

    brain, suffixes, text = index(), divsufsort(letters), letters.tobytes()
    ours, theirs = ([stream[end - 6 : end] for end in ends] for stream in (tokens, letters))
    yield Race(
        "An exact window in 1M",
        "pydivsufsort",
        lambda: [brain.localize(window, 1) for window in ours],
        lambda: [sa_search(letters, suffixes, window) for window in theirs],
        lambda matches, found: [one[0].start - 1 for one in matches] == [starts(suffixes, one)[-1] for one in found],
        len(ends),
    )
    yield Race(
        "A damaged window in 1M",
        "edlib",
        lambda: [brain.localize(window) for window in damaged],
        lambda: [edlib.align(window.astype(np.uint8).tobytes(), text, "HW", "locations", 2) for window in damaged],
        lambda matches, found: all(
            one[0].end - 1 in {end for _, end in other["locations"]} for one, other in zip(matches, found, strict=True)
        ),
        len(damaged),
    )


def logs() -> Iterator[Race]:
    if listed := os.environ.get("PYBRAIN_BENCH_LOGS"):
        for path in map(Path, listed.split(os.pathsep)):
            with Brain() as brain:
                brain.ingest(path)
                yield _damaged(f"{path.name}, {len(brain):,} lines", brain)
        return
    for name, stream in (("1M lines of 12 kinds, in routines", routines(MILLION)), ("1M of 4", uniform(MILLION, 4))):
        with Brain() as brain:
            brain.extend(stream)
            yield _damaged(name, brain)


def _damaged(name: str, brain: Brain) -> Race:
    """Windows of 32 lines, from which one more is missing and of which one is replaced."""
    import edlib

    rng, tokens = random.Random(5), brain.log.column("token")
    damaged = [tokens[start : start + 33] for start in rng.sample(range(len(tokens) - 32), 20)]
    for window in damaged:
        del window[rng.randrange(1, 32)]
        window[rng.randrange(1, 31)] = rng.choice(tokens)

    def spelled(window: list[Any]) -> tuple[bytes, bytes]:
        """edlib has 256 letters, so all that the window lacks shares one."""
        letters = defaultdict(int, zip(window, count(1)))
        return bytes(map(letters.__getitem__, window)), bytes(map(letters.__getitem__, tokens))

    texts = list(map(spelled, damaged))

    def as_near(matches: list[Match], found: dict[str, Any], window: bytes, text: bytes) -> bool:
        """Whether a match takes the fewest edits. It need not be the first, since rare lines weigh more here."""
        edits = (edlib.align(window, text[match.start - 1 : match.end])["editDistance"] for match in matches)
        return found["editDistance"] in edits

    def localize() -> list[list[Match]]:
        with warnings.catch_warnings(action="ignore"):  # A log's times may be out of order.
            return [brain.localize(window) for window in damaged]

    return Race(
        f"A damaged window in {name}",
        "edlib",
        localize,
        lambda: [edlib.align(window, text, "HW", "locations", 2) for window, text in texts],
        lambda ours, theirs: all(map(as_near, ours, theirs, *zip(*texts, strict=True))),
        len(damaged),
    )


def events() -> Iterator[Race]:
    with TemporaryDirectory() as folder:
        source = write_rows(Path(folder, "story.jsonl"), story(EVENTS, 144))
        paths = (Path(folder, f"{number}.brain") for number in count())

        def ingest() -> Path:
            with Brain(path := next(paths)) as brain:
                brain.ingest(source)
            return path

        def insert() -> Path:
            with closing(sqlite3.connect(path := next(paths))) as table, table, source.open() as lines:
                table.execute("CREATE TABLE log(subject, action, object)")
                table.executemany("INSERT INTO log VALUES (:subject, :action, :object)", map(json.loads, lines))
            return path

        def same_rows(ours: Path, theirs: Path) -> bool:
            with Brain(ours) as brain, closing(sqlite3.connect(theirs)) as table:
                stored = (entry.record for entry in brain.log.get_range(1, len(brain)))
                return [(one.subject, one.action, one.object) for one in stored] == list(
                    table.execute("SELECT * FROM log")
                )

        work = "Ingest 500k events durably, with state and history"
        yield Race(work, "`json` and a bare SQLite table", ingest, insert, same_rows, rounds=3)
        with Brain(path := ingest()) as brain, closing(sqlite3.connect(insert())) as table:
            yield from _questions(path, brain, table)


def _questions(path: Path, brain: Brain, table: sqlite3.Connection) -> Iterator[Race]:
    table.executescript("""
        CREATE TABLE history(name, step, place, PRIMARY KEY (name, step)) WITHOUT ROWID;
        INSERT INTO history SELECT subject, rowid, object FROM log WHERE action = 'moves_to';
    """)

    def place(name: str, step: int) -> str:
        query = "SELECT place FROM history WHERE name = ? AND step <= ? ORDER BY step DESC LIMIT 1"
        return str(table.execute(query, (name, step)).fetchone()[0])

    rng = random.Random(2)
    asked = [(f"E{rng.randrange(48)}", rng.randrange(5000, EVENTS)) for _ in range(5000)]
    yield Race(
        "A location as of a step, with evidence",
        "A SQLite history table",
        lambda: [brain.lookup(name, "location", step).value for name, step in asked],
        lambda: [place(name, step) for name, step in asked],
        equal,
        len(asked),
    )

    def run(*command: object) -> Callable[[], str]:
        return lambda: subprocess.check_output(list(map(str, command)), text=True, cwd=path.parent)

    yield Race(
        "A cold `pybrain ask` on those events",
        "`import numpy`",
        run(Path(sys.executable).with_name("pybrain"), "ask", path, "Where is E7 at step 400000?"),
        run(sys.executable, "-c", "import numpy"),
        lambda printed, _: printed.split()[0] == place("E7", 400_000),
        rounds=15,
    )


def tables() -> Iterator[Race]:
    os.environ["POLARS_MAX_THREADS"] = "1"
    import duckdb
    import polars as pl
    import pyarrow as pa

    pa.set_cpu_count(1)
    rows, rng = orders(MILLION), np.random.default_rng(0)
    pairs = pa.table({column: rows[column].take(rng.integers(0, MILLION, 100_000)) for column in ("name", "time")})
    middle = rows["time"][MILLION // 2].as_py()
    with TemporaryDirectory() as scratch:
        paths = (f"{scratch}/{number}.db" for number in count())

        def load(table: Any) -> str:
            with Brain(path := next(paths)) as brain, warnings.catch_warnings(action="ignore"):
                brain.extend(table, subject="name", set="status", time="time")
            return path

        def create(table: Any) -> str:
            with duckdb.connect(path := next(paths), config={"threads": 1}) as database:
                database.from_arrow(table).create("log")
            return path

        def same_size(ours: str, theirs: str) -> bool:
            with Brain(ours) as brain, duckdb.connect(theirs) as database:
                return [(len(brain),)] == database.execute("SELECT count(*) FROM log").fetchall()

        def save(frame: pl.DataFrame) -> str:
            with Path(path := next(paths)).open("wb") as file:
                frame.write_parquet(file)
                file.flush()
                os.fsync(file.fileno())
            return path

        def same_height(ours: str, theirs: str) -> bool:
            with Brain(ours) as brain:
                return len(brain) == pl.read_parquet(theirs).height

        for order, table in (
            ("case order", rows),
            ("time order", rows.sort_by("time")),
            ("no order", rows.take(rng.permutation(MILLION))),
        ):
            work = f"Load 1M rows durably, in {order}, with their history"
            yield Race(work, "DuckDB", partial(load, table), partial(create, table), same_size, rounds=3)
            saving = partial(save, pl.DataFrame(table))
            yield Race(work, "Polars, to Parquet", partial(load, table), saving, same_height, rounds=3)

        def same_values(column: str, ours: Any, theirs: Any) -> bool:
            found = ours.filter(ours[column].is_valid())
            return Counter(zip(*found.select(["name", column]).to_pydict().values(), strict=True)) == Counter(
                zip(*theirs.to_pydict().values(), strict=True)
            )

        with Brain(load(rows)) as brain, duckdb.connect(create(rows), config={"threads": 1}) as database:
            database.register("pairs", pairs)
            join = "SELECT name, status FROM pairs ASOF JOIN log USING (name, time)"
            latest = f"SELECT name, arg_max(status, time) FROM log WHERE time <= '{middle}' GROUP BY name"
            log, asked = pl.DataFrame(rows).sort("time"), pl.DataFrame(pairs)

            def joined() -> Any:
                found = asked.sort("time").join_asof(log, on="time", by="name", check_sortedness=False)
                return found.select("name", "status").drop_nulls().to_arrow()

            def grouped() -> Any:
                return log.filter(pl.col("time") <= middle).group_by("name").agg(pl.col("status").last()).to_arrow()

            def queried(query: str) -> Any:
                return database.sql(query).to_arrow_table()

            as_of = partial(brain.tables.as_of, pairs["name"], pairs["time"], "status")
            state, polars = partial(brain.tables.state, middle), "Polars, sorted in memory"
            for peer, theirs in (("DuckDB", partial(queried, join)), (polars, joined)):
                yield Race("100,000 as-of pairs", peer, as_of, theirs, partial(same_values, "value"))
            for peer, theirs in (("DuckDB", partial(queried, latest)), (polars, grouped)):
                yield Race("All 50,000 names at a time", peer, state, theirs, partial(same_values, "status"))


def search() -> Iterator[Race]:
    import bm25s

    texts, rng = messages(100_000), random.Random(6)
    meant = rng.sample(range(len(texts)), 200)
    questions = [" ".join(rng.sample(texts[number].split(), 5)) for number in meant]
    brain, index, words = Brain(), bm25s.BM25(), partial(bm25s.tokenize, show_progress=False)
    brain.extend(Line(rng.choice(("Ann", "Bob")), text) for text in texts)
    index.index(words(texts), show_progress=False)

    def finds_most(results: list[list[int]]) -> bool:
        return sum(map(contains, results, meant)) >= 0.9 * len(meant)

    yield Race(
        "Search 100,000 messages",
        "bm25s",
        lambda: [[found.step - 1 for found in brain.search(question)] for question in questions],
        lambda: [index.retrieve(words(question), k=10, show_progress=False)[0][0] for question in questions],
        lambda ours, theirs: finds_most(ours) and finds_most(theirs),
        len(questions),
        rounds=3,
    )


def proofs() -> Iterator[Race]:
    import networkx as nx

    edges, rng = taxonomy(80_000), random.Random(3)
    graph, facts = nx.DiGraph(edges), [Fact(kind, "IS_A", parent) for kind, parent in edges]
    pairs = [(kind, rng.choice(sorted(nx.descendants(graph, kind)))) for kind, _ in rng.sample(edges, 2000)]
    brains = [Brain() for _ in range(6)]
    for brain in brains:
        brain.extend(facts)

    def prove(brain: Brain) -> list[bool]:
        return [brain.reasoner.fact_exists(kind, "IS_A", ancestor).value for kind, ancestor in pairs]

    def walk() -> list[bool]:
        return [nx.has_path(graph, *pair) for pair in pairs]

    peer, fresh = "networkx `has_path`, no proof", iter(brains)
    work = "`IS_A` with its proof: the first 2,000, loading 80k facts included"
    yield Race(work, peer, lambda: prove(next(fresh)), walk, equal, len(pairs), len(brains) - 1)
    yield Race("The same, asked again", peer, lambda: prove(brains[0]), walk, equal, len(pairs))


def nearest() -> Iterator[Race]:
    import faiss

    faiss.omp_set_num_threads(1)
    rng = np.random.default_rng(4)
    matrix, query = (rng.integers(-127, 128, shape, dtype=np.int8) for shape in ((100_000, 512), 512))
    index, floats = faiss.IndexFlat(512, faiss.METRIC_L1), query[None].astype(np.float32)
    index.add(matrix.astype(np.float32))
    yield Race(
        "L1 top 10 of 100k × 512",
        "faiss",
        lambda: vectors.nearest_l1(matrix, query, 10),
        lambda: index.search(floats, 10),
        lambda ours, theirs: equal(ours[1], theirs[0][0]),
        rounds=30,
    )


def rows() -> Iterator[tuple[object, ...]]:
    benchmarks = chosen((hashes, windows, logs, events, tables, search, proofs, nearest), __doc__)
    yield "Work", "Peer", "pybrain's time", "The peer's", "Ratio"
    for benchmark in benchmarks:
        for race in benchmark():
            if not race.agree(race.ours(), race.theirs()):
                raise SystemExit(f"{race.work}: the results differ")
            ours, theirs = best(race.ours, race.theirs, rounds=race.rounds)
            yield race.work, race.peer, duration(ours / race.each), duration(theirs / race.each), f"{theirs / ours:.3g}"


if __name__ == "__main__":
    print_table(rows())
