"""The exports of assistants, and the logs of agents."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from langchain_core import load
from langchain_core import messages as lc

from pybrain import InputError, read_transcript

SAMPLES = Path(__file__).parent / "assistants"
ASKED = "I moved to Seattle last week. How do I run this?"
CODE = "Run:\n```python\ndef f(x):\n    return x\n```"
EXCHANGE = [("user", ASKED), ("assistant", CODE)]


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_each_sample_is_recognised_and_read_word_for_word(hear, name):
    assert hear((SAMPLES / name).read_bytes()).said[:2] == EXCHANGE


@pytest.mark.parametrize("name", ["chatgpt.json", "claude.json"])
def test_one_conversation_is_read_without_a_list_around_it(hear, name):
    first = json.loads((SAMPLES / name).read_text())[0]
    assert hear(first).said == EXCHANGE


def test_times_are_those_of_the_messages():
    lines = read_transcript(SAMPLES / "chatgpt.json")
    assert lines[1].time == datetime(2026, 3, 14, 21, 30, 10, 200_000, UTC)


def node(parent, role, *parts, time=1773523800.50, content=None, **fields):
    content = content or {"content_type": "text", "parts": list(parts)}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, "create_time": time, **fields}}


def tree(current, **nodes):
    return [{"id": "c", "current_node": current, "mapping": {**nodes, "root": {"parent": None, "message": None}}}]


FORKED = {
    "again": node("ask", "assistant", "Second.", time=1773523803),
    "ask": node("root", "user", "Hi."),
    "first": node("ask", "assistant", "First.", time=1773523802),
}


@pytest.mark.parametrize(("current", "reply"), [("first", "First."), ("again", "Second."), (None, "Second.")])
def test_chatgpt_gives_the_current_branch_or_else_the_latest(hear, current, reply):
    heard = hear(tree(current, **FORKED))
    assert heard.said == [("user", "Hi."), ("assistant", reply)]
    assert "other branches: 1" in heard.notes


def test_chatgpt_gives_only_what_it_showed_as_said(hear):
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "sediment://1"}
    heard = hear(
        tree(
            "i",
            a=node("root", "system", "Be brief."),
            b=node("a", "user", content={"content_type": "user_editable_context", "user_profile": "I sail."}),
            c=node("b", "user", "Context.", metadata={"is_visually_hidden_from_conversation": True}),
            d=node("c", "user", picture, "What is it?", metadata={"attachments": [{"name": "a.png"}]}),
            e=node("d", "assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Hm."}]}),
            f=node("e", "assistant", "The user sails.", recipient="bio"),
            g=node("f", "tool", "Stored."),
            h=node("g", "assistant", "Let me see.", channel="analysis"),
            i=node("h", "assistant", {"content_type": "audio_transcription", "text": "A boat."}, time=None),
        )
    )
    assert heard.said == [("user", "What is it?"), ("assistant", "A boat.")]
    assert "attachments: 1" in heard.notes
    assert heard.entries[1].timing == "unknown"


def test_chatgpt_loses_no_message_for_a_new_role_nor_a_time_for_its_unit(hear):
    heard = hear(tree("b", a=node("root", "user", "Hi."), b=node("a", "critic", "Oh.", time=1773523800500)))
    assert heard.said == [("user", "Hi."), ("critic", "Oh.")]
    assert heard.entries[0].record.time == heard.entries[1].record.time


def test_chatgpts_widgets_leave_their_words(hear):
    marked = (
        '\ue203Try \ue200entity\ue202["city","Bergen",0]\ue201.\ue204\ue200cite\ue202turn0search1\ue201'
        " See \ue200url\ue202the map\ue202https://example.com\ue201."
    )
    assert hear(tree("a", a=node("root", "assistant", marked))).said == [("assistant", "Try Bergen. See the map.")]


def test_a_tree_with_a_circle_or_a_gap_is_read_as_far_as_it_goes(hear):
    assert len(hear(tree("b", a=node("b", "user", "Hi."), b=node("a", "assistant", "Oh."))).said) == 2
    assert "missing message" in hear(tree("a", a=node("gone", "user", "Hi."))).notes


def test_a_damaged_conversation_is_a_bad_row(hear):
    export = tree("ask", **FORKED) + tree("a", a={"parent": 7})
    with pytest.raises(InputError, match=r"not a conversation of ChatGPT.*parent") as caught:
        hear("[\n" + ",\n".join(map(json.dumps, export)) + "]")
    assert caught.value.line == 3
    assert hear(export, skip_bad=True).said == [("user", "Hi.")]


def turn(uuid, parent, sender, text, **fields):
    time = f"2026-03-14T21:30:0{uuid}Z"
    return {"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "text": text, "created_at": time, **fields}


def test_claude_gives_the_branch_of_its_latest_message(hear):
    messages = [
        turn("1", "root", "human", "I live in Bergn."),
        turn("2", "1", "assistant", "Where?"),
        turn("3", "root", "human", "I live in Bergen."),
        turn("4", "3", "assistant", "Wet."),
    ]
    chat = {"uuid": "c", "chat_messages": messages}
    assert hear([chat]).said == [("user", "I live in Bergen."), ("assistant", "Wet.")]
    assert hear([chat | {"current_leaf_message_uuid": "2"}]).said[1] == ("assistant", "Where?")
    assert (
        len(hear([{"uuid": "c", "chat_messages": [one | {"parent_message_uuid": None} for one in messages]}]).said) == 4
    )


def test_claudes_thinking_tools_and_attachments_are_not_its_words(hear):
    blocks = [
        {"type": "thinking", "thinking": "Hm."},
        {"type": "text", "text": "Here:"},
        {"type": "tool_use", "name": "artifacts", "input": {"content": "x"}},
        {"type": "tool_result", "content": [{"type": "text", "text": "OK"}]},
        {"type": "text", "text": "```\nx\n```"},
    ]
    messages = [
        turn("1", None, "human", "Read it.", content=[], attachments=[{"extracted_content": "A letter."}]),
        turn("2", "1", "assistant", "Hm. Here: This block is not supported.", content=blocks),
    ]
    heard = hear([{"uuid": "empty", "chat_messages": []}, {"uuid": "c", "chat_messages": messages}])
    assert heard.said == [("user", "Read it."), ("assistant", "Here:\n\n```\nx\n```")]
    assert "attachments: 1" in heard.notes


def record(uuid, parent, kind, content, **fields):
    message = {"role": kind, "content": content}
    return {"uuid": uuid, "parentUuid": parent, "sessionId": "s", "type": kind, "message": message, **fields}


def log(*records):
    return "".join(json.dumps(one) + "\n" for one in records)


@pytest.mark.parametrize(
    ("content", "fields", "typed"),
    [
        ("Caveat: generated.", {"isMeta": True}, None),
        ("This session is continued.", {"isCompactSummary": True}, None),
        ("Search the repository.", {"isSidechain": True}, None),
        ("Done.", {"origin": {"kind": "task-notification"}}, None),
        ("<command-name>/clear</command-name>\n  <command-args></command-args>", {}, None),
        ("<local-command-stdout>Bye.</local-command-stdout>", {}, None),
        ("<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>", {}, None),
        ([{"type": "text", "text": "[Request interrupted by user for tool use]"}], {}, None),
        ([{"type": "tool_result", "content": "x=1"}], {}, None),
        ("<command-name>/fix</command-name>\n<command-args>a <b></command-args>", {}, "/fix a <b>"),
        ([{"text": "<ide_opened_file>a.py</ide_opened_file>"}, {"text": "Why?"}], {}, "Why?"),
        ("<system-reminder>Plan.</system-reminder>\nWhy?\n<system-reminder>Now.</system-reminder>", {}, "Why?"),
        ("What is <system-reminder> for?", {}, "What is <system-reminder> for?"),
        ("<div>\n  a\n</div>", {}, "<div>\n  a\n</div>"),
        (None, {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And tests."}}, "And tests."),
        (None, {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Go", "isMeta": True}}, None),
        (
            None,
            {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "ls", "commandMode": "bash"}},
            None,
        ),
        (None, {"type": "attachment", "attachment": {"type": "file", "content": "x"}}, None),
    ],
)
def test_claude_code_gives_the_user_only_what_was_typed(hear, content, fields, typed):
    heard = hear(log(record("1", None, "assistant", "Hi."), record("2", "1", "user", content, **fields)))
    assert heard.said[1:] == ([("user", typed)] if typed else [])


def test_claude_code_leaves_out_a_prompt_that_was_taken_back_and_no_other_fork(hear):
    heard = hear(
        log(
            record("1", None, "user", "Start."),
            record("2", "1", "assistant", [{"type": "tool_use"}]),
            record("3", "2", "assistant", "Reading both."),
            record("4", "2", "user", [{"type": "tool_result"}]),
            record("5", "4", "user", "Use tabs."),
            record("6", "5", "assistant", "Tabs."),
            record("7", "4", "user", "Use spaces."),
            record("8", None, "system", None, subtype="compact_boundary", logicalParentUuid="7"),
            record("7", "4", "user", "Use spaces."),
            record("9", "8", "assistant", "API Error: 500", isApiErrorMessage=True),
            record("10", "9", "assistant", "Spaces."),
        )
    )
    assert [text for _, text in heard.said] == ["Start.", "Reading both.", "Use spaces.", "Spaces."]


def test_a_session_in_which_nothing_was_said_is_no_error(hear):
    assert hear(log({"type": "summary", "summary": "Move", "leafUuid": "4"})).said == []


ITEMS = [
    {"role": "user", "content": [{"type": "input_text", "text": ASKED}, {"type": "input_image"}]},
    {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "Hm."}]},
    *[{"type": kind, "id": "1"} for kind in ("web_search_call", "computer_call_output", "mcp_list_tools")] * 9,
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": CODE}]},
]


@pytest.mark.parametrize(
    "content",
    [ITEMS, log(*ITEMS), {"object": "list", "data": ITEMS}, {"input": ITEMS}, {"input": ASKED, "output": ITEMS[1:]}],
)
def test_response_items_are_found_among_any_number_of_tool_calls(hear, content):
    assert hear(content).said == EXCHANGE


def test_a_refusal_is_said_and_a_cited_sentence_stays_whole(hear):
    cited = [{"type": "text", "text": text} for text in ("It says that ", "it rains", ".")]
    messages = [[{"type": "refusal", "refusal": "No."}], cited]
    heard = hear([{"role": "assistant", "content": content} for content in messages])
    assert [text for _, text in heard.said] == ["No.", "It says that it rains."]


@pytest.mark.parametrize("dump", ["messages_to_dict", "dumpd", "model_dump", "state"])
def test_langchains_own_dumps_are_read(hear, dump):
    messages = [
        lc.SystemMessage("Be brief."),
        lc.HumanMessage(ASKED),
        lc.AIMessage("", tool_calls=[{"name": "roll", "args": {}, "id": "1"}]),
        *[lc.ToolMessage("17", tool_call_id="1", name="roll")] * 9,
        lc.AIMessageChunk([{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": CODE}]),
        lc.ChatMessage("Good.", role="critic"),
        lc.HumanMessage("Yes.", name="Dana"),
    ]
    content = {
        "messages_to_dict": lc.messages_to_dict(messages),
        "dumpd": load.dumpd(messages),
        "model_dump": log(*(message.model_dump() for message in messages)),
        "state": load.dumpd({"messages": messages}),
    }[dump]
    assert hear(content).said == [*EXCHANGE, ("critic", "Good."), ("Dana", "Yes.")]


@pytest.mark.parametrize("write", [json.dumps, lambda messages: log(*messages)])
def test_half_of_an_emoji_is_replaced_and_noted(hear, write):
    heard = hear(write([{"role": "user", "content": "Lovely \ud83d"}, {"role": "assistant", "content": "😀"}]))
    assert heard.said == [("user", "Lovely \ufffd"), ("assistant", "😀")]
    assert "half of a character" in heard.notes


def test_rows_of_code_with_a_type_are_not_messages(hear):
    with pytest.raises(InputError, match="not a transcript"):
        hear([{"type": "function", "name": name, "content": "pass"} for name in "fg"])
