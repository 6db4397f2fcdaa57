import io
import zipfile
from datetime import UTC, datetime

import pytest

NAMES = ["Oda Berg", "+1 (555) 010-0199", "🐙"]
TIMES = [
    datetime(2026, 3, day, hour, minute, tzinfo=UTC) for day, hour, minute in [(21, 9, 5), (21, 19, 15), (22, 0, 10)]
]
STAMPS = {
    "en_US": "3/21/26, 9:05\u202fAM|3/21/26, 7:15\u202fPM|3/22/26, 12:10\u202fAM",
    "en_GB": "21/03/26, 09:05:00|21/03/26, 19:15:00|22/03/26, 00:10:00",
    "es": "21/3/2026 9:05 a.\xa0m.|21/3/2026 7:15 p.\xa0m.|22/3/2026 12:10 a.\xa0m.",
    "de": "21.03.26, 09:05:00|21.03.26, 19:15:00|22.03.26, 00:10:00",
    "de, 12 hours": "21.03.26, 9:05 morgens|21.03.26, 7:15 abends|22.03.26, 12:10 nachts",
    "de, older": "21.03.26, 9:05 vorm.|21.03.26, 7:15 nachm.|22.03.26, 12:10 vorm.",
    "fi": "21.3.2026 klo 9.05.00|21.3.2026 klo 19.15.00|22.3.2026 klo 0.10.00",
    "fr_CA": "2026-03-21 09 h 05|2026-03-21 19 h 15|2026-03-22 00 h 10",
    "bg": "21.03.26 г., 9:05 ч. am|21.03.26 г., 7:15 ч. pm|22.03.26 г., 12:10 ч. am",
    "tr": "21.03.2026 ÖÖ 9:05|21.03.2026 ÖS 7:15|22.03.2026 ÖÖ 12:10",
    "ko": "2026. 3. 21. 오전 9:05|2026. 3. 21. 오후 7:15|2026. 3. 22. 오전 12:10",
    "ja": "2026/03/21 午前9:05|2026/03/21 午後7:15|2026/03/22 午前0:10",
    "zh_TW": "2026/3/21 上午9:05|2026/3/21 晚上7:15|2026/3/22 凌晨12:10",
    "ar": "٢١\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ ص|٢١\u200f/٣\u200f/٢٠٢٦، ٧:١٥ م|٢٢\u200f/٣\u200f/٢٠٢٦، ١٢:١٠ ص",
    "vi": "09:05, 21/03/2026|19:15, 21/03/2026|00:10, 22/03/2026",
    "th": "21/3/69 09:05 น.|21/3/69 19:15 น.|22/3/2569 00:10 น.",
}


def android(*entries, stamp="21/03/2026, 09:05"):
    return "".join(f"{stamp} - {entry}\n" for entry in entries)


def chat(stamps, layout="{} - {}: Hi.\n"):
    return "".join(map(layout.format, stamps.split("|"), NAMES))


def times(heard):
    return [entry.record.time for entry in heard.entries]


@pytest.mark.parametrize("layout", ["{} - {}: Hi.\n", "[{}] {}: Hi.\r\n"])
@pytest.mark.parametrize("locale", STAMPS)
def test_names_and_times_are_read_in_each_locale(hear, locale, layout):
    heard = hear(chat(STAMPS[locale], layout))
    assert (heard.said, times(heard)) == ([(name, "Hi.") for name in NAMES], TIMES)


@pytest.mark.parametrize(
    ("stamps", "note"),
    [
        ("۱۴۰۵/۱/۱, ۹:۰۵|۱۴۰۵/۱/۱, ۱۹:۱۵", "calendar"),
        ("21/3/2026 9:05 zib|21/3/2026 7:15 zab", "do not show the hour"),
        ("R8/03/21 9:05|R8/03/21 19:15", "not a date"),
        ("3/4/2026, 09:05|5/4/2026, 19:15", "--date-order"),
        ("26. 3. 21. 9:05|26. 3. 21. 19:15", "--date-order"),
        ("21/3/2026 9:05 EST|21/3/2026 19:15 EST", "--zone"),
    ],
)
def test_a_time_in_doubt_is_left_out_and_is_no_part_of_a_name(hear, stamps, note):
    heard = hear(chat(stamps))
    assert ([who for who, _ in heard.said], times(heard)) == (NAMES[:2], [None, None])
    assert note in heard.notes


def test_dates_that_run_forward_in_only_one_order_are_in_that_order(hear):
    content = chat("1/2/26, 09:05|2/2/26, 09:05|1/3/26, 09:05")
    assert times(hear(content))[2].month == 3
    assert times(hear(content, date_order="mdy"))[2].month == 1


def test_a_zone_and_a_pattern_apply(hear):
    content = chat("21/3/2026 9:05 zib|21/3/2026 7:15 zib")
    assert (
        times(hear(content, time_format="%d/%m/%Y %H:%M zib", zone="+01:00"))[0].isoformat()
        == "2026-03-21T09:05:00+01:00"
    )


def test_androids_own_words_are_nobodys(hear):
    heard = hear(
        android(
            "Los mensajes están cifrados de extremo a extremo.",
            'Ann changed the subject from "Boats" to "Plan: boats"',
            "Ann: <Multimedia omitido>",
            "Ann: IMG-20260321-WA0001.jpg (archivo adjunto)\nThe pier.",
            "Bob: This message was deleted",
            "Bob: At nine. <This message was edited>",
            'Robert "Bob" Hall: Press <Page Down>',
            "~\u202fCy: <sigh>",
        )
    )
    assert heard.said == [
        ("Ann", "The pier."),
        ("Bob", "At nine."),
        ('Robert "Bob" Hall', "Press <Page Down>"),
        ("Cy", "<sigh>"),
    ]
    assert "notices and attachments: 2 (lines 1, 2)" in heard.notes


@pytest.mark.parametrize("name", ["<3 Mum", "*Ann*", 'Bob 6"', "Ann - Work", "Doe, Jane", "the plumber is here", "7"])
def test_a_contact_may_have_any_name(hear, name):
    assert hear(android("Cy: Hi.", f"{name}: Oh: yes.")).said[1] == (name, "Oh: yes.")


def test_an_iphones_own_words_are_nobodys(hear):
    heard = hear(
        "[2026-03-21 09:00:00] Boat Club: \u200eTeo lade till Pim\n"
        "\u200e[2026-03-21 09:01:00] Ann: \u200ebild utesluten\n"
        "\u200e[2026-03-21 09:02:00] Ann: The pier. \u200e<bifogat: 00000012-PHOTO.jpg>\n"
        "[2026-03-21 09:03:00] \u202a+46 70 000 00 00\u202c: Ask @\u2068Ann\u2069: now. \u200e<Redigerat>\n"
    )
    assert heard.said == [("Ann", "The pier."), ("+46 70 000 00 00", "Ask @Ann: now.")]


@pytest.mark.parametrize(
    "typed",
    [
        "Bob: owes me",
        "# of eggs",
        "--- so ---",
        "12.5.2026 19:00 - dinner",
        "On 12/05/2026, 19:00 - Note: bring rope",
        "[20/03/2026, 09:00:00] Cy: pasted",
    ],
)
def test_a_line_that_was_typed_stays_in_its_message(hear, typed):
    assert hear(android(f"Ann: List\n\n{typed}", "Bob: Good.")).said == [("Ann", f"List {typed}"), ("Bob", "Good.")]


@pytest.mark.parametrize("name", ["_chat.txt", "WhatsApp-Chat mit Boat Club.txt"])
def test_the_archive_is_read_as_its_chat(hear, name):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, chat(STAMPS["de"]))
        archive.writestr("notes.txt", "An attachment.")
    assert times(hear(packed.getvalue())) == TIMES


def test_an_excerpt_that_opens_with_a_title_has_the_same_names_and_hours(hear):
    heard = hear("Chat mit Bo\n" + android("Ann: Hallo.", "Bo: Ja?", "Ann: Gut.", stamp="21.03.26, 7:15 abends"))
    assert heard.said == [("Ann", "Hallo."), ("Bo", "Ja?"), ("Ann", "Gut.")]
    assert "text before the first speaker: 1" in heard.notes


def test_a_story_that_quotes_two_messages_is_no_chat(read):
    story = "Ann went home.\n" + android("Ann: Hello?", "Bo: Yes.") + "Bo left.\nAnn slept.\n" * 4
    assert read(story).format == "story"


def test_what_somebody_typed_in_angle_brackets_is_kept(hear):
    heard = hear(android("Ann: Look <This is so cool>", "Bo: <Div>", "Ann: Oi. <Mensagem editada>"))
    assert heard.said == [("Ann", "Look <This is so cool>"), ("Bo", "<Div>"), ("Ann", "Oi.")]


def test_a_programs_log_and_a_diary_are_not_chats(read):
    assert read(android("INFO: Up.", "ERROR: Down.")).format == "raw-log"
    assert read(android("Ann went home.", "Bob left.", "Cy said: wait.")).format == "story"
