import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from pybrain import Brain
from pybrain.errors import InputError
from pybrain.language import Grammar, StoryReader
from pybrain.language.questions import parse_question
from pybrain.model.queries import LastEvent, Question
from pybrain.records import Event, Unread


def test_a_new_verb_for_a_built_in_action_is_read_in_every_tense(read):
    grammar = Grammar().extended(verbs={"beam|warp [up] to {place}": "moves_to"})
    story = "Ann beamed up to the bridge. Ann warps to the bridge. Ann has beamed to the bridge."
    assert read(story, grammar) == ["Ann | moves_to | bridge"] * 3
    assert read(story) == ["?", "Ann WARPS_TO bridge", "?"]


def test_a_verb_for_an_action_of_ones_own_can_be_told_and_asked_about(read):
    grammar = Grammar().extended(verbs={"show {item} to {person}": "shows"})
    assert read("Ann has shown the map to Bob.", grammar) == ["Ann | shows | map | Bob"]
    assert parse_question("What did Ann show to Bob?", grammar) == Question(
        LastEvent("object", ("shows",), "Ann", None, "Bob")
    )


def test_an_added_verb_takes_the_irregular_forms_that_are_given(read):
    grammar = Grammar().extended(verbs={"tread to {place}": "moves_to"}, irregular={"tread": ("trod", "trodden")})
    assert read("Ann trod to the hall. Ann has trodden to the hall.", grammar) == ["Ann | moves_to | hall"] * 2


def test_a_phrase_may_mean_events_with_the_slots_in_any_role(read):
    grammar = Grammar().extended(verbs={"lock {object}": (Event("{object}", "sets", "state", value="locked"),)})
    assert read("Ann locked the door.", grammar) == ["door | sets | state | locked"]


def test_an_added_phrase_wins_over_a_built_in_one(read):
    grammar = Grammar().extended(verbs={"drop {item}": "destroys"})
    assert read("Ann dropped the vase.", grammar) == ["Ann | destroys | vase"]


def test_added_words_decide_pronouns_and_kinds(read):
    grammar = Grammar().extended(
        names={"Oksana": "female"},
        titles={"Cmdr.": "male"},
        nouns={"airlock": "place", "oil can": "thing"},
        properties=["fuel"],
        asides=["without delay"],
    )
    story = "Cmdr. Vo took the oil can. Oksana left the airlock. He left without delay. The fuel of E7 is 3."
    assert read(story, grammar) == [
        "Cmdr. Vo | picks_up | oil can",
        "Oksana | exits | airlock",
        "Cmdr. Vo | exits",
        "E7 | sets | fuel | 3",
    ]


def test_a_grammar_cannot_be_changed():
    with pytest.raises(TypeError):
        Grammar().nouns["airlock"] = "place"
    with pytest.raises(AttributeError):
        Grammar().nouns = {}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"verbs": {"{place} beam": "moves_to"}}, "must start with a verb"),
        ({"verbs": {"beam to {planet}": "moves_to"}}, "cannot have {planet}"),
        ({"verbs": {"beam [up to {place}": "moves_to"}}, "brackets"),
        ({"verbs": {"swap {item} for {item2}": "swaps"}}, "two slots for one role"),
        ({"verbs": {"beam": (Event("{subject}", "moves_to", "{place}"),)}}, "has no {place}"),
        ({"verbs": {"beam": 3}}, "an action or a tuple of events"),
        ({"irregular": {"show": "shown"}}, "its past and its participle"),
        ({"nouns": {"airlock": "room"}}, "cannot be 'room'"),
        ({"asides": "anyhow"}, "list of strings"),
    ],
)
def test_a_wrong_table_is_refused_with_the_cause(tables, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        Grammar().extended(**tables)


VOCABULARY = """
    Ann Bob Zed A I Dr. J. the a her his she he it they them there went gave took left put is was has not either or
    and then to in of from with up key hall zorb status order 17 's , . ? " ' “ ” ( - * where who what did when
    at on t=5 step 2026-03-01 12:00 March STATE? entity= 李明 \u0301 İ ² now last
"""
WORDS = VOCABULARY.split()
OPENERS = ["Ann", "Ann gave", "The", "Where is", "Who", "When", "Is the", "What did Ann", "STATE?", '"', "İ"]


@pytest.mark.parametrize("seed", range(10))
def test_any_row_of_words_is_read_or_reported_and_none_is_lost(seed):
    chance = random.Random(seed)
    for _ in range(200):
        text = " ".join([chance.choice(OPENERS), *chance.choices(WORDS, k=chance.randint(0, 8))])
        entries = StoryReader().read([text])
        texts = [one.record.text if isinstance(one.record, Unread) else one.text for one in entries]
        assert set(" ".join(texts).split()) == set(text.split())
        with suppress(InputError):
            question = parse_question(text)
            assert question.query or question.explanation


def test_the_examples_in_the_manual_hold(read):
    page = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## (.+)\n((?:(?!^## ).*\n)*)", page, re.MULTILINE))

    def examples(title: str) -> list[str]:
        rows = [line for line in sections[title].splitlines() if line.startswith("|")]
        return [example for row in rows for example in re.findall(r"\*([^*]+)\*", row)]

    assert [one for one in examples("Sentences") if "?" in "".join(read(one))] == []
    assert [one for one in examples("What is left unread") if read(one) != ["?"]] == []
    assert [one for one in examples("Questions") if parse_question(one).query is None] == []
    assert [one for one in examples("Facts and rules") if Brain().tell(one).skipped] == []
    assert min(len(examples(title)) for title in sections) >= 10
