"""The options, the result, and what is made of the result."""

import json
import pickle

import msgspec
import pytest

from pybrain import InputError, Line, extract_links
from pybrain.causal import (
    CausalLink,
    EligibilityMask,
    ExcludedRange,
    LinkSettings,
    build_eligibility_mask,
    contested_lines,
    link_stats,
    render_trace,
    unclaimed_strong_intents,
)

LINES = [
    Line("Mira", "I open the door."),
    Line("Tobin", "I hide."),
    Line("Sam", "The door opens."),
    Line("Mira", "(ooc) One moment."),
    Line("Tobin", "Is it dark?"),
    Line("Mira", "Is it cold?"),
    Line("Sam", "Yes."),
]


def test_a_link_has_both_lines_and_an_unclaimed_one_has_no_consequence():
    first, second = extract_links(LINES, "Sam", session_id="mill")[:2]
    assert first == CausalLink(
        "mill:0", "mill", "Mira", "I open the door.", "declare", "strong", 0,
        "The door opens.", "deterministic", 2, 2, 0.875, True,
    )  # fmt: skip
    assert second == CausalLink("mill:1", "mill", "Tobin", "I hide.", "declare", "strong", 1)
    assert first.created_at_ms > 0


def test_the_time_of_creation_takes_no_part_in_equality():
    link = extract_links(LINES, "Sam")[0]
    later = msgspec.structs.replace(link, created_at_ms=1)
    assert (link == later, link != later, len({link, later})) == (True, False, 1)
    assert link != msgspec.structs.replace(link, claimed=False)


def test_an_extraction_pickles_and_equals_a_list_of_its_links():
    links = extract_links(iter(LINES), "Sam", emit_traces=True, exclude=[(9, 9)])
    copy = pickle.loads(pickle.dumps(links))
    assert copy == links == list(links)
    assert (copy.traces, copy.mask, copy.settings, copy.lines) == (
        links.traces,
        links.mask,
        links.settings,
        tuple(LINES),
    )
    assert (copy.is_gm("Sam"), copy.is_gm("Mira")) == (True, False)


def test_no_lines_give_no_links():
    links = extract_links([], "Sam")
    assert (links, link_stats(links).total.share, list(render_trace(links))) == (
        [],
        0,
        ["Unclaimed Strong Intents (0)"],
    )


def test_a_name_ignores_case_only_where_none_matches_exactly():
    assert extract_links(LINES, [" SAM", "tobin"]).gms == {"Sam", "Tobin"}
    assert extract_links([*LINES, Line("sam", "Hello.")], "Sam").gms == {"Sam"}


@pytest.mark.parametrize("options", [{"gm": "Matt"}, {"gm": ["Sam", "Matt"]}, {"actors": {"Matt": "Orc"}}])
def test_a_name_that_is_no_speaker_is_an_error_that_lists_the_speakers(options):
    with pytest.raises(InputError, match="the speakers are 'Mira', 'Tobin', 'Sam'"):
        extract_links(LINES, **options)


def test_only_the_actors_have_intents():
    assert [link.actor for link in extract_links(LINES, "Sam", actors={"Tobin": ["Brother Ash", "Ash"]})] == [
        "Brother Ash"
    ] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"klocal": 3}, "did you mean 'k_local'"),
        ({"k_local": 0}, "k_local cannot be 0"),
        ({"k_local": True}, "k_local cannot be True"),
        ({"weak_threshold": float("nan")}, "weak_threshold cannot be nan"),
        ({"idf": "yes"}, "idf cannot be 'yes'"),
        ({"gm": []}, "gm cannot be"),
        ({"gm": 3}, "gm cannot be 3"),
        ({"detect": ["fights"]}, "detect cannot be"),
        ({"exclude": [(5, 2)]}, "start <= end"),
        ({"exclude": (2, 5)}, "exclude cannot be"),
        ({"actors": ["Mira"]}, "actors must be a mapping"),
        ({"cues": {"combats": []}}, "did you mean 'combat'"),
        ({"cues": {"combat": [1]}}, "cues cannot be"),
        ({"session_id": 1}, "session_id must be a string"),
        ({"mask": [True] * 7}, "must be an EligibilityMask"),
        ({"mask": build_eligibility_mask("ab")}, "for 2 lines, but the transcript has 7"),
        ({"mask": EligibilityMask("s", (False,) * 7, ())}, "disagree"),
        ({"lines": "game.vtt"}, "read_transcript"),
        ({"lines": [LINES[0], ("Sam", "Hello.")]}, r"lines\[1\]"),
        ({"lines": [Line("Sam", None)]}, r"lines\[0\]"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        extract_links(**{"lines": LINES, **options})


def test_settings_made_directly_are_checked_too():
    with pytest.raises(InputError, match="steepness"):
        LinkSettings(steepness=-1)


@pytest.mark.parametrize(
    ("options", "given"),
    [
        ({}, {}),
        ({"gm": "Sam", "k_local": 8, "idf": None, "half_distance": 2}, {"gm": ["Sam"]}),
        ({"k_local": 8, "detect": ()}, {"k_local": 8, "detect": []}),
        ({"exclude": [(0, 1), ExcludedRange(4, 4, "noise")]}, {"exclude": [[0, 1, "ooc_hard"], [4, 4, "noise"]]}),
        (
            {"actors": {"Mira": "M"}, "cues": {"ooc": {"b", "a"}}},
            {"actors": {"Mira": ["M"]}, "cues": {"ooc": ["a", "b"]}},
        ),
    ],
)
def test_the_given_options_are_json_that_makes_the_same_settings(options, given):
    settings = LinkSettings.of(**options)
    assert settings.given() == given
    assert LinkSettings.of(**json.loads(json.dumps(given))) == settings


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def test_stats_count_coverage_and_distances():
    stats = as_json(link_stats(extract_links(LINES, "Sam", yield_to_nearer=False, exclude=[(3, 3, "noise")])))
    assert (stats["lines"], stats["eligible_lines"], stats["excluded_lines"]) == (7, 6, {"ooc_hard": 1, "noise": 1})
    assert [tuple(row.values()) for row in [stats["total"], *stats["by_strength"], *stats["by_actor"]]] == [
        (None, None, 4, 3),
        (None, "strong", 2, 1),
        (None, "weak", 2, 2),
        ("Mira", "strong", 1, 1),
        ("Mira", "weak", 1, 1),
        ("Tobin", "strong", 1, 0),
        ("Tobin", "weak", 1, 1),
    ]
    assert stats["distances"] == [{"distance": 1, "strong": 0, "weak": 1}, {"distance": 2, "strong": 1, "weak": 1}]


def test_a_line_is_contested_by_those_that_won_it_or_would_have():
    contested = as_json(contested_lines(extract_links(LINES, "Sam", yield_to_nearer=False)))
    assert {line["index"]: [(bid["index"], bid["won"]) for bid in line["bids"]] for line in contested} == {
        2: [(0, True), (1, False)],
        6: [(4, True), (5, True)],
    }


def test_a_second_choice_is_no_bid():
    lines = [Line("Mira", "Is it dark?"), Line("Sam", "Very."), Line("Tobin", "Is it cold?"), Line("Sam", "Bitterly.")]
    assert contested_lines(extract_links(lines, "Sam")) == []


def test_an_unclaimed_strong_intent_comes_with_its_reason():
    (intent,) = unclaimed_strong_intents(extract_links(LINES, "Sam"))
    assert (intent.index, intent.actor, intent.reason, intent.best_index) == (1, "Tobin", "strong_precedence", 2)


def test_the_trace_shows_every_decision():
    assert "\n".join(render_trace(extract_links(LINES[:4], "Sam", actors={"Mira": "Mira", "Tobin": "Ash"}))) == (
        """\
[L0000] Mira
  "I open the door."
  ├─ INTENT (strong, declare)
  ├─ Eligible: true
  ├─ Candidates (K=8):
  │    [L0002] Sam "The door opens."
  │      dist=2  dScore=0.500  lex=0.50  ans=0.00  uptake=0.25
  │      final=0.875 ✓ CLAIMED
  ├─ CLAIMED: [L0002] (deterministic)
  └─ Reason: best_score

[L0001] Tobin (Ash)
  "I hide."
  ├─ INTENT (strong, declare)
  ├─ Eligible: true
  ├─ Candidates (K=8):
  │    [L0002] Sam "The door opens."
  │      dist=1  dScore=0.821  lex=0.00  ans=0.00
  │      final=0.821 (taken by [L0000])
  ├─ UNCLAIMED
  └─ Reason: strong_precedence

[L0002] Sam
  "The door opens."
  ├─ CONSEQUENCE of [L0000]
  ├─ CONTESTED: [L0000] strong 0.875 won, [L0001] strong 0.821 lost

── EXCLUDED [L0003]: ooc_hard ──

[L0003] Mira (excluded)
  "(ooc) One moment."

Unclaimed Strong Intents (1)
  [L0001] Ash "I hide.": strong_precedence"""
    )


def test_text_cannot_move_the_cursor_or_forge_a_line_of_the_trace():
    nasty = "\x1b[2J\r\n\x9b\u2028\u202e\ud800"
    trace = list(
        render_trace(extract_links([Line("Mira" + nasty, "I hide. " + nasty), Line("Sam", nasty + "ok")], "Sam"))
    )
    assert all(line.isprintable() for line in trace)
    assert trace[0] == r"[L0000] Mira\x1b[2J\r\n\x9b\u2028\u202e\ud800"
