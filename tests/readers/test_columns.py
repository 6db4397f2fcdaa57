import random

import pytest

ORDERS = "Order ID,status,amount,note\nA1,new,5,\nA2,,7,rush\nA1,paid,,\n"


def test_the_users_own_columns_are_named_in_any_spelling(read):
    content = "Who,Did What,thing,to_whom,At\nAnn,gives,key,Bob,1970-01-02\n"
    result = read(content, subject="who", action="did_what", object="THING", recipient="to-whom", time="at")
    assert result.content == [
        {
            "subject": "Ann",
            "action": "gives",
            "object": "key",
            "recipient": "Bob",
            "time": 86_400 * 10**6,
            "timing": "local",
        }
    ]
    assert result.notes == ""


def test_an_exact_name_wins_over_a_similar_one(read):
    assert read("_id,id,action\nx,y,dies\n", subject="id").column("subject") == ["y"]


def test_xes_headers_are_recognised_and_noted(read):
    result = read("case:concept:name,concept:name,time:timestamp,org:resource\nc1,pay,1970-01-01 01:00:00+01:00,Jo\n")
    assert result.content == [{"subject": "c1", "action": "pay", "time": 0}]
    assert result.findings.notes == [
        "the subject is read from column 'case:concept:name'",
        "the action is read from column 'concept:name'",
        "columns that were not read: 'org:resource'",
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "no column for the subject: name it with --subject"),
        ({"subject": "order"}, "no column 'order' for --subject"),
        ({"subject": "order id"}, "no column for the action: name it with --action"),
        ({"subject": "order id", "set": "state"}, "no column 'state' for --set"),
        ({"subject": "order id", "set": "status", "object": "note"}, "no column for the action"),
        ({"subject": "order id", "set": "status", "as_text": "sum"}, "no column 'sum' for --as-text"),
        ({"token": "kind"}, "no column 'kind' for --token"),
    ],
)
def test_a_missing_column_names_its_option_and_lists_the_columns(refusal, options, cause):
    message = refusal("Orders\n\n" + ORDERS, **options).cause
    assert message.startswith(cause)
    assert message.endswith("the columns are 'Order ID', 'status', 'amount', 'note'")


def test_each_filled_attribute_cell_becomes_an_event(read):
    result = read(ORDERS, subject="order id", set=["status", "amount=total"], empty="keep")
    assert [tuple(map(row.get, ("line", "subject", "action", "object", "value"))) for row in result.records] == [
        (2, "A1", "sets", "status", "new"),
        (2, "A1", "sets", "total", 5),
        (3, "A2", "sets", "total", 7),
        (4, "A1", "sets", "status", "paid"),
    ]
    assert result.notes == "columns that were not read: 'note'"


def test_an_attribute_may_be_zero_or_false(read):
    assert read('{"subject": "A", "x": 0, "y": false, "z": ""}', set=["x", "y", "z"], empty="keep").column("value") == [
        0,
        False,
    ]


def test_a_rows_own_event_comes_before_its_attributes(read):
    content = "subject,action,object,mood\nAnn,enters,hall,calm\nAnn,,,glad\nAnn,,yard,sad\n,,,odd\nAnn,dies,,\n"
    result = read(content, set="mood", skip_bad=True)
    assert result.column("action") == ["enters", "sets", "sets", "dies"]
    assert result.column("value") == [None, "calm", "glad", None]
    assert result.skipped == [4, 5]


def test_a_column_that_was_given_one_use_is_not_taken_for_another(read):
    result = read("subject,action,value\nAnn,jump,3\n", set=["action", "value"])
    assert result.column("object") == ["action", "value"]


def test_an_empty_name_turns_a_column_off(read):
    result = read("subject,action,time\nAnn,dies,noon\n", time="")
    assert result.content == [{"subject": "Ann", "action": "dies"}]
    assert "'time'" in result.notes


def test_a_repeated_column_must_agree_with_itself(read):
    result = read("subject,action,subject\nAnn,dies,Ann\n,dies,Bob\nAnn,dies,Bob\n", skip_bad=True)
    assert (result.column("subject"), result.skipped) == (["Ann", "Bob"], [4])


def test_a_rows_own_step_is_passed_on(read):
    result = read("step,subject,action\n10,Ann,dies\n,Bob,dies\ncheckout,Cy,dies\n")
    assert result.column("own_step") == [10, None, None]
    assert "more than step numbers" in result.notes


@pytest.mark.parametrize(
    "content",
    [
        'n,code,note\n1,007,"a, b"\n2,E2,\n',
        "n;code;note\n1;007;a, b\n2;E2;\n",
        '{"n": 1, "code": "007", "note": "a, b"}\n{"n": 2, "code": "E2"}\n',
    ],
)
def test_a_token_carries_its_row_as_text_whatever_the_format(read, content):
    result = read(content, token="code")
    assert result.content == [{"token": "007", "text": "1 | 007 | a, b"}, {"token": "E2", "text": "2 | E2"}]
    assert result.notes == ""


def test_a_column_called_token_needs_no_option(read):
    assert read("token\n5\ntoken\n").content == [{"token": "5"}, {"token": "token"}]


def test_a_row_without_its_token_is_a_bad_row(refusal):
    error = refusal("n,code\n1,E1\n2,\n", token="code")
    assert (error.line, error.cause) == (3, "the row has no token")


def test_tokens_do_without_a_time_column_that_nobody_asked_for(read, refusal):
    content = "Time,code\n09:00:55,E1\n09:01:05,E2\n"
    result = read(content, token="code")
    assert result.column("time") == [None, None]
    assert "the tokens have no times" in result.notes
    assert "time of day with no date" in refusal(content, token="code", time="Time").cause


@pytest.mark.parametrize("seed", range(15))
def test_a_rows_records_do_not_change_when_the_file_grows(read, chunk_size, seed):
    rng = random.Random(seed)
    cells = ["1", "007", "1.5", "1.234", "1,234", "2.50", "x", "", "true"]
    times = ["01/01/2026", "13/02/2026", "03/04/2026", "2026-05-06 07:08", "1773480600", ""]
    rows = [f"s{n}\t{rng.choice(cells)}\t{rng.choice(times)}\n" for n in range(12)]
    lines = ["subject\tsize\ttime\n", "s\t0.5\t14/01/2026\n", *rows]
    whole = read("".join(lines), set="size").records
    chunk_size(rng.choice([10, 40, 1000]))
    for count in range(2, len(lines)):
        assert read("".join(lines[:count]), set="size").records == [row for row in whole if row["line"] <= count]
