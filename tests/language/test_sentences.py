from itertools import count, islice

import pytest

from pybrain.language import Grammar, StoryReader
from pybrain.language.sentences import split_sentences
from pybrain.records import Unread

# "|" marks where a sentence ends; it is not part of the text.
TEXTS = [
    "Ann left.| Bob left!| Did Sue leave?| Yes.",
    "Dr. Ng met Mrs. Ng at St. Mary's.| They left.",
    "It took 5 ms.| Bob left.",
    "The price is 12.5 now.| Ann left.",
    "J. K. Smith left.| Ann gave the key to J. Smith.| Ann gave J. Smith the key.",
    "Ann gave the key to J. Smith and left.",
    "Ann went to room B.| Zed went to C.| Bob gave the key to A.| A left.",
    "Ann went to Baker St.|\nBob went to the hall.",
    'Bob said, "Ann left. Sue took the key. Tom died."| Then he left.',
    "Bob said, ‘Ann left. Sue’s dead.’| Then he left.",
    '"Go away!" she said.| Ann left.',
    "Ann went to the\nhall and took\nthe key.| Bob gave\nSue the map.",
    "Ann went to the Great\nHall.| Bob left.",
    "Bob said\nAnn went to the hall.",
    "It was a long while after the last of the lamps had gone out, and nobody noticed\nAnn leave.",
    "Ann went to the hall|\nBob is happy|\nSue left|\nZed went to room A|\nTom died",
    "ann went to the hall|\nzed took the key|\nthe dog left",
    "Ann went to the hall\nyesterday",
    "Chapter One|\nAnn left.",
    "Ann went to room\n12.| Bob left.",
    'Bob said, "Wait|\n\nAnn left.',
]


@pytest.mark.parametrize("text", TEXTS)
def test_text_is_cut_where_its_sentences_end(text):
    sentences = split_sentences(text.replace("|", "").split("\n"), Grammar())
    assert [sentence.text for sentence in sentences] == [" ".join(part.split()) for part in text.split("|")]


def test_list_numbers_and_bullets_are_not_part_of_a_sentence():
    lines = ["Notes", "1. Ann left", "2) Bob left", "3 Sue left", "- Tom left", "  • Zed left"]
    expected = ["Notes", "Ann left", "Bob left", "Sue left", "Tom left", "Zed left"]
    assert [sentence.text for sentence in split_sentences(lines, Grammar())] == expected


def test_a_sentence_has_the_line_where_it_starts():
    lines = ["\ufeffAnn went to", "the hall. Bob", "left.", "", "Sue left."]
    assert [entry.line for entry in StoryReader().read(lines)] == [1, 2, 5]


@pytest.mark.parametrize("mark", ["***", "* * *", "-----"])
def test_a_scene_break_resets_the_scene(read, mark):
    assert read(f"Ann left\n{mark}\nBob left") == ["Ann | exits", "scene | SCENE_RESET", "Bob | exits"]


@pytest.mark.parametrize("line", ["Ann left.", "and the", '"Ann said'])
def test_an_endless_text_is_read_as_it_comes(line):
    entries = islice(StoryReader().read(line for _ in count()), 3)
    assert [len(entry.text or entry.record.text) < 5000 for entry in entries] == [True] * 3


@pytest.mark.parametrize("piece", ["a", "Ann and ", "'", "a.b", '"a ', "-x"])
def test_a_huge_sentence_is_kept_whole_and_unread(piece):
    line = (piece * (100_000 // len(piece))).strip()
    (entry,) = StoryReader().read([line])
    assert entry.record == Unread(line)
