"""The world model's costs, each as a ratio to a reference in the same run.

python benchmarks/world.py [size] [late] [replay] [--events N]
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from measuring import best, story, write_rows

from pybrain import Brain

START = datetime(2026, 1, 1, tzinfo=UTC)
QUESTIONS = 3000
SNAPSHOT_EVERY = 100


def ingestion(folder: Path, name: str, events: list[dict[str, Any]]) -> Callable[[], None]:
    source = write_rows(folder / f"{name}.jsonl", events)

    def ingest() -> None:
        (path := folder / f"{name}.brain").unlink(missing_ok=True)
        with Brain(path) as brain:
            brain.ingest(source)

    return ingest


def lookups(brain: Brain, attribute: str, asks: list[tuple[str, Any]]) -> Callable[[], object]:
    return lambda: [brain.lookup(name, attribute, at) for name, at in asks]


def show(name: str, ours: float, reference: float, unit: str) -> None:
    print(f"{name:44} {ours:9.2f} {unit:5} against {reference:9.2f}   ratio {ours / reference:5.2f}", flush=True)


def compare_lookups(name: str, ours: Callable[[], object], reference: Callable[[], object]) -> None:
    first, second = best(ours, reference)
    show(name, first / QUESTIONS * 1e6, second / QUESTIONS * 1e6, "µs")


def size(folder: Path, count: int) -> None:
    """A world of 100,000 entities against one of 100."""
    worlds = {"large": 100_000, "small": 100}
    large, small = best(*(ingestion(folder, name, list(story(count, world))) for name, world in worlds.items()))
    show("100,000 entities: ingest", large, small, "s")
    large, small = ((folder / f"{name}.brain").stat().st_size / count for name in worlds)
    show("100,000 entities: file per event", large, small, "bytes")
    rng = random.Random(1)
    asks = [
        [(f"E{rng.randrange(n // 3)}", rng.randrange(count // 2, count)) for _ in range(QUESTIONS)]
        for n in worlds.values()
    ]
    with Brain(folder / "large.brain") as one, Brain(folder / "small.brain") as other:
        for attribute in ("location", "inventory"):
            works = lookups(one, attribute, asks[0]), lookups(other, attribute, asks[1])
            compare_lookups(f"100,000 entities: {attribute} at a step", *works)


def late(folder: Path, count: int) -> None:
    """1% of the events up to 1,000 steps late, and the whole file newest first, against the same events in order."""
    rng = random.Random(2)
    ordered = [{**row, "time": START + timedelta(seconds=second)} for second, row in enumerate(story(count, 100))]
    arrivals = [place + rng.randint(1, 1000) + 0.5 if rng.random() < 0.01 else place for place in range(count)]
    delayed = [ordered[place] for place in sorted(range(count), key=arrivals.__getitem__)]
    files = {"late": delayed, "reversed": ordered[::-1], "ordered": ordered}
    slow, backward, plain = best(*(ingestion(folder, name, events) for name, events in files.items()))
    show("1% late: ingest", slow, plain, "s")
    show("newest first: ingest", backward, plain, "s")

    steps = [(f"E{rng.randrange(33)}", rng.randrange(count)) for _ in range(QUESTIONS)]
    times = [(name, START + timedelta(seconds=step)) for name, step in steps]
    with Brain(folder / "late.brain") as one, Brain(folder / "ordered.brain") as other:
        assert one.replay() == other.replay()
        assert all(
            one.lookup(name, "location", at).value == other.lookup(name, "location", at).value for name, at in times
        )
        for attribute in ("location", "inventory"):
            for kind, asks in (("step", steps), ("time", times)):
                works = lookups(one, attribute, asks), lookups(other, attribute, asks)
                compare_lookups(f"1% late: {attribute} at a {kind}", *works)
        first, second = best(
            *(lambda brain=brain: [brain.replay(at) for _, at in steps[:300]] for brain in (one, other))
        )
        show("1% late: replay to a step", first / 300 * 1e6, second / 300 * 1e6, "µs")


class World(Aggregate):
    def __init__(self) -> None:
        self.places: dict[str, str | None] = {}
        self.holders: dict[str, str | None] = {}

    @event("Happened")
    def happen(self, subject: str, action: str, target: str) -> None:
        if action == "moves_to":
            self.places[subject] = target
        else:
            self.holders[target] = subject if action == "picks_up" else None
            self.places[target] = None if action == "picks_up" else self.places.get(subject)


class Worlds(Application):
    snapshotting_intervals = {World: SNAPSHOT_EVERY}  # noqa: RUF012


def replay(folder: Path, count: int) -> None:
    """The whole state of the small world at a random step, against `eventsourcing` on SQLite with snapshots."""
    events = list(story(count := min(count, 100_000), 100))
    ingestion(folder, "replay", events)()
    peer = Worlds(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / "peer.db")})
    world = World()
    for step, happening in enumerate(events, 1):
        world.happen(*happening.values())
        if step % 1000 == 0 or step == count:
            peer.save(world)
    steps = random.Random(3).sample(range(1000, count), 500)
    with Brain(folder / "replay.brain") as brain:
        for step in steps[:20]:
            holders = {name: item.held_by for name, item in brain.replay(step).items.items()}
            assert holders == peer.repository.get(world.id, version=step + 1).holders
        theirs, ours, whole = best(
            lambda: [peer.repository.get(world.id, version=step + 1) for step in steps],
            lambda: [brain.replay(step) for step in steps],
            lambda: [(dict(state.entities), dict(state.items)) for state in map(brain.replay, steps)],
        )
    show("eventsourcing / replay", theirs / len(steps) * 1e6, ours / len(steps) * 1e6, "µs")
    show("eventsourcing / replay, every entity built", theirs / len(steps) * 1e6, whole / len(steps) * 1e6, "µs")


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (size, late, replay)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(benchmarks)}")
    parser.add_argument("--events", type=int, default=1_000_000)
    arguments = parser.parse_args()
    for name in arguments.names or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[name](Path(scratch), arguments.events)
