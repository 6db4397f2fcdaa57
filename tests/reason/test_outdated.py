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
        ("Priya owns billing. Marco owns billing.", "Does Priya own billing?"),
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


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        ("Priya owns billing.", "Marco owns billing.", "Does Priya own billing?"),
        ("Priya owns the billing service.", "Marco owns Billing.", "Who owns the billing service?"),
        ("Priya owns billing.", "The owner of billing is Marco.", "Who owns billing?"),
        ("Priya owns billing.", "Bob took over billing.", "Who owns billing?"),
        ("Priya owns billing.", "Priya left.", "Who owns billing?"),
        ("Ann manages Bob.", "Bob reports to Cy.", "Who manages Bob?"),
        ("Ann is the lead of search.", "Cy is the lead of search.", "Is Ann the lead of search?"),
        ("Ann is on call.", "Bob is on call.", "Who is on call?"),
        ("Dana lives in York.", "Dana lives in New York.", "Does Dana live in York?"),
        ("Dana lives in Leeds.", "Dana Smith lives in York.", "Does Dana live in Leeds?"),
        ("Dana lives in Leeds.", "Not any more.", "Does Dana live in Leeds?"),
        ("Dana works at Acme.", "Dana works for Initech.", "Does Dana work at Acme?"),
        ("Dana works at Acme.", "Dana is retired.", "Does Dana work at Acme?"),
        ("Dana is a student.", "Dana is a nurse.", "Is Dana a student?"),
        ("Dana has a dog.", "The dog died.", "Does Dana have a dog?"),
        ("Dana owns a bike.", "Dana gave the bike to Sam.", "Does Dana own a bike?"),
        ("Dana needs milk.", "Dana bought milk.", "Does Dana need milk?"),
        ("Bob is married to Ann.", "Ann is married to Cy.", "Is Bob married to Ann?"),
        ("The project uses npm.", "The project uses pnpm.", "Does the project use npm?"),
        ("The project uses npm.", "We dropped that.", "Does the project use npm?"),
        ("The project uses npm.", "Bob is tall. We switched to pnpm.", "Does the project use npm?"),
        ("The API depends on Redis.", "Redis is deprecated.", "What does the API depend on?"),
        ("The key is under the mat.", "The key is behind the pot.", "Is the key under the mat?"),
        ("The key is under the mat.", "Ann took the key.", "Is the key under the mat?"),
        ("The key is on the table.", "The key is in the drawer.", "Is the key on the table?"),
        ("Ann is a member of Platform.", "Ann is a member of Search.", "Is Ann a member of Platform?"),
        ("The build is red.", "The build is green.", "Is the build red?"),
        ("The tests pass.", "The tests fail.", "Do the tests pass?"),
        ("Tests run on Jenkins.", "Tests run on CircleCI.", "Do tests run on Jenkins?"),
        ("Services use Postgres. Billing is a service.", "Billing uses MySQL.", "Does Billing use Postgres?"),
    ],
)
def test_what_is_told_at_another_time_may_replace_a_fact(brain, earlier, later, question):
    brain.tell(earlier, source="chat")
    assert brain.ask(question).truth == "TRUE_CERTAIN"
    steps = brain.tell(later, source="chat").steps
    answer = brain.ask(question)
    assert (answer.truth, answer.evidence[-1].step in steps) == ("PLAUSIBLE", True)
    brain.tell(earlier, source="chat")
    if "owner" not in later and "Who" not in question:
        assert brain.ask(question).truth == "TRUE_CERTAIN"


@pytest.mark.parametrize(
    ("tellings", "question"),
    [
        (["The project uses npm. The project uses Docker."], "What does the project use?"),
        (["The project uses npm.", "The project also uses Docker."], "What does the project use?"),
        (["The api uses Postgres.", "The worker uses Postgres."], "What uses Postgres?"),
        (["Dana likes tea.", "Dana likes coffee."], "What does Dana like?"),
        (["Dana lives in Leeds.", "Sam lives in Leeds."], "Who lives in Leeds?"),
        (["Dana owns a car.", "Sam owns a car."], "Who owns a car?"),
        (["Ann reports to Cy.", "Bob reports to Cy."], "Who reports to Cy?"),
        (["Bob is married to Ann.", "Ann is married to Bob."], "Is Bob married to Ann?"),
        (["Ann is tall.", "Ann is kind."], "Is Ann tall?"),
        (["Cats are animals.", "Cats are pets."], "Are cats animals?"),
        (["Ann is tall.", "Oh, what a day."], "Is Ann tall?"),
    ],
)
def test_facts_that_plainly_hold_together_stay_certain(brain, tellings, question):
    for text in tellings:
        brain.tell(text)
    assert brain.ask(question).truth == "TRUE_CERTAIN"


def test_a_list_is_not_certain_if_an_earlier_unread_sentence_may_add_to_it(brain):
    brain.tell("Dana, poor thing, is allergic to peanuts. Sam is allergic to peanuts.")
    assert brain.ask("Who is allergic to peanuts?").reason == "unread_sentence"


def test_a_fact_whose_object_is_empty_is_answered_beside_told_facts(brain):
    brain.tell("Bob is tall.")
    brain.append(Fact("box", "NOTE", ""))
    answer = brain.ask("What is the note of box?")
    assert (answer.truth, answer.value) == ("TRUE_CERTAIN", "")


def test_facts_that_were_given_as_records_may_have_several_values(brain):
    brain.tell("Bob is tall.")
    brain.extend([Fact("Ann", "WORKS_AT", "Acme"), Fact("Ann", "WORKS_AT", "Initech")])
    assert brain.ask("Does Ann work at Acme?").truth == "TRUE_CERTAIN"


@pytest.mark.parametrize(
    ("story", "question", "reason"),
    [
        ("Cy lives in Kreuzberg. Jo lives in Berlin.", "Who lives in Berlin?", "alternatives"),
        ("Cy lives in Kreuzberg. Jo lives in Berlin.", "Does Jo live in Berlin?", None),
        ("Nadia owns a Honda Jazz. Nadia sold the Jazz to Kwame.", "What does Nadia own?", "outdated"),
        ("Ann is on call. Ann handed the phone to Bob.", "Who is on call?", "outdated"),
        ("The base branch is dev. Cy left. The team renamed dev.", "What is the base branch?", "unread_sentence"),
        ("The max file size is 10 MB. Cy left. Files got bigger.", "What is the max file size?", "unread_sentence"),
        ("The pool size is 20. Actually 25.", "What is the pool size?", "unread_sentence"),
        ("The pipeline is frozen. Ann lifted the freeze.", "Is the pipeline frozen?", "unread_sentence"),
        ("Meg's nickname is Peg. Peg likes tea. Meg likes jam.", "What does Meg like?", "short_name"),
        ("Meg's nickname is Peg. Meg likes jam.", "What does Meg like?", None),
        ("Ann is the chair. Cy left. Ann and Bob swapped.", "Who is the chair?", "unread_sentence"),
        ("The runtime of the api is 3.12.", "Is the runtime of the api less than 3.9?", "compared_versions"),
        ("The price of the tea is 3.12.", "Is the price of the tea less than 3.9?", None),
    ],
)
def test_what_the_words_leave_open_is_plausible(brain, story, question, reason):
    brain.tell(story)
    answer = brain.ask(question)
    assert (answer.verdict, answer.reason) == ("supported", reason)


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        ("Ann wants a bike.", "Ann owns a bike.", "Does Ann want a bike?"),
        ("Ann has a cold.", "Ann is healthy.", "Does Ann have a cold?"),
        ("Ann is single.", "Ann is married to Bob.", "Is Ann single?"),
    ],
)
def test_a_fact_may_be_outdated_in_other_words(brain, earlier, later, question):
    brain.tell(earlier)
    brain.tell(later)
    assert brain.ask(question).reason == "outdated"
