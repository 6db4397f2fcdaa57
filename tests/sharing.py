"""One of several who write to a brain at once. It is a module of its own so that a new process can import it."""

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
