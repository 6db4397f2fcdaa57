"""Every kind of write and of question, for the trials that break things while they run."""

import io
import json
import os
from datetime import UTC, datetime, timedelta

from pybrain import Brain, Event, Fact, InputError

ROUNDS = int(os.environ.get("PYBRAIN_TRIALS", "6"))
"""How often each trial is repeated. `make trials` asks for many more."""

START = datetime(2026, 3, 1)
PEOPLE, PLACES, THINGS = ["Ann", "Bob", "Cy"], ["hall", "yard", "loft"], ["key", "rope", "lamp"]
TALK = ["I take the {thing}.", "I go to the {place}.", "Is the {place} empty?", "I drop the {thing}."]


def opened(path=None, **options):
    """A brain whose clock stands still, so that the same writes give the same log."""
    return Brain(path, clock=lambda: datetime(2026, 6, 1, tzinfo=UTC), **options)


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


def fill(brain, rng, folder):
    for choose in [ingest, *WRITES, ingest, append, append]:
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
