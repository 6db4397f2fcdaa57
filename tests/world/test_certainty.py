"""Stories in which the literal reading gives a wrong answer."""

import pytest

from pybrain import Event
from pybrain.language.lexicon import NOUNS
from pybrain.world.nesting import may_lie_in

FILLER = " Sue went to the yard. Sue went to the shed." * 20
TICKET = "The status of ticket 12 is open. "
STATUS = "What is the status of ticket 12?"

OPEN = [
    ("Dana's address is now Elm Street. Dana moved to York.", "What is Dana's address?"),
    ("Ann went to the nadir.", "Where is Ann?"),
    ("Ann picked up the slack.", "What does Ann have?"),
    ("Dana is in Paris.", "Is Dana in France?"),
    ("Dana is in Paris.", "Is Dana in the kitchen?"),
    ("Dana went to the airport.", "Is Dana in the cafe?"),
    ("Dana is in Paris. Bob is in France.", "Who is in France?"),
    ("The key is in the box. The key is in the drawer too.", "Is the key in the box?"),
    ("Ann has the key. Bob also has the key.", "Does Ann have the key?"),
    ("Dana bought a book. " + "Cy left. " * 40 + "Sam bought a book.", "Does Dana have the book?"),
    ("Dana bought a book. " + "Cy left. " * 40 + "Sam bought a book.", "What does Dana have?"),
    ("Ann went to the hall. Ann Lee went to the yard.", "Where is Ann?"),
    ("Ann's status is idle. Ann Lee's status is busy.", "What is Ann's status?"),
    ("Ann took the key. Bob took the brass key. Ann dropped the key.", "Who has the brass key?"),
    *(
        (f"The owner of billing is Ann. {then}", "What is the owner of billing?")
        for then in ("Bob took over.", "We swapped.", "Handed over to Bob.", "Ann quit.")
    ),
    ("The owner of billing is Ann. Cy went to the hall. Bob is probably the new owner.", "What is billing's owner?"),
    ("The status of the sync job is active. Cy left. So much for sync.", "What is the status of the sync job?"),
    ("The key is in the drawer.", "Is the key in the kitchen?"),
    ("The key is in the box. The box is in the van.", "Is the key in the garage?"),
    ("The key is in the kitchen.", "Is the key in the drawer?"),
    ("The key is either in the box or the bag.", "Is the key in the hall?"),
    ("The key is in the drawer. Ann went to the hall.", "What is in the hall?"),
    ("The key is in the bag. Bob took the bag. Ann went to the hall.", "Is the key in the hall?"),
    ("Ann took the key. Ann put it in the bag. Bob took the bag.", "Does Bob have the key?"),
    ("The key is in the box. Bob emptied the box.", "Where is the key?"),
    ("Ann is in the kitchen.", "Is Ann in the house?"),
    ("Ann went home.", "Is Ann in the kitchen?"),
    ("Ann is in New York City.", "Is Ann in New York?"),
    ("Ann went to the hall. Ann went to the brink.", "Where is Ann?"),
    ("Ann went to the hall. Ann went to the gates of despair.", "Where is Ann?"),
    (f"Ann went to the hall.{FILLER} Everyone left.", "Where is Ann?"),
    (f"Ann went to the hall.{FILLER} Everyone runs.", "Where is Ann?"),
    (f"Ann took the key.{FILLER} Bob stole everything.", "Who has the key?"),
    (f"Edith Marsh went to the hall.{FILLER} Marsh went to the loft.", "Where is Edith Marsh?"),
    (f"Edith Marsh went to the hall.{FILLER} Edith wandered off.", "Where is Edith Marsh?"),
    (f"Ann took the brass key.{FILLER} Bob took the key.", "Who has the brass key?"),
    (f"Ann took the brass key.{FILLER} Bob lost the key.", "Who has the brass key?"),
    ("Ann took the key. Bob borrowed the keys.", "Who has the key?"),
    ("Ann Lee went to the hall. Ms. Lee went to the yard.", "Where is Ann Lee?"),
    ("Ann went to the hall. The woman left.", "Where is Ann?"),
    ("Ann is a doctor. Ann went to the hall. The doctor went to the yard.", "Where is Ann?"),
    ("Ann went to the hall. Scratch that.", "Where is Ann?"),
    ("Ann went to the hall. No, the kitchen.", "Where is Ann?"),
    ("Ann went to the hall. Sorry, I meant Bob.", "Where is Ann?"),
    ("Ann likes tea. Not anymore.", "Does Ann like tea?"),
    ("Ann went to the hall. So did Cy.", "Who is in the hall?"),
    ("Plan for tomorrow:\n- Ann goes to the bank", "Where is Ann?"),
    (TICKET + "The ticket was closed.", STATUS),
    (TICKET + "Tickets 11 and 12 were closed.", STATUS),
    (TICKET + "The status is now closed.", STATUS),
    (TICKET + "The status of ticket 12 was pending.", STATUS),
    ("The color of the car is dark red.", "Is the color of the car red?"),
]

CERTAIN = [
    ("The key is in the drawer. The drawer is in the study.", "Is the key in the kitchen?", False),
    ("The key is in the red box.", "Is the key in the blue box?", False),
    ("The key is in the garden.", "Is the key in the kitchen?", False),
    ("Ann went to the hall. Ann put the key in the box.", "Is the key in the yard?", False),
    ("Ann took the key. Ann gave Bob the key.", "Who got the key?", "Bob"),
    ("Ann gave Bob the key. Cy took the key.", "Who got the key?", "Cy"),
    ("Ann took the key. Ann gave Bob the key.", "Who took the key?", "Ann"),
    ("Ann gave Bob the key.", "What did Bob get?", "key"),
    ("Ann gave Bob the key. Cy received the key.", "Who received the key?", "Cy"),
    ("Bob left the hall. Ann went to the hall. Ann went to the yard.", "Who left the hall?", "Ann"),
    ("Ann killed Bob.", "Who killed Bob?", "Ann"),
    ("Ann killed Bob. Ann died.", "Is Bob dead?", True),
    ("Ann died. Ann and Bob went to the inn.", "Where is Bob?", "inn"),
    ("Everyone left. Ann went to the hall.", "Where is Ann?", "hall"),
    ("Ann is in the hall. Bob is in the hall too.", "Where is Bob?", "hall"),
    ("Ann went to Room 12.", "Is Ann in Room 13?", False),
    ("Paris is in France. Lyon is in France. Dana is in Paris.", "Is Dana in Lyon?", False),
    ("Dana bought a book. Dana took the key. Dana bought a lamp.", "What has Dana bought?", ["book", "lamp"]),
    ("Dana bought a book. Dana bought a lamp.", "What has Dana bought last?", "lamp"),
    ("Dana took the key. Dana took the map and the lamp.", "What did Dana take?", ["map", "lamp"]),
    ("Ann and Bob went to the inn.", "Who went to the inn?", ["Ann", "Bob"]),
    (TICKET + "Thanks!", STATUS, "open"),
    ("Ann went to the hall. Bob went to the yard. Scratch that.", "Where is Ann?", "hall"),
    ("What happened:\n- Ann went to the bank", "Where is Ann?", "bank"),
    (TICKET + "The ticket 13 was frobnicated.", STATUS, "open"),
]


@pytest.mark.parametrize(("story", "question"), OPEN, ids=lambda text: text[-50:])
def test_what_may_be_otherwise_is_only_plausible(brain, story, question):
    brain.tell(story)
    assert brain.ask(question).truth == "PLAUSIBLE"


@pytest.mark.parametrize(("story", "question", "value"), CERTAIN)
def test_what_is_settled_stays_certain(brain, story, question, value):
    brain.tell(story)
    answer = brain.ask(question)
    assert (answer.value, answer.truth) == (value, "FALSE" if value is False else "TRUE_CERTAIN")


def test_a_lookup_doubts_a_short_name_as_a_question_does(brain):
    brain.tell(f"Edith Marsh went to the hall.{FILLER}")
    assert brain.lookup("Edith Marsh", "location").truth == "TRUE_CERTAIN"
    brain.tell("Marsh went to the loft.")
    assert brain.lookup("Edith Marsh", "location").reason == "short_name"


def test_a_structured_name_is_never_short_for_another(brain):
    brain.tell("Ann took the brass key.")
    brain.append(Event("Bob", "picks_up", "key"))
    assert brain.ask("Who has the brass key?").truth == "TRUE_CERTAIN"


@pytest.mark.parametrize("opener", ["Pretend", "Suppose", "Imagine", "Maybe", "Say", "Remember", "Guess", "Hoping"])
@pytest.mark.parametrize("rest", ["Cy went to the hall.", "Cy is a doctor.", "Cy and Bob left."])
def test_a_word_that_governs_a_sentence_is_no_part_of_a_name(brain, opener, rest):
    assert len(brain.tell(f"{opener} {rest}").skipped) == 1


@pytest.mark.parametrize(
    ("deed", "question"),
    [
        ("Ann killed Bob.", "Is Bob dead?"),
        ("Bob was slain by Ann.", "Who died?"),
        ("Bob died. Ann revived Bob.", "Is Bob alive?"),
        ("Ann put the pen in the drawer.", "Where is the pen?"),
    ],
)
def test_what_the_dead_do_to_others_is_a_violation(brain, deed, question):
    brain.tell(f"Ann died. {deed}")
    assert [violations[0].rule for _, violations in brain.conflicts()] == ["dead_actor"]
    assert brain.ask(question).verdict == "conflicting"


def test_a_structured_killing_is_a_death(brain):
    brain.append(Event("Ann", "kills", "Bob"))
    assert (brain.ask("Is Bob dead?").value, brain.ask("Who died?").value) == (True, "Bob")


def test_the_world_knows_every_container_and_vehicle_of_the_grammar():
    assert [noun for noun in f"{NOUNS['container']} {NOUNS['vehicle']}".split() if not may_lie_in(noun, "yard")] == []
