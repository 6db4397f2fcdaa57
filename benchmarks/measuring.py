"""What the benchmarks share: timing in turn, Markdown tables, and generated data."""

from __future__ import annotations

import argparse
import random
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, product
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray

Stream = NDArray[np.uint32]


def best(*works: Callable[[], object], rounds: int = 3) -> list[float]:
    """The shortest time of each, in seconds. They take turns, so that a slow spell of the machine hits them all."""
    times = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            times[index] = min(times[index], time.perf_counter() - start)
    return times


def duration(seconds: float) -> str:
    size, unit = next(
        (size, unit) for size, unit in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")) if seconds >= size
    )
    return f"{seconds / size:.3g} {unit}"


def print_table(rows: Iterable[Iterable[object]]) -> None:
    """The first row is the header."""
    for number, row in enumerate(map(list, rows)):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
        if number == 0:
            print("|" + "---|" * len(row))
    print()


def chosen(benchmarks: Iterable[Callable[..., Any]], description: str | None) -> list[Callable[..., Any]]:
    """Those that the command line names, or else all."""
    named = {benchmark.__name__: benchmark for benchmark in benchmarks}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(named)}")
    names = parser.parse_args().names
    if unknown := set(names) - named.keys():
        parser.error(f"there is no benchmark {min(unknown)!r}")
    return [named[name] for name in names or named]


def story(count: int, entities: int) -> Iterator[dict[str, Any]]:
    """Valid events over so many entities, of which a third are people and the rest items. Half are moves."""
    rng, people = random.Random(0), entities // 3
    holders: dict[str, str] = {}
    for _ in range(count):
        person, item = f"E{rng.randrange(people)}", f"I{rng.randrange(entities - people)}"
        if rng.random() < 0.5:
            yield {"subject": person, "action": "moves_to", "object": f"L{rng.randrange(48)}"}
        elif item in holders:
            yield {"subject": holders.pop(item), "action": "drops", "object": item}
        else:
            holders[item] = person
            yield {"subject": person, "action": "picks_up", "object": item}


def orders(rows: int, seed: int = 0) -> Any:
    """An Arrow table of status changes in case order: about 20 for each name, over some weeks of half a year."""
    import pyarrow as pa

    rng = np.random.default_rng(seed)
    cases = np.sort(rng.integers(0, rows // 20, rows))
    firsts, gaps = cases.searchsorted(cases), rng.exponential(4e7, rows).astype(np.int64) + 1
    millis = 1_700_000_000_000 + cases * (15 * 10**9 // (rows // 20)) + (so_far := gaps.cumsum()) - so_far[firsts]
    return pa.table(
        {
            "name": pa.array([f"order-{case}" for case in range(rows // 20)]).take(cases),
            "status": pa.array([f"STATUS_{number}" for number in range(24)]).take(rng.integers(0, 24, rows)),
            "time": pa.array(millis * 1000, pa.timestamp("us", "UTC")),
        }
    )


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("wb") as file:
        file.writelines(json.encode(row) + b"\n" for row in rows)
    return path


def uniform(steps: int, vocabulary: int = 100) -> Stream:
    return np.random.default_rng(steps).integers(0, vocabulary, steps, dtype=np.uint32)


def routines(steps: int) -> Stream:
    """Like a program's log: 12 kinds of line in 30 routines, a few of them common, and one line in 20 astray."""
    rng = np.random.default_rng(steps)
    known = [rng.integers(0, 12, rng.integers(3, 13), dtype=np.uint32) for _ in range(30)]
    stream = np.concatenate([known[number] for number in rng.zipf(1.3, steps // 3 + 1) % 30])[:steps]
    return np.where(rng.random(steps) < 0.05, uniform(steps, 12), stream)


def zipf(steps: int) -> Stream:
    return (np.random.default_rng(steps).zipf(1.3, steps) % 10_000).astype(np.uint32)


def motifs(steps: int) -> Stream:
    """Twenty motifs of 8 tokens in random order, each followed by 2 random tokens."""
    rng = np.random.default_rng(steps)
    blocks = rng.integers(0, 100, (20, 10), dtype=np.uint32)[rng.integers(0, 20, steps // 10)]
    blocks[:, 8:] = rng.integers(0, 100, (len(blocks), 2))
    return blocks.ravel()


def messages(count: int) -> list[str]:
    """Of 5 to 40 invented words, which are as unevenly common as those of a language."""
    rng, syllables = random.Random(0), ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]
    words = ["".join(rng.choices(syllables, k=3)) for _ in range(20_000)]
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(words))))
    return [" ".join(rng.choices(words, cum_weights=weights, k=rng.randint(5, 40))) for _ in range(count)]


def taxonomy(kinds: int) -> list[tuple[str, str]]:
    """Pairs of a kind and its parent, in a random tree. At 80,000 kinds it is about as deep as WordNet's nouns."""
    rng = random.Random(0)
    return [(f"kind {number}", f"kind {rng.randrange(max(number * 3 // 4, 1))}") for number in range(1, kinds)]
