import subprocess
import sys

import pytest

from pybrain.language.questions import parse_question
from pybrain.model.queries import Claim, HasValue, IsIn, Lookup, Question, Select
from pybrain.model.wording import describe_record
from pybrain.records import Fact

CLAIMS = {
    "Is Tom a cat?|Tom is a cat.|Is it true that Tom is a cat?|Tom IS_A cat": "Tom IS_A cat",
    "Is the snowy owl kind?": "snowy owl IS kind",
    "The owl does not trust the vole.|Does the owl not trust the vole?": "not owl TRUSTS vole",
    "Does the snowy owl eat mice?": "snowy owl EATS mice",
    "Is the red cube below the green ball?": "red cube BELOW green ball",
    "Does the cup fit in the bag of nails?": "cup FITS_IN bag of nails",
    "Is the bag of nails bigger than the cup?": "bag of nails BIGGER_THAN cup",
    "Can Ann open the vault?|Is Ann able to open the vault?": "Ann CAN_OPEN vault",
    "Did Austen write Emma?": "Austen WRITES Emma",
    "Is every cat an animal?|Are cats animals?|Is a cat an animal?": "cat IS_A animal",
    "Is the token signed on the free plan?": "token IS signed (plan free)",
    "Is 5 greater than 3?|Is 5 > 3?": "5 GREATER_THAN 3",
    "Is 2 hours at least 90 minutes?": "not 2 hours LESS_THAN 90 minutes",
    "Is the timeout longer than the delay?": "timeout GREATER_THAN delay",
    "What is 3 plus 4?|What is 3 + 4?|3 + 4": "3 PLUS 4",
    "What is the limit divided by 2?": "limit DIVIDED_BY 2",
    "What is 2 hours in minutes?|How many minutes are in 2 hours?|Convert 2 hours to minutes.": (
        "2 hours CONVERTS_TO minutes"
    ),
}

SELECTIONS = {
    "What is west of the well?|What's to the west of the well?": "?answer WEST_OF well",
    "What is the barn west of?": "barn WEST_OF ?answer",
    "What is emily fond of?": "emily FOND_OF ?answer",
    "What are owls afraid of?": "owl AFRAID_OF ?answer",
    "Who can open the vault?": "?answer CAN_OPEN vault",
    "Who is a doctor?": "?answer IS_A doctor",
    "What is Tom?": "Tom IS_A ?answer",
    "Who does Ann report to?|To whom does Ann report?": "Ann REPORTS_TO ?answer",
    "Where does Ann work at?": "Ann WORKS_AT ?answer",
    "Where do owls come from?": "owl COMES_FROM ?answer",
    "Which birds can swim?": "?answer CAN swim; ?answer IS_A bird",
    "What is the timeout?|How long is the timeout?": "timeout HAS_VALUE ?answer",
    "How long has the lease been idle?|How long is the lease idle for?": "lease IDLE_FOR ?answer",
    "When do leases expire?|After how long does a lease expire?": "lease EXPIRES_AFTER ?answer",
    "How old is Ann?": "Ann AGE ?answer",
    "How many legs does a spider have?": "spider HAS_LEG_COUNT ?answer",
    "What is the timeout of the session in version 2.0?|In version 2.0, what is the session's timeout?": (
        "session TIMEOUT ?answer (version 2.0)"
    ),
}


def each(table):
    return [(wording, expected) for wordings, expected in table.items() for wording in wordings.split("|")]


@pytest.mark.parametrize(("text", "expected"), each(CLAIMS))
def test_a_question_of_yes_or_no_or_a_sum_is_a_claim(text, expected):
    query = parse_question(text).query
    assert (describe_record(query.fact), query.given) == (expected, ())


@pytest.mark.parametrize(("text", "expected"), each(SELECTIONS))
def test_a_question_with_a_gap_selects_what_fills_it(text, expected):
    query = parse_question(text).query
    assert ("; ".join(map(describe_record, query.patterns)), query.want) == (expected, ("?answer",))


@pytest.mark.parametrize("text", ["?x IS_A animal, ?x LIKES ?y", "?x is an animal and likes ?y"])
def test_variables_may_be_typed(text):
    assert parse_question(text).query == Select((Fact("?x", "IS_A", "animal"), Fact("?x", "LIKES", "?y")), ("?x", "?y"))


@pytest.mark.parametrize(
    "text",
    [
        "If the session is idle for 20 minutes in version 2.0, is the session expired?",
        "In version 2.0, if the session has been idle for 20 minutes, is it expired?",
        "Is the session expired in version 2.0 if the session is idle for 20 minutes?",
    ],
)
def test_a_question_may_suppose_facts(text):
    asked = Fact("session", "IS", "expired", qualifiers={"version": "2.0"})
    assert parse_question(text).query == Claim(asked, (Fact("session", "IDLE_FOR", "20 minutes"),))


def test_a_question_about_all_of_a_kind_supposes_a_member_of_which_nothing_else_is_known():
    assert parse_question("Are all owls wise?").query == Claim(
        Fact("any owl", "IS", "wise"), (Fact("any owl", "IS_A", "owl"),), universal=True
    )


def test_several_things_to_check_want_nothing():
    assert parse_question("Is Bob rich and famous?").query == Select(
        (Fact("Bob", "IS", "rich"), Fact("Bob", "IS", "famous")), ()
    )


def test_the_past_tense_needs_a_moment():
    assert parse_question("Could Ann swim at step 3?") == Question(Claim(Fact("Ann", "CAN", "swim")), 3)
    assert parse_question("Could Ann swim?").query is None


@pytest.mark.parametrize(
    ("text", "query", "otherwise"),
    [
        ("What is the timeout of the session?", Lookup("session", "timeout"), "session TIMEOUT ?answer"),
        ("Is the limit of the lease 5 days?", HasValue("lease 5", "limit", "days"), "lease LIMIT 5 days"),
        ("Who is Bob's aunt?", Lookup("Bob", "aunt"), "?answer AUNT_OF Bob"),
        ("Which room is west of Rome?", Lookup("west of Rome", "location"), "?answer WEST_OF Rome"),
        ("Where is Tom?", Lookup("Tom", "location"), "Tom IS_IN ?answer"),
        ("Is the lease void in version 2?", IsIn("lease void", "version 2"), "lease IS void (version 2)"),
    ],
)
def test_a_question_about_the_world_may_be_about_facts_too(text, query, otherwise):
    question = parse_question(text)
    facts = question.otherwise
    assert question.query == query
    assert describe_record(facts.fact if isinstance(facts, Claim) else facts.patterns[0]) == otherwise


@pytest.mark.parametrize(
    "text",
    [
        "Is Ann rich or poor?",
        "Is Ann probably rich?",
        "Why is Ann rich?",
        "Are most owls wise?",
        "Is she rich?",
        "Is Ann rich in version 1 and poor in version 2?",
        "If someone is rich, is Ann happy?",
    ],
)
def test_no_part_of_a_question_about_facts_is_ignored(text):
    assert parse_question(text).query is None


def test_the_usual_questions_about_the_world_do_not_load_the_fact_grammar():
    program = """
import sys
from pybrain.language.questions import parse_question
for text in ["Where is Ann?", "Who has the key?", "Is Ann in the hall?", "What is the status of order 17?",
             "Who gave the key to Bob?", "What is Ann carrying?", "Is Bob alive?", "Does Ann have the key?"]:
    assert parse_question(text).query
print([name for name in sys.modules if name.startswith(("pybrain.language.facts", "pybrain.language.link"))])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
