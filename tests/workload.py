"""Every kind of write and of question, for the trials that break things while they run."""

import io
import json
import os
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from pybrain import Brain, Event, Fact, InputError, Line

ROUNDS = int(os.environ.get("PYBRAIN_TRIALS", "4"))
"""How often each trial is repeated. `make trials` asks for many more."""

FORMAT_1 = Path(__file__).parent / "compatibility" / "version-1.brain"
START = datetime(2026, 3, 1)
PEOPLE, PLACES, THINGS = ["Ann", "Bob", "Cy"], ["hall", "yard", "loft"], ["key", "rope", "lamp"]
ORDERS = {"subject": "order", "set": "status", "empty": "end"}
TALK = ["I take the {thing}.", "I go to the {place}.", "Is the {place} empty?", "I drop the {thing}."]


def opened(path=None, **options):
    """A brain whose clock stands still, so that the same writes give the same log."""
    return Brain(path, clock=lambda: datetime(2026, 6, 1, tzinfo=UTC), **options)


def embedder(texts):
    return [[byte - 128 for byte in zlib.crc32(text.encode()).to_bytes(4, "little")] for text in texts]


def event(rng):
    action = rng.choice(["moves_to", "moves_to", "picks_up", "drops"])
    time = START + timedelta(minutes=rng.randrange(999)) if rng.random() < 0.05 else None
    return Event(rng.choice(PEOPLE), action, rng.choice(PLACES if action == "moves_to" else THINGS), time=time)


def ingest(brain, rng, folder):
    rows = [{"subject": one.subject, "action": one.action, "object": one.object} for one in map(event, [rng] * 400)]
    (path := folder / f"{len(brain)}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return lambda brain: brain.ingest(path, source=f"file {path.stem}")


def append(brain, rng, folder):
    record = rng.choice([event(rng), Fact(rng.choice(PEOPLE), "IS_A", "person"), rng.randrange(5)])
    return lambda brain: brain.append(record)


def retract(brain, rng, folder):
    entries = brain.log.get_range(1, len(brain))
    gone = {
        step for one in entries for span in getattr(one.record, "ranges", ()) for step in range(span[0], span[1] + 1)
    }
    step = rng.choice([one.step for one in entries if isinstance(one.record, Event) and one.step not in gone])
    return lambda brain: brain.retract(step)


def forget(brain, rng, folder):
    source = rng.choice([name for name in brain.sources() if name.startswith("file")])
    return lambda brain: brain.forget(source)


def converse(brain, rng, folder):
    turns = (rng.choice(TALK).format(thing=rng.choice(THINGS), place=rng.choice(PLACES)) for _ in range(15))
    text = "".join(f"{rng.choice(PEOPLE)}: {turn}\nSam: Yes, all is quiet.\n" for turn in turns)
    (path := folder / f"{len(brain)}.txt").write_text(text)
    return lambda brain: brain.ingest(path, source="game", replace=True, gm="Sam")


def link(brain, rng, folder):
    start = rng.randrange(25)
    return lambda brain: brain.link("game", exclude=[(start, start + 4)])


WRITES = [ingest, converse, append, retract, link, forget]
"""Each chooses a write, and returns a function that makes it. In this order, each has something to work on."""


def orders(rng, size):
    """Enough rows to be read by columns, in no order of time."""
    names, states = (rng.choices(some, k=size) for some in (["A", "B", "C", "D"], ["open", "paid", None]))
    times = [START + timedelta(seconds=second) for second in rng.sample(range(60_000), size)]
    return pa.table({"order": names, "status": states, "time": pa.array(times, pa.timestamp("us", "UTC"))})


def wide_table(brain, rng, folder):
    pyarrow.parquet.write_table(orders(rng, 1100), path := folder / f"{len(brain)}.parquet")
    return lambda brain: brain.ingest(path, source=f"file {path.stem}", **ORDERS)


def keyed_batch(brain, rng, folder):
    table, key = orders(rng, 70).drop_columns("time"), f"batch {len(brain)}"
    return lambda brain: brain.extend(table, source="stream", key=key, **ORDERS)


def snapshot(brain, rng, folder):
    """Its time may lie between those of others."""
    rows = "".join(f"bin {number},{rng.randrange(9)}\n" for number in rng.sample(range(40), 30))
    (path := folder / f"{len(brain)}.csv").write_text("bin,stock\n" + rows)
    time = START + timedelta(minutes=rng.randrange(999), microseconds=len(brain))
    return lambda brain: brain.ingest(path, source="stock", snapshot=time, subject="bin", set="stock")


def grown_file(brain, rng, folder):
    """Its last line is always cut, and is completed by the next."""
    path = folder / "doors.csv"
    text = path.read_text() if "doors" in brain.sources() else "door,state\nfront,"
    path.write_text(text + "".join(f"shut\ndoor {rng.randrange(9)}," for _ in range(20)) + "half ")
    return lambda brain: brain.ingest(path, source="doors", subject="door", set="state")


def forget_steps(brain, rng, folder):
    said = [one.step for one in brain.log.get_range(1, len(brain)) if isinstance(one.record, Line)]
    steps = [*rng.sample(said, 2), *rng.sample(range(max(len(brain) - 1200, 1), len(brain)), 5)]
    return lambda brain: brain.forget(steps=steps)


def embed(brain, rng, folder):
    """It adds no step, but stores vectors in a brain that has an embedder."""
    return lambda brain: brain.search("key")


ALL_WRITES = [*WRITES, wide_table, keyed_batch, snapshot, grown_file, forget_steps, embed]


def fill(brain, rng, folder, writes=WRITES):
    for choose in [ingest, *writes, ingest, append, append]:
        choose(brain, rng, folder)(brain)
    brain.extend(Event("Cy", "moves_to", place, time=START + timedelta(hours=9 - n)) for n, place in enumerate(PLACES))
    brain.tell("Ann is a doctor. Every doctor is a person. Cy muttered something odd about the loft.")
    brain.alias("Bob", "Robert")


def exported(brain):
    brain.export(text := io.StringIO())
    return text.getvalue()


def questions(brain):
    """Functions that between them read all that a brain stores."""
    last = len(brain)
    asked = [
        "Where is the key?",
        "What is Ann carrying?",
        "Is Ann a person?",
        "Why was all quiet?",
        "Who took the rope?",
    ]
    yield from (lambda brain, text=text: brain.ask(text).evidence for text in asked)
    for at in (last // 3, last - 20, START + timedelta(minutes=500), None):
        yield lambda brain, at=at: _or_refusal(brain.replay, at)
        yield lambda brain, at=at: brain.lookup("Cy", "location", at)
        yield lambda brain, at=at: brain.lookup("A", "status", at)
    yield lambda brain: brain.tables.history("stock").to_pylist() if "stock" in brain.sources() else None
    yield lambda brain: brain.search("key in the loft")
    yield lambda brain: brain.history("lamp", "held_by")
    yield lambda brain: brain.links()
    yield lambda brain: brain.sources()
    yield lambda brain: brain.localize([Event("Ann", "moves_to", "hall"), Event("Ann", "picks_up", "key")])
    yield exported


def answers(brain):
    return [ask(brain) for ask in questions(brain)]


def _or_refusal(ask, at):
    try:
        return ask(at)
    except InputError as error:
        return str(error)
