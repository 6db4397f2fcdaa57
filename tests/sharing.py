"""Those who write to a brain at once. It is a module of its own so that a new process can import it."""

import random
import warnings
from datetime import timedelta

from workload import ORDERS, START, embedder, opened, orders

from pybrain import Brain, Event, Fact, Line

BATCH = 5


def work(brain, worker, rounds):
    """Write batches, and see that every other worker's batches are whole. Returns the first step of each."""
    if not isinstance(brain, Brain):
        with Brain(brain) as opened:
            return work(opened, worker, rounds)
    name, firsts = f"worker {worker}", []
    for number in range(rounds):
        mark = f"w{worker}r{number}"
        settings = [Event(name, "sets", attribute, value=number) for attribute in ("round", "echo")]
        steps = brain.extend([*settings, mark, Fact(mark, "IS_A", "mark"), Line(name, f"Is {mark} there?")])
        firsts.append(steps[0])
        assert len(brain) % BATCH == 0
        assert len(brain) >= steps[-1]
        for entity in brain.replay().entities.values():
            assert entity.attributes["round"] == entity.attributes["echo"]
        assert brain.localize([mark])[0].end == steps[2]
        assert brain.reasoner.fact_exists(mark, "IS_A", "mark").value is True
        assert sorted(found.step for found in brain.search(mark) if mark in found.text) == list(steps[2:])
        assert len(brain.links(actor=name)) == number + 1
        latest = brain.log.get(len(brain) - 2).record  # Maybe another's: its commit must show in every view.
        assert brain.localize([latest])
        assert brain.reasoner.fact_exists(latest, "IS_A", "mark").value is True
    return firsts


def deliver(brain, rounds):
    """Make writes that are never made twice, in an order that all keep. Returns how many steps this one added."""
    if not isinstance(brain, Brain):
        with warnings.catch_warnings(action="ignore"), opened(brain, embedder=embedder) as own:
            return deliver(own, rounds)
    rng, added = random.Random(9), 0
    for number in range(rounds):
        added += len(brain.extend(orders(rng, 1100), key=f"orders {number}", **ORDERS))
        shown = START + timedelta(days=rng.randrange(9), seconds=number)
        added += len(brain.extend(orders(rng, 3), source="open", snapshot=shown, subject="order", set="status=shown"))
        added += len(
            brain.extend([Line("Ann", f"The {word}{number}.") for word in ("secret", "news")], key=str(number))
        )
        if secrets := [found.step for found in brain.search(f"secret{number}", 50) if f"secret{number}." in found.text]:
            brain.forget(steps=secrets)
        texts = [found.text for found in brain.search(f"secret{number} news{number}", 50)]
        assert [sum(f"{word}{number}." in text for text in texts) for word in ("secret", "news")] == [0, 1]
    return added
