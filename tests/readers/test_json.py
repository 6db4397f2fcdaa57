import json
import random

import pytest

from pybrain.readers import json_rows, json_values

EVENT = '{"subject": "Ann", "action": "dies"}'
CONTENT = {"subject": "Ann", "action": "dies"}


def test_an_event_may_be_wrapped_with_its_step(read):
    row = {"step": 3, "event": {"subject": "P", "resolvedSubject": "Bob", "action": "picks_up", "object": "key"}}
    assert read(json.dumps(row)).content == [
        {"subject": "P", "resolved_subject": "Bob", "action": "picks_up", "object": "key", "own_step": 3}
    ]


def test_nested_keys_are_named_with_dots(read):
    result = read('{"user": {"id": 7, "age": 30}, "type": "login"}', subject="user.id", action="type")
    assert result.content == [{"subject": "7", "action": "login"}]
    assert result.notes == "columns that were not read: 'user.age'"


@pytest.mark.parametrize(
    "content",
    [
        f"[{EVENT}, {EVENT}]",
        f'{{"events": [{EVENT}, {EVENT}]}}',
        f'{{"page": 1,\n "data": [\n{EVENT},\n{EVENT}\n], "next": null}}',
        json.dumps(CONTENT, indent=2) * 2,
        f"[{EVENT}]\n[{EVENT}]\n",
    ],
)
def test_rows_may_be_in_an_array_an_envelope_or_a_sequence(read, content):
    assert read(content).content == [CONTENT] * 2


def test_the_rest_of_an_envelope_is_noted(read):
    assert "not read: 'page'" in read(f'{{"page": 1, "data": [{EVENT}]}}').notes


def test_an_event_with_a_list_of_items_is_not_an_envelope(read):
    rows = [{**CONTENT, "items": [{"sku": 1}]}, {"items": [], **CONTENT}, {"items": [{"sku": 1}], **CONTENT}]
    assert read("".join(json.dumps(row, indent=1) for row in rows)).content == [CONTENT] * 3


def test_bare_values_are_tokens_and_keep_their_type(read):
    assert read('[5, "5", 0]').column("token") == [5, "5", 0]
    assert read('5\n"5"\n', format="jsonl").column("token") == [5, "5"]


def test_a_key_may_first_appear_late_and_in_another_case(read):
    late = '{"Subject": "Bob", "action": "gives", "recipient": "Ann", "when": "1970-01-01T00:00:01"}\n'
    result = read(f"{EVENT}\n" * 10_000 + late + EVENT, time="when")
    assert result.records[-2] == {
        "subject": "Bob",
        "action": "gives",
        "recipient": "Ann",
        "time": 10**6,
        "timing": "local",
        "line": 10_001,
    }
    assert result.content[0] == result.content[-1] == {**CONTENT, "timing": "unknown"}


def test_a_named_key_that_never_appears_is_an_error(refusal):
    assert refusal(EVENT, time="when").cause == "no column 'when' for --time; the columns are 'subject', 'action'"


def test_values_keep_their_json_type(read):
    values = [1, 1.5, True, "007", "", None, 0]
    result = read(json.dumps([{**CONTENT, "value": value} for value in values]))
    assert list(map(repr, result.column("value"))) == list(map(repr, values))


def test_a_number_in_quotes_stays_text_with_a_note(read):
    result = read(json.dumps({**CONTENT, "value": "72.5"}))
    assert result.column("value") == ["72.5"]
    assert "'72.5' are kept as text" in result.notes


def test_nan_is_missing_and_a_huge_integer_keeps_its_digits(read):
    content = "\n".join(json.dumps({**CONTENT, "value": value}) for value in (float("nan"), 10**30))
    assert read(content).column("value") == [None, str(10**30)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"subject": "Ann", "action": "dies"', "invalid JSON"),
        ("{'subject': 'Ann'}", "double quotes"),
        (EVENT + EVENT, "more text after the value"),
        ("[1, 2]", "must be a JSON object"),
        ("42", "must be a JSON object"),
        ('{"subject": "Ann"}', "no action"),
        ('{"subject": true, "action": "dies"}', "column 'subject': expected text or a whole number, not True"),
        ('{"subject": 1.5, "action": "dies"}', "not 1.5"),
        ('{"subject": 1e20, "action": "dies"}', "too large a float"),
        ('{"subject": ["Ann"], "action": "dies"}', "not ['Ann']"),
        ('{"subject": "Ann", "action": "sets", "value": {"a": 1}}', "column 'value'"),
        ('{"subject": "Ann", "action": "sets", "value": 1e999}', "not a finite number"),
        ('{"subject": "Ann", "SUBJECT": "Bob", "action": "dies"}', "two columns have this name"),
        ('{"subject": "\\ud800", "action": "dies"}', "surrogate"),
        ('{"subject": ' + "9" * 5000 + "}", "too many digits"),
        ('{"subject": ' + "[" * 100_000 + "}", "nested too deeply"),
    ],
    ids=range(16),
)
def test_a_bad_line_stops_the_read_or_is_skipped(read, refusal, line, cause):
    content = f"{EVENT}\n\n{line}\n{EVENT}\n"
    error = refusal(content)
    assert error.line == 3
    assert cause in error.cause
    result = read(content, skip_bad=True)
    assert (result.skipped, result.column("line")) == ([3], [1, 4])


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (f"[\n{EVENT},\n]", 3, "a comma before the closing ]"),
        (f"[\n{EVENT}\n{EVENT}]", 3, "expecting ',' or ']'"),
        (f'[\n{EVENT},\n{{"subject": Ann}},\n{EVENT}]', 3, "expecting value at 'Ann"),
        (f"[{EVENT}]\nthe end", 2, "at 'the end'"),
        (f"// a comment\n[{EVENT}]", 1, "at '// a comment'"),
        (f'{{"events": [\n{EVENT}]}}\n{EVENT}', 3, "expecting the end of the file"),
    ],
)
def test_broken_json_is_refused_with_its_line(refusal, content, line, cause):
    error = refusal(content, skip_bad=True)
    assert error.line == line
    assert cause in error.cause


def test_an_array_cut_anywhere_is_refused(refusal):
    whole = json.dumps([{**CONTENT, "value": value} for value in (12.5, None, "é")], indent=1)
    for end in range(1, len(whole)):
        assert "JSON" in refusal(whole[:end]).cause


def test_an_endless_value_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(json_values, "MAX_ROW_CHARACTERS", 200_000)
    error = refusal(f'[{EVENT},\n{{"subject": "' + "a" * 1_000_000)
    assert (error.line, error.cause) == (2, "a JSON value is longer than 200,000 characters")


def test_rows_with_ever_new_keys_are_refused(refusal):
    assert "different keys" in refusal("\n".join(json.dumps({**CONTENT, f"k{n}": 1}) for n in range(10_001))).cause


def test_a_time_that_goes_back_is_noticed_among_many_rare_keys(refusal):
    rows = [{**CONTENT, f"k{n}": 1} for n in range(300)]
    rows[100]["seen"], rows[290]["seen"] = "2026-03-02", "2026-03-01"
    error = refusal("\n".join(map(json.dumps, rows)))
    assert (error.line, error.cause.split(",")[0]) == (291, "column 'seen' goes back in time here")


@pytest.mark.parametrize("seed", range(30))
def test_an_array_gives_what_the_standard_parser_does(read, chunk_size, seed):
    rng = random.Random(seed)
    values = [1, -12.5e-7, 123456789, True, None, "é\n😀", *rng.choice([[], ['}, {"', "{", "},"]])]
    extras = rng.choice([[0], [0, [1, 2], {"a": {}}, [{"b": 1}, {"b": 2}]]])
    content, lines = "[", []
    for number in range(40):
        row = {"subject": f"s{number}", "action": "sets", "value": rng.choice(values), "extra": rng.choice(extras)}
        content += "," * bool(number) + rng.choice(["", " ", "\n", "\n\n "])
        lines.append(content.count("\n") + 1)
        content += json.dumps(row, indent=rng.choice([None, 1]), ensure_ascii=rng.random() < 0.5)
    chunk_size(rng.choice([1, 17, 300, 10_000]))
    result = read(content + "]")
    assert result.column("value") == [row["value"] for row in json.loads(content + "]")]
    assert result.column("line") == lines


@pytest.mark.parametrize("seed", range(30))
def test_decoding_a_block_at_once_equals_decoding_each_line(read, chunk_size, monkeypatch, seed):
    rng = random.Random(seed)
    odd = [
        "",
        f" {EVENT} ",
        EVENT + EVENT,
        f'{EVENT} {{"subject": "Ann",\n"action": "dies"}}',
        '{"subject": "Ann", "action": "dies", "value": [{}\n{}]}',
        '{"subject": "Ann", "action": "dies", "a\\"b\\n": 1}',
        '{"subject": "Ann", "action": "sets", "value": NaN}',
        '{"subject": "Ann", "action": "sets", "value": 123456789012345678901234567890}',
        '{"subject": "Ann", "action": "sets", "value": 0.1, "time": 1773480600}',
        '{"subject": 7, "action": "dies", "object": ""}',
        '{"subject": "Ann", "subject": "Bob", "action": "dies"}',
        '{"subject": "\\udc00", "action": "dies"}',
        f'{{"step": 1, "event": {EVENT}}}',
        "{}",
        "null",
    ]
    content = "\n".join([EVENT, *(rng.choice(odd) if rng.random() < 0.2 else EVENT for _ in range(80))])
    chunk_size(rng.choice([50, 150]))
    fast = read(content, skip_bad=True)
    monkeypatch.setattr(json_rows._RowBuilder, "at_once", lambda *_: None)
    monkeypatch.setattr(json_rows.msgspec.json, "decode", refuse)
    slow = read(content, skip_bad=True)
    assert (fast.records, fast.findings.skipped, fast.notes) == (slow.records, slow.findings.skipped, slow.notes)


def refuse(_):
    raise json_rows.msgspec.DecodeError
