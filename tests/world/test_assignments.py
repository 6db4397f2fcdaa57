"""Assignments are sorted and not folded. A brain with an action of its own folds everything, and must agree."""

import random
from contextlib import suppress
from itertools import product

import pytest
from msgspec.structs import replace
from world_model import ITEMS, PEOPLE, SEEDS, Log, minute, random_event

from pybrain import Brain, Domain, Event, InputError, check

NAMES, ATTRIBUTES = [*PEOPLE, *ITEMS[:2], "Eve"], ["mood", "friend"]


def folding():
    domain = Domain()
    domain.action("waits")(lambda scene, event: None)
    return domain


def event(rng):
    time = rng.choice([None, *[minute(rng.randrange(60))] * 4])
    time = time.replace(tzinfo=None) if time and rng.random() < 0.2 else time
    if rng.random() < 0.25:
        return random_event(rng, time)
    if rng.random() < 0.08:
        return Event(rng.choice(PEOPLE), rng.choice(["kills", "resurrects"]), rng.choice(NAMES), time=time)
    value = rng.choice([1, True, 1.0, "calm", None, *PEOPLE])
    return Event(rng.choice(NAMES), "sets", rng.choice(ATTRIBUTES), value=value, time=time)


def write(brain, log, rng):
    log.wait(rng.choice((0, 1, 10)))
    with suppress(InputError):
        if (choice := rng.random()) < 0.2:
            brain.retract(rng.randrange(len(brain) + 1))
        elif choice < 0.3:
            brain.alias(*rng.sample(NAMES, 2))
        else:
            brain.extend([event(rng) for _ in range(rng.randrange(12))])


def shown(brain, at):
    state = brain.replay(at)
    answers = [brain.lookup(*cell, at) for cell in product(NAMES, [*ATTRIBUTES, "alive", "inventory"])]
    return list(
        map(repr, [*state.entities.items(), *state.items.items(), state.conflicts, brain.conflicts(at), *answers])
    )


def standing_versions(brain, name, attribute):
    try:
        return [replace(one, value=repr(one.value)) for one in brain.history(name, attribute) if not one.retracted_by]
    except InputError:
        return []


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", SEEDS)
def test_sorted_assignments_answer_as_folded_ones_do(seed, shrink, path):
    shrink(rng := random.Random(seed))
    log = Log()
    with Brain(path, clock=log.clock) as ours, Brain(path, clock=log.clock) as other:
        for _ in range(14):
            write(rng.choice([ours, other]), log, rng)
        ours.export(export := path.with_suffix(".jsonl"))
        (folded := Brain(domain=folding(), clock=log.clock)).ingest(export)
        for at in (None, *rng.sample(range(len(ours) + 1), 3), minute(rng.randrange(70))):
            assert shown(ours, at) == shown(folded, at)
        for cell in product(NAMES, [*ATTRIBUTES, "alive"]):
            assert standing_versions(ours, *cell) == standing_versions(folded, *cell)
    assert check(path).faults == ()


def test_no_step_of_a_shuffled_table_is_blurred_and_nothing_is_replayed():
    times = random.Random(1).sample(range(5000), 5000)
    (brain := Brain()).extend(Event(f"A{time % 7}", "sets", "level", value=time, time=minute(time)) for time in times)
    assert set(brain.stats()["replay"].values()) == {0}
    assert brain.lookup("A3", "level", 2500).value == max(time for time in times[:2500] if time % 7 == 3)
