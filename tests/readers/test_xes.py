import gzip
import re
from datetime import UTC, datetime

import pytest

from pybrain import Brain
from pybrain.readers import markup, xes

LOG = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Made for a test -->
<log xes.version="1.0" xmlns="http://www.xes-standard.org/">
<global scope="event"><string key="org:resource" value="UNKNOWN"/></global>
<string key="concept:name" value="Claims"/>
<trace>
  <string key="concept:name" value="007"/><int key="amount" value="250"/>
  <event>
    <string key="concept:name" value="Open"><string key="concept:name" value="of the attribute"/></string>
    <date key="time:timestamp" value="2026-03-01T10:00:00.000+01:00"/>
    <string key="org:resource" value="Zoë &amp; Co"/><string key="Action" value="Created"/>
  </event>
  <event>
    <string key="concept:name" value="Pay"/><date key="time:timestamp" value="2026-03-03T09:00:00Z"/>
    <boolean key="urgent" value="true"/><float key="value" value="2.5"/>
  </event>
</trace>
<trace>
  <event><string key="concept:name" value="Open"/><date key="time:timestamp" value="2026-03-02T09:00:00Z"/></event>
  <string key="concept:name" value="008"/>
</trace>
</log>
"""


def log_of(*events):
    return '<log><trace><string key="concept:name" value="A"/>\n' + "\n".join(events) + "\n</trace></log>"


def test_the_trace_is_the_subject_and_the_activity_the_action_whatever_else_is_there(read):
    result = read(LOG)
    assert result.format == "xes"
    assert [(one["subject"], one["action"], one["line"]) for one in result.records] == [
        ("007", "Open", 8),
        ("007", "Pay", 13),
        ("008", "Open", 19),
    ]
    assert result.column("time")[0] == datetime(2026, 3, 1, 9, tzinfo=UTC).timestamp() * 10**6
    assert result.column("value") == [None] * 3


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(LOG.encode()),
        LOG.replace("\n", "\r\n").encode("utf-8-sig"),
        LOG.encode("utf-16"),
        LOG.replace('"', "'").replace("<log ", "<!DOCTYPE log><log ").replace("&amp;", "&#38;"),
        re.sub(r"<(/?)(?=\w)", r"<\1xes:", LOG).replace("xmlns=", "xmlns:xes="),
        LOG.replace("+01:00", "+0100").replace(":00Z", ":00.000000000+00:00"),
        LOG.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    ],
)
def test_it_reads_alike_however_it_is_saved(read, saved):
    assert read(saved, set="org:resource").records == read(LOG, set="org:resource").records


def test_it_reads_alike_in_pieces(read, chunk_size, monkeypatch):
    whole = read(LOG, set="urgent").records
    chunk_size(7)
    monkeypatch.setattr(xes, "_ROWS_AT_ONCE", 1)
    assert read(LOG, set="urgent").records == whole


def test_attributes_keep_their_types_and_an_absent_one_says_nothing(tmp_path):
    (path := tmp_path / "claims.xes").write_text(LOG, encoding="utf-8")
    brain = Brain()
    brain.ingest(path, set=["concept:name=status", "org:resource=clerk", "case:amount=amount", "urgent", "value"])
    values = [brain.lookup("007", name).value for name in ("status", "clerk", "amount", "urgent", "value")]
    assert values == ["Pay", "Zoë & Co", 250, True, 2.5]
    assert brain.lookup("007", "status", at=datetime(2026, 3, 2, tzinfo=UTC)).value == "Open"
    assert {brain.log.entry(step).record.action for step in range(1, len(brain) + 1)} == {"sets"}


def test_a_log_needs_no_times(read):
    event = '<event><string key="concept:name" value="Open"/></event>'
    assert read(log_of(event)).content == [{"subject": "A", "action": "Open"}]
    declared = '<log><global><date key="time:timestamp" value="1970-01-01T00:00:00Z"/></global>'
    assert read(log_of(event).replace("<log>", declared)).content == [{"subject": "A", "action": "Open"}]


def test_the_activities_can_be_a_stream_of_tokens(read):
    assert read(LOG, token="concept:name").column("token") == ["Open", "Pay", "Open"]


def test_traces_with_one_name_are_noted(read):
    assert "have the same name" in read(LOG.replace("008", "007")).notes


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        (LOG[: LOG.index("</trace>")], "truncated", 17),
        (LOG.replace("&amp;", "&"), "the XML is broken", 11),
        (LOG.replace("<log ", '<!DOCTYPE log [<!ENTITY a "aaaa">]>\n<log '), "has a DTD", 3),
        (LOG.replace("<log ", '<!DOCTYPE log SYSTEM "a.dtd">\n<log ').replace("&amp;", "&and;"), "has a DTD", 3),
        (LOG.replace('<string key="concept:name" value="Pay"/>', ""), "no action", 13),
        (log_of('<event><int key="n" value="1"/><int key="n" value="2"/></event>'), "given twice", 2),
        (log_of('<event><string key="concept:name"/></event>'), "needs a key and a value", 2),
    ],
)
def test_a_fault_is_refused_with_its_line(refusal, content, cause, line):
    error = refusal(content)
    assert cause in str(error)
    assert error.line == line


def test_an_endless_tag_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(markup, "MAX_TAG_BYTES", 1000)
    assert "longer than 1,000" in str(refusal('<log><trace><string key="' + "a" * 2000))


def test_other_xml_is_not_taken_for_it(refusal):
    assert "is not XES" in str(refusal("<log><record><level>INFO</level></record></log>"))


def test_a_trace_called_p_is_no_pronoun(tmp_path):
    (path := tmp_path / "claims.xes").write_text(LOG.replace("008", "P"), encoding="utf-8")
    (brain := Brain()).ingest(path)
    assert brain.log.entry(3).record.actor == "P"
