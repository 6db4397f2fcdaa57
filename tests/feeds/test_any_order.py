"""A log is written, cut mid-line, rotated, packed, moved and read in any order, against a plain model."""

import gzip
import json
import os
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from pybrain import InputError
from pybrain.readers import files
from pybrain.write import skimming

SEEDS = int(os.environ.get("PYBRAIN_TEST_SEEDS", "20"))
START = datetime(2020, 1, 1, tzinfo=UTC)


class Generation:
    """One file: all that it will hold, how much of that is written, and how much the brain has taken."""

    def __init__(self, header):
        self.path, self.text, self.rows = Path("log"), header, []
        self.written = self.read = len(header)

    def save(self):
        data = self.text[: self.written].encode()
        self.path.write_bytes(gzip.compress(data) if self.path.suffix == ".gz" else data)

    def move(self, name):
        self.path.unlink()
        self.path = Path(name)
        self.save()


class Logger:
    def __init__(self, rng):
        self.rng, self.count, self.generations = rng, 0, []
        self.is_csv, self.is_dated, self.end = rng.random() < 0.7, rng.random() < 0.7, rng.choice(("\n", "\r\n"))
        self.first = "time" if self.is_dated else "number"
        self.begin()

    def begin(self):
        self.generations.append(Generation(f"{self.first},order,status{self.end}" * self.is_csv))
        self.write()

    def write(self):
        """Some more rows, of which the last may be cut anywhere."""
        rng, newest = self.rng, self.generations[-1]
        for _ in range(rng.choice((0, 1, 1, 3, 9))):
            self.count += 1
            first = (START + timedelta(hours=self.count)).isoformat() if self.is_dated else self.count
            row = {self.first: first, "order": rng.choice("ABC"), "status": rng.choice(("open", "opened", "paid"))}
            if not newest.rows:  # Without times, a file that starts with the records of the old one is the old one.
                row["order"] = f"first{self.count}"
            line = ",".join(map(str, row.values())) if self.is_csv else json.dumps(row)
            stop = len(newest.text) + len(line)
            newest.rows.append((stop - len(row["status"]) * self.is_csv, stop, row["order"], row["status"]))
            newest.text += line + self.end
        newest.written = max(
            newest.written, len(newest.text) - rng.choice((0, 0, rng.randrange(10), rng.randrange(40)))
        )
        newest.save()

    def finish(self):
        self.generations[-1].written = len(self.generations[-1].text)
        self.generations[-1].save()

    def rotate(self):
        self.finish()
        for age, one in zip(range(len(self.generations), 0, -1), self.generations, strict=True):
            if one.path.name.startswith("log"):
                one.move(f"log.{age}" + ".gz" * (one.path.suffix == ".gz" or self.rng.random() < 0.3))
        self.begin()

    def archive(self):
        if (number := self.rng.randrange(len(self.generations))) < len(self.generations) - 1:
            self.generations[number].move(f"archive-{number}")

    def expected(self):
        """A row is there once its last cell has begun, with as much of that as was written."""
        return Counter(
            (order, status[: len(status) - max(stop - one.read, 0)] or None)
            for one in self.generations
            for readable, stop, order, status in one.rows
            if one.read >= readable
        )


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_row_is_in_the_brain_once_whatever_happens_to_its_file(seed, brain, live, restored, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(skimming, "MARGIN", rng.choice((1, 2, 256)))
    monkeypatch.setattr(files, "CHUNK_BYTES", rng.choice((7, 100, 1 << 17)))
    logger = Logger(rng)

    def refusal(one):
        try:
            if one.written:
                brain.ingest(one.path, subject="order", set="status")
        except InputError as error:
            return error.cause
        one.read = one.written
        return None

    for _ in range(50):
        (action,) = rng.choices(("write", "rotate", "archive", "ingest", "restore"), (12, 2, 1, 14, 1))
        if action == "restore":
            brain = restored(brain)
        elif action != "ingest":
            getattr(logger, action)()
        else:
            one = rng.choice((logger.generations[-1], rng.choice(logger.generations)))
            if cause := refusal(one):  # Only at a file's first reading, and for what will mend itself.
                assert all(one.read < readable for readable, *_ in one.rows), cause
                is_whole = one.text[: one.written].endswith("\n")
                assert not is_whole or (not logger.is_dated and "rotated" in cause), cause
            assert Counter(live(brain)) == logger.expected()

    logger.finish()
    for one in logger.generations:
        assert refusal(one) is None
    rows = [(order, status) for one in logger.generations for *_, order, status in one.rows]
    assert Counter(live(brain)) == Counter(rows)
    if logger.is_dated:
        assert {order: brain.lookup(order, "status").value for order, _ in rows} == dict(rows)
