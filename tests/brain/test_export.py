import csv
import io
import json
from datetime import UTC, datetime

import pytest
from world_model import minute

from pybrain import Brain, Declaration, Domain, DomainError, Entry, Event, Fact, InputError, Line, Rule
from pybrain.model.batch import FIELDS
from pybrain.reason import TheoryLayer


@pytest.fixture
def full(brain, tmp_path):
    """A brain with every kind of record."""
    (tmp_path / "story.txt").write_text("Ann went to the hall and took the key.\nShe frobnicated\u2028it.\n")
    brain.ingest(tmp_path / "story.txt")
    brain.extend([5, "5", *range(2000), Event("P", "sets", "x", value=1.0, time=minute(1))])
    brain.extend([Fact("a", "R", 0, negated=True, qualifiers={"v": True}), Line("Ann", "a\nb", time=minute(2))])
    brain.append(Entry(record=Event("Bob", "dies"), parent=len(brain), plausible=True), source="model")
    premises = Fact("?x", "R", 0, negated=True), Fact("?x", "S", "?y", qualifiers={"v": 2})
    brain.extend([Rule(premises, Fact("?x", "T", "?y")), Declaration("R", "inverse", "S")])
    brain.link("appended", k_local=3)
    brain.concepts.learn([{"size": 1, "coat": "fur"}, {"size": 2.5}], ["mouse", "rat"])
    brain.concepts.save_layer(TheoryLayer("tiny", [Fact("a", "R", 1)], bounds={"rat": {"size": (None, 2)}}))
    brain.concepts.record_usage("rat")
    brain.append("secret", source="gone")
    brain.forget("gone")
    brain.retract(2)
    brain.alias("Ann", "Anna")
    return brain


def entries(brain):
    return repr(brain.log.get_range(1, len(brain)))


def test_an_export_reads_back_to_an_equal_brain(full, tmp_path):
    full.export(file := tmp_path / "all.jsonl")
    assert all(f'"kind":"{kind}"' in file.read_text() for kind in FIELDS)
    copy = Brain()
    copy.ingest(file)
    assert (entries(copy), copy.sources()) == (entries(full), full.sources())
    assert [copy.replay(at) for at in (2, None)] == [full.replay(at) for at in (2, None)]
    assert copy.ask("Where is Ann?") == full.ask("Where is Ann?")
    assert not copy.ingest(tmp_path / "story.txt").steps


def test_a_later_export_adds_only_what_is_new_and_another_brain_is_refused(full, tmp_path):
    full.export(file := tmp_path / "all.jsonl")
    (copy := Brain()).ingest(file)
    step = full.append("more")
    full.export(file)
    assert copy.ingest(file).steps == range(step, step + 1)
    assert not copy.ingest(file).steps
    (other := Brain()).append(1)
    with pytest.raises(InputError, match=r"all\.jsonl:2: the brain has another step 1"):
        other.ingest(file)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"steps":2', '"steps":3', "should have 3 steps, and has 2"),
        ('"pybrain":2', '"pybrain":9', ":1: the export has version 9"),
        ('"step":2', '"step":7', ":3: step 2 should come here"),
        ('"token":1', '"token":-1', ":2: an integer token"),
        ('"token":1', '"tokn":1', ":2: token records have no field 'tokn'"),
        ('"token":1', '"token":1,"time":5', ":2: this is not a line of an export"),
        ('"kind":"token"', '"kind":"spell"', ":2: 'spell' is not a kind"),
        ("[[1,1]]", "[[1,2]]", "can only retract earlier steps"),
    ],
)
def test_a_damaged_export_is_refused_whole(brain, tmp_path, old, new, cause):
    brain.retract(brain.append(1))
    brain.export(file := tmp_path / "all.jsonl")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        (copy := Brain()).ingest(file)
    assert len(copy) == 0


def test_an_export_is_recognised_with_its_keys_sorted(full, tmp_path):
    full.export(file := tmp_path / "all.jsonl")
    file.write_text(
        "".join(json.dumps(json.loads(line), sort_keys=True) + "\n" for line in file.read_bytes().splitlines())
    )
    (copy := Brain()).ingest(file)
    assert entries(copy) == entries(full)


def test_an_export_needs_the_actions_that_it_was_written_with(tmp_path):
    (domain := Domain()).action("waves")(lambda scene, event: None)
    Brain(domain=domain).export(file := tmp_path / "all.jsonl")
    with pytest.raises(DomainError, match="action waves"):
        Brain().ingest(file)


def test_csv_hands_a_spreadsheet_no_formula(brain):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1"]
    brain.extend([Line("=cmd", text) for text in texts], source="@source")
    brain.append(Event("Ann", "sets", "balance", value=-5))
    *lines, event = csv_rows(brain)
    assert [(row["speaker"], row["text"], row["source"]) for row in lines] == [
        ("'=cmd", f"'{t}", "'@source") for t in texts
    ]
    assert event["value"] == "-5"


def csv_rows(brain):
    brain.export(out := io.StringIO(newline=""), format="csv")
    return list(csv.DictReader(io.StringIO(out.getvalue(), newline="")))


def test_csv_marks_as_text_what_a_spreadsheet_would_change(brain):
    numbers = ["007", "123456789012", "1.10", "12e3", "5%", "(12)", 2**60]
    changed = [*numbers, "3-4", "1/2", "10:30", "MAR1", "1 Sept", "TRUE"]
    kept = ["12", "1.5", "A-007", "May", "3 cats", "decimal 5", 123456789012, 1.1, True]
    time = datetime(2026, 3, 1, tzinfo=UTC)
    brain.extend(Event("Ann", "sets", "code", value=value, time=time) for value in changed + kept)
    rows = csv_rows(brain)
    assert [row["value"] for row in rows] == [f"'{value}" for value in changed] + list(map(str, kept))
    assert datetime.fromisoformat(rows[0]["time"]) == time


def test_csv_says_which_step_retracted_a_row(brain):
    brain.extend(["a", "b", "c"])
    brain.retract(2)
    assert [row["retracted_by"] for row in csv_rows(brain)] == ["", "4", "", ""]


def test_an_export_never_overwrites_its_brain(tmp_path):
    with Brain(path := tmp_path / "memory.db") as brain:
        brain.append(1)
        with pytest.raises(InputError, match="cannot take the place of a brain"):
            brain.export(path)
    with pytest.raises(InputError, match="cannot take the place of a brain"):
        Brain().export(path)
    with Brain(path) as brain:
        assert len(brain) == 1


def test_an_export_never_overwrites_a_source_and_needs_a_place_for_text(full, tmp_path):
    with pytest.raises(InputError, match="that the brain was read from"):
        full.export(tmp_path / "story.txt")
    for target in (None, io.BytesIO()):
        with pytest.raises(InputError, match="a path or a text file"):
            full.export(target)


def test_a_csv_export_is_not_taken_for_events(full, tmp_path):
    full.export(file := tmp_path / "all.csv", format="csv")
    with pytest.raises(InputError, match="a CSV export is for spreadsheets"):
        Brain().ingest(file, skip_bad=True)
