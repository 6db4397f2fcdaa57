"""Replay, lookups and evidence equal a fold from the first step, whatever was late, retracted or aliased."""

import random

import pytest
from world_model import ITEMS, PEOPLE, ROOMS, SEEDS, Log, assert_agrees, minute, random_event

from pybrain import Brain, Domain, Event, Fact, State
from pybrain.records import Alias
from pybrain.world import Verifier, apply_event_to_state, places, world
from pybrain.world.verifier import RULES


def times(rng, now, count):
    """In order, jittered, now and then very late, newest first, shuffled, partly missing, or missing."""
    ordered = range(now, now + count)
    minutes = rng.choice(
        [
            ordered,
            [time - rng.randrange(4) for time in ordered],
            [time if rng.random() < 0.9 else rng.randrange(time + 1) for time in ordered],
            reversed(ordered),
            [rng.randrange(now + count) for _ in ordered],
            [rng.choice([None, time, time - 9, time + 50]) for time in ordered],
            [None] * count,
        ]
    )
    return [None if time is None else minute(time) for time in minutes]


def grow(brain, log, rng, *, statements=False):
    """Some writes of every kind. Tokens in between carry the log over the ends of pages."""
    for _ in range(rng.randrange(4, 14)):
        log.wait(rng.choice((0, 0, 1, 10, 40)))
        choice, events = rng.random(), [step for step, r in log.live().items() if isinstance(r, Event | Alias)]
        if choice < 0.2 and events:
            brain.retract(step := rng.choice(events))
            log.add(step)
        elif choice < 0.3:
            name, canonical = rng.sample(rng.choice([PEOPLE, ITEMS, ROOMS]), 2)
            if log.canonical(name) == name != log.canonical(canonical):
                brain.alias(name, canonical)
                log.add(Alias(name, canonical))
        else:
            records = [random_event(rng, t, statements=statements) for t in times(rng, len(events), rng.randrange(30))]
            for _ in range(rng.choice((0, 0, 0, 1, 2))):
                place = rng.randrange(len(records) + 1)
                records[place:place] = [0] * rng.choice((3, 1020))
            brain.extend(records)
            log.add(*(record if isinstance(record, Event) else None for record in records))


def moments(log, rng):
    steps = list(log.records)
    yield from (None, 0, *rng.sample(steps, min(len(steps), 6)))
    yield from (minute(rng.randrange(-5, len(steps) + 50)) for _ in range(4))


def fold(timeline, domain=None):
    state, conflicts, verifier = State(), [], Verifier({**RULES, **(domain.rules if domain else {})})
    for step, event in timeline:
        if event.action == "sings" and not domain:
            continue
        if violations := verifier.check_transition(state, event):
            conflicts.append((step, tuple(violations)))
        else:
            apply_event_to_state(state, event, domain)
    return repr(state.entities), repr(state.items), conflicts


def replayed(brain, at):
    state = brain.replay(at)
    return repr(state.entities), repr(state.items), state.conflicts


@pytest.mark.parametrize("seed", SEEDS)
def test_state_and_answers_equal_the_model_before_and_after_a_rebuild(seed, shrink, path):
    shrink(rng := random.Random(seed))
    log = Log()
    for _ in range(2):
        with Brain(path, clock=log.clock) as brain:
            grow(brain, log, rng)
            assert_agrees(brain, log)
    retiring = Domain()
    retiring.action("waits")(lambda scene, event: None)
    for domain in (None, retiring):
        with Brain(path, domain=domain, clock=log.clock) as brain:
            for at in moments(log, rng):
                assert_agrees(brain, log, at)
                if not isinstance(at, int):
                    assert_agrees(brain, log, at, rng.choice([rng.randrange(log.last + 1), minute(rng.randrange(99))]))


@pytest.mark.parametrize("seed", SEEDS)
def test_statements_and_odd_events_equal_a_plain_fold(seed, shrink):
    shrink(rng := random.Random(seed))
    log = Log()
    grow(brain := Brain(clock=log.clock), log, rng, statements=True)
    for at in moments(log, rng):
        assert replayed(brain, at) == fold(log.timeline(at))


@pytest.mark.parametrize("seed", SEEDS)
def test_who_is_in_a_place_equals_a_look_at_every_name(seed, shrink, monkeypatch):
    def answers():
        asked = [brain.ask(f"{who} is in the {place}?", at) for at in ats for who in ("Who", "What") for place in ROOMS]
        proved = [brain.reasoner.query(Fact("?who", "IS_IN", place), at=at) for at in ats for place in ROOMS]
        return [(one.verdict, one.truth, one.value) for one in asked], proved

    shrink(rng := random.Random(seed))
    log = Log()
    grow(brain := Brain(clock=log.clock), log, rng, statements=seed % 2)
    ats = list(moments(log, rng))[::2]
    asked, proved = answers()
    for module in (places, world):
        monkeypatch.setattr(module, "candidates", lambda then, _: list(then.history.names("location")))
    brain.append(0)  # The reasoner keeps its conclusions until the next write.
    scanned, concluded = answers()
    assert asked == scanned
    for one, other in zip(proved, concluded, strict=True):  # The scan also meets conflicts about other places.
        assert other.verdict == "conflicting" or (one.verdict, one.value) == (other.verdict, other.value)


def far_reaching_domain():
    """An action and a rule that read inventories, and names that their events do not have."""
    domain = Domain()

    @domain.action("sings")
    def sings(scene, event):
        scene.set(event.subject, "songs", scene.get(event.subject, "songs", 0) + len(scene.get("Ann", "inventory")))
        for item in scene.get(event.subject, "inventory")[:2]:
            scene.set(item, "held_by", "Bob")

    @domain.rule("two_hands")
    def two_hands(scene, event):
        return "full" if event.action == "picks_up" and len(scene.get(event.subject, "inventory")) > 1 else None

    return domain


@pytest.mark.parametrize("seed", SEEDS)
def test_users_actions_and_rules_equal_a_plain_fold(seed, shrink):
    shrink(rng := random.Random(seed))
    domain = far_reaching_domain()
    if seed % 2:
        domain.rules.clear()
    log = Log()
    grow(brain := Brain(domain=domain, clock=log.clock), log, rng)
    for at in moments(log, rng):
        assert replayed(brain, at) == fold(log.timeline(at), domain)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_answers_evidence_alone_gives_the_same_value(seed, shrink):
    shrink(rng := random.Random(seed))
    log = Log()
    grow(brain := Brain(clock=log.clock), log, rng, statements=seed % 2)
    at = rng.choice([None, rng.randrange(len(brain) + 1)])
    order = {step: place for place, (step, _) in enumerate(log.timeline(at))}
    for name in PEOPLE + ITEMS:
        for attribute in ("location", "inventory", "held_by", "alive", "mood"):
            if (answer := brain.lookup(name, attribute, at)).verdict != "supported":
                continue
            alone = Brain()
            for step in sorted((found.step for found in answer.evidence), key=lambda step: order.get(step, -1)):
                record = log.records[step]
                if isinstance(record, Alias):
                    alone.alias(record.name, record.canonical)
                else:
                    alone.append(
                        Event(
                            record.subject, record.action, record.object, recipient=record.recipient, value=record.value
                        )
                    )
            again = alone.lookup(name, attribute)
            assert (again.verdict, again.value) == ("supported", answer.value), (name, attribute, answer.evidence)
