from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pybrain import InputError, Line, extract_links
from pybrain.causal import (
    ExcludedRange,
    build_eligibility_mask,
    count_consecutive_eligible,
    find_next_eligible_line,
    get_exclusion_reasons,
    is_line_eligible,
)

CHAT = ["Mira: Nice weather."]
BLOWS = ["Mira: I attack.", "Sam: That hits."]


def excluded(*turns, gm="Sam", **options):
    lines = [Line(*turn.split(": ", 1)) if isinstance(turn, str) else turn for turn in turns]
    return [(span.start, span.end, span.reason) for span in extract_links(lines, gm, **options).mask.excluded_ranges]


@given(
    st.integers(0, 12),
    st.lists(st.tuples(st.integers(0, 14), st.integers(0, 4), st.sampled_from(["combat", "noise"])), max_size=5),
    st.integers(-2, 14),
    st.integers(0, 6),
)
def test_the_mask_functions_agree_with_the_ranges(size, spans, at, reach):
    mask = build_eligibility_mask(range(size), [ExcludedRange(start, start + more, why) for start, more, why in spans])
    reasons = {why for start, more, why in spans if start <= at <= start + more and at < size}
    free = [i for i in range(size) if not any(start <= i <= start + more for start, more, _ in spans)]

    assert is_line_eligible(mask, at) == (at in free)
    assert sorted(get_exclusion_reasons(mask, at)) == sorted(reasons)
    assert find_next_eligible_line(mask, at, reach) == min((i for i in free if at <= i < at + reach), default=None)
    assert find_next_eligible_line(mask, at) == min((i for i in free if at <= i), default=None)
    assert count_consecutive_eligible(mask, at) == min(n for n in range(20) if at + n not in free)


@pytest.mark.parametrize("arguments", [(3, 2), (-1, 2), (1.0, 2), (True, 2), (1, 2, "boring")])
def test_a_bad_range_is_refused(arguments):
    with pytest.raises(InputError):
        ExcludedRange(*arguments)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("(ooc) hi", "ooc_hard"), ("OOC: hi", "ooc_hard"), ("Fine. [OOC] hi", "ooc_hard"), ("((hi))", "ooc_hard"),
     ("You're muted.", "ooc_soft"), ("", "noise"), ("[inaudible]", "noise"), ("Music!", None), ("(laughs)", None),
     ("That is out of character for him.", None)],
)  # fmt: skip
def test_a_single_line_is_excluded_by_its_mark(text, reason):
    assert excluded("Sam: Hello.", f"Mira: {text}") == ([(1, 1, reason)] if reason else [])


@pytest.mark.parametrize("recap", ["Last time, you reached the mill.", "So, when we left off, it was raining."])
def test_what_precedes_the_recap_is_out_of_character(recap):
    assert excluded(*CHAT * 3, f"Sam: {recap}", *CHAT) == [(0, 2, "ooc_hard")]


def test_announcements_are_out_of_character_even_where_no_recap_follows():
    notices = ["Sam: First, a word from our sponsor.", "Mira: I'll read it.", "Sam: The podcast is out on Monday."]
    assert excluded(*notices, "Sam: It rains on the harbour.", *CHAT) == [(0, 2, "ooc_hard")]
    assert excluded(*notices, *CHAT, "Sam: And welcome back.", *CHAT) == [(0, 3, "ooc_hard")]
    assert excluded(*CHAT, "Sam: Your sponsor is the duke.", *CHAT) == []


def test_a_true_recap_outranks_an_earlier_last_week():
    assert excluded(*CHAT, "Sam: Last week we sold shirts.", *CHAT, "Sam: Last we left off, it rained.") == [
        (0, 2, "ooc_hard")
    ]


@pytest.mark.parametrize(
    "turns",
    [
        ["Sam: You see a door.", *CHAT, "Sam: Last time, it was shut."],
        [*CHAT, 'Sam: "Last time, you paid."'],
        [*CHAT, "Mira: Last time, we ran.", "Sam: True."],
        [*CHAT * 300, "Sam: Last we left off, it rained."],
        [*CHAT, 'Sam: "Let\'s take a break," she says.', *CHAT, "Sam: Welcome back."],
        ["Mira: I rest.", "Sam: You stop to take a break.", *CHAT, "Sam: Welcome back."],
        ["Sam: No need to roll initiative yet.", *CHAT],
        ["Mira: Do we roll initiative?", "Sam: Later."],
        ["Sam: The trap hits, for six piercing damage, and the second attack misses.", *CHAT],
    ],
)
def test_cues_out_of_place_exclude_nothing(turns):
    assert excluded(*turns) == []


def test_a_break_lasts_until_play_resumes():
    assert excluded(*CHAT, "Sam: Okay, let's take a break.", *CHAT * 2, "Sam: We're back.") == [
        (1, 1, "transition"),
        (2, 3, "ooc_hard"),
    ]


def test_a_line_that_narrates_before_it_calls_a_break_still_answers():
    assert excluded("Mira: I knock.", "Sam: It opens. Let's take a break.", *CHAT, "Sam: Welcome back.") == [
        (2, 2, "ooc_hard")
    ]


def test_a_break_without_a_welcome_ends_after_a_long_silence_or_is_no_break():
    turns = [("Sam", "Let's take five.", 0), ("Mira", "Tea?", 1), ("Mira", "Hello.", 9), ("Sam", "Night falls.", 10)]
    timed = [Line(who, text, time=datetime(2025, 1, 1) + timedelta(minutes=minute)) for who, text, minute in turns]
    assert excluded(*timed) == [(0, 0, "transition"), (1, 1, "ooc_hard")]
    assert excluded(*(Line(who, text) for who, text, _ in turns)) == [(0, 0, "transition")]


def test_the_talk_after_the_end_is_excluded_unless_play_goes_on():
    ending = ["Sam: Dawn comes. That's where we'll stop.", *CHAT * 2]
    assert excluded(*ending) == [(1, 2, "ooc_soft")]
    assert excluded(*ending, "Sam: You see a rider.") == []


def test_a_change_of_scene_is_a_transition():
    assert excluded("Mira: I wait.", "Sam: Meanwhile, at the mill.") == [(1, 1, "transition")]


def test_combat_runs_from_initiative_until_its_terms_stop_recurring():
    turns = [*CHAT, "Sam: Roll initiative!", *CHAT * 30, *BLOWS, *CHAT * 20, "Mira: So much damage.", *CHAT * 80]
    assert excluded(*turns) == [(1, 33, "combat")]


def test_a_fight_that_was_called_lasts_a_round_without_any_term():
    assert excluded("Sam: Roll initiative!", *CHAT * 30) == [(0, 11, "combat")]


def test_a_dense_run_of_terms_is_combat_without_a_call():
    assert excluded(*CHAT, *BLOWS * 3, *CHAT * 12) == [(1, 6, "combat")]
    assert excluded(*[*BLOWS, *CHAT * 10] * 6) == []


def test_a_fight_lasts_to_the_end_of_a_transcript_that_is_cut_off_in_it():
    fight = ["Sam: Roll initiative!", *BLOWS, *CHAT * 20, "Sam: Mira, your turn.", "Mira: I run.", "Sam: You slip."]
    assert excluded(*fight) == [(0, 25, "combat")]
    assert excluded(*fight, *CHAT * 12) == [(0, 11, "combat")]


def test_the_game_master_can_end_combat():
    fight = ["Sam: Roll for initiative.", *BLOWS, *CHAT, "Sam: We are out of initiative.", *CHAT]
    assert excluded(*fight * 2) == [(0, 4, "combat"), (6, 10, "combat")]


def test_users_choose_the_reasons_the_cues_and_ranges_of_their_own():
    turns = ["Sam: Roll initiative.", *BLOWS, "Mira: (ooc) hi", "Sam: Zu den Waffen!"]
    assert excluded(*turns, detect=["ooc_hard"], exclude=[(4, 99, "noise")]) == [(3, 3, "ooc_hard"), (4, 4, "noise")]
    assert excluded(*turns, detect="combat", cues={"initiative": ["zu den Waffen"]}) == [(4, 4, "combat")]


def test_a_chat_has_no_fights_or_breaks():
    assert excluded(*BLOWS * 5, "Sam: Let's take a break.", "Mira: brb", "Sam: We're back.", gm=None) == []
