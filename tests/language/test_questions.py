from datetime import UTC, datetime

import pytest
from msgspec.structs import astuple

from pybrain.errors import InputError
from pybrain.language.moments import parse_moment
from pybrain.language.questions import parse_question
from pybrain.language.suggestions import EXAMPLES, suggest_questions
from pybrain.model.queries import (
    CountHeld,
    HasValue,
    Holds,
    IsIn,
    LastEvent,
    LinkQuery,
    Lookup,
    Not,
    Question,
    WhereBefore,
    WhoIsIn,
)
from pybrain.records import Event

MOVES, TAKES, GIVES = ("moves_to", "enters"), ("picks_up",), ("gives",)
WHERE = Lookup("Ann", "location")

# Wordings of one query are separated by "|".
QUERIES = {
    "Where is Ann?|Where’s Ann|Where was Ann?|Where is Ann right now?|Which room is Ann in?": WHERE,
    "Please tell me where Ann is.|Where is Ann located?|Where is 'Ann'?": WHERE,
    "WHERE IS ANN NOW?": Lookup("ANN", "location"),
    "Where is the brass key?": Lookup("brass key", "location"),
    "Where is the One Ring?": Lookup("One Ring", "location"),
    'Where is "the last of us"?': Lookup("the last of us", "location"),
    "What is Ann carrying?|What does Ann have?|What has Ann got?|What did Ann hold?": Lookup("Ann", "inventory"),
    "Who has the key?|Who's got the key?|Who is holding the key?|Who had the key?": Lookup("key", "held_by"),
    "How many things is Ann carrying?|How many items does Ann have?": CountHeld("Ann"),
    "Is Ann in the hall?|Was Ann at the hall?|Is Ann still in the hall?|Ann is in the hall.": IsIn("Ann", "hall"),
    "Ann isn't in the hall.|Ann is no longer in the hall.": Not(IsIn("Ann", "hall")),
    "Is server-1 at 10.0.0.1?": IsIn("server-1", "10.0.0.1"),
    "Is E7 at gate 3?": IsIn("E7", "gate 3"),
    "Does Ann have the key?|Is Ann carrying the key?|Has Ann got the key?|Ann has the key.": Holds("Ann", "key"),
    "Ann doesn't have the key.|Ann no longer has the key.": Not(Holds("Ann", "key")),
    "Is Bob alive?|Is it true that Bob is alive?": HasValue("Bob", "alive", True),
    "Is Bob dead?|Bob is dead.": HasValue("Bob", "alive", False),
    "Who is in room_A?|Who was in room_A?": WhoIsIn("room_A"),
    "What is in the hall?|Which items are in the hall?": WhoIsIn("hall", items=True),
    "Where was Ann before the hall?|Where was Ann before she went to the hall?": WhereBefore("Ann", "hall"),
    "What is the status of order 17?|What is order 17's status?|What status is order 17?": Lookup("order 17", "status"),
    "What is the last login of E7?|What was E7’s last login?": Lookup("E7", "last login"),
    "Is the status of order 17 shipped?|order 17's status is shipped": HasValue("order 17", "status", "shipped"),
    "Is A-17's status in progress?|The status of A-17 is in progress.": HasValue("A-17", "status", "in progress"),
    "The depth of E7 is not 12.": Not(HasValue("E7", "depth", 12)),
    "Who gave the key to Bob?|Who handed Bob the key?": LastEvent("subject", GIVES, None, "key", "Bob"),
    "Who gave the key?": LastEvent("subject", GIVES, None, "key"),
    "What did Ann give to Bob?|What did Ann give Bob?|What did Bob get from Ann?": LastEvent(
        "object", GIVES, "Ann", None, "Bob"
    ),
    "Who did Ann give the key to?|To whom did Ann pass the key?": LastEvent("recipient", GIVES, "Ann", "key"),
    "Who received the key?|Who was given the key?|Who was the key given to?": LastEvent(
        "recipient", GIVES, None, "key"
    ),
    "Who took the key?|Who last picked up the key?|Who has taken the key?": LastEvent("subject", TAKES, None, "key"),
    "Who killed Bob?": LastEvent("subject", ("kills",), None, "Bob"),
    "Who died?|Who has died?": LastEvent("subject", ("dies",)),
    "Where did Ann go?|Where has Ann gone?|Where did Ann go last?": LastEvent("object", MOVES, "Ann"),
    "When did Ann go to the hall?|When did Ann last enter the hall?": LastEvent("when", MOVES, "Ann", "hall"),
    "When did Ann leave the hall?": LastEvent("when", ("exits",), "Ann", "hall"),
    "When did Ann leave the key?": LastEvent("when", ("drops",), "Ann", "key"),
    "When did Ann leave the zorb?": LastEvent("when", ("drops", "exits", "leaves"), "Ann", "zorb"),
    "When was the key taken?": LastEvent("when", TAKES, None, "key"),
    "Did Ann take the key?|Has Ann ever taken the key?|Ann took the key.": LastEvent("happened", TAKES, "Ann", "key"),
    "Ann didn't take the key.|Ann never took the key.": Not(LastEvent("happened", TAKES, "Ann", "key")),
}

NOT_UNDERSTOOD = """
    Where was Ann yesterday?|Where are Ann and Bob?|Where will Ann go?|Where is she?|Where is her key?|Where?|?|
    Where was Ann before that?|Where was Ann before Bob went to the hall?|Where was Ann after the school?|
    Is Ann in the hall or the yard?|Was Ann in the hall before the school?|Is Ann in the hall with Bob?|
    Who is not in the hall?|Who else is in the hall?|Who did not take the key?|Who took the key first?|
    Did Ann take the key last?|Did Ann take the key from the shelf?|
    Did Ann take the key and the map?|Why did Ann go to the hall?|
    Where was Ann at 2026-03-01 12:00 EST?|
    Who took the key on 3 March 2026?|Who took the key after step 5?|Where was Ann when Bob smiled?|
    Where was Ann at step 5 when Bob left?|Where was Ann when he left?|Was Ann ever in the hall?|
    Is Ann in the hall singing?|Is Ann in the hall Bob?|Does Ann have the key secretly?|
    Did Ann again take the key?|Did Ann alone take the key?|Has Ann just gone to the hall?
"""


def utc(*parts: int) -> datetime:
    return datetime(*parts, tzinfo=UTC)


MOMENTS = {
    "at t=5|at t = 5|t=5|at step 5|as of step 5|at time 5|after step 5|before step 6": 5,
    "at 2026-03-01 12:00|on 2026-03-01T12:00Z|as of 2026-03-01T14:00+02:00|at noon on 1 March 2026": utc(
        2026, 3, 1, 12
    ),
    "on March 1st, 2026 at 2pm UTC+2|at 2 o'clock pm UTC+2 on 1 March 2026": utc(2026, 3, 1, 12),
    "at 2026-03-13|at 13 March 2026|at 13/03/2026|at 3/13/2026|at 2026/03/13": utc(2026, 3, 13),
    "on 3 March 2026|as of 2026-03-03|on the 3rd of March 2026|on 03/03/2026": utc(2026, 3, 3, 23, 59, 59, 999999),
}


def each(table):
    return [(wording, expected) for wordings, expected in table.items() for wording in wordings.split("|")]


@pytest.mark.parametrize(("text", "query"), each(QUERIES))
def test_a_question_gives_its_query(text, query):
    question = parse_question(text)
    assert (question.query, question.at) == (query, None)


@pytest.mark.parametrize("name", ["E7", "A", "I", "room_A", "order-17", "ann", "李明", "Dr. Ng", "Will", "a@b.example"])
def test_a_name_keeps_the_askers_spelling(name):
    assert astuple(parse_question(f"Where is {name} at t=3?"))[:2] == (Lookup(name, "location"), 3)


@pytest.mark.parametrize("text", [text.strip() for text in NOT_UNDERSTOOD.split("|")])
def test_no_part_of_a_question_is_ignored(text):
    assert parse_question(text).query is None


@pytest.mark.parametrize(("words", "moment"), each(MOMENTS))
def test_a_moment_may_end_or_start_a_question(words, moment):
    assert astuple(parse_question(f"Where was Ann {words}?"))[:2] == (WHERE, moment)
    assert astuple(parse_question(f"{words}, where was Ann?"))[:2] == (WHERE, moment)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("at 12:00", "time of day without a date"),
        ("at 5 pm", "time of day without a date"),
        ("at noon", "time of day without a date"),
        ("on 03/04/2026", "ambiguous: write 2026-04-03 or 2026-03-04"),
        ("at 3 o'clock on 3 March 2026", "ambiguous: add am or pm"),
        ("on 3 March", "does not give the year"),
        ("as of March 2026", "does not give the day"),
        ("on 13/04/26", "does not give the full year"),
        ("on 2026-02-30", "not a valid date"),
        ("on 2026-13-01", "not a valid date"),
        ("at t=-1", "cannot be negative"),
    ],
)
def test_a_time_that_is_no_single_instant_is_refused_with_the_cause(words, cause):
    for text in (f"Where was Ann {words}?", f"Why did the door open {words}?", f"{words}, what did Ann plan?"):
        question = parse_question(text)
        assert (question.query, question.at, question.link, question.reason) == (None, None, None, "unclear_moment")
        assert cause in question.explanation


@pytest.mark.parametrize("time", ["12:00", "2026-02-30", "-1", "0001-01-01T00:00+02:00"])
def test_a_state_query_about_no_single_instant_is_refused_too(time):
    assert parse_question(f"STATE? entity=A attribute=x time={time}").reason == "unclear_moment"


def test_a_question_that_is_not_understood_still_gives_its_moment_and_its_link_reading():
    question = parse_question("Why did the door open at step 3?")
    assert (question.query, question.at, question.link) == (None, 3, LinkQuery(True, "did the door open"))
    assert parse_question("What happened when Ann knocked?").link == LinkQuery(False, "Ann knocked")


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-03-01T18:00", utc(2026, 3, 1, 23)),
        ("6 pm on 1 July 2026", utc(2026, 7, 1, 22)),
        ("2026-03-01", utc(2026, 3, 1, 5)),
        ("2026-03-01T18:00Z", utc(2026, 3, 1, 18)),
        ("1 March 2026 18:00 UTC", utc(2026, 3, 1, 18)),
        ("2026-11-01T01:30-05:00", utc(2026, 11, 1, 6, 30)),
        ("step 4", 4),
    ],
)
def test_a_time_without_a_zone_is_in_the_zone_given(text, moment):
    assert parse_moment(text, "America/New_York") == moment
    assert parse_question(f"Where was Ann at {text}?", zone="America/New_York").at == moment


@pytest.mark.parametrize("text", ["2026-11-01T01:30", "2026-03-08T02:30"])
def test_an_hour_that_the_clocks_skipped_or_repeated_needs_its_offset(text):
    with pytest.raises(InputError, match="skipped or repeated"):
        parse_moment(text, "America/New_York")


@pytest.mark.parametrize(
    ("text", "query", "events"),
    [
        (
            "Where was Ann the last time that Bob went to the hall and took the key?",
            WHERE,
            [("Bob", "moves_to", "hall"), ("Bob", "picks_up", "key")],
        ),
        ("When e7 entered room_A, where was Ann?", WHERE, [("e7", "enters", "room_A")]),
        ("Where was Ann when she last left the hall?", WHERE, [("Ann", "exits", "hall")]),
        ("Where was the key when Bob dropped it?", Lookup("key", "location"), [("Bob", "drops", "key")]),
        ("Where did Ann drop the key?", Lookup("key", "location"), [("Ann", "drops", "key")]),
    ],
)
def test_a_moment_may_be_given_by_events(text, query, events):
    assert parse_question(text) == Question(query, tuple(Event(*event) for event in events))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("STATE? time=5 entity=A attribute=inventory", Question(Lookup("A", "inventory"), 5)),
        ("state? attribute='last seen' entity=\"order 17\"", Question(Lookup("order 17", "last seen"))),
        (
            "STATE? entity=O'Neill time=2026-03-01T12:00 attribute=x",
            Question(Lookup("O'Neill", "x"), utc(2026, 3, 1, 12)),
        ),
    ],
)
def test_a_state_query_takes_its_fields_in_any_order(text, question):
    assert parse_question(text) == question


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("entity=A", "needs attribute="),
        ('entity="" attribute=x', "needs entity="),
        ("entity=A entity=B attribute=x", "gives entity twice"),
        ("who=A attribute=x", "has no field 'who'"),
        ("entity=order 17 attribute=x", "quotes around a value"),
        ('entity="A attribute=x', "expects field=value"),
    ],
)
def test_a_malformed_state_query_says_what_is_wrong(fields, cause):
    with pytest.raises(InputError, match=cause):
        parse_question(f"STATE? {fields}")


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_suggested_form_is_understood(example):
    assert parse_question(example).query is not None


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("Where was Ann yesterday?", "Where was X at step 5?"),
        ("How many apples has Ann?", "How many things is X carrying?"),
        ("Whose is the key?", "Who has the ITEM?"),
    ],
)
def test_suggestions_hold_the_nearest_form(text, nearest):
    assert nearest in suggest_questions(text)


@pytest.mark.parametrize(
    ("question", "vague", "exact"),
    [
        ("Did Cy drown?", "Cy died.", "Cy drowned."),
        ("Did Ann cycle to the yard?", "Ann went to the yard.", "Ann cycled to the yard."),
        ("Did Ann go to the yard by train?", "Ann went to the yard by bus.", "Ann took the train to the yard."),
        ("Did Ann take the bus to the yard?", "Ann went to the yard.", "Ann went to the yard by bus."),
        ("Was the key stolen by Ann?", "Ann took the key.", "Ann stole the key."),
        ("Did Ann give the key back to Bob?", "Ann gave the key to Bob.", "Ann gave the key back to Bob."),
        ("Did Ann go back to the yard?", "Ann went to the yard.", "Ann returned to the yard."),
    ],
)
def test_a_question_that_says_how_is_certain_only_if_the_story_says_so_too(brain, question, vague, exact):
    brain.tell(vague)
    assert brain.ask(question).reason == "other_wording"
    brain.forget(steps=[1])
    brain.tell(exact)
    assert brain.ask(question).truth == "TRUE_CERTAIN"
