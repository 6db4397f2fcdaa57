from datetime import UTC, datetime

import pytest

from pybrain.readers import read_transcript

EXCHANGE = [("Ann", "I open it."), ("Bob Ray", "It holds: a key."), ("Ann", "Good.")]
LAYOUTS = {
    "bare clock": "0:01:02 {name}: {text}\n",
    "short clock": "21:02 {name}: {text}\n",
    "round clock": "(9:02:11 PM) {name}: {text}\n",
    "bracketed name": "[00:01] [{name}]: {text}\n",
    "iso": "2026-03-14T21:30:00Z {name}: {text}\n",
    "irc": "21:02 <@{name}> {text}\n",
    "irc without times": "<{name}> {text}\n",
    "markdown": "**{name}:** {text}\n\n",
    "markdown list": "- **{name}**: {text}\n",
    "whatsapp on android": "14/03/2026, 21:30 - {name}: {text}\n",
    "whatsapp on an iphone": "\u200e[3/14/26, 9:30:00\u202fPM] {name}: {text}\n",
    "zoom chat": "00:58:04\t{name}:\t{text}\n",
    "zoom saved chat": "21:30:04 From  {name}  to  Everyone:\n\t{text}\n",
    "zoom captions": "[{name}] 21:30:04\n{text}\n\n",
    "whisper": "[00:01.000 --> 00:02.000] {name}: {text}\n",
    "name and clock above": "{name}  0:13\n{text}\n\n",
    "name and round clock": "{name} (00:13): {text}\n",
    "name and square clock": "{name} [00:00:13]: {text}\n",
    "discord text": "[3/14/2026 9:30 PM] {name}\n{text}\n\n",
    "name above": "{name}:\n{text}\n\n",
    "indented": "    {name}: {text}\n",
    "spaced half of the day": "21/3/2026 7:15 p. m. {name}: {text}\n",
    "french": "{name} : {text}\n",
    "direction marks": "\u202b[21:30:04] \u2068{name}\u2069: {text}\n",
    "zone": "2026-03-14 21:30:00 UTC {name}: {text}\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_log_is_recognised_in_each_layout(hear, layout):
    assert hear("".join(LAYOUTS[layout].format(name=name, text=text) for name, text in EXCHANGE)).said == EXCHANGE


@pytest.mark.parametrize(
    "more",
    [
        "Note: it is wet.",
        "P.S.: hurry.",
        "Step 2: pull.",
        "  Keys: three.",
        "https://example.com/a:b",
        "See https://example.com: it is there.",
        "10:30 is too late.",
        "At 10:30: leave.",
        "things: a key.",
        "and he says: stop.",
        "Inventory:",
        "std::vector is fine.",
        "* a key",
        "(quietly) and (slowly)",
    ],
)
def test_a_line_that_names_no_speaker_goes_on_the_one_before(hear, more):
    content = f"Ann: Hi.\nBob: There are\n{more}\nAnn: Oh.\nBob: Yes.\n"
    assert hear(content).said[1:3] == [("Bob", f"There are {more.strip()}"), ("Ann", "Oh.")]


def test_a_heading_that_was_read_as_text_is_noted_and_can_be_made_a_speaker(hear):
    content = "Ann: Hi.\nNote: Hello.\nBob: Oh.\nAnn: So.\n"
    assert "--speakers: 1 (line 2)" in hear(content).notes
    assert hear(content, speakers={"Note": "Note"}).said[1] == ("Note", "Hello.")


def test_someone_who_speaks_once_is_a_speaker(hear):
    heard = hear("Ann: Hi.\nbob: hello\nCy: Oh\nAnn: Bye\n")
    assert [who for who, _ in heard.said] == ["Ann", "bob", "Cy", "Ann"]


def test_a_stranger_in_a_long_log_is_noted(hear):
    heard = hear("Ann: Hi.\nBob: Oh.\n" * 5 + "Honestly: no.\n")
    assert "speaks only once, and may be just the words before a colon: 1 (line 11)" in heard.notes


def test_colours_are_not_part_of_a_name_or_a_text(hear):
    assert hear(
        "\x1b[32mAnn: Hello there, all.\x1b[0m\n\x0304Bob\x0f: Oh, it is you again, and so soon, too.\n"
    ).said == [
        ("Ann", "Hello there, all."),
        ("Bob", "Oh, it is you again, and so soon, too."),
    ]


def test_a_channel_in_which_nobody_speaks_twice_is_a_log(hear):
    assert len(hear("".join(f"<nick{number}> hello\n" for number in range(9))).said) == 9


def test_where_turns_have_times_a_line_without_one_is_more_of_the_message(hear):
    heard = hear("[10:00] Ann: My sheet.\nStrength: 12\n[10:01] Bob: Good.\n")
    assert heard.said == [("Ann", "My sheet. Strength: 12"), ("Bob", "Good.")]
    assert hear("[10:00] Ann: Hi.\nCy: Oh.\n[10:01] Bob: Good.\n", speakers={"Cy": "Cy"}).said[1] == ("Cy", "Oh.")


def test_irc_actions_are_their_actors_and_notices_are_nobodys(hear):
    heard = hear(
        "[10:00] <ann> bob: hi\n[10:01] * bob waves\n[10:02] -!- cy [~cy@host] has joined #game\n"
        "[10:03] * dee has quit (Ping timeout)\n[10:04] Eve has left the room\n[10:05] < bob> hi\n"
    )
    assert heard.said == [("ann", "bob: hi"), ("bob", "bob waves"), ("bob", "hi")]
    assert "banners and notices: 3 (lines 3, 4, 5)" in heard.notes


def test_a_manner_of_speaking_is_not_another_speaker(hear):
    heard = hear("Ann: Hi.\nAnn (ooc): Back soon.\nSam (Mira): Oh.\nSam: So.\n")
    assert heard.said == [("Ann", "Hi."), ("Ann", "(ooc) Back soon."), ("Sam (Mira)", "Oh."), ("Sam", "So.")]


def test_the_map_finds_a_name_with_or_without_its_aside(hear):
    heard = hear("Ann (she/her): Hi.\nSam (GM): Oh.\n", speakers={"Ann": "Mira", "Sam (GM)": "GM"})
    assert [who for who, _ in heard.said] == ["Mira", "GM"]


def test_text_before_the_first_speaker_is_counted(hear):
    heard = hear("The Mill\nDate: 14 March\n\nAnn: Hi.\nBob: Oh.\nAnn: So.\n")
    assert len(heard.said) == 3
    assert "text before the first speaker: 2 (lines 1, 2)" in heard.notes


def test_a_time_of_day_is_not_a_time(hear):
    assert [entry.record.time for entry in hear("[10:00] Ann: Hi.\n[10:01] Bob: Oh.\n").entries] == [None, None]


def test_an_ambiguous_date_gives_no_time_until_its_order_is_given(hear):
    content = "[03/04/2026 10:00] Ann: Hi.\n[03/04/2026 10:01] Bob: Oh.\n"
    assert hear(content).entries[0].record.time is None
    assert "--date-order" in hear(content).notes
    assert hear(content, date_order="dmy", zone="+02:00").entries[0].record.time == datetime(2026, 4, 3, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    "content",
    [
        "host: a\nport: 80\n\nhost: b\nport: 81\n",
        "Name: Ann\nRemark: She pays late.\n\nName: Bob\nRemark: He has moved.\n",
        "Ann arrived 09:00\nBob arrived 09:10\nAnn left 10:00\nAnn arrived 12:00\n",
        "Ann went to the hall.\nAnn: Where is it?\nBob: Here.\nAnn: Give it.\nBob gave Ann the key.\n",
    ],
)
def test_records_and_a_story_with_dialogue_are_not_transcripts(read, content):
    assert read(content).format == "story"


def test_a_chat_without_punctuation_is_a_transcript(hear):
    assert len(hear("ann: hi\nbob: hey\nann: coming tonight\nbob: sure\n").said) == 4


def test_a_dated_message_keeps_all_its_lines_and_gets_nobody_elses(hear):
    heard = hear(
        "[2026-03-14 21:30] Ann: List\n# of eggs\n(four)\nBob: owes me\n[2026-03-14 21:31] Bob: ok\n"
        "[2026-03-14 21:31] Ann added Cy\n[2026-03-14 21:32] Ann: So.\n"
    )
    assert heard.said[:3] == [("Ann", "List # of eggs (four) Bob: owes me"), ("Bob", "ok"), ("Unknown", "Ann added Cy")]


def test_fenced_code_stays_in_its_turn(hear):
    heard = hear("Ann: How?\nBob: So.\n```\n# ports\nweb: 80\n[1, 2]\n```\nAnn: Oh.\nBob: Yes.\n")
    assert heard.said[1:3] == [("Bob", "So. # ports web: 80 [1, 2]"), ("Ann", "Oh.")]


def test_a_fence_left_open_hides_no_speaker(hear):
    heard = hear("Ann: Type ```\nBob: Why?\nAnn: Then ```\nBob: Oh.\n")
    assert [who for who, _ in heard.said] == ["Ann", "Bob", "Ann", "Bob"]


def test_what_may_be_narration_is_noted(hear):
    assert "more of the line before: 1 (line 7)" in hear("Ann: Hi.\nBob: Oh.\n" * 3 + "The door opens.\n").notes


def test_a_new_group_with_many_notices_is_a_transcript(hear):
    lines = ["Ann created this group", "Ann: Hi", "Ann added Cy", "Bob: Oh", "Cy: So"]
    assert ("Cy", "So") in hear("".join(f"14/03/2026, 21:30 - {line}\n" for line in lines)).said


def test_a_date_that_cannot_be_read_is_never_a_name(hear):
    content = "Ann: Hi.\n" + "21.3.2026 klo 9.05 Bob: Oh.\n" * 2 + "Cy: So.\n"
    assert [who for who, _ in hear(content, format="log").said] == ["Ann", "Cy"]


@pytest.mark.parametrize("label", ["Ann Lee [she/her]", 'Robert "Bob" Hall'])
def test_a_name_may_have_pronouns_or_a_nickname(hear, label):
    assert hear(f"Sam: A chest.\n{label}: I hide.\nSam: Good.\n").said[1] == (label, "I hide.")


@pytest.mark.parametrize("label", ["<<ann>>", "DM: Sam", "*Ann*", "a=b;c"])
def test_a_mapped_label_is_a_speaker_however_it_is_spelled(hear, label):
    heard = hear(f"Sam: A chest.\n{label}: I hide.\n", speakers={label: "Ann"})
    assert heard.said == [("Sam", "A chest."), ("Ann", "I hide.")]


RULE = "=" * 62
DISCORD = f"""{RULE}
Guild: Boat Club
Channel: Text / general
{RULE}

[{{0}}] _mira (pinned)
I open it.

[1] Strength: 12

{{{{Reactions}}}}
👍 (2)

[{{0}}] 2cool
Pinned a message.


[{{0}}] 2cool


{{{{Attachments}}}}
https://example.com/a.png


[{{0}}] 2cool
It holds: a key.

{{{{Embed}}}}
A title


{RULE}
Exported 4 message(s)
{RULE}
"""


@pytest.mark.parametrize(
    "stamp", ["3/14/2026 9:30 PM", "14.03.2026 21:30", "2026-03-14 오후 9:30", "14-Mar-26 09:30 PM"]
)
def test_discords_text_gives_only_what_was_said(hear, stamp):
    heard = hear(DISCORD.format(stamp))
    assert heard.said == [("_mira", "I open it. [1] Strength: 12"), ("2cool", "It holds: a key.")]
    assert {entry.record.time for entry in heard.entries} == {datetime(2026, 3, 14, 21, 30, tzinfo=UTC)}


def test_discords_text_may_have_gained_spaces_and_windows_line_ends(hear):
    content = DISCORD.format("3/14/2026 9:30 PM")
    assert hear(content.replace("\n", " \r\n")).said == hear(content).said


def test_an_excerpt_of_discords_text_loses_its_reactions_and_footer_too(hear):
    content = DISCORD.format("3/14/2026 9:30 PM")
    assert hear(content[content.index("[3/14") :]).said == hear(content).said


def test_discords_names_are_read_without_its_preamble_too(hear):
    heard = hear("".join(f"[3/14/2026 9:30 PM] {name}\nHi.\n\n" for name in ("_mira", "2cool", "_mira")))
    assert [who for who, _ in heard.said] == ["_mira", "2cool", "_mira"]


@pytest.mark.parametrize("offset", ["+02:00", " +0200", " +02", " GMT+2", " EET"])
def test_an_offset_belongs_to_the_time_and_not_to_the_name(tmp_path, offset):
    (path := tmp_path / "chat.txt").write_text("".join(f"2026-03-14 21:30{offset} {n}: {t}\n" for n, t in EXCHANGE))
    time, zone = datetime(2026, 3, 14, 19, 30, tzinfo=UTC), "Europe/Athens" if "EET" in offset else None
    assert [(line.speaker, line.time) for line in read_transcript(path, zone=zone)] == [
        (name, time) for name, _ in EXCHANGE
    ]
