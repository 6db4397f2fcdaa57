import gzip
import json

import pytest

from pybrain import Brain, Entry, Event, InputError

HEADER = "subject,action,object\n"
ROWS = "Ann,moves_to,hall\nAnn,picks_up,key\n"


@pytest.fixture
def file(tmp_path):
    file = tmp_path / "events.csv"
    file.write_text(HEADER + ROWS)
    return file


def records(brain):
    return [entry.record for entry in brain.log.get_range(1, len(brain))]


def test_evidence_cites_the_files_resolved_path_and_lines(brain, file, monkeypatch):
    monkeypatch.chdir(file.parent)
    report = brain.ingest("events.csv")
    assert (report.source, report.steps) == (str(file.resolve()), range(1, 3))
    cited = [(found.source, found.line, found.text) for found in brain.ask("Where is the key?").evidence]
    assert cited == [(report.source, 2, "Ann moves_to hall"), (report.source, 3, "Ann picks_up key")]


def test_wrapped_events_keep_their_resolved_subjects_and_other_step_numbers_are_noted(brain, tmp_path):
    rows = [
        {"step": 0, "event": {"subject": "P", "resolvedSubject": "Bob", "action": "picks_up", "object": "key"}},
        {"step": 1, "event": {"subject": "P", "action": "enters", "object": "room_A"}},
        {"step": 2, "event": {"action": "SCENE_RESET"}},
    ]
    (file := tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "line 1 says 0, and is step 1" in " ".join(brain.ingest(file).notes)
    assert brain.ask("STATE? time=2 entity=key attribute=location").value == "room_A"


@pytest.mark.parametrize("more", ["", "A-1,sets,status,new\n"])
def test_the_activities_of_a_process_log_are_not_listed_as_unknown(brain, file, more):
    file.write_text(HEADER.replace("\n", ",value\n") + "A-1,Open,\nA-1,Close,\n" + more)
    assert brain.ingest(file).notes == (
        "the actions are activities, which change no state but can be followed with `cases`: Open, Close",
    )


def test_a_bare_action_beside_known_ones_is_listed_as_unknown(brain, file):
    file.write_text(HEADER + "Ann,enters,yard\nAnn,died,\n")
    assert brain.ingest(file).notes == ("unknown actions are stored, but change no state: died (1 event)",)


def test_an_unknown_action_is_stored_and_counted_once(brain, file):
    file.write_text(HEADER + "Ann,sings,aria\n" * 3)
    assert brain.ingest(file).notes == ("unknown actions are stored, but change no state: sings (3 events)",)
    assert (len(brain), dict(brain.replay().entities)) == (3, {})


def test_rows_out_of_time_keep_their_order_and_are_noted(brain, file):
    file.write_text("subject,action,object,time\nAnn,enters,yard,2026-03-02\nAnn,enters,hall,2026-03-01\n")
    assert "out of order in 1 record" in " ".join(brain.ingest(file).notes)
    assert [brain.log.get(2).record.object, brain.lookup("Ann", "location").value] == ["hall", "yard"]


def test_a_bad_row_stops_the_import_with_its_line_and_nothing_is_kept(path, file):
    file.write_text(HEADER + ROWS * 5000 + "Bob,picks_up,\n")
    with Brain(path) as brain:
        with pytest.raises(InputError, match=r"events\.csv:10002: the action picks_up needs an object"):
            brain.ingest(file)
        assert (len(brain), brain.sources(), brain.lookup("Ann", "location").verdict) == (0, [], "unsupported")


def test_skip_bad_goes_on_and_lists_the_rows(brain, file):
    file.write_text(HEADER + "P,dies,\nAnn,enters,hall\nBob,picks_up,\nP,picks_up,key\n")
    report = brain.ingest(file, skip_bad=True)
    # Line 5 is about Bob, whose row is gone: it must not fall to Ann.
    assert [row.line for row in report.skipped] == [2, 4, 5]
    assert records(brain) == [Event("Ann", "enters", "hall")]


def test_the_same_file_again_adds_nothing_even_saved_another_way(path, file):
    with Brain(path) as brain:
        brain.ingest(file)
    file.write_bytes(gzip.compress((HEADER + ROWS).replace(",", ";").replace("\n", "\r\n").encode("utf-16")))
    with Brain(path) as brain:
        assert not brain.ingest(file).steps
        assert not brain.ingest(file, replace=True).steps
        assert len(brain) == 2


def test_a_file_that_has_grown_adds_its_tail_with_real_repetitions(brain, file):
    file.write_text(HEADER + ROWS * 2500)
    brain.ingest(file)
    brain.append(Event("Bob", "waves"))
    brain.append(Entry(record="derived", parent=1), source=str(file.resolve()))
    brain.retract(1)
    file.write_text(HEADER + ROWS * 2501 + "P,drops,key\n")
    assert brain.ingest(file).steps == range(5004, 5007)
    assert (brain.log.get(5006).record.actor, brain.log.get(5006).line) == ("Ann", 5004)
    assert not brain.ingest(file).steps


def test_a_story_that_has_grown_keeps_its_pronouns(brain, tmp_path):
    (file := tmp_path / "story.txt").write_text("Mary went to the hall.\nShe frobnicated.\n")
    assert len(brain.ingest(file).skipped) == 1
    file.write_text(file.read_text() + "She took the key.\n")
    report = brain.ingest(file)
    assert (report.steps, report.skipped, brain.lookup("key", "held_by").value) == (range(3, 4), (), "Mary")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Ann,moves_to,hall\nAnn,picks_up,map\n", r"events\.csv:3: the file differs"),
        ("Ann,moves_to,hall\n", "is shorter"),
    ],
)
def test_a_file_that_has_changed_is_refused(brain, file, rows, message):
    brain.ingest(file)
    file.write_text(HEADER + rows)
    with pytest.raises(InputError, match=message + ".*--replace"):
        brain.ingest(file)
    assert len(brain) == 2


def test_replace_retracts_the_old_records_and_appends_the_new(brain, file):
    brain.ingest(file)
    brain.append(Event("Bob", "moves_to", "loft"))
    file.write_text(HEADER + "Ann,moves_to,yard\n")
    report = brain.ingest(file, replace=True)
    assert (report.steps, "now come after" in report.notes[-1]) == (range(5, 6), True)
    assert [brain.lookup(name, "location").value for name in ("Ann", "key", "Bob")] == ["yard", None, "loft"]
    assert brain.lookup("key", "location", at=3).value == "hall"
    file.write_text(HEADER + "Ann,moves_to,yard\nAnn,dies,\n")
    assert brain.ingest(file).steps == range(6, 7)


def test_records_that_only_moved_to_other_lines_are_noted_or_replaced(brain, file):
    brain.ingest(file)
    file.write_text(HEADER + "\n" + ROWS)
    assert "other lines" in " ".join(brain.ingest(file).notes)
    brain.ingest(file, replace=True)
    assert brain.lookup("Ann", "location").evidence[0].line == 3


def test_a_spreadsheets_no_break_space_is_a_space(brain, file):
    file.write_text(HEADER + "Ann,enters,great\u00a0hall\n", encoding="utf-8")
    brain.ingest(file)
    assert brain.lookup("Ann", "location").value == "great hall"


def test_p_is_a_name_in_a_table_of_attributes(brain, file):
    file.write_text("element,mass\nSi,28.1\nP,31.5\n")
    brain.ingest(file, subject="element", set="mass")
    assert [brain.lookup(name, "mass").value for name in ("Si", "P")] == [28.1, 31.5]


def test_names_that_may_be_one_are_noted_once(brain, file):
    brain.append(Event("Ann", "picks_up", "brass_key"))
    file.write_text(HEADER + "Ann,drops,Brass Key\nANN,dies,\nANN,revives,\n")
    (note,) = brain.ingest(file).notes
    assert note.endswith("alias them: Brass Key and brass_key, ANN and Ann")
    assert brain.tell("ANN died.").notes == ()


def test_a_named_source_knows_a_file_under_any_path(brain, file):
    brain.ingest(file, source="daily")
    assert not brain.ingest(file.rename(file.with_name("moved.csv")), source="daily").steps


def test_a_file_that_was_learned_from_can_also_be_ingested(brain, tmp_path):
    (table := tmp_path / "zoo.csv").write_text("name,legs,kind\nRex,4,dog\nTom,4,dog\nSid,0,snake\nKaa,0,snake\n")
    brain.concepts.learn(table, "kind")
    assert len(brain.ingest(table, subject="name", set="legs").steps) == 4
    assert sorted(brain.concepts.names()) == ["dog", "snake"]
