import pytest

from pybrain.language import StoryReader
from pybrain.records import Entry, Event, Unread

UNDERSTOOD = {
    "Ann walked to the kitchen.": ["Ann | moves_to | kitchen"],
    "Ann hurries back to the dining room!": ["Ann | moves_to | dining room"],
    "Ann has gone to Paris.": ["Ann | moves_to | Paris"],
    "Ann’s gone to school.": ["Ann | moves_to | school"],
    "Ann crept quietly into the scullery.": ["Ann | enters | scullery"],
    "Ann arrived at Room 12.": ["Ann | moves_to | Room 12"],
    "Ann made her way to the Hall of the King.": ["Ann | moves_to | Hall of the King"],
    "Ann took the train to Leeds.": ["Ann | moves_to | Leeds"],
    "Omar al-Rashid went to the parking lot.": ["Omar al-Rashid | moves_to | parking lot"],
    "Ann picked up the chair and the garden gnome.": ["Ann | picks_up | chair", "Ann | picks_up | garden gnome"],
    "Ann went home.": ["Ann | moves_to | home"],
    "Ann went from the hall to the yard.": ["Ann | is_in | hall", "Ann | moves_to | yard"],
    "Ann went to the yard with Bob.": ["Ann | moves_to | yard", "Bob | moves_to | yard"],
    "Ann followed Bob into the cave.": ["Bob | moves_to | cave", "Ann | moves_to | cave"],
    "Ann left.": ["Ann | exits"],
    "Ann left the room.": ["Ann | exits"],
    "Ann left the kitchen.": ["Ann | exits | kitchen"],
    "Ann ran out of the barn.": ["Ann | exits | barn"],
    "Ann left the milk.": ["Ann | drops | milk"],
    "Ann left the astrolabe there.": ["Ann | drops | astrolabe"],
    "Ann left the astrolabe.": ["Ann | leaves | astrolabe"],
    "Ann picked the brass key up.": ["Ann | picks_up | brass key"],
    "Ann took an apple.": ["Ann | picks_up | apple"],
    "Ann bought a trowel.": ["Ann | picks_up | trowel"],
    "Ann took Excalibur.": ["Ann | picks_up | Excalibur"],
    "Ann took the ivy.": ["Ann | picks_up | ivy"],
    "Ann is carrying the lamp.": ["Ann | holds | lamp"],
    "Ann took the key from the shelf.": ["Ann | picks_up | key"],
    "Ann took the key, the map and the lamp.": [f"Ann | picks_up | {item}" for item in ("key", "map", "lamp")],
    "Ann picked up the key in the garden.": ["Ann | is_in | garden", "Ann | picks_up | key"],
    "Ann carried the box to the attic.": ["Ann | picks_up | box", "Ann | moves_to | attic"],
    "The key was taken by Ann.": ["Ann | picks_up | key"],
    "Ann put the lamp down.": ["Ann | drops | lamp"],
    "Ann put the lamp on the table.": ["Ann | drops | lamp"],
    "Ann put the key in the drawer.": ["Ann | drops | key", "key | is_in | drawer"],
    "Ann gave the key to Dr. O’Neill.": ["Ann | gives | key | Dr. O’Neill"],
    "Ann handed Bob Smith the key.": ["Ann | gives | key | Bob Smith"],
    "Ann gave the guard a coin.": ["Ann | gives | coin | guard"],
    "Bob received the key from Ann.": ["Ann | gives | key | Bob"],
    "Bob was given the key by Ann.": ["Ann | gives | key | Bob"],
    "The old king passed away.": ["old king | dies"],
    "Ann slew the dragon.": ["dragon | dies", "Ann | kills | dragon"],
    "Bob has been killed.": ["Bob | dies"],
    "Bob came back to life.": ["Bob | revives"],
    "Ann is in the garden.": ["Ann | is_in | garden"],
    "Milk is in the fridge.": ["milk | is_in | fridge"],
    "Rose is in the garden.": ["Rose | is_in | garden"],
    "Ann's laptop is in Bob's office.": ["Ann's laptop | is_in | Bob's office"],
    "There is a sword in the crypt.": ["sword | is_in | crypt"],
    "Ann is no longer in the garden.": ["Ann | is_not_in | garden"],
    "Ann isn’t in the garden.": ["Ann | is_not_in | garden"],
    "Ann is either in the park or in the shop.": ["Ann | is_either_in | park | shop"],
    "The status of order 17 is shipped.": ["order 17 | sets | status | shipped"],
    "A-17's stage changed to in progress.": ["A-17 | sets | stage | in progress"],
    "Ann, Bob, and Zed went to the inn.": [f"{name} | moves_to | inn" for name in ("Ann", "Bob", "Zed")],
    "Ann went to the shed, took the axe and left.": ["Ann | moves_to | shed", "Ann | picks_up | axe", "Ann | exits"],
    "Ann took the key and Zed went to the hall.": ["Ann | picks_up | key", "Zed | moves_to | hall"],
    "Ann went to the hall then took the key.": ["Ann | moves_to | hall", "Ann | picks_up | key"],
    "A moment later, Ann finally went to the hall again.": ["Ann | moves_to | hall"],
    "B gave A the key.": ["B | gives | key | A"],
    "Will went to room A.": ["Will | moves_to | room A"],
    "E7 enters room_A.": ["E7 | enters | room_A"],
    "zorp went to the hall": ["zorp | moves_to | hall"],
    "Ludwig van Beethoven went to Vienna.": ["Ludwig van Beethoven | moves_to | Vienna"],
    "Иван went to the кухня.": ["Иван | moves_to | кухня"],
    "राहुल gave the 钥匙 to 李明.": ["राहुल | gives | 钥匙 | 李明"],
    "Zoe\u0308 went to the hall.": ["Zoë | moves_to | hall"],
}

NOT_EVENTS = {
    "idiom": """
        Ann took a nap. Ann took a breather. Ann took the train. Ann took the blame. Ann took charge. Ann got angry.
        Ann went to sleep. Ann gave up. Ann gave Bob a hug. Ann dropped the subject. Ann picked up speed.
        Ann is in love. Ann came to a halt. Ann ran into a bear. Ann ran into Zed. Ann entered the competition.
        Ann took the floor.
        Ann left the door open. Ann passed Bob Smith. Ann passed the dog food. The road went to the village.
        The bear visits the cat. Ann went to the doctor. Ann went to the window. Ann picked up Bob. Ann left Bob.
    """,
    "denial": """
        Ann never went to the hall. Ann didn't go to the hall. Ann did not take the key. Nobody went to the hall.
        Ann almost went to the hall. Neither Ann nor Bob went to the hall. Ann is not carrying the key.
    """,
    "wish or future": """
        Ann wants to go to the hall. Ann will go to the hall. Ann'll go to the hall. Ann is going to the hall.
        Ann might take the key. Let Ann go to the hall. Help Zed take the key. Tomorrow Ann goes to the hall.
    """,
    "condition or doubt": """
        If Ann went to the hall, Bob took the key. Ann went to the hall unless Bob came. Maybe Ann went to the hall.
        Hypothetically Zed went to the hall. Hypothetically, Ann and Bob went to the hall. Ann or Bob took the key.
        The guard allegedly went to the hall. Ann went to the hall or Bob did.
    """,
    "question": "Did Ann go to the hall? Ann went to the hall? Is the key in the hall.",
    "reported speech": """
        Bob said that Ann went to the hall. Bob reckons Ann went to the hall. The guard reckons Ann went to the hall.
        "Ann went to the hall," said Bob. Bob: Ann went to the hall. Ann went to the hall, Bob said.
    """,
    "reordering": """
        Yesterday Ann went to the hall. This morning Ann went to the hall. Ann went to the hall this evening.
        Before that Ann went to the hall. Ann had gone to the hall. Ann has been to Rome. Ann has been in Rome.
        But first Ann took the key. Ann took the key first. Ann went to the hall last week. Ann arrived at 5pm.
    """,
    "words left over": """
        Ann went to the kitchen hungry. Ann went to the kitchen singing. Ann went to the kitchen to cook.
        Ann went to the hall and smiled. Ann took the key and the goblin laughed. Ann took 3 apples.
        Ann and Bob took the key. Ann's key is lost. Ann gave the key to Ann. Ann went to the kitchen furious.
    """,
}


@pytest.mark.parametrize(("sentence", "events"), UNDERSTOOD.items())
def test_a_sentence_gives_its_events(read, sentence, events):
    assert read(sentence) == events


@pytest.mark.parametrize("sentences", NOT_EVENTS.values(), ids=NOT_EVENTS)
def test_what_does_not_plainly_happen_is_no_event_and_casts_doubt(sentences):
    entries = list(StoryReader().read(sentences.splitlines()))
    assert [entry.text for entry in entries if isinstance(entry.record, Event)] == []
    assert [entry.text for entry in entries if not isinstance(entry.record, Unread) and not entry.unsettles] == []
    assert len(entries) == sentences.count(".") + sentences.count("?")


def test_an_entry_has_its_line_and_text_and_a_span_only_among_several():
    first, second, third = StoryReader().read(["", "Ann went to the hall. Then she took", "the key and left."])
    assert first == Entry(record=Event("Ann", "moves_to", "hall"), line=2, text="Ann went to the hall.")
    assert second.record == Event("she", "picks_up", "key", resolved_subject="Ann")
    assert (third.line, third.text) == (2, "Then she took the key and left.")
    assert [entry.text[slice(*entry.span)] for entry in (second, third)] == ["she took the key", "left"]


def test_left_is_told_by_what_the_name_has_been(read):
    assert read("Ann took the zorb. Ann left the zorb.")[1] == "Ann | drops | zorb"
    assert read("Ann went to the zorb. Ann left the zorb.")[1] == "Ann | exits | zorb"


def test_a_numeral_is_set_as_a_number_and_a_code_as_text():
    entries = StoryReader().read(["The price of the lamp is now 12.5.", "The level of E7 is 3.", "E7's rank is 007."])
    assert [entry.record.value for entry in entries] == [12.5, 3, "007"]


def test_somebody_called_p_is_not_taken_for_the_pronoun_of_structured_events():
    (entry,) = StoryReader().read(["P went to the hall."])
    assert entry.record.resolved_subject == "P"


def test_a_second_apple_is_not_taken_for_the_first(read):
    assert read("Ann took an apple. Bob took an apple. Ann dropped an apple.")[1:] == ["?", "Ann | drops | apple"]
