import pytest

from pybrain import Fact


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("The door is open. The door is closed.", "Is the door open?"),
        ("The server is online. The server is offline.", "Is the server online?"),
        ("Ann is happy. Ann is unhappy.", "Is Ann happy?"),
        ("Ann likes tea. Ann hates tea.", "Does Ann like tea?"),
        ("Ann lives in Paris. Ann lives in Rome.", "Does Ann live in Paris?"),
        ("Ann lives in Paris. Ann moved to Rome.", "Who lives in Paris?"),
        ("Ann works at Acme. Ann left Acme.", "Does Ann work at Acme?"),
        ("If the door is open then Ann is cold. The door is open. The door is closed.", "Is Ann cold?"),
    ],
)
def test_a_later_sentence_makes_a_fact_that_it_outdates_plausible(brain, story, question):
    last = brain.tell(story).steps[-1]
    answer = brain.ask(question)
    assert (answer.truth, answer.reason, answer.evidence[-1].step) == ("PLAUSIBLE", "outdated", last)
    assert brain.ask(question, at=last - 1).truth == "TRUE_CERTAIN"
    brain.retract(last)
    assert brain.ask(question).truth == "TRUE_CERTAIN"


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("The door is open. The door is closed.", "Is the door closed?"),
        ("The door is open. The door is closed. The door is open.", "Is the door open?"),
        ("The door is open. The door is red. The gate is closed.", "Is the door open?"),
        ("Ann likes tea. Ann hates milk. Ann likes coffee.", "Does Ann like tea?"),
        ("Ann lives in Paris. Ann went to Rome.", "Does Ann live in Paris?"),
        ("Ann works at Acme. Ann left the kitchen.", "Does Ann work at Acme?"),
    ],
)
def test_other_later_sentences_leave_a_fact_certain(brain, story, question):
    brain.tell(story)
    assert brain.ask(question).truth == "TRUE_CERTAIN"


def test_facts_that_were_given_as_records_may_have_several_values(brain):
    brain.tell("Bob is tall.")
    brain.extend([Fact("Ann", "WORKS_AT", "Acme"), Fact("Ann", "WORKS_AT", "Initech")])
    assert brain.ask("Does Ann work at Acme?").truth == "TRUE_CERTAIN"
