"""Time and peak memory at a usual size and at ten times it, each in a process of its own; and a second thread's gain.

python benchmarks/growth.py [sizes] [threads]
"""

from __future__ import annotations

import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import (
    Stream,
    best,
    chosen,
    duration,
    motifs,
    orders,
    print_table,
    story,
    taxonomy,
    uniform,
    write_rows,
    zipf,
)

from pybrain import Brain, Event, Fact, hashing, vectors

MILLION = 1_000_000
Work = Callable[[], object]
TURNS = (
    ("Mira", "I take the {thing} and go to the {place}."),
    ("Sam", "The {place} is dark, and the {thing} is cold in your hand."),
    ("Tobin", "Is there anything in the {place}?"),
    ("Wren", "That sounds like a terrible idea to me, honestly."),
    ("Sam", "No, there is only dust."),
)


def tokens(stream: Callable[[int], Stream], size: int, folder: Path) -> Work:
    symbols = stream(size)

    def work() -> None:
        with Brain(folder / "tokens.brain") as brain:
            brain.extend(symbols)
            for end in range(100, size, size // 100):
                assert brain.localize(np.delete(symbols[end - 40 : end], 20))

    return work


def events(size: int, folder: Path) -> Work:
    source = write_rows(folder / "events.jsonl", story(size, 144))

    def work() -> None:
        with Brain(folder / f"events-{size}.brain") as brain:
            brain.ingest(source)

    return work


def table(size: int, folder: Path) -> Work:
    import pyarrow.parquet

    rows, rng = orders(size), np.random.default_rng(0)
    pairs = rows.take(rng.integers(0, size, 100_000))
    pyarrow.parquet.write_table(rows, source := folder / "orders.parquet")

    def work() -> None:
        with Brain(folder / f"table-{size}.brain") as brain:
            brain.ingest(source, subject="name", set="status", time="time")
            assert brain.tables.as_of(pairs["name"], pairs["time"], "status")["value"].null_count == 0
            assert len(brain.tables.state()) > size // 21

    return work


def opening(size: int, folder: Path) -> Work:
    """Of the file that `events` has left."""

    def work() -> None:
        with Brain(folder / f"events-{size}.brain", read_only=True) as brain:
            assert brain.ask(f"Where is E7 at step {size // 2}?").value
            assert brain.replay(size // 3).entities

    return work


def appends(size: int, folder: Path) -> Work:
    records = [Event(**row) for row in story(size, 144)]

    def work() -> None:
        with Brain(folder / f"appends-{size}.brain") as brain:
            for record in records:
                brain.append(record)

    return work


def facts(size: int, folder: Path) -> Work:
    rows = ({"subject": kind, "relation": "IS_A", "object": parent} for kind, parent in taxonomy(size))
    source = write_rows(folder / "facts.jsonl", rows)

    def work() -> None:
        with Brain(folder / f"facts-{size}.brain") as brain:
            brain.ingest(source)
            assert brain.reasoner.query(Fact(f"kind {size - 1}", "IS_A", "kind 0")).value

    return work


def transcript(size: int, folder: Path) -> Work:
    rng, names = random.Random(0), {"thing": ("key", "rope", "lamp"), "place": ("cellar", "loft", "yard")}
    with (source := folder / "game.txt").open("w") as file:
        for speaker, text in TURNS * (size // len(TURNS)):
            print(f"{speaker}:", text.format_map({slot: rng.choice(names[slot]) for slot in names}), file=file)

    def work() -> None:
        with Brain(folder / f"game-{size}.brain") as brain:
            brain.ingest(source, gm="Sam")

    return work


JOBS: dict[str, tuple[Callable[[int, Path], Work], int]] = {
    "Tokens, uniform: store, index, find 100 damaged windows": (partial(tokens, uniform), MILLION),
    "Tokens, Zipf": (partial(tokens, zipf), MILLION),
    "Tokens, twenty motifs repeated": (partial(tokens, motifs), MILLION),
    "Events: ingest": (events, MILLION),
    "Events: open that file, ask, replay": (opening, MILLION),
    "A Parquet file: load, 100,000 as-of pairs, all states": (table, MILLION),
    "Events: one durable `append` each": (appends, 1000),
    "Facts: ingest, first proof": (facts, 100_000),
    "Transcript lines: ingest, links, declared events": (transcript, 10_000),
}


def measure(job: str, size: int, folder: Path) -> tuple[float, int]:
    """Seconds, and the process's peak in megabytes."""
    work = JOBS[job][0](size, folder)
    (folder / "tokens.brain").unlink(missing_ok=True)
    Path("/proc/self/clear_refs").write_text("5")  # Forget the peak that making the input reached.
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    return seconds, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def sizes() -> Iterator[tuple[object, ...]]:
    yield "Work", "Size", "Time", "At ten times", "Growth", "Peak MB", "At ten times"
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for job, (_, size) in JOBS.items():
            small, large = (pool.submit(measure, job, one, Path(folder)).result() for one in (size, 10 * size))
            growth = f"{large[0] / small[0]:.1f}"
            yield job, f"{size:,}", duration(small[0]), duration(large[0]), growth, small[1], large[1]


def threads() -> Iterator[tuple[object, ...]]:
    symbols, brain = uniform(MILLION), Brain()
    brain.extend(symbols)
    damaged = [np.delete(symbols[end - 17 : end], 10) for end in range(100, MILLION, 250)]
    matrix = np.random.default_rng(0).integers(-127, 128, (20_000, 512), dtype=np.int8)
    works: dict[str, Work] = {
        "`murmur_hash32` of arrays": lambda: [hashing.murmur_hash32(symbols[:100_000]) for _ in range(500)],
        "`nearest_l1`": lambda: [vectors.nearest_l1(matrix, row) for row in matrix[:100]],
        "`lookup`, which is Python": lambda: [brain.lookup("Ann", "location") for _ in range(2000)],
    }
    yield "Work", "Gain from a second thread"
    one, two = best(*(partial(brain.localize_many, damaged, threads=count) for count in (1, 2)), rounds=7)
    yield "`localize_many`", f"{one / two:.2f}"
    with ThreadPoolExecutor(2) as pool:

        def at_once(work: Work, count: int) -> None:
            for future in [pool.submit(work) for _ in range(count)]:
                future.result()

        for name, work in works.items():
            one, two = best(partial(at_once, work, 1), partial(at_once, work, 2), rounds=7)
            yield name, f"{2 * one / two:.2f}"


if __name__ == "__main__":
    for benchmark in chosen((sizes, threads), __doc__):
        print_table(benchmark())
