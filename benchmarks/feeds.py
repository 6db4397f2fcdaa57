"""The CPU time to load a file of orders, to read it again with one more row, and to take its checksum.

python benchmarks/feeds.py
"""

from __future__ import annotations

import hashlib
import random
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import duration, print_table

from pybrain import Brain

ROWS = 1_000_000
LAYOUTS = {
    "CSV": ("order,status,time\n", "{},{},{}\n"),
    "JSON Lines": ("", '{{"order":"{}","status":"{}","time":"{}"}}\n'),
}


def lines(layout: str) -> Iterator[str]:
    rng, start = random.Random(0), datetime(2020, 1, 1, tzinfo=UTC)
    for second in range(2 * ROWS):
        order, status = f"A-{rng.randrange(ROWS // 10)}", rng.choice(("placed", "paid", "shipped"))
        yield layout.format(order, status, (start + timedelta(seconds=second)).isoformat())


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measured(name: str, folder: Path) -> list[str]:
    (header, layout), path = LAYOUTS[name], folder / name
    rows = lines(layout)

    def grown_by(count: int, header: str = "") -> float:
        with path.open("a") as file:
            file.write(header + "".join(next(rows) for _ in range(count)))
        with Brain(path.with_suffix(".brain")) as brain:
            return cpu(lambda: brain.ingest(path, subject="order", set="status"))

    load, again, data = grown_by(ROWS, header), min(grown_by(1) for _ in range(5)), path.read_bytes()
    checksum = cpu(lambda: hashlib.sha256(data))
    return [f"{name}, {len(data) // 10**6} MB", *map(duration, (load, again, checksum)), f"{again / load:.1%}"]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        header = ["A million rows", "Load", "One more row", "SHA-256 alone", "One more row ÷ load"]
        print_table([header, *(measured(name, Path(folder)) for name in LAYOUTS)])
