"""The contract that every view keeps: it shows the log, and nothing else, however it got there."""

import random
import shutil
from contextlib import suppress
from functools import partial
from itertools import cycle, islice

import pytest
from workload import PEOPLE, PLACES, THINGS, WRITES, fill, opened

from pybrain import Entry, Event, Fact, InputError, check
from pybrain.core.view import View

WINDOW = [Event("Ann", "moves_to", "hall"), Event("Ann", "picks_up", "key")]
SHOWN = {
    "corrections": lambda brain: (brain.stats()["log"]["corrections"], brain.history("key", "held_by")),
    "names": lambda brain: [brain.lookup(name.upper(), "location") for name in (*PEOPLE, *THINGS, "keys")],
    "world": lambda brain: [(brain.replay(at), brain.lookup("key", "location", at)) for at in (None, len(brain) // 2)],
    "text_prose": lambda brain: brain.ask("Why was all quiet in the loft?").evidence,
    "text_other": lambda brain: brain.search("rope loft", 20),
    "text_vectors": lambda brain: brain.search("rope loft", 20),
    "links": lambda brain: brain.links(),
    "relations": lambda brain: [brain.lookup(name, "employer") for name in PEOPLE],
    "facts": lambda brain: brain.reasoner.query(Fact("?who", "IS_A", "person")),
    "memory": lambda brain: (brain.localize(WINDOW, 20), brain.predict(WINDOW)),
    "cases": lambda brain: (brain.cases().variants(), brain.cases().scores(), brain.cases("location").variants()),
}
"""For each view, questions that read it."""


def state(brain, rng, folder):
    fact = Fact(rng.choice(PEOPLE), "employer", rng.choice(PLACES))
    return lambda brain: brain.extend([fact, Fact(fact.subject, "IS_A", "person")])


def writes(brain, folder):
    rng = random.Random(5)
    for choose in islice(cycle([*WRITES, state]), len(WRITES) + 2):
        yield choose(brain, rng, folder)
    yield lambda brain: brain.alias("rope", "cord")
    yield lambda brain: brain.retract(len(brain))


def rebuilt(brain, folder):
    """A brain that has read the same log in one go."""
    brain.export(file := folder / "all.jsonl")
    (copy := opened()).ingest(file)
    return copy


def view_of(brain, name):
    return next(view for view in brain._views.ledger.views if view.name == name)


@pytest.fixture(params=SHOWN)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    with opened(file := folder / "filled.brain") as brain:
        fill(brain, random.Random(1), folder)
    return file


@pytest.fixture
def brain(name, filled, path):
    with opened(shutil.copy(filled, path)) as brain:
        SHOWN[name](brain)
        yield brain
    assert check(path).faults == ()


def test_every_view_is_tested_here(tmp_path):
    fill(brain := opened(), random.Random(1), tmp_path)
    for show in SHOWN.values():
        show(brain)
    views = brain._views.ledger.views
    assert {view.name for view in views} == SHOWN.keys()
    assert {type(view) for view in views} == set(View.__subclasses__())


def test_it_follows_the_writes_of_this_connection_and_of_another(name, brain, path, tmp_path):
    with opened(path) as other:
        for write, writer in zip(writes(brain, tmp_path), cycle([brain, other, other])):
            write(writer)
            assert SHOWN[name](brain) == SHOWN[name](other)
    assert SHOWN[name](brain) == SHOWN[name](rebuilt(brain, tmp_path))


def test_a_write_that_fails_leaves_no_trace_in_it(name, brain):
    before, last = SHOWN[name](brain), len(brain)
    records = [*WINDOW * 600, Fact("Zed", "IS_A", "person"), Fact("Ann", "employer", "Zed")]
    with pytest.raises(InputError, match="cannot be derived"):
        brain.extend([*records, Entry(record=5, parent=10**6)])
    assert (SHOWN[name](brain), len(brain)) == (before, last)


def test_it_recovers_from_an_interruption(name, brain, tmp_path, monkeypatch):
    def interrupted(work, *args):
        work(*args)
        raise KeyboardInterrupt

    def write_once(write, last):
        if len(brain) == last:
            with suppress(InputError):  # What is forgotten adds no step, and may be gone by now.
                write(brain)

    view = view_of(brain, name)
    for write in islice(writes(brain, tmp_path), 1, None):
        last = len(brain)
        for method in ("finish", "take"):
            with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
                patch.setattr(view, method, partial(interrupted, getattr(view, method)))
                write_once(write, last)
                SHOWN[name](brain)
        write_once(write, last)
    assert SHOWN[name](brain) == SHOWN[name](rebuilt(brain, tmp_path))


def test_another_version_of_it_is_made_anew(name, brain, path):
    expected, database = SHOWN[name](brain), brain.log.database
    database.write(lambda: database.set("views", {**database.setting("views"), name: ("another", 1)}))
    for read_only in (True, False):
        with opened(path, read_only=read_only) as again:
            assert SHOWN[name](again) == expected
