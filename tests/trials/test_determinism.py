"""Run as a program, this writes a brain and prints its answers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SETTINGS = [
    {"PYTHONHASHSEED": "1", "PYBRAIN_SIMD": "portable", "TZ": "Pacific/Kiritimati", "LC_ALL": "C", "THREADS": "1"},
    {"PYTHONHASHSEED": "2", "PYBRAIN_SIMD": "avx2", "TZ": "America/St_Johns", "LC_ALL": "tr_TR.UTF-8", "THREADS": "3"},
]


def everything(folder):
    import locale
    import random
    from contextlib import suppress

    import numpy as np
    from workload import ALL_WRITES, answers, embedder, fill, opened

    from pybrain import Fact, hashing, vectors
    from pybrain.causal import render_trace

    with suppress(locale.Error):
        locale.setlocale(locale.LC_ALL, "")
    rng, brain = random.Random(8), opened(embedder=embedder)
    fill(brain, rng, folder, ALL_WRITES)
    (table := folder / "orders.csv").write_text(
        "id;when;total\nİ;3 March 2026 10:00;1,5\nI;4 March 2026 09:00;2,5\n", "utf-8"
    )
    brain.ingest(table, source="orders", subject="id", time="when", set="total")
    brain.extend(tokens := np.array([rng.randrange(30) for _ in range(5000)], np.uint32))
    brain.extend(Fact(f"kind {number}", "IS_A", f"kind {rng.randrange(number)}") for number in [*range(1, 30)] * 2)
    rows = [{"size": rng.random(), "hue": rng.choice("rgb")} for _ in range(60)]
    brain.concepts.learn(rows, [f"{row['hue']} {row['size'] > 0.5}" for row in rows])
    matrix = np.array([[rng.randrange(-3, 4) for _ in range(100)] for _ in range(50)], np.int8)

    yield from answers(brain)
    yield brain.search("key loft rope"), brain.ask("Who muttered of the key?"), brain.ask("Who is in the hall?")
    yield brain.lookup("İ", "total"), brain.ask("What is the total of I at 2026-03-04 09:00?")
    windows = [np.delete(tokens[end - 20 : end], 9) for end in range(100, 5000, 500)]
    yield brain.localize_many(windows, threads=int(os.environ["THREADS"])), brain.predict(tokens[:2]), brain.surprises()
    yield brain.reasoner.query(Fact("kind 29", "IS_A", "?kind")), brain.reasoner.abductive("kind 7", "IS_A")
    yield [brain.reasoner.classify(brain.concepts.encode({"size": size / 9, "hue": "g"})) for size in range(9)]
    yield list(render_trace(brain.extractions()["game"]))
    yield hashing.murmur_hash32(tokens).tolist(), [part.tolist() for part in vectors.nearest_l1(matrix, matrix[0])]


@pytest.mark.skipif(sys.platform == "win32", reason="TZ and LC_ALL mean nothing there")
def test_no_answer_depends_on_hash_seed_simd_threads_locale_or_zone(tmp_path):
    def printed(settings):
        environment = {**os.environ, **settings, "PYTHONPATH": str(Path(__file__).parents[1])}
        return subprocess.check_output(
            [sys.executable, __file__], env=environment, cwd=tmp_path, text=True
        ).splitlines()

    first, second = map(printed, SETTINGS)
    assert len(first) > 20
    assert first == second


if __name__ == "__main__":
    import re

    for result in everything(Path.cwd()):
        print(re.sub(r"created_at_ms=\d+", "", ascii(result)))
