"""Any order of appends, late appends, corrections, erasures and reopenings leaves a brain equal to the model."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from world_model import ITEMS, PEOPLE, ROOMS, Log, assert_agrees, minute, random_event

from pybrain import Brain, Event, InputError
from pybrain.records import Alias

SOURCES = st.sampled_from(["north", "south", "west"])
RANDOMS = st.randoms(use_true_random=True)


class BrainAndModel(RuleBasedStateMachine):
    """One connection writes, and after a swap the other; both must see everything."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "machine.brain"
        self.log, self.sources, self.clock = Log(), {}, 0
        self.brain, self.other = (Brain(self.path, clock=self.log.clock) for _ in range(2))

    def teardown(self):
        self.brain.close()
        self.other.close()
        self.folder.cleanup()

    def write(self, events, source):
        for step, event in zip(self.brain.extend(events, source=source), events, strict=True):
            assert self.log.add(event) == step
            self.sources[step] = source

    def retractable(self):
        return [step for step, record in self.log.live().items() if isinstance(record, Event | Alias)]

    @rule(rng=RANDOMS, source=SOURCES, count=st.integers(1, 6), timed=st.booleans())
    def append(self, rng, source, count, timed):
        self.clock += count
        self.write([random_event(rng, minute(self.clock - n) if timed else None) for n in range(count)[::-1]], source)

    @rule(rng=RANDOMS, source=SOURCES, count=st.sampled_from([1, 1, 2, 25]))
    def append_late(self, rng, source, count):
        self.write([random_event(rng, minute(rng.randrange(-2, self.clock + 1))) for _ in range(count)], source)

    @precondition(retractable)
    @rule(rng=RANDOMS)
    def retract(self, rng):
        step = rng.choice(self.retractable())
        assert self.brain.retract(step) == self.log.add(step)

    @rule(rng=RANDOMS, source=SOURCES)
    def alias(self, rng, source):
        name, canonical = rng.sample(rng.choice([PEOPLE, ITEMS, ROOMS]), 2)
        if self.log.canonical(name) != name or self.log.canonical(canonical) == name:
            with pytest.raises(InputError, match=r"circle|already an alias"):
                self.brain.alias(name, canonical)
        else:
            assert self.brain.alias(name, canonical, source=source) == self.log.add(Alias(name, canonical))
            self.sources[self.log.last] = source

    @precondition(lambda self: self.sources)
    @rule(rng=RANDOMS)
    def forget(self, rng):
        source = rng.choice(sorted(self.sources.values()))
        steps = [step for step, name in self.sources.items() if name == source]
        erasure = self.brain.forget(source)
        assert (erasure.records, erasure.complete) == (len(steps), True)
        for step in steps:
            del self.log.records[step], self.sources[step]

    @rule(minutes=st.integers(1, 12))
    def wait(self, minutes):
        self.log.wait(minutes)

    @rule()
    def reopen(self):
        self.brain.close()
        self.brain = Brain(self.path, clock=self.log.clock)

    @rule()
    def swap(self):
        self.brain, self.other = self.other, self.brain

    @rule(rng=RANDOMS)
    def ask_by_step(self, rng):
        assert_agrees(self.brain, self.log, rng.randrange(self.log.last + 1))

    @rule(rng=RANDOMS)
    def ask_by_time(self, rng):
        assert_agrees(
            self.brain,
            self.log,
            minute(rng.randrange(-3, self.clock + 2)),
            rng.choice([None, rng.randrange(self.log.last + 1)]),
        )

    @invariant()
    def the_other_connection_sees_the_present(self):
        assert len(self.other) == self.log.last
        assert_agrees(self.other, self.log)


TestBrainAndModel = BrainAndModel.TestCase
TestBrainAndModel.settings = settings(max_examples=30, stateful_step_count=25)
