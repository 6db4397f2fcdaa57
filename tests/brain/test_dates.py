"""Evidence says who spoke, when, and which days the words point to."""

import io
import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from click.testing import CliRunner
from msgspec import to_builtins

from pybrain import Brain, Entry, Event, Fact, InputError, Line, read_transcript
from pybrain.cli import main
from pybrain.mcp.tool import citation

SAID = datetime.fromisoformat("2026-03-11T20:00-07:00")
KEYS = Line("Dana", "Got the keys yesterday", time=SAID)


def shown(evidence):
    return evidence.speaker, evidence.time and evidence.time.isoformat(), list(map(str, evidence.dates))


def exported(brain):
    brain.export(text := io.StringIO())
    return text.getvalue()


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (KEYS, ("Dana", "2026-03-11T20:00:00-07:00", ["2026-03-10"])),
        (
            Line("Dana", "yesterday", time=SAID.replace(tzinfo=None)),
            ("Dana", "2026-03-11T20:00:00+00:00", ["2026-03-10"]),
        ),
        (Line("Dana", "yesterday, as in 2019"), ("Dana", None, ["2019"])),
        (Line("Tomorrow", "hello", time=SAID), ("Tomorrow", "2026-03-11T20:00:00-07:00", [])),
        (Event("Dana", "enters", "hall", time=SAID), (None, "2026-03-12T03:00:00+00:00", [])),
        (Entry(record="E1", text="down since Monday", time=SAID), (None, "2026-03-11T20:00:00-07:00", ["2026-03-09"])),
    ],
)
def test_evidence_has_the_speaker_the_time_and_the_dates_of_its_own_words(path, record, expected):
    with Brain(path) as brain:
        brain.append(record)
        assert shown(brain.evidence(1)) == expected
    with Brain(path) as brain:
        assert shown(brain.evidence(1)) == expected


def test_the_reasoner_cites_a_fact_as_the_log_does(brain):
    brain.append(Entry(record=Fact("Dana", "OWNS", "flat"), text="Dana bought a flat yesterday", time=SAID))
    (evidence,) = brain.ask("Does Dana own a flat?").evidence
    assert shown(evidence) == shown(brain.evidence(1)) == (None, SAID.isoformat(), ["2026-03-10"])


def test_an_offset_survives_an_export(brain, tmp_path):
    brain.extend([KEYS, Line("Eli", "ok", time=SAID.astimezone(UTC)), Event("Dana", "enters", "hall", time=SAID)])
    (file := tmp_path / "export.jsonl").write_text(text := exported(brain))
    assert [json.loads(line).get("offset") for line in text.splitlines()[1:]] == [-7 * 3600, None, None]
    with Brain() as copy:
        copy.ingest(file)
        assert exported(copy) == text
        assert copy.log.get(1).record.time.isoformat() == SAID.isoformat()
    file.write_text(text.replace("-25200", "90000"))
    with Brain() as copy, pytest.raises(InputError, match="offset is out of range"):
        copy.ingest(file)


def test_erasure_takes_its_own_offsets_and_leaves_the_others(brain):
    brain.append(KEYS, source="dana")
    brain.append(Line("Eli", "ok", time=SAID.astimezone(timezone(timedelta(hours=9)))), source="eli")
    brain.forget("dana")
    assert brain.log.column("offset") == [None, 9 * 3600]
    assert shown(brain.evidence(1)) == (None, None, [])


@pytest.mark.parametrize(
    ("stamp", "zone", "expected"),
    [
        ("2026-03-11T20:00:00-07:00", None, "2026-03-11T20:00:00-07:00"),
        ("2026-03-11T20:00:00-07:00", "Asia/Tokyo", "2026-03-11T20:00:00-07:00"),
        ("2026-03-11 20:00", "America/Los_Angeles", "2026-03-11T20:00:00-07:00"),
        ("2026-01-11 20:00", "America/Los_Angeles", "2026-01-11T20:00:00-08:00"),
        ("2026-03-12T03:00:00Z", "America/Los_Angeles", "2026-03-11T20:00:00-07:00"),
        (int(SAID.timestamp()), "America/Los_Angeles", "2026-03-11T20:00:00-07:00"),
        ("2026-03-11 20:00", None, "2026-03-11T20:00:00+00:00"),
    ],
)
def test_a_transcript_keeps_its_offset_or_takes_that_of_the_zone(brain, tmp_path, stamp, zone, expected):
    file = tmp_path / "chat.jsonl"
    file.write_text(json.dumps({"speaker": "Dana", "text": "It rained yesterday.", "timestamp": stamp}) + "\n")
    (step,) = brain.ingest(file, zone=zone).steps
    assert shown(brain.evidence(step)) == ("Dana", expected, [f"{expected[:8]}10"])
    assert read_transcript(file, zone=zone)[0].time.isoformat() == expected
    assert not brain.ingest(file, zone=zone).steps


def test_the_command_shows_a_lines_days(path):
    with Brain(path) as brain:
        brain.extend([KEYS, Event("Eli", "picks_up", "lamp")])

    def run(*arguments):
        return CliRunner().invoke(main, [arguments[0], str(path), *arguments[1:]]).stdout

    assert "2026-03-11 Dana: Got the keys yesterday [yesterday = 2026-03-10]" in run("search", "keys")
    found = json.loads(run("search", "keys", "--json").splitlines()[0])
    period = {"text": "yesterday", "start": "2026-03-10T00:00:00-07:00", "end": "2026-03-11T00:00:00-07:00"}
    assert (found["speaker"], found["time"], found["dates"]) == ("Dana", SAID.isoformat(), [period])
    assert found in json.loads(run("ask", "Why the keys, really?", "--json"))["passages"]
    assert list(json.loads(run("ask", "Who has the lamp?", "--json"))["evidence"][0]) == [
        "step",
        "source",
        "line",
        "text",
    ]


def test_the_server_and_a_notebook_show_a_lines_days(brain):
    brain.extend([KEYS, "token"])
    cited = to_builtins(citation(brain, brain.evidence(1)))
    assert (cited["speaker"], cited["time"], cited["dates"][0]["text"]) == ("Dana", SAID.isoformat(), "yesterday")
    assert list(to_builtins(citation(brain, brain.evidence(2)))) == ["step", "source", "text", "stored"]
    html = brain.ask("Why the keys, really?")._repr_html_()
    assert all(f">{cell}<" in html for cell in ("Dana", SAID.isoformat(), "yesterday = 2026-03-10"))


ENTERS = Event("Dana", "enters", "hall")


@pytest.mark.parametrize(
    ("words", "entry", "text"),
    [
        ("hi", Entry(record=ENTERS, time=SAID), "2026-03-12T03:00:00Z, step 2"),
        ("hi", Entry(record=ENTERS), "step 2; no time was given, and it was written at 2026-04-01T08:15:00Z"),
        ("hi", Entry(record=ENTERS, text="Dana came in 2019."), '2019 ("in 2019"), step 2'),
        ("I came yday", Entry(record=ENTERS, parent=1), f'2026-03-10 ("yday", said {SAID.isoformat()}), step 2'),
        ("I came", Entry(record=ENTERS, parent=1), f"{SAID.isoformat()} (when it was said), step 2"),
        (
            "Here for tmrw",
            Entry(record=ENTERS, parent=1),
            f"{SAID.isoformat()} (when it was said), step 2",
        ),
        (
            "today, not yday",
            Entry(record=ENTERS, parent=1),
            f"{SAID.isoformat()} (when it was said), step 2",
        ),
    ],
)
def test_when_leads_with_the_best_date_and_keeps_the_step_as_its_value(words, entry, text):
    with Brain(clock=lambda: datetime(2026, 4, 1, 8, 15, 0, 7, UTC)) as brain:
        brain.extend([Line("Dana", words, time=SAID), entry])
        answer = brain.ask("When did Dana enter the hall?")
    assert (answer.value, answer.text) == (2, text)
