from pathlib import Path

import pytest
from click.testing import CliRunner

from pybrain import Brain, InputError
from pybrain.cli import main
from pybrain.model.times import from_micros
from pybrain.readers import ReadOptions
from pybrain.readers.inputs import open_input
from pybrain.readers.raw_logs import reader, records
from pybrain.readers.raw_logs.templates import template

STYLES = [
    block.split("\n") for block in Path(__file__).with_name("log_styles.txt").read_text().strip().split("\n\n")[1:]
]

LOG = """\
2026-03-14 09:30:00,120 INFO shop.Orders: Took order 17
2026-03-14 09:30:01,000 ERROR shop.Pay: Payment for order 17 failed
Traceback (most recent call last):
  File "pay.py", line 8, in charge

shop.Declined: 2026-03-14 09:30:01 was too late
2026-03-14 09:30:02,000 INFO shop.Orders: Cancelled order 17
a stray print
2026-03-14 09:30:03,000 INFO shop.Orders: Merged order 18 into order 19
"""
PASTED = """\
2027-01-01 10:00:00,000 INFO shop.Orders: Took order 9021
2027-01-01 10:00:00,500 ERROR shop.Pay: Payment for order 9021 failed
Traceback (most recent call last):
  File "other.py", line 1, in charge
"""


@pytest.fixture
def log(tmp_path):
    (path := tmp_path / "shop.log").write_text(LOG)
    return path


def format_of(tmp_path, text):
    (tmp_path / "input").write_text(text, encoding="utf-8")
    with open_input(tmp_path / "input", ReadOptions()) as file:
        return file.format


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style[0])
def test_a_style_is_recognised_with_its_time_and_its_template(read, tmp_path, style):
    _, time, expected, *lines = style
    assert format_of(tmp_path, "\n".join(lines * 20)) == "raw-log"
    result = read("\n".join(lines), year=2026)
    assert result.column("token") == [expected] * 2
    first = result.column("time")[0]
    assert (from_micros(first).replace(tzinfo=None).isoformat(" ") if first else "-") == time
    assert template(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Mira went to the cellar at 09:30:00.\nShe took the key.\n",
        "2026-03-14 09:30:00 Mira went to room 12.\n2026-03-14 09:31:00 Mira took the key.\n",
        "2026-03-14 09:30 walked the dog\n2026-03-15 10:00 rain all day\n",
        "On 2026-03-14 09:30:00 the ship left\nBy 2026-03-15 10:00:00 it had sunk\n",
        "WARNING: do not open the door.\nMira opened it.\nSam left.\n",
        "NOTICE: we are closed today\nWARNING: you may not park here\n",
        "[2026-03-14 09:30:00] Mira: the build is red\n[2026-03-14 09:30:09] Sam: looking\n",
        "2026-03-14 09:30:00 user_12: a d20\n2026-03-14 09:30:09 user_7: nice\n2026-03-14 09:31:00 user_12: ok\n",
        "[14/03/2026, 09:30:00] Mira: ERROR in main.py again\n[14/03/2026, 09:30:09] Sam: INFO please\n",
        "Mar 14 09:30:00 <mira> anyone here\nMar 14 09:30:09 <sam> yes\n",
        "Mar 14 09:30:00 Mira Berg: good morning\nMar 14 09:30:09 Sam Oda: morning\n",
        "2026-03-14 09:30:00\tmira\tanyone here\n2026-03-14 09:30:09\tsam\tyes\n",
        "[09:30:00] <mira> see x86_64.log\n[09:30:09] <sam> got /var/tmp/a1\n",
        "[00:00:01] so the door opens\n[00:00:04] and nobody is there\n",
        "Mira: look\n2026-03-14 09:30:00 ERROR disk full\nSam: ouch\nMira: yes\nSam: on it\n",
        "time,level,message\n2026-03-14 09:30:00,INFO,started\n2026-03-14 09:30:01,WARN,slow\n",
        "time | level | message\n2026-03-14 09:30:00 | INFO | started\n2026-03-14 09:30:01 | WARN | slow\n",
        "2026-03-14 09:30:00,A1,paid\n2026-03-14 09:30:01,A2,lost\n",
        "A1, 2026-03-14 09:30:00, paid\nA2, 2026-03-14 09:30:01, lost\n",
        "A1\tpaid\t2026-03-14 09:30:00\nA2\tlost\t2026-03-14 09:30:01\n",
        '{"time": "2026-03-14 09:30:00", "level": "INFO"}\n{"time": "2026-03-14 09:30:01", "level": "WARN"}\n',
        "1773480600\n1773480601\n1773480602\n",
        "INFO\nERROR\nINFO\n",
    ],
)
def test_prose_talk_and_tables_are_not_logs(tmp_path, text):
    assert format_of(tmp_path, text) != "raw-log"


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14 09:30:00 worker: job_12 done\n2026-03-14 09:30:01 db: wrote 4 rows to t_1\n" * 3,
        '2026-03-14 09:30:00,120 INFO got {"id": 4, "ok": true}\n' * 3,
        "-- Logs begin at Sat 2026-03-14, end at Sun 2026-03-15. --\n" + "Mar 14 09:30:00 a cron[1]: I am up.\n" * 3,
        "\tat shop.Pay.charge(Pay.java:88)\n" * 30 + "2026-03-14 09:30:00,120 INFO Done.\n" * 3,
        "Starting the shop\n" + "2026-03-14 09:30:00,120 INFO Done.\n" * 9,
    ],
)
def test_a_log_is_not_talk_or_a_table(tmp_path, text):
    assert format_of(tmp_path, text) == "raw-log"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("User created", "User deleted"),
        ("job 4 status=failed", "job 4 status=done"),
        ("now in state 'idle'", "now in state 'busy'"),
        ("v2_open() returned", "v2_close() returned"),
        ("caught java.io.EOFException", "caught java.io.IOException"),
        ("GET /cart 200", "GET /cart 500"),
    ],
)
def test_what_happened_is_not_hidden(one, other):
    assert template(one) != template(other)


def test_a_stack_trace_stays_on_its_line_and_a_stray_line_has_no_time(read, chunk_size):
    chunk_size(16)
    result = read(LOG)
    assert result.column("line") == [1, 2, 7, 8, 9]
    assert result.column("text")[1].splitlines() == [line for line in LOG.splitlines()[1:6] if line]
    assert result.column("timing") == ["local", "local", "local", "unknown", "local"]


@pytest.mark.parametrize("text", ["ERROR down\n INFO up\n", "    09:30:00 ERROR down\n    09:30:01 INFO up\n"])
def test_a_padded_line_is_no_trace(read, text):
    assert read(text).column("token") == ["down", "up"]


def test_an_endless_trace_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 100)
    assert refusal("INFO up\nERROR down\n" + "  more\n" * 20).line == 2


@pytest.mark.parametrize(
    ("stamp", "note", "options"),
    [("Mar  4 09:30:00", "--year", {"year": 2026}), ("26/03/04 09:30:00", "--date-order", {"date_order": "ymd"})],
)
def test_a_time_that_would_take_a_guess_is_left_out_until_an_option_settles_it(read, stamp, note, options):
    result = read(f"{stamp} INFO up\n")
    assert result.column("time") == [None]
    assert note in result.notes
    assert (
        str(from_micros(*read(f"{stamp} INFO up\n", zone="+01:00", **options).column("time")))
        == "2026-03-04 08:30:00+00:00"
    )


def test_a_line_is_an_event_of_each_case_that_it_names(read):
    result = read(LOG, case=r"order (\d+)")
    assert result.column("subject") == ["17", "17", "17", None, "18", "19"]
    assert result.column("action")[0] == "Took order <*>"
    assert result.column("token")[3] == "a stray print"
    assert "kept as tokens: 1 line" in result.notes


def test_the_id_is_the_first_group_that_matches(read):
    assert read("INFO job 4 took 9\nINFO task 5\n", case=r"job (\d+) took (\d+)|task (\d+)").column("subject") == [
        "4",
        "5",
    ]


def test_a_line_is_not_copied_for_endless_cases(refusal, monkeypatch):
    monkeypatch.setattr(reader, "MAX_ROW_CHARACTERS", 100)
    assert "has 9 cases" in refusal("INFO dropped 1 2 3 4 5 6 7 8 9\n", case=r"\d").cause


def test_an_id_that_is_a_word_is_hidden_and_is_no_pronoun(tmp_path):
    (path := tmp_path / "log").write_text("INFO Q opened a cart\nINFO P opened a cart\n")
    brain = Brain()
    brain.ingest(path, case=r"(\w+) opened")
    events = [brain.log.entry(step).record for step in (1, 2)]
    assert [(event.actor, event.action) for event in events] == [("Q", "<*> opened a cart"), ("P", "<*> opened a cart")]


@pytest.mark.parametrize(("case", "cause"), [("(", "not a regular expression"), ("blk_", "no line has the --case")])
def test_a_pattern_that_cannot_work_is_refused(log, case, cause):
    with pytest.raises(InputError, match=cause):
        Brain().ingest(log, case=case)


@pytest.mark.parametrize("window", [PASTED, PASTED.splitlines(), ["Took order 5", "Payment for order <*> failed"]])
def test_pasted_lines_are_a_window(log, window):
    brain = Brain()
    brain.ingest(log)
    assert [(match.start, match.end, match.score) for match in brain.localize(window)] == [(1, 2, 1)]
    assert brain.predict(window)[0].symbol == "Cancelled order <*>"


def test_tokens_that_are_whole_lines_are_matched_as_they_are():
    brain = Brain()
    brain.extend(["Took order 5", "Took order 6", "Took order <*>"])
    assert list(brain.occurrences(["Took order 6"])) == [2]


def test_the_true_line_is_searched_and_cited(log):
    brain = Brain()
    brain.ingest(log)
    [found] = brain.search("Declined")
    assert (found.line, found.text.splitlines()[0]) == (2, LOG.splitlines()[1])
    assert LOG.splitlines()[0] in CliRunner().invoke(main, ["localize", str(log), PASTED]).output


def test_a_template_is_the_same_in_another_file_and_in_one_that_has_grown(log, tmp_path):
    brain = Brain()
    brain.ingest(log)
    (tmp_path / "other.log").write_text(PASTED)
    brain.ingest(tmp_path / "other.log")
    log.write_text(LOG + PASTED)
    assert len(brain.ingest(log).steps) == 2
    assert len(brain.occurrences(PASTED)) == 3


def test_a_size_has_one_template_whatever_its_unit_and_a_tilde_joins_an_identifier():
    assert {template(f"sent {size}") for size in ("1 byte", "9 bytes", "5.2 KB", "1190 bytes (1.16 KB)")} == {
        "sent <*>"
    }
    assert template("unpacking base~en-US~6.1") == template("unpacking 2.4~rc1") == "unpacking <*>"


def test_no_break_spaces_are_spaces(read):
    assert read(PASTED.replace(" ", "\xa0")).column("token") == read(PASTED).column("token")


@pytest.mark.parametrize("case", [None, r"order (\d+)"])
def test_a_log_that_is_read_while_it_is_written_ends_as_if_it_were_read_once(log, case):
    def live(brain):
        entries = (brain.log.entry(step) for step in range(1, len(brain) + 1) if not brain.retracted_by(step))
        return [(entry.line, entry.text) for entry in entries if entry.text]

    whole, followed = Brain(), Brain()
    whole.ingest(log, case=case)
    for size in [*range(60, len(LOG), 11), len(LOG)]:
        log.write_text(LOG[:size])
        followed.ingest(log, case=case)
    assert live(followed) == live(whole)


@pytest.mark.parametrize(
    ("stamp", "options", "expected"),
    [
        ("2026-03-14 10:00:00.120 +03", {}, "2026-03-14 07:00:00.120000"),
        ("2026-03-14 10:00:00 -11", {}, "2026-03-14 21:00:00"),
        ("2026-03-14T10:00:00+03", {}, "2026-03-14 07:00:00"),
        ("[2026-03-14 10:00:00 GMT+2]", {}, "2026-03-14 08:00:00"),
        ("2026-03-14 10:00:00 UTC+05:30", {}, "2026-03-14 04:30:00"),
        ("2026-03-14 10:00:00 MSK", {"zone": "Europe/Moscow"}, "2026-03-14 07:00:00"),
        ("2026-03-14 10:00:00 WIB", {"zone": "Asia/Jakarta"}, "2026-03-14 03:00:00"),
        ("2026-03-14 10:00:00 MSK", {}, None),
        ("2026-03-14T10:00:07z", {"zone": "Europe/Paris"}, "2026-03-14 10:00:07"),
        ("2026-03-14 10:00:00 +1:00", {}, "2026-03-14 09:00:00"),
        ("2026-03-14 10:00:00.500000000000 +01:00", {}, "2026-03-14 09:00:00.500000"),
        ("2026-03-14 01:00:00 pm", {}, "2026-03-14 13:00:00"),
        ("2026-03-14 01:00:00PM", {}, "2026-03-14 13:00:00"),
        ("2026-03-14 12:00:00 a.m.", {}, "2026-03-14 00:00:00"),
        ("Mar 14, 2026 1:00:00\u202fPM", {}, "2026-03-14 13:00:00"),
        ("Mar 14 01:00:00 PM", {"year": 2026}, "2026-03-14 13:00:00"),
        ("990314 10:00:00", {}, "1999-03-14 10:00:00"),
        ("140326 10:00:00", {"date_order": "dmy"}, "2026-03-14 10:00:00"),
        ("03-04 10:00:00", {"year": 2026}, "2026-03-04 10:00:00"),
        ("03-04 10:00:00", {"year": 2026, "date_order": "dmy"}, "2026-04-03 10:00:00"),
        ("03.04 10:00:00", {"year": 2026}, "2026-04-03 10:00:00"),
        ("03/04 10:00:00", {"year": 2026, "date_order": "mdy"}, "2026-03-04 10:00:00"),
        ("03/04 10:00:00", {"year": 2026}, None),
    ],
)
def test_every_part_of_a_time_counts(read, stamp, options, expected):
    result = read(f"{stamp} INFO Took order 17\n" * 2, **options)
    assert result.column("token") == ["Took order <*>"] * 2
    time = result.column("time")[0]
    assert (time and str(from_micros(time).replace(tzinfo=None))) == expected


@pytest.mark.parametrize(
    ("date", "options", "assumed"),
    [
        ("140326", {}, "year, month and day"),
        ("03-04", {"year": 2026}, "month and day"),
        ("03.04", {"year": 2026}, "day and month"),
    ],
)
def test_an_order_of_day_and_month_that_is_only_assumed_is_noted(read, date, options, assumed):
    content = f"{date} 10:00:00 INFO Took order 17\n" * 2
    assert f"the date {date} is read as {assumed};" in read(content, **options).notes
    assert "is read as" not in read(content, date_order="dmy", **options).notes


@pytest.mark.parametrize(
    "words", ["+12 orders", "-5 degrees", "-01.5 degrees", "-1234 points", "pm-utils ran", "pm2 ran"]
)
def test_the_first_word_of_a_message_is_no_part_of_its_time(read, words):
    time = read(f"2026-03-14 10:00:00 {words}\n", format="raw-log").column("time")[0]
    assert from_micros(time).isoformat() == "2026-03-14T10:00:00+00:00"
