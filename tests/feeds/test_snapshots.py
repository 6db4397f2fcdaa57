import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from pybrain import Brain, Event, InputError
from pybrain.cli import main

HEADER = "order,status\n"


def day(number, hour=0):
    return datetime(2026, 3, number, hour, tzinfo=UTC)


def statuses(brain, at=None):
    values = {name: brain.lookup(name, "status", at).value for name in "ABCDE"}
    return {name: value for name, value in values.items() if value is not None}


@pytest.mark.parametrize("seed", range(15))
def test_each_time_shows_the_last_snapshot_before_it_however_they_come_and_go(seed, brain, load, restored):
    rng, shown = random.Random(seed), {}
    for _ in range(14):
        number, chance = rng.randint(1, 7), rng.random()
        if chance < 0.2 and str(Path(f"{number}.csv").resolve()) in brain.sources():
            brain.forget(f"{number}.csv")
            del shown[number]
        elif chance > 0.9:
            brain = restored(brain)
        else:
            shown[number] = {name: rng.choice(("open", "paid")) for name in rng.sample("ABCDE", rng.randint(0, 4))}
            text = HEADER + "".join(f"{name},{status}\n" for name, status in shown[number].items())
            load(text, f"{number}.csv", brain, snapshot=day(number), replace=True)
            assert not load(text, "copy.csv", brain, snapshot=day(number)).steps
        for number in range(1, 8):
            assert statuses(brain, day(number, 12)) == shown.get(
                max((one for one in shown if one <= number), default=0), {}
            )


def test_an_ended_value_is_certain_and_cites_the_snapshot_that_lacks_it(brain, load, folder):
    load(HEADER + "A,open\nB,open\n", "monday.csv", snapshot=day(2))
    (note,) = load(HEADER + "A,open\n", "tuesday.csv", snapshot=day(3)).notes
    answer = brain.lookup("B", "status")
    assert (answer.value, answer.truth, answer.evidence[0].source) == (
        None,
        "TRUE_CERTAIN",
        str(folder / "tuesday.csv"),
    )
    assert note == "missing from the snapshot of 2026-03-03T00:00:00Z, and so ended: 1 name"


def test_an_unchanged_row_still_overrules_an_event_that_comes_late(brain, load):
    for number in (2, 3):
        load(HEADER + "A,open\n", snapshot=day(number))
    brain.append(Event("A", "sets", "status", value="paid", time=day(2, 12)))
    assert statuses(brain) == {"A": "open"}


def test_a_snapshot_speaks_only_for_its_own_tables_names_and_attributes(brain, load):
    brain.append(Event("E", "sets", "status", value="told", time=day(1)))
    load("ticket,status\nD,new\n", subject="ticket", snapshot=day(1))
    load(HEADER + "C,abroad\n", source="us", snapshot=day(1))
    load("order,status,total\nA,open,5\nB,open,7\n", set=["status", "total"], snapshot=day(2))
    load(HEADER + "A,paid\n", snapshot=day(3))
    assert statuses(brain) == {"A": "paid", "C": "abroad", "D": "new", "E": "told"}
    assert brain.lookup("B", "total").value == 7


def test_tables_that_share_a_subject_column_and_no_name_are_noted_or_refused(brain, load):
    load(HEADER + "A,open\n", snapshot=day(1))
    with pytest.raises(InputError, match=r"no name in common.*--source"):
        load("order,status,tier\nB,active,gold\n", set=["status", "tier"], snapshot=day(2))
    assert "no name in common" in load(HEADER + "B,open\n", snapshot=day(2)).notes[0]


def test_a_renamed_row_does_not_end_its_alias(brain, load):
    load(HEADER + "A,open\nC,open\n", snapshot=day(1))
    load(HEADER + "B,paid\nC,open\n", snapshot=day(2))
    brain.alias("A", "B")
    assert brain.lookup("B", "status").value == "paid"


def test_another_snapshot_of_the_same_time_needs_replace_which_keeps_retractions(brain, load):
    load(HEADER + "A,open\nB,open\n", snapshot=day(1))
    load(HEADER + "A,bogus\nC,open\n", snapshot=day(2))
    for name in "AB":
        brain.retract(brain.lookup(name, "status").evidence[0].step)
    with pytest.raises(InputError, match=r"another snapshot.*--replace"):
        load(HEADER + "A,bogus\n", snapshot=day(2))
    load(HEADER + "A,bogus\n", snapshot=day(2), replace=True)
    assert statuses(brain) == {"A": "open", "B": "open"}


def test_forgetting_a_snapshot_takes_the_names_that_only_it_had(path, load):
    with Brain(path) as brain:
        load(HEADER + "A,open\nZebedee,open\n", "monday.csv", brain, snapshot=day(2))
        load(HEADER + "A,open\n", "tuesday.csv", brain, snapshot=day(3))
        assert brain.forget("monday.csv", dry_run=True).records == brain.forget("monday.csv").records == 3
    assert b"zebedee" not in path.read_bytes().lower()


def test_an_empty_snapshot_outlasts_the_names_that_it_ended(brain, load):
    load(HEADER + "A,open\n", "tuesday.csv", snapshot=day(3))
    load(HEADER, "friday.csv", snapshot=day(6))
    brain.forget("tuesday.csv")
    load(HEADER + "B,open\n", "monday.csv", snapshot=day(2))
    assert (statuses(brain, day(5)), statuses(brain)) == ({"B": "open"}, {})
    brain.forget("friday.csv")
    load(HEADER + "C,open\n", "sunday.csv", snapshot=day(1))
    assert statuses(brain) == {"B": "open"}


def test_a_table_in_memory_is_a_snapshot_too_and_its_own_times_are_not_read(brain):
    table = pd.DataFrame({"order": ["A", "B"], "status": "open", "date": day(1)})
    brain.extend(table[["order", "status"]], subject="order", set="status", snapshot=day(2))
    with pytest.warns(UserWarning, match="ended: 1 name|not read: 'date'"):
        brain.extend(table[:1], subject="order", set="status", snapshot=day(3))
    assert [one.time for one in brain.history("A", "status")] == [day(2), day(3)]
    assert statuses(brain) == {"A": "open"}
    with pytest.raises(InputError, match="a snapshot is a table"):
        brain.extend([1], set="status", snapshot=day(4))


@pytest.mark.parametrize(
    "option",
    [{"time": "date"}, {"skip_bad": True}, {"empty": "keep"}, {"set": None}, {"key": "k"}, {"snapshot": "today"}],
)
def test_what_would_make_a_snapshot_wrong_is_refused(load, option):
    with pytest.raises(InputError, match="snapshot"):
        load("order,status,date\nA,open,2026-03-01\n", **{"snapshot": day(2), **option})


def test_the_command_takes_a_snapshots_time_in_its_zone():
    for time, rows in (("2026-03-02", "A,open\nB,open\n"), ("2026-03-03", "A,open\n")):
        options = ["--subject", "order", "--set", "status", "--snapshot", time, "--zone", "+02:00"]
        assert CliRunner().invoke(main, ["ingest", "shop.brain", "-", *options], input=HEADER + rows).exit_code == 0
    with Brain("shop.brain") as brain:
        last = brain.history("B", "status")[-1]
        assert (last.value, last.time) == (None, day(3) - timedelta(hours=2))


def test_a_name_whose_last_row_was_forgotten_still_ends(brain, load, live):
    def shown(day, names):
        return load("order,status\n" + "".join(f"{name},open\n" for name in names), snapshot=datetime(2026, 3, day))

    shown(1, "ABC")
    brain.forget(steps=[shown(2, "AB").steps[-1]])
    shown(3, "A")
    assert [name for name, value in live(brain) if value is None] == ["C", "B"]
