import io
import json
import zipfile

import pytest

from pybrain import InputError

EXCHANGE = [("Ann", "Hi there."), ("Bob", "Oh.")]
EXPORTS = {
    "speakers": [{"speaker": "Ann", "text": "Hi\nthere."}, {"Speaker": "Bob", "Text": "Oh."}],
    "request": {
        "model": "m",
        "system": [{"type": "text", "text": "Be brief."}],
        "messages": [
            {"role": "developer", "content": "Be kind."},
            {"role": "user", "name": "Ann", "content": [{"type": "input_text", "text": "Hi"}, "there."]},
            {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "tool_use"}]},
            {"role": "user", "content": [{"type": "tool_result", "content": [{"type": "text", "text": "17"}]}]},
            {"type": "function_call", "name": "roll", "arguments": "{}"},
            {"role": "Bob", "content": "Oh."},
        ],
        "tools": [{"name": "roll"}],
    },
    "parts": {"contents": [{"role": "Ann", "parts": [{"text": "Hi there."}]}, {"role": "Bob", "parts": ["Oh."]}]},
    "from and value": [
        {"id": 1, "conversations": [{"from": "system", "value": "x"}, {"from": "Ann", "value": "Hi there."}]},
        {"id": 2, "conversations": [{"from": "Bob", "value": "Oh."}]},
    ],
    "slack": [
        {"type": "message", "subtype": "channel_join", "user": "U1", "text": "joined", "ts": "1773523800.1"},
        {"type": "message", "user": "U1", "text": "Hi there.", "ts": "1773523801.1", "user_profile": {"name": "Ann"}},
        {"type": "message", "user": "Bob", "text": "Oh.", "ts": "1773523802.1"},
    ],
    "telegram": {
        "name": "Game",
        "messages": [
            {"type": "service", "actor": "Ann", "action": "pin_message", "text": ""},
            {"type": "message", "from": "Ann", "text": ["Hi ", {"type": "bold", "text": "there"}, "."]},
            {"type": "message", "from": "Bob", "text": "Oh."},
        ],
    },
    "discord": {
        "messages": [
            {"type": "Default", "content": "Hi\nthere.", "author": {"id": "1", "name": "Ann", "nickname": None}},
            {"type": "Default", "content": "", "embeds": [{"title": "A map"}], "author": {"id": "1", "name": "Ann"}},
            {"type": "ThreadCreated", "content": "Started a thread.", "author": {"name": "Ann"}},
            {"type": "20", "content": "17", "author": {"id": "3", "name": "Dice", "isBot": True}},
            {"type": "Reply", "content": "Oh.", "author": {"id": "2", "name": "bob.1", "nickname": "Bob"}},
        ]
    },
    "authors": [
        {"type": "comment", "author": {"id": 1, "name": "Ann"}, "content": "Hi there."},
        {"type": "comment", "author": {"id": 2, "name": "Bob"}, "content": "Oh."},
    ],
    "segments out of order": {
        "text": "Hi there. Oh.",
        "word_segments": [{"word": "Hi"}],
        "segments": [
            {"start": "5.0", "end": "0:06", "text": " Oh.", "speaker": "Bob"},
            {"start": 1.1, "end": 2.1, "text": " Hi", "speaker": "Ann"},
            {"start": 4.1, "end": 4.5, "text": " there.", "speaker": None},
        ],
    },
    "crd3": {
        "METADATA": {"Synopsis": [{"heading": "Part I", "content": []}]},
        "TURNS": [{"NAMES": ["Ann"], "UTTERANCES": ["Hi", "there."]}, {"NAMES": ["Bob"], "UTTERANCES": ["Oh."]}],
    },
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("export", EXPORTS)
def test_each_export_gives_only_what_people_said(hear, export, indent):
    assert hear(json.dumps(EXPORTS[export], indent=indent)).said == EXCHANGE


def test_a_turn_of_several_speakers_stays_one_line(hear):
    turns = {"TURNS": [{"NAMES": ["SAM", "JO"], "UTTERANCES": ["Yes!"]}, {"NAMES": ["SAM"], "UTTERANCES": ["(sighs)"]}]}
    assert hear(turns, speakers={"JO": "Mira"}).said == [("SAM & Mira", "Yes!"), ("SAM", "(sighs)")]


def test_the_map_may_name_a_discord_account(hear):
    assert hear(EXPORTS["discord"], speakers={"bob.1": "GM"}).said[1] == ("GM", "Oh.")


def test_several_conversations_in_a_file_are_noted(hear):
    assert "2 conversations" in hear(EXPORTS["from and value"]).notes


def test_a_segment_without_a_speaker_or_times_keeps_its_place(hear):
    segments = [
        {"start": 1, "end": 2, "text": "Hi.", "speaker": "Ann"},
        {"start": float("nan"), "end": None, "text": "17."},
        {"start": 3, "end": 4, "text": "Oh.", "speaker": "Bob"},
    ]
    heard = hear({"segments": segments})
    assert heard.said == [("Ann", "Hi."), ("Ann", "17."), ("Bob", "Oh.")]
    assert "given to the one before: 1" in heard.notes


def test_a_message_without_a_speaker_is_not_given_to_another(hear):
    heard = hear("speaker,text\nAnn,Hi.\n,Oh.\n,[music]\n")
    assert heard.said == [("Ann", "Hi."), ("Unknown", "Oh.")]
    assert "given to 'Unknown': 1 (line 3)" in heard.notes


@pytest.mark.parametrize("bad", ['{"role": "user", "cont', "17", '{"order": 1}'])
def test_a_line_that_is_no_message_is_a_bad_row(hear, bad):
    good = '{"speaker": "Ann", "text": "Hi."}\n'
    with pytest.raises(InputError) as caught:
        hear(f"{good}{good}{bad}\n{good}")
    assert caught.value.line == 3
    assert len(hear(f"{good}{good}{bad}\n{good}", skip_bad=True).said) == 3


def test_a_message_whose_text_is_under_an_unknown_key_is_listed(hear):
    heard = hear([*EXPORTS["speakers"], {"speaker": "Cy", "says": "Hello."}])
    assert [row.cause for row in heard.findings.skipped] == [
        "the message has no text: its keys are ['speaker', 'says']"
    ]


def test_an_export_with_the_newest_first_is_noted(hear):
    assert "older than the first" in hear("sender,date,text\nAnn,2026-01-02,Late.\nBob,2026-01-01,Early.\n").notes


def test_a_table_of_chat_messages_leaves_out_the_system(hear):
    assert hear("role,name,content\nsystem,,Be brief.\nuser,Ann,Hi.\nassistant,,Oh.\n").said == [
        ("Ann", "Hi."),
        ("assistant", "Oh."),
    ]


def test_a_table_keeps_its_order_unless_it_is_an_event_log(hear):
    rows = "Ann,2026-01-02,Late.\nBob,2026-01-01,Early.\n"
    assert [who for who, _ in hear("speaker,timestamp,text\n" + rows).said] == ["Ann", "Bob"]
    assert [who for who, _ in hear("resource,timestamp,text\n" + rows).said] == ["Bob", "Ann"]


@pytest.mark.parametrize(("time", "cause"), [("", "no time"), ("soon", "soon"), ("03/04/2026", "--date-order")])
def test_an_event_that_cannot_be_put_in_order_is_refused(hear, time, cause):
    with pytest.raises(InputError, match=cause) as caught:
        hear(f"resource,timestamp,text\nAnn,2026-01-02,Hi.\nBob,{time},Oh.\n")
    assert caught.value.line == 3


def test_columns_that_may_be_a_servers_log_are_speech_only_on_request(hear):
    content = "user,message\nAnn,Hi there.\nBob,Oh.\n"
    with pytest.raises(InputError, match="not a transcript"):
        hear(content)
    assert hear(content, format="transcript").said == EXCHANGE


@pytest.mark.parametrize(
    "header", ["user,role,action,message", "author,event,object,message", "from,to,amount,message", "id,name,role,text"]
)
def test_events_and_people_with_a_remark_are_not_speech(hear, header):
    row = dict.fromkeys(header.split(","), "x")
    for content in (f"{header}\na,b,c,d\ne,f,g,h\n", [row, row]):
        with pytest.raises(InputError, match="not a transcript"):
            hear(content)


def test_a_developer_with_a_name_is_heard(hear):
    assert hear("speaker,role,text\nAnn,Developer,Hi there.\nBob,Manager,Oh.\n").said == EXCHANGE
    assert hear([{"speaker": who, "role": "developer", "text": text} for who, text in EXCHANGE]).said == EXCHANGE


@pytest.mark.parametrize("key", ["replies", "messages"])
def test_a_message_is_followed_by_its_thread(hear, key):
    thread = [{"author": "Bob", "text": "Oh.", key: [{"author": "Cy", "text": "So."}]}, {"author": "Di", "text": "No."}]
    said = hear([{"author": "Ann", "text": "Hi there.", key: thread}]).said
    assert said == [*EXCHANGE, ("Cy", "So."), ("Di", "No.")]


def test_a_slack_account_is_one_speaker_with_or_without_its_profile(hear):
    bare = {"type": "message", "user": "U1", "text": "Hi.", "ts": "1773523801.1"}
    messages = [bare, bare | {"user_profile": {"real_name": "Ann"}}]
    assert hear(messages).said == [("Ann", "Hi.")] * 2
    assert hear(messages, speakers={"U1": "Mira"}).said == [("Mira", "Hi.")] * 2


def test_only_a_part_that_is_a_thought_is_left_out(hear):
    parts = [{"text": "Hm.", "thought": True}, {"text": "Oh.", "thought": False}]
    assert hear([{"role": "model", "parts": parts}]).said == [("model", "Oh.")]


def slack(user, text, second=0, **fields):
    return {"type": "message", "user": user, "text": text, "ts": f"17740839{second:02}.000100", **fields}


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a &amp; b &lt; c &gt; d, &amp;lt; and &copy;", "a & b < c > d, &lt; and &copy;"),
        ("<@U2>, <@U9> and <@U8|cy>", "@Pim Vos, @U9 and @cy"),
        ("&lt;@U2&gt;", "<@U2>"),
        ("<!here> <!subteam^S1|@crew> in <#C1|boats>", "@here @crew in #boats"),
        ("<https://example.com/?a=1&amp;b=2>", "https://example.com/?a=1&b=2"),
        ("<https://example.com|the map>", "the map (https://example.com)"),
        ("<mailto:a@example.com|a@example.com>", "a@example.com"),
    ],
)
def test_slacks_markup_becomes_the_words_that_it_shows(hear, written, shown):
    assert hear([slack("U1", written), slack("U2", "Yes.", 1, user_profile={"real_name": "Pim Vos"})]).said == [
        ("U1", shown),
        ("Pim Vos", "Yes."),
    ]


def test_slacks_api_is_put_in_order_without_its_bots(hear):
    thread = slack("Ann", "Hi there.", 1, replies=[{"user": "U7", "ts": "1"}, slack("Cy", "So.", 4)])
    messages = [slack("U3", "Built.", 3, bot_id="B1"), slack("Bob", "Oh.", 2), thread]
    assert hear({"ok": True, "messages": messages}).said == [*EXCHANGE, ("Cy", "So.")]


def test_two_accounts_with_one_name_are_two_speakers(hear):
    messages = [slack(user, "Hi.", user_profile={"real_name": "Ann"}) for user in ("U1", "U2")]
    assert [who for who, _ in hear(messages).said] == ["Ann (U1)", "Ann (U2)"]
    assert [who for who, _ in hear(messages, speakers={"U2": "Annie"}).said] == ["Ann", "Annie"]


def test_a_workspace_is_read_from_its_archive_a_channel_a_conversation(hear):
    files = {
        "users.json": [{"id": "U1", "name": "ann", "profile": {"real_name": "Ann"}}, {"id": "U2", "name": "Bob"}],
        "channels.json": [{"id": "C1", "name": "boats"}],
        "boats/2026-03-21.json": [slack("U1", "Ask <@U2> in <#C1>.")],
        "D7/2026-03-21.json": [slack("U2", "Oh.", 1)],
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
    heard = hear(packed.getvalue())
    assert heard.said == [("Ann", "Ask @Bob in #boats."), ("Bob", "Oh.")]
    assert [entry.source for entry in heard.entries] == ["slack/C1", "slack/D7"]


def telegram(name, text, **fields):
    times = {"date": "2026-03-21T12:01:00", "date_unixtime": "1774083660"}
    return {"id": 1, "type": "message", **times, "from": name, "from_id": f"user{name}", "text": text, **fields}


@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_telegrams_time_is_its_instant_in_the_exporters_offset(hear, zone):
    [entry] = hear({"messages": [telegram("Ann", "Hi.")]}, zone=zone).entries
    assert (entry.record.time.isoformat(), entry.timing) == ("2026-03-21T12:01:00+03:00", None)


def test_an_older_telegram_export_has_only_local_times(hear):
    [entry] = hear({"messages": [telegram("Ann", "Hi.", date_unixtime=None)]}, zone="+01:00").entries
    assert entry.record.time.isoformat() == "2026-03-21T12:01:00+01:00"


def test_telegram_marks_what_was_forwarded_and_keeps_a_deleted_account_apart(hear):
    messages = [telegram("Ann", "I quit.", forwarded_from="Bob"), telegram(None, "Oh.", from_id="user9")]
    assert hear({"messages": messages}).said == [("Ann", "(forwarded from Bob) I quit."), ("user9", "Oh.")]


def test_a_telegram_account_has_a_conversation_for_each_chat(hear, chunk_size):
    chunk_size(64)
    chats = [
        {"name": who, "id": number, "messages": [telegram(who, text)]} for number, (who, text) in enumerate(EXCHANGE)
    ]
    account = {"about": "Your data from Telegram.", "contacts": {"list": [{"first_name": "Cy"}]}}
    heard = hear(account | {"chats": {"about": "All chats.", "list": chats[:1]}, "left_chats": {"list": chats[1:]}})
    assert (heard.said, [entry.source for entry in heard.entries]) == (EXCHANGE, ["telegram/0", "telegram/1"])


def test_another_programs_messages_are_not_taken_for_telegrams(hear):
    [entry] = hear([{"type": "message", "from": {"name": "Ann"}, "text": "Hi.", "timestamp": "2026-03-21"}]).entries
    assert (entry.record.speaker, entry.record.time.day) == ("Ann", 21)


def test_a_time_that_is_an_object_is_not_lost_without_a_note(hear):
    heard = hear([{"speaker": "Ann", "text": "Hi.", "timestamp": {"seconds": 1772359260}}])
    assert "kept without a time ({'seconds': 1772359260} is not a date or a time)" in heard.notes
