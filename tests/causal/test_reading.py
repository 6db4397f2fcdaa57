"""What is made of a single line: its plain form, its intent, and the kind of answer that it gives."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pybrain import Line, extract_links
from pybrain.causal import DEFAULT_CUES
from pybrain.causal.replies import refuses
from pybrain.causal.words import any_of, plain, plain_lines

INTENTS = {
    "declare": """I open the door. | i open the door | *I open the door* | I’ll take it. | Okay, so I go north.
        | That's odd. I'm going to knock. | We're going to follow him. | I want to see if it's locked.
        | I'd like to buy a sword | I'm going to the cellar. | I'm just going to sneak in. | I'll be watching the door.
        | I quietly pick the lock. | I fly over. | I, uh, open the door. | I think I'll take the left.
        | Tobin and I go north. | As we walk I keep watch. | I do a backflip. | Let me check the door.
        | I open the door, what do I see? | Mira opens the door. | I feed the horse.
        | I'm going to, before we leave, search the desk. | Gonna check the door. | I have a look around.""",
    "propose": "Let's find that boat. | We should leave. | Why don't we split up? | I say we run.",
    "request": """Can I pick the lock? | Wait, may I cast a spell? | Please open the gate. | Insight check.
        | Could you help us?""",
    "question": """Is it locked? | is it locked | so what do i see | Sam, how far is it | We go left?
        | Should we hide?
        | We go left, right? | If I open it, what happens? | Can you hear it? | Could you repeat that?
        | Où est la clé ? | 鍵はどこ？""",
    None: """I think it's a trap. | I know. | I feel sick. | I really love it. | I have a rope. | I do. | I will.
        | I opened it yesterday. | I took it. | I don't open it. | I will not go. | I'm kidding. | I'm a wizard.
        | I'm going to be sick. | I'm just going to be honest. | I should have come. | I'm going to--
        | He said I open doors badly. | Please. | Yes please, thanks. | Mira is tired. | Mira thinks so.
        | Tobin opens the door. | What? | Really? Wow. | That's odd, you know? | What a mess. | Anyone can do that.
        | See https://example.com/a?b=1 | (laughs) | ... | I roll with advantage. | I'll be right back.""",
}


def intent_of(text, gm="Sam", **options):
    links = extract_links([Line("Mira", text), Line("Sam", "All right.")], gm, **options)
    return links[0].intent_type if links else None


@pytest.mark.parametrize(
    ("text", "kind"), [(text.strip(), kind) for kind, texts in INTENTS.items() for text in texts.split("|")]
)
def test_intents_are_found_at_the_start_of_any_clause(text, kind):
    assert intent_of(text) == kind


def test_the_present_continuous_declares_only_what_the_game_master_takes_up():
    assert intent_of("I'm searching the desk.") == "declare"
    assert extract_links([Line("Mira", "I'm waiting."), Line("Tobin", "Sorry."), Line("Sam", "It rains.")], "Sam") == []


def test_without_a_game_master_whatever_asks_for_an_answer_is_a_question():
    assert intent_of("Can you restart it?", None) == "request"
    assert intent_of("Can you tell me why?", None) == intent_of("Can you hear me?", None) == "question"
    assert intent_of("Can I get a refund?", None) == intent_of("I'll restart it. Is that safe?", None) == "question"
    assert intent_of("I'll restart it.", None) == "declare"


def test_a_cue_list_can_be_replaced_and_its_cues_are_no_patterns():
    assert intent_of("Ich öffne die Tür.") is None
    assert intent_of("Ich öffne die Tür.", cues={"declare": ["ICH"]}) == "declare"
    assert intent_of("I open the door.", cues={"declare": ["ich", ".*", "(i|we)+ x"]}) is None


def test_every_cue_list_may_be_empty():
    assert intent_of("I open the door. Is it dark?", cues=dict.fromkeys(DEFAULT_CUES, ())) == "question"


@pytest.mark.parametrize(
    ("intent", "reply", "kind"),
    [
        ("I search.", "You see a desk. Make an investigation check.", "roll"),
        ("I search.", "Go ahead and roll.", "roll"),
        ("I search.", "Barrels roll past as the guards check the gate.", "dm_statement"),
        ("I search.", "You find a rope, and you take it.", "information"),
        ("Is it dark?", "Yes, very.", "information"),
        ("I push.", "The door swings open, and you see a hall.", "deterministic"),
        ("I offer gold.", "The miller agrees.", "commitment"),
    ],
)
def test_a_consequence_has_the_kind_of_its_cue(intent, reply, kind):
    assert extract_links([Line("Mira", intent), Line("Sam", reply)], "Sam")[0].consequence_type == kind


@pytest.mark.parametrize(
    "reply",
    ["No.", "You can't.", "You can’t.", "It's locked.", "You try, but it holds.", "Make a strength check.", "Roll.",
     "Are you sure?", "It is too heavy.", "The guard stops you.", "It does not budge.", "Tobin gets there first.",
     "As you reach for it, a bell rings.", "It is out of reach.", '"Hands off!"', "Hold on.", "(laughs)", "",
     "The guard has the key.", "It is behind glass.", "Your hands are tied.", "The key turns to dust.",
     "Hmm.", "Нет."],
)  # fmt: skip
def test_a_reply_that_refuses_or_leaves_it_open_refuses(reply):
    assert refuses(reply) is True


@pytest.mark.parametrize(
    "reply",
    ["Okay.", "You take it.", "Now you have it.", "Nott nods.", "The key is cold, and stamped with a heron.",
     "A light burns at the landing. And that is where we will stop tonight."],
)  # fmt: skip
def test_a_reply_that_lets_it_happen_does_not_refuse(reply):
    assert refuses(reply) is False


def test_the_plain_form_keeps_words_and_three_marks():
    assert plain("Okay -- I’ll 'go'!\n(ÉTÉ) a_b\ud800?") == " . okay , i'll go . . , été , a b ? "


@given(st.lists(st.text(st.sampled_from("aB'’é .,?-:/\n\x00ÿ\ud800"), max_size=12), max_size=6))
def test_lines_made_plain_together_are_as_each_alone(texts):
    lines = plain_lines(texts)
    assert lines == [plain(text) for text in texts]
    assert all(re.fullmatch(r" \. (?:[^ ]+ )*", line) for line in lines)


@given(st.lists(st.text("ab. ", min_size=1, max_size=4), max_size=8), st.text("ab. ", max_size=6))
def test_a_trie_matches_the_longest_phrase(phrases, text):
    match = re.match(any_of(phrases), text)
    assert (match and match[0]) == max(filter(text.startswith, phrases), key=len, default=None)


@pytest.mark.parametrize(
    "piece",
    ["a", "and ", "I think ", "I just ", "Mira is ", "is it, ", "what? ", "as we ", "“", "://", "(laughs) ",
     "don't roll initiative ", "ly"],
)  # fmt: skip
def test_a_huge_line_is_read_to_its_end(piece):
    """A pattern that took quadratic time would not finish."""
    huge = piece * (100_000 // len(piece))
    lines = [Line("Mira", huge + ". I open the door."), Line("Sam", f"You open it. {huge}. Make a stealth check.")]
    assert extract_links(lines, "Sam", match_addressees=True)[0].consequence_type == "roll"
    assert refuses(huge + ". It is locked.")
