"""Pronouns and short names."""

import random

import pytest
from msgspec.structs import replace

from pybrain.language import StoryReader
from pybrain.records import Entry, Event, Line

RESOLVED = {
    "Ann went to the hall. Sue went to the yard. She left.": "Sue | exits",
    "Ann went to the hall. Bob went to the yard. She left.": "Ann | exits",
    "Zed went to the hall. She left.": "Zed | exits",
    "Ann went to the hall. Zed went to the yard. He took the key. She left.": "Ann | exits",
    "Ann gave Bob the key. He left.": "Bob | exits",
    "Ann took the key from Bob. He left.": "Bob | exits",
    "Bob went to the hall. Tom gave him the key.": "Tom | gives | key | Bob",
    "Mrs. Ng went to the hall. The king went to the yard. She left.": "Mrs. Ng | exits",
    "Dr. James went to the hall. She left.": "Dr. James | exits",
    "Bob went to the hall. Stone went to the yard. He left.": "Stone | exits",
    "The goblin went to the hall. He left.": "goblin | exits",
    "Tom went to the hall. Bob was tired. He left.": "Bob | exits",
    "Ann went to the hall. She took a nap. She looked at the easel. She left.": "Ann | exits",
    "Ann took the key. She went to the hall. She dropped it.": "Ann | drops | key",
    "Ann took the key. It was rusty. She gave it to Bob.": "Ann | gives | key | Bob",
    "The dog went to the yard. It took the ball.": "dog | picks_up | ball",
    "Ann took the key and the map. She dropped them.": "Ann | drops | map",
    "Ann and Bob went to the hall. She took the key. They left.": "Bob | exits",
    "Ann took the specimen. She dropped it.": "Ann | drops | specimen",
    "Ann took the lens. She dropped it.": "Ann | drops | lens",
    "Ann took the mice. She dropped them.": "Ann | drops | mice",
    "The guards went to the hall. They left.": "guards | exits",
    "Ann went to the hall. Bob went there too.": "Bob | moves_to | hall",
    "Ann went to the hall. Sue and her brother left.": "Sue's brother | exits",
    "Ann, Bob and Sue went to the hall. They all left.": "Sue | exits",
    "Bob took his coat.": "Bob | picks_up | Bob's coat",
    "Ann took the key. She dropped her key.": "Ann | drops | key",
    "Ann took the brass key. Ann dropped the key.": "Ann | drops | brass key",
    "Ann took the red key. Bob took the blue key. Ann dropped the key.": "Ann | drops | red key",
    "Dr. Edith Marsh went to the hall. Marsh left.": "Dr. Edith Marsh | exits",
    "Edith Marsh went to the hall. Edith made tea. She left.": "Edith Marsh | exits",
    "Mary Jane went to the hall. Mary left.": "Mary | exits",
    "Order 17 is in the depot. The status of order 17 is open.": "Order 17 | sets | status | open",
}

UNRESOLVED = {
    "She left.": "?",
    "Bob went to the hall. She left.": "?",
    "Zed went to the hall. He took the key. She left.": "?",
    "Ann gave Sue the key. She left.": "? Ann Sue",
    "Ann gave Sue the key. She smiled. She left.": "? Ann Sue",
    "Ann went to the hall. She met Sue. She left.": "? Ann Sue",
    "She met Sue. She left.": "? Sue",
    "Tom killed Bob. He left.": "? Bob Tom",
    "Ann went to the hall. A woman knocked. She left.": "? Ann",
    "Ann went to the hall. A woman knocked. She smiled. She left.": "? Ann",
    "Bob went to the hall. A goblin appeared. He left.": "? Bob",
    "Bob went to the hall. Somebody knocked. He left.": "? Bob",
    "Bob went to the hall. Ann looked at the goblin. He left.": "? Bob",
    "Bob went to the hall. Zorp appeared. He left.": "? Bob Zorp",
    "bob went to the hall. zorp appeared. he left.": "? bob",
    "Bob went to the hall. The robot went to the yard. He left.": "? Bob robot",
    "Ann took the key and the map. She dropped it.": "? Ann key map",
    "Ann took the key. She saw a lamp. She took it.": "? Ann key",
    "Ann took the key. Bob took the map. Ann dropped it.": "? map",
    "Ann took the key. Ann went to the hall. Ann left it.": "? key",
    "Ann took the key. Ann went to the hut. It is in the forest.": "? key",
    "Ann went to the hall. Bob went to the yard. They left.": "? Ann Bob",
    "Ann and Bob went to the hall. Tom went to the hall. They left.": "? Ann Bob Tom",
    "Ann went to the hall. Bob went to the yard. Everyone left.": "? Ann Bob",
    "Ann went to the hall.\n***\nShe left.": "?",
    "Ann went to the hall. I left.": "?",
    "Mr. Ng went to the hall. Mrs. Ng went to the yard. Ng left.": "? Mr. Ng Mrs. Ng",
    "Ann took the brass key. Bob lost the key.": "? brass key",
    "Zed went to the hall. Poor Zed left.": "?",
}

SENTENCES = [
    sentence.strip() + "." for story in (*RESOLVED, *UNRESOLVED) if "Mr" not in story and "Dr" not in story
    for sentence in story.replace("\n***\n", " ").split(".") if sentence.strip()
]  # fmt: skip


@pytest.mark.parametrize(("story", "last"), RESOLVED.items())
def test_a_reference_takes_the_one_name_that_fits(read, story, last):
    assert read(story)[-1] == last


@pytest.mark.parametrize(("story", "last"), UNRESOLVED.items())
def test_an_unclear_reference_leaves_the_sentence_unread_and_lists_whom_it_may_mean(read, story, last):
    assert read(story)[-1] == last


def tell(log: list[Entry], text: str) -> list[Entry]:
    """Reads `text` as a source of its own, with a new reader, and stores its entries."""
    reader = StoryReader()
    reader.recall(log[-StoryReader.REACH :])
    start = len(log)
    log += [replace(one, step=start + at, source=f"s{start}") for at, one in enumerate(reader.read([text]), 1)]
    return log[start:]


@pytest.mark.parametrize("seed", range(20))
def test_reading_sentence_by_sentence_equals_reading_in_one_go(seed):
    story = random.Random(seed).choices([*SENTENCES, "***"], k=70)
    log: list[Entry] = []
    for sentence in story:
        tell(log, sentence)
    assert [(one.record, one.text, one.span) for one in log] == [
        (one.record, one.text, one.span) for one in StoryReader().read(story)
    ]


def test_antecedents_are_the_stored_steps_that_a_name_came_from():
    log: list[Entry] = []
    tell(log, "Ann and Bob went to the hall.")
    tell(log, "Tom took the key.")
    entries = tell(log, "She left. She gave Sue the map. Tom dropped it. Tom dropped the key. Sue left. She smiled.")
    assert [entry.antecedents for entry in entries] == [(1,), (1,), (), (), (), ()]


def test_each_member_of_a_group_cites_its_own_step():
    log: list[Entry] = []
    tell(log, "Ann and Bob went to the hall.")
    assert [entry.antecedents for entry in tell(log, "They left.")] == [(1,), (2,)]


def test_a_name_in_the_mentions_of_an_unread_sentence_is_borrowed_too():
    log: list[Entry] = []
    tell(log, "Ann took the key.")
    assert tell(log, "It vanished.")[0].antecedents == (1,)


def test_structured_events_are_recalled_and_other_records_are_passed_over():
    log = [
        Entry(step=1, record=Event("Ann", "enters", "hall")),
        Entry(step=2, record=7),
        Entry(step=3, record=Line("a", "b")),
    ]
    assert tell(log, "She left.")[0].record.actor == "Ann"
