import random

import pytest

from pybrain import InputError, read_transcript


def clock(millis):
    return f"{millis // 60000:02}:{millis // 1000 % 60:02}.{millis % 1000:03}"


def timed(*cues):
    return "WEBVTT\n\n" + "".join(f"{clock(start)} --> {clock(end)}\n{text}\n\n" for start, end, text in cues)


def vtt(*texts):
    return timed(*((index * 1000, index * 1000 + 1000, text) for index, text in enumerate(texts)))


@pytest.mark.parametrize(
    "name",
    [
        "Dr. Jane O'Neil",
        "Maria de la Cruz",
        "Sam (he/him)",
        "Speaker 2",
        "ann_42",
        "Иван Петров",
        "李 明",
        "محمد علي",
        "अनु",
    ],
)
def test_a_name_before_a_colon_is_the_speaker(hear, name):
    assert hear(vtt("Ann: Hi.", f"{name}: Look: a door.")).said == [("Ann", "Hi."), (name, "Look: a door.")]


@pytest.mark.parametrize("name", ["john smith", "Sam's iPhone", "Doe, Jane", "+44 7700 900123", "Jo | Acme"])
def test_an_odd_name_is_a_speaker_if_it_returns_or_is_mapped_and_else_is_noted(hear, name):
    assert [who for who, _ in hear(vtt("Ann: Hi.", f"{name}: Hi.", f"{name}: Bye.")).said] == ["Ann", name, name]
    assert hear(vtt("Ann: Hi.", f"{name}: Hi."), speakers={name: "Jo"}).said[1] == ("Jo", "Hi.")
    assert "put the name in --speakers: 1 (line 6)" in hear(vtt("Ann: Hi.", f"{name}: Hi.")).notes


@pytest.mark.parametrize(
    "text",
    ["The sign reads: keep out.", "https://example.com/a is it.", "At 10:30 we go.", "Note: it is wet.", "3:1 odds."],
)
def test_a_colon_in_speech_starts_no_speaker(hear, text):
    assert hear(vtt("Ann: Hi.", text, "Bob: Oh.", text)).said == [
        ("Ann", "Hi."),
        ("Ann", text),
        ("Bob", "Oh."),
        ("Bob", text),
    ]


@pytest.mark.parametrize(
    ("cue", "said"),
    [
        ("<v.loud Doe, Jane>Ann: come.", [("Doe, Jane", "Ann: come.")]),
        ("<v Ren&#233;e>a &lt;b&gt; &amp;amp; ?x&copy=1&nbsp;!", [("Renée", "a <b> &amp; ?x&copy=1 !")]),
        ("<v Ann>Hi.</v> <v Bob>Oh.</v>", [("Ann", "Hi."), ("Bob", "Oh.")]),
        ("- Ann: Hi\n- Bob: Oh.", [("Ann", "Hi"), ("Bob", "Oh.")]),
        ("&gt;&gt; ANN: Hi.", [("ANN", "Hi.")]),
        ("[SPEAKER_00]: <c.red>Hi</c><00:00:01.500> <b>you</b>.", [("SPEAKER_00", "Hi you.")]),
        ("<i>Ann: 1 < 2 and 3 > 2 <3</i>", [("Ann", "1 < 2 and 3 > 2 <3")]),
        ("Ann: I turn to\nBob: and wave.", [("Ann", "I turn to Bob: and wave.")]),
        ("Ann: (laughs)", [("Ann", "(laughs)")]),
        ("Ann: left --> right\n42", [("Ann", "left --> right 42")]),
        ("田中：こんにちは。", [("田中", "こんにちは。")]),
    ],
)
def test_markup_gives_the_speakers_and_leaves_the_words(hear, cue, said):
    assert hear(vtt(cue)).said == said


def test_subrip_keeps_ampersands_and_loses_its_styling(hear):
    srt = '1\n00:00:01,000 --> 00:00:02,000 X1:1 X2:2\n{\\an8}<font color="red">Ann:</font> A &amp; B.\n'
    assert hear(srt).said == [("Ann", "A &amp; B.")]


def test_a_missing_blank_line_does_not_put_a_cues_number_in_the_text(hear):
    srt = "1\n00:00:01,000 --> 00:00:02,000\nAnn: Hi.\n2\n00:00:03,000 --> 00:00:04,000\nBob: Oh.\n"
    assert hear(srt).said == [("Ann", "Hi."), ("Bob", "Oh.")]


def test_unpadded_milliseconds_are_not_a_fraction(hear):
    content = "WEBVTT\n\n0:0:1.100 --> 0:0:2.0\n<v Bob>Second.\n\n0:0:1.80 --> 0:0:2.0\n<v Ann>First.\n"
    assert [text for _, text in hear(content).said] == ["First.", "Second."]


def test_rolling_captions_give_each_word_once(hear):
    content = timed(
        (0, 2000, " \nAnn: I<00:00:00.500><c> open</c>"),
        (2000, 2010, "Ann: I open\n "),
        (2010, 4000, "Ann: I open\nthe<00:00:02.500><c> chest.</c>"),
        (4000, 4010, "the chest.\n "),
        (4010, 6000, "the chest.\nBob: No.<00:00:04.500><c> No.</c>"),
    )
    heard = hear(content)
    assert heard.said == [("Ann", "I open the chest."), ("Bob", "No. No.")]
    assert "repeats in rolling captions: 4" in heard.notes


def test_a_line_that_is_really_said_again_is_kept(hear):
    assert hear(vtt("Ann: No.", "Ann: No.", "Ann: No.")).said == [("Ann", "No.")] * 3


def test_a_cue_that_is_repeated_for_each_highlighted_word_is_read_once(hear):
    cues = ["[A]: <u>Go</u> on.", "[A]: Go on.", "[A]: Go <u>on.</u>"]
    assert hear(vtt(*cues, *cues, "[B]: <u>No.</u>")).said == [("A", "Go on."), ("A", "Go on."), ("B", "No.")]


def test_an_unnamed_cue_that_starts_a_line_is_noted(hear):
    heard = hear(vtt("Hello?", "Ann: Hi.", "Bob: Oh.", "Well.", "Ann: So", "be it."))
    assert [who for who, _ in heard.said] == ["Unknown", "Ann", "Bob", "Bob", "Ann"]
    assert "given to 'Unknown': 1 (line 3)" in heard.notes
    assert "given to the one before: 1 (line 12)" in heard.notes


def test_one_colon_does_not_give_captions_a_speaker(hear):
    texts = ["Hello.", "Well.", "Honestly: no.", "Why?", "Oh."]
    heard = hear(vtt(*texts))
    assert heard.said == [("Unknown", text) for text in texts]
    assert "no speakers" in heard.notes
    assert hear(vtt("Hello."), speakers={"Unknown": "Sam"}).said == [("Sam", "Hello.")]


def test_captions_without_a_full_stop_are_not_one_endless_line(hear):
    texts = [text for _, text in hear(vtt(*(f"and then {number:0>91}" for number in range(25)))).said]
    assert [text.count("and then") for text in texts] == [10, 10, 5]


def test_whisper_cpp_marks_its_speakers(hear):
    heard = hear(vtt("(speaker 0) Ready?", "(speaker 1) Yes.", "(speaker ?) Go."), speakers={"speaker 0": "Oda"})
    assert heard.said == [("Oda", "Ready?"), ("speaker 1", "Yes."), ("speaker ?", "Go.")]


@pytest.mark.parametrize("gap", ["", " "])
def test_japanese_with_highlighted_words_is_read_once(hear, gap):
    words = ["扉", "を", "開ける。"]
    copies = [gap.join(f"<u>{word}</u>" if word == lit else word for word in words) for lit in words]
    copies.insert(1, "".join(words))
    assert hear(vtt(*(f"[SPEAKER_00]: {copy}" for copy in copies))).said == [("SPEAKER_00", "扉を開ける。")]


@pytest.mark.parametrize("unit", [1, 1000])
def test_a_recognisers_table_counts_seconds_or_milliseconds(tmp_path, unit):
    rows = [(0, 1, "A"), (1, 2, "chest."), (9, 11, '"Key" is on it.')]
    table = "".join(f"{start * unit}\t{end * unit}\t{text}\n" for start, end, text in rows)
    (tmp_path / "sam.tsv").write_text("start\tend\ttext\n" + table)
    (tmp_path / "mira.vtt").write_text(timed((4000, 5000, "I open it."), (15000, 16000, "I take it.")))
    lines = read_transcript([tmp_path / "sam.tsv", tmp_path / "mira.vtt"])
    assert [line.text for line in lines] == ["A chest.", "I open it.", '"Key" is on it.', "I take it."]


def test_text_outside_a_cue_is_listed(hear):
    heard = hear(vtt("Ann: Hi.\n\nI am still here.", "Bob: Oh."))
    assert [(row.line, row.text) for row in heard.findings.skipped] == [(6, "I am still here.")]


@pytest.mark.parametrize("times", ["00:02.000 -> 00:03.000", "00:02.000 --> 00:0x.000", "00:02.000 -->"])
@pytest.mark.parametrize("gap", ["\n", ""])
def test_a_cue_with_damaged_times_is_a_bad_row(hear, times, gap):
    content = (
        f"WEBVTT\n\n00:00.000 --> 00:01.000\nAnn: Hi.\n{gap}{times}\nBob: Oh.\n\n00:04.000 --> 00:05.000\nAnn: So.\n"
    )
    with pytest.raises(InputError, match="times cannot be read") as caught:
        hear(content)
    assert caught.value.line == 5 + len(gap)
    assert hear(content, skip_bad=True).said == [("Ann", "Hi."), ("Ann", "So.")]


@pytest.mark.parametrize(
    "end",
    ["2", "2\n", "2\n00:0", "2\n00:02.000 --> 00:\n", "2\n00:02.000 --> 00:03.000", "00:02.000 --> 00:03.000\n<v B"],
)
def test_a_last_cue_that_is_incomplete_is_refused(hear, end):
    with pytest.raises(InputError, match="truncated"):
        hear(vtt("<v Ann>Hi.") + end)


def joined_slowly(cues):
    lines, speaker = [], None
    for start, end, name, text in sorted(cues, key=lambda cue: cue[0]):
        speaker = name or speaker
        if (
            lines
            and lines[-1][0] == speaker
            and start - lines[-1][2] <= 2000
            and lines[-1][1].rstrip('"')[-1] not in ".?!"
        ):
            lines[-1] = speaker, f"{lines[-1][1]} {text}", max(end, lines[-1][2])
        else:
            lines.append((speaker, text, end))
    return [line[:2] for line in lines]


@pytest.mark.parametrize("seed", range(20))
def test_cues_are_joined_as_the_rule_says(hear, seed):
    draw = random.Random(seed)
    cues = [(0, 500, "Ann", "first")]
    for number in range(40):
        start = draw.randrange(1, 120) * 500
        text = f"word{number}" + draw.choice(["", "", ",", ".", '?"', "!"])
        cues.append((start, start + draw.randrange(4) * 500, draw.choice(["Ann", "Ann", "Bob", None]), text))
    content = timed(*((start, end, f"{name}: {text}" if name else text) for start, end, name, text in cues))
    assert hear(content).said == joined_slowly(cues)


@pytest.fixture
def tracks(tmp_path):
    def tracks(files, **options):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        return [(line.speaker, line.text) for line in read_transcript([tmp_path / name for name in files], **options)]

    return tracks


def test_tracks_are_merged_by_time_and_named_by_their_files(tracks):
    files = {
        "mira.w.flac.vtt": timed((0, 1000, "Honestly: I open it."), (5000, 6000, "Oh.")),
        "2-sam.json": '{"segments": [{"start": 2.5, "end": 4, "text": " It is empty."}]}',
        "quiet.vtt": "WEBVTT\n",
    }
    assert tracks(files, speakers={"2-sam": "GM"}) == [
        ("mira.w", "Honestly: I open it."),
        ("GM", "It is empty."),
        ("mira.w", "Oh."),
    ]


def test_talking_over_a_line_does_not_end_it_but_answering_it_does(tracks):
    ann = timed((0, 2000, "I open"), (2000, 3000, "the chest"), (4500, 5000, "good"))
    bob = timed((1000, 1500, "Yes!"), (3200, 4000, "It opens."))
    assert tracks({"Ann.vtt": ann, "Bob.vtt": bob}) == [
        ("Ann", "I open the chest"),
        ("Bob", "Yes!"),
        ("Bob", "It opens."),
        ("Ann", "good"),
    ]


def test_the_first_speaker_of_one_track_is_not_that_of_another(tracks):
    files = {"Ann.vtt": timed((0, 1, "[SPEAKER_00]: Hi.")), "Bob.vtt": timed((5, 6, "[SPEAKER_00]: Oh."))}
    assert tracks(files) == [("Ann", "Hi."), ("Bob", "Oh.")]


def test_logs_are_merged_by_their_dates_or_their_clocks(tracks):
    dated = {"a": "[2026-01-02 09:00] Ann: Late.\n", "b": "[2026-01-01 10:00] Bob: Early.\n"}
    assert tracks(dated) == [("Bob", "Early."), ("Ann", "Late.")]
    clocks = {"Ann.txt": "[58:00] One.\n[1:00:02] Three.\n", "Bob.txt": "[59:30] Two.\n[1:03:00] Four.\n"}
    assert tracks(clocks) == [("Ann", "One."), ("Bob", "Two."), ("Ann", "Three."), ("Bob", "Four.")]


@pytest.mark.parametrize(
    ("other", "cause"), [("Bob: Oh.\n", "has no times"), ("[2026-01-01 10:00] Bob: Oh.\n", "has dates")]
)
def test_tracks_without_a_common_clock_are_refused(tracks, other, cause):
    with pytest.raises(InputError, match=f"b: the tracks cannot be merged by time: this one {cause}"):
        tracks({"a.vtt": vtt("Hi."), "b": other})


def test_a_log_that_passes_midnight_without_dates_cannot_be_merged(tracks):
    with pytest.raises(InputError, match=r"a:2: .* the clock goes back"):
        tracks({"a": "[23:58] Ann: One.\n[00:02] Ann: Three.\n", "b": "[23:59] Bob: Two.\n"})


def test_tracks_whose_files_have_one_name_are_refused(tmp_path, tracks):
    for folder in "ab":
        (tmp_path / folder).mkdir()
    with pytest.raises(InputError, match="same name"):
        tracks({"a/audio.vtt": vtt("Hi."), "b/audio.vtt": vtt("Oh.")})


def test_a_track_may_not_be_given_twice(tmp_path):
    (tmp_path / "a.vtt").write_text(vtt("Hi."))
    with pytest.raises(InputError, match="twice"):
        read_transcript([tmp_path / "a.vtt"] * 2)


def test_angle_brackets_that_are_no_markup_are_kept(hear):
    assert hear(vtt("Ann: Use <i>a</i> List<String> in a <div>.")).said == [("Ann", "Use a List<String> in a <div>.")]


def test_a_speaker_in_capitals_may_interrupt_within_a_cue(hear):
    assert hear(vtt("BOB: Hi.", "ANN: Well\nBOB: No.")).said[1:] == [("ANN", "Well"), ("BOB", "No.")]


@pytest.mark.parametrize(("cue", "note"), [("Ann: Well\nBob: No.", "--speakers"), ("Ann: Oh.\n- Who?", "unnamed")])
def test_a_row_that_may_be_another_speakers_is_noted(hear, cue, note):
    assert note in hear(vtt("Bob: Hi.", "Bob: So.", cue)).notes
