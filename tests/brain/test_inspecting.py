"""The calls with which a program looks through a brain, as the page and the server do."""

import random
import threading
from datetime import UTC, datetime

import pytest
from world_model import ITEMS, PEOPLE, minute, random_event

from pybrain import Brain, Event, Fact, InputError, InputTypeError


@pytest.mark.parametrize("seed", range(5))
def test_a_replay_of_some_names_is_that_part_of_the_whole(brain, seed):
    rng = random.Random(seed)
    brain.extend([random_event(rng, minute(rng.randrange(99)), statements=True) for _ in range(80)])
    brain.retract(rng.randint(1, 80))
    brain.alias(*rng.sample(PEOPLE, 2))
    names = [*rng.sample(PEOPLE, 2), *rng.sample(ITEMS, 2), "nobody"]
    for at in (None, minute(50), *range(len(brain) + 1)):
        whole, part = brain.replay(at), brain.replay(at, names=names)
        assert part.entities == {name: one for name, one in whole.entities.items() if name in names}
        assert part.items == {name: one for name, one in whole.items.items() if name in names}
    with pytest.raises(InputTypeError, match="a list of names"):
        brain.replay(names="Ann")


def test_attributes_keep_the_names_that_were_retracted(brain):
    brain.extend([Event("B", "sets", "status", value="new"), Event("A", "sets", "status", value="new")])
    retraction = brain.retract(1)
    assert brain.attributes()["status"] == ["A", "B"]
    assert (brain.retracted_by(1), brain.retracted_by(2)) == (retraction, None)


def test_record_reports_and_gives_each_call_a_source(brain):
    first, second = brain.record([Event("Ann", "sings"), Fact("Ann", "IS", "glad")]), brain.record([7])
    assert (first.source, first.steps, second.source) == ("record-1", range(1, 3), "record-3")
    assert "sings" in first.notes[0]
    assert (brain.log.span("record-1"), brain.log.span("other")) == (range(1, 3), range(0))
    with pytest.raises(InputError, match="record 2: "):
        brain.record([7, Event("Ann", "drops")])
    assert len(brain) == 3


def test_a_column_has_a_cell_for_every_step(brain):
    time = datetime(2020, 1, 1, tzinfo=UTC)
    brain.extend([*[7] * 2000, Event("Ann", "dies", time=time)], source="kept")
    brain.append(8, source="gone")
    brain.forget("gone")
    assert brain.log.column("kind") == [*["token"] * 2000, "event", "erased"]
    assert brain.log.column("time") == [*[None] * 2000, time, None]
    assert brain.trajectory().steps.tolist() == list(range(1, 2002))
    with pytest.raises(InputError, match="no record has a field 'colour'"):
        brain.log.column("colour")


def test_a_snapshot_does_not_see_a_write_made_meanwhile(path):
    with Brain(path) as brain, Brain(path) as other:

        def work():
            before = len(brain)
            (writer := threading.Thread(target=other.append, args=[7])).start()
            writer.join()
            return before, len(brain)

        assert (brain.in_snapshot(work), len(brain), brain.path) == ((0, 0), 1, path)


def test_an_output_is_whole_or_absent_and_no_more_open_than_the_brain(path, tmp_path):
    def fail_halfway():
        with brain.open_output(target) as file:
            file.write(b"half")
            raise KeyError

    target = tmp_path / "out.txt"
    with Brain(path) as brain:
        with pytest.raises(KeyError):
            fail_halfway()
        assert not target.exists()
        with brain.open_output(target) as file:
            file.write(b"whole")
        for end in ("", "-wal", "-shm", "-journal"):
            with pytest.raises(InputError, match="place of a brain"), brain.open_output(f"{path}{end}"):
                pass
    assert target.read_bytes() == b"whole"
    assert not target.stat().st_mode & ~path.stat().st_mode
