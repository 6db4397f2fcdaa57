"""How often, how fast and in how much memory a random past window is found.

    python benchmarks/localization.py [accuracy] [scale] [consensus] [streams] [column] [corrections] [--max-steps N]

Prints Markdown tables. Accuracy is seeded; times are CPU time, the best of three runs
or, for corrections, the median of five.
"""

from __future__ import annotations

import argparse
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median

import numpy as np
from measuring import Stream, motifs, print_table, story, uniform, zipf
from numpy.typing import NDArray

from pybrain import Brain, Event
from pybrain.memory import Column, Match, MemorySettings, SequenceMemory

Damage = Callable[[np.random.Generator, Stream, Stream], Stream]
Row = Iterable[object]

VOCABULARY = 100
QUERIES = 1000
UNSEEN = 2**31 - 1


def struck(rng: np.random.Generator, window: Stream, rate: float) -> NDArray[np.bool_]:
    """Which tokens to damage. The last is spared, so that the window's end is well defined."""
    return np.append(rng.random(len(window) - 1) < rate, False)


def clean(_rng: np.random.Generator, window: Stream, _stream: Stream) -> Stream:
    return window


def replaced(rng: np.random.Generator, window: Stream, stream: Stream, rate: float = 0.2) -> Stream:
    return np.where(struck(rng, window, rate), rng.choice(stream, len(window)), window)


def hidden(rng: np.random.Generator, window: Stream, _stream: Stream) -> Stream:
    return np.where(struck(rng, window, 0.3), np.uint32(UNSEEN), window)


def dropped(rng: np.random.Generator, window: Stream, _stream: Stream) -> Stream:
    return window[~struck(rng, window, 0.3)]


def inserted(rng: np.random.Generator, window: Stream, stream: Stream) -> Stream:
    places = np.flatnonzero(struck(rng, window, 0.1))
    return np.insert(window, places, rng.choice(stream, len(places)))


def remember(stream: Stream, settings: MemorySettings | None = None) -> SequenceMemory:
    memory = SequenceMemory(settings)
    memory.extend(range(1, len(stream) + 1), stream)
    return memory


def past_windows(stream: Stream, length: int, damage: Damage) -> tuple[list[int], list[Stream]]:
    rng = np.random.default_rng(0)
    ends = rng.integers(length, len(stream) + 1, QUERIES).tolist()
    return ends, [damage(rng, stream[end - length : end], stream) for end in ends]


def share_right(stream: Stream, length: int, ends: list[int], results: Iterable[list[Match]]) -> str:
    """A top match is right if it ends where the window did, or where the same tokens occur again."""
    right = sum(
        bool(found) and np.array_equal(stream[max(found[0].end - length, 0) : found[0].end], stream[end - length : end])
        for end, found in zip(ends, results, strict=True)
    )
    return f"{right / len(ends):.1%}"


def top1(memory: SequenceMemory, stream: Stream, length: int, damage: Damage) -> str:
    ends, windows = past_windows(stream, length, damage)
    return share_right(stream, length, ends, memory.localize_many(windows))


def chance_matches(memory: SequenceMemory, stream: Stream, length: int) -> str:
    """The share of windows of independently drawn tokens that get an inexact match first."""
    results = memory.localize_many(np.random.default_rng(1).choice(stream, (QUERIES, length)))
    return f"{sum(bool(found) and found[0].score < 1 for found in results) / QUERIES:.1%}"


def best_seconds(work: Callable[[], object], clock: Callable[[], float] = time.thread_time) -> float:
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def query_time(memory: SequenceMemory, stream: Stream, length: int, damage: Damage, limit: int = 5) -> str:
    windows = past_windows(stream, length, damage)[1][: 16 * QUERIES // length]
    seconds = best_seconds(lambda: [memory.localize(window, limit) for window in windows])
    return f"{seconds / len(windows) * 1e6:,.0f} µs"


def accuracy(sizes: list[int]) -> Iterator[Row]:
    variants = {
        "default": MemorySettings(),
        "with grid check": MemorySettings(grid_check=True),
        "one column, (3,)": MemorySettings(columns=(3,)),
    }
    yield "Steps", "Columns", "Clean", "30% hidden", "20% replaced", "30% dropped", "10% inserted", "Motifs", "Unseen"
    for steps in sizes:
        stream, repetitive = uniform(steps), motifs(steps)
        for name, settings in variants.items():
            in_motifs = top1(remember(repetitive, settings), repetitive, 32, partial(replaced, rate=0.1))
            memory = remember(stream, settings)
            damaged = [top1(memory, stream, 16, damage) for damage in (hidden, replaced, dropped, inserted)]
            intact, unseen = top1(memory, stream, 6, clean), chance_matches(memory, stream, 16)
            yield f"{steps:,}", name, intact, *damaged, in_motifs, unseen


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure_scale(steps: int, grid_check: bool) -> Row:
    stream, settings = uniform(steps), MemorySettings(grid_check=grid_check)
    before = peak_bytes()
    ingest = best_seconds(lambda: remember(stream, settings))
    memory = remember(stream, settings)
    grown = peak_bytes() - before
    _, windows = past_windows(stream, 16, replaced)
    one, two = (best_seconds(partial(memory.localize_many, windows, 5, n), time.perf_counter) for n in (1, 2))
    return (
        f"{steps:,}",
        "on" if grid_check else "off",
        f"{ingest * 1e3:,.0f} ms",
        f"{grown / steps:.0f}",
        query_time(memory, stream, 6, clean, limit=1),
        query_time(memory, stream, 16, replaced),
        f"{one / two:.1f}×",
    )


def scale(sizes: list[int]) -> Iterator[Row]:
    yield "Steps", "Grid check", "Ingest", "Peak bytes a step", "Exact, limit 1", "20% replaced", "Second thread"
    for grid_check in (False, True):
        for steps in sizes[-2:]:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # A process has only one peak.
                yield fresh.submit(measure_scale, steps, grid_check).result()


def consensus(sizes: list[int]) -> Iterator[Row]:
    yield "Steps", "One view", "Three views", "Five views", "Five views of an unseen window get a match"
    for steps in sizes:
        stream, rng = uniform(steps), np.random.default_rng(2)
        memory = remember(stream)
        ends, windows = past_windows(stream, 6, clean)
        originals = np.concatenate([windows, rng.choice(stream, (QUERIES, 6))])[:, None]
        shape = (len(originals), 5, 6)
        seen, unseen = np.split(np.where(rng.random(shape) < 0.25, rng.choice(stream, shape), originals), 2)
        right = [share_right(stream, 6, ends, (memory.consensus(views[:n]) for views in seen)) for n in (1, 3, 5)]
        yield f"{steps:,}", *right, f"{sum(bool(memory.consensus(views)) for views in unseen) / QUERIES:.1%}"


def streams(sizes: list[int]) -> Iterator[Row]:
    steps = min(sizes[-1], 10**6)
    kinds = {
        "100 tokens": (uniform(steps), 16),
        "100 tokens, long window": (uniform(steps), 300),
        "100,000 tokens": (uniform(steps, 100_000), 6),
        "4 tokens": (uniform(steps, 4), 64),
        "Zipf": (zipf(steps), 24),
        "Motifs": (motifs(steps), 32),
        "Period two": (np.arange(steps, dtype=np.uint32) % 2, 64),
        "One token": (np.zeros(steps, np.uint32), 64),
    }
    yield "Stream", "Window", "Ingest", "20% replaced", "30% dropped", "Unseen", "Exact, limit 1", "Replaced, limit 5"
    for name, (stream, length) in kinds.items():
        memory = remember(stream)
        yield (
            name,
            length,
            f"{best_seconds(partial(remember, stream)) * 1e3:.0f} ms",
            top1(memory, stream, length, replaced),
            top1(memory, stream, length, dropped),
            chance_matches(memory, stream, length),
            query_time(memory, stream, length, clean, limit=1),
            query_time(memory, stream, length, replaced),
        )


def column(sizes: list[int]) -> Iterator[Row]:
    yield "Steps", "Side", "Any past window", "One of the last 20,000 steps", "Saturation", "Memory"
    for steps in sizes[1:]:
        stream = uniform(steps)
        for side in (512, 65_536):
            bare = Column(side, side)
            bare.extend(stream)
            shares = []
            for earliest in (6, max(steps - 20_000, 6)):
                ends = np.random.default_rng(0).integers(earliest, steps + 1, QUERIES)
                right = sum([p.last_seen for p in bare.localize(stream[end - 6 : end], 1)] == [end] for end in ends)
                shares.append(f"{right / QUERIES:.1%}")
            stats = bare.stats()
            size = f"{(stats.grid.bytes + stats.index.bytes) / 1e6:,.0f} MB"
            yield f"{steps:,}", f"{side:,}", *shares, f"{stats.grid.saturation:.1%}", size


def corrections(sizes: list[int]) -> Iterator[Row]:
    yield "Names", "Events", "First use", "Retract early", "Retract midway", "Retract late", "Alias", "Retract it"
    for names in (100, 100_000):
        for steps in (2 * size for size in sizes[1:3]):
            times = measure_corrections([Event(**row) for row in story(steps, names)])
            yield f"{names:,}", f"{steps:,}", *(f"{seconds * 1e3:,.1f} ms" for seconds in times)


def measure_corrections(events: list[Event]) -> Iterator[float]:
    """The first `localize`, and then the next one after each kind of correction. An alias merges two people."""
    with Brain() as brain:

        def seconds(_written: object) -> float:
            start = time.process_time()
            brain.localize(events[-300:-294])
            return time.process_time() - start

        yield seconds(brain.extend(events))
        for first in (len(events) // 20, len(events) // 2, len(events) - 100):
            yield median(seconds(brain.retract(step)) for step in range(first, first + 5))
        person, *others = dict.fromkeys(event.subject for event in events[len(events) // 2 :])
        pairs = [(seconds(step := brain.alias(name, person)), seconds(brain.retract(step))) for name in others[:5]]
        yield from map(median, zip(*pairs, strict=True))


def main() -> None:
    tables = {table.__name__: table for table in (accuracy, scale, consensus, streams, column, corrections)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", default=list(tables))
    parser.add_argument("--max-steps", type=int, default=10**7)
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"no such table: {', '.join(sorted(unknown))}")
    sizes = [10**power for power in range(3, 8) if 10**power <= max(arguments.max_steps, 1000)]
    for name in arguments.tables:
        print(f"\n## {name}\n")
        print_table(tables[name](sizes))


if __name__ == "__main__":
    main()
