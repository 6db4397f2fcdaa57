import pytest

from pybrain.language.first_person import FirstPersonReader
from pybrain.language.link_matching import LinkMatcher
from pybrain.language.questions import parse_question


def told(*texts, speaker="Mira", granted=True):
    reader = FirstPersonReader()
    events = [entry.record for text in texts for entry in reader.read(speaker, text, granted=granted)]
    return [" ".join(filter(None, (one.actor, one.action, one.object, one.recipient))) for one in events]


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("I take the key.", ["Mira picks_up key"]),
        ("Okay, I'll just grab the rope and go to the yard!", ["Mira picks_up rope", "Mira moves_to yard"]),
        ("I'm going to the hall", ["Mira moves_to hall"]),
        ("I'm going to pick up the sword.", ["Mira picks_up sword"]),
        ("We go to the tavern.", ["Mira moves_to tavern"]),
        ("I take the lantern and give it to Wren.", ["Mira picks_up lantern", "Mira gives lantern Wren"]),
        ("I put the sword in the chest.", ["Mira drops sword", "sword is_in chest"]),
        ("I put my shield in the chest.", ["Mira drops Mira's shield", "Mira's shield is_in chest"]),
    ],
)
def test_a_declaration_reads_as_the_speakers_deed(text, events):
    assert told(text) == events


@pytest.mark.parametrize(
    "text",
    [
        "I went to the store.",
        "I'll be in the hall.",
        "I don't take the key.",
        "I take the key?",
        "Can I take the key?",
        "We take the gold.",
        "I kill the goblin.",
        "I take her sword.",
        "I take a look.",
        "I will drop my form.",
        "I drop my shield.",
        "I drop the illusion.",
        "I drop the concentration.",
        "I'll take the first watch.",
        "I take the lead.",
        "I take the stairs.",
        "I give my word to Tobin.",
        "I'll take the 18.",
        "I take the key. Wait, no.",
        "I take the key. No, I leave it.",
        "I take the key. I mean the sword.",
        "Tomorrow. I go to the loft.",
        "If he sleeps, fine. I take the key.",
        '"I take the key," he says.',
        "Tobin takes the key.",
        "I",
        "I will",
    ],
)
def test_what_is_not_plainly_the_speakers_deed_gives_no_event(text):
    assert told(text) == []


def test_a_wish_counts_only_when_it_has_been_answered():
    assert told("I want to go to the temple.") == ["Mira moves_to temple"]
    assert told("I want to go to the temple.", granted=False) == []


def test_short_names_carry_to_the_next_line_and_pronouns_do_not():
    events = told("I take the iron key.", "I drop it.", "I drop my key.", speaker="mira_9")
    assert events == ["mira_9 picks_up iron key", "mira_9 drops iron key"]


def test_the_span_holds_the_clause():
    entries = FirstPersonReader().read("Mira", "Hm. So I take the key and go to the hall.", granted=True)
    assert [one.text[slice(*one.span)] for one in entries] == ["I take the key", "go to the hall"]


@pytest.mark.parametrize(
    ("question", "text", "fits"),
    [
        ("What happened when Mira opened the chest?", "I carefully open the old chest.", True),
        ("What happened when Mira opened the chest?", "I go in and try to open the chest.", True),
        ("What happened when Mira opened the chest?", "I watch Tobin open the chest.", False),
        ("What happened when Mira opened the chest?", "I open the door. The chest can wait.", False),
        ("What happened when Mira opened the chest?", "I don't open the chest.", False),
        ("What happened when Mira drew her sword?", "I'm going to draw my sword.", True),
        ("What happened when Mira went to the cellar?", "I'm going to search the cellar.", False),
        ("What happened when Mira went up the stairs?", "I go down the stairs.", False),
        ("What happened when Mira?", "I go.", False),
        ("Why did the door burst open?", "The door stays shut but a window bursts open.", False),
        ("Why didn't the door open?", "The door doesn’t open.", True),
        ("Why did the wolf bite the goat?", "The goat bites the wolf.", False),
        ("What happened when Mira opened the chest?", "I open the door and kick the chest.", False),
        ("What happened when Mira opened the chest?", "I open the door and the chest.", True),
        ("Why did the door burst open?", "The door holds and the chest bursts open.", False),
        ("Why did the door burst open?", "The door shudders and bursts open.", True),
        ("Why did the goblin hit Mira?", "The goblin hits Tobin.", False),
        ("Why did the goblin hit Mira?", "The goblin hits you.", True),
        ("Why did Mira fall?", "You see Tobin fall.", False),
        ("Why did Mira fall?", "Your horse falls.", False),
        ("Why did Mira fall?", "You trip and fall.", True),
        ("Why did the door break?", "The door almost breaks.", False),
        ("Why did the door almost break?", "The door almost breaks.", True),
        ("Why did the door break?", "Roll to see if the door breaks.", False),
        ("Why did the door break?", "The door breaks as if it were paper.", True),
        ("Why did the door break?", "The door will break.", False),
        ("Why did the door open?", "The door fails to open.", False),
        ("Why did the door open?", "Does the door open?", False),
    ],
)
def test_a_line_fits_a_question_by_its_words_in_order(question, text, fits):
    assert LinkMatcher(parse_question(question).link).fits(text, ["Mira Quill"]) is fits


@pytest.mark.parametrize(("name", "other"), [("Will", "Mira"), ("May", "Will"), ("Speaker A", "Speaker B")])
def test_a_name_that_is_also_a_small_word_is_not_overlooked(name, other):
    question = LinkMatcher(parse_question(f"What happened when {name} opened a chest?").link)
    assert [question.fits("I will open the chest.", [actor]) for actor in (name, other)] == [True, False]
