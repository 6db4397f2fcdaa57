"""An answer about a name that no event has does not deny the lines that have it."""

import pytest

from pybrain import Line


@pytest.fixture
def chat(brain):
    brain.extend([Line("Melanie", "My dog Oscar chewed the sofa."), Line("Caroline", "What a rascal.")])
    return brain


@pytest.mark.parametrize(
    ("question", "explanation"),
    [
        ("Where is Caroline?", "No event is about Caroline. Caroline speaks in stored lines, as at step 2."),
        ("Is Caroline a doctor?", "No event or fact is about Caroline. Caroline speaks in stored lines, as at step 2."),
        ("Where is Oscar?", "No event is about Oscar. Stored lines mention Oscar, as at step 1."),
        ("Where is Carol?", "No event is about Carol."),
    ],
)
def test_ask_says_what_is_missing_and_what_is_not(chat, question, explanation):
    answer = chat.ask(question)
    assert (answer.reason, answer.explanation) == ("entity_not_found", explanation)


def test_lines_that_do_not_count_at_the_moment_are_not_mentioned(chat):
    assert chat.ask("Where is Caroline?", at=1).explanation == "No event is about Caroline by then."
    chat.retract(2)
    assert chat.ask("Where is Caroline?").explanation == "No event is about Caroline."


def test_a_lookup_claims_no_more_than_it_has_looked_at(chat):
    assert chat.lookup("Caroline", "location").explanation == "No event is about Caroline."
