import pytest

from pybrain import Brain, Truth


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        ("Ann works at Acme.", "Where does Ann work?", "Acme"),
        ("Bob lives in Oslo.", "Where does Bob live?", "Oslo"),
        ("Owls live in barns.", "Where do owls live?", "barns"),
    ],
)
def test_where_finds_the_one_stored_preposition(text, question, value):
    brain = Brain()
    brain.tell(text)
    answer = brain.ask(question)
    assert (answer.value, answer.truth) == (value, Truth.PLAUSIBLE)


def test_where_does_not_choose_between_two_stored_relations():
    brain = Brain()
    brain.tell("Ann works at Acme. Ann works in Oslo. Bob works for Ann.")
    assert brain.ask("Where does Ann work?").reason == "ambiguous_relation"
    assert brain.ask("Where does Ann work in?").value == "Oslo"
    assert brain.ask("Where does Bob work?").reason == "no_evidence"
