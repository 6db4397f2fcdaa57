import pytest

from pybrain.language import FactExtractor
from pybrain.records import Declaration, Entry, Event, Fact, Rule

LIKES = Fact("Ann", "LIKES", "Bob")
TIMEOUT = Fact("session", "TIMEOUT", "30 minutes")
CATS_PURR = Rule((Fact("?x", "IS_A", "cat"),), Fact("?x", "DOES", "purr"))


def fault(record, text, span=None, referents=()):
    return FactExtractor().validate(Entry(record=record, text=text, span=span), referents)


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (LIKES, "Ever since school, Ann has liked Bob."),
        (LIKES, "Bob, our host, is liked by Ann."),
        (Fact("Ann", "IS_A", "doctor"), "Ann, a doctor from Leeds, came in."),
        (Fact("Ann", "LIKES", "Bob", negated=True), "Ann, sadly, doesn't like Bob."),
        (TIMEOUT, "Each session gets a timeout of thirty minutes."),
        (Event("Ann", "dies"), "Ann died in her sleep."),
        (CATS_PURR, "Like it or not, cats purr."),
    ],
)
def test_a_proposal_that_its_sentence_holds_passes_though_the_grammar_cannot_read_it(record, text):
    assert fault(record, text) is None


@pytest.mark.parametrize(
    ("record", "text", "cause"),
    [
        (LIKES, "Ann likes Bobby.", "'Bob' is not in the span"),
        (LIKES, "Ann met Bob.", "nothing in the span says LIKES"),
        (LIKES, "Bob likes Ann.", "as the subject"),
        (LIKES, "Ann is liked by Bob.", "as the subject"),
        (LIKES, "Ann doesn't like Bob.", "a denial that the fact leaves out"),
        (Fact("Ann", "LIKES", "Bob", negated=True), "Ann likes Bob.", "denies nothing"),
        (LIKES, "Ann probably likes Bob.", "'probably'"),
        (LIKES, "Zed says that Ann likes Bob.", "'says'"),
        (LIKES, "If it rains, Ann likes Bob.", "has a condition"),
        (LIKES, "Ann likes Bob?", "is a question"),
        (Fact("Ann", "IS_A", "doctor"), "Ann met a doctor.", "does not say what"),
        (Fact("Ann", "IS_A", "doctor"), "Ann is angry with a doctor.", "does not say what"),
        (TIMEOUT, "The session timeout is 300 minutes.", "'30 minutes' is not in the span"),
        (TIMEOUT, "The session timeout is 30 seconds.", "'30 minutes' is not in the span"),
        (TIMEOUT, "The session timeout is 30 minutes in version 2.", "leaves out the version 2"),
        (Fact("Ann", "IS", "rich", qualifiers={"version": "3"}), "Ann is rich.", "does not give the version 3"),
        (CATS_PURR, "Some cats purr.", "'Some'"),
        (CATS_PURR, "Cats do not purr.", "a denial that the rule leaves out"),
        (Declaration("LIKES", "transitive"), "Ann likes Bob.", "does not call LIKES transitive"),
        (Event("Ann", "dies"), "Ann nearly died.", "denial"),
        (Event("Ann", "picks_up", "key"), "Ann took the fake key, sadly.", "it says Ann picks_up fake key"),
        ("Ann", "Ann died.", "not str"),
    ],
)
def test_a_proposal_that_its_sentence_does_not_hold_is_refused_with_the_cause(record, text, cause):
    assert cause in fault(record, text)


@pytest.mark.parametrize(
    ("text", "span", "cause"),
    [
        ("Ann likes Bob.", (0, 99), "not within"),
        ("Ann likes Bobby.", (0, 13), "cuts a word"),
        ("Ann likes Bob.", (4, 13), "'Ann' is not in the span"),
        ("Perhaps Ann likes Bob.", (8, 21), "'Perhaps'"),
        ("It is not true that Ann likes Bob.", (20, 33), "denial"),
    ],
)
def test_a_span_cannot_be_cut_to_fit(text, span, cause):
    assert cause in fault(LIKES, text, span)


def test_a_pronoun_stands_only_for_the_referents_that_are_given():
    assert fault(LIKES, "She likes Bob.", referents=["Ann"]) is None
    assert "'Ann' is not in the span" in fault(LIKES, "She likes Bob.")
