"""Answers and states as a notebook shows them."""

import xml.etree.ElementTree as ET

from pybrain import Event, Fact, State

MARKUP = "<script>alert(1)</script> & $5 or $6"


def shown(thing):
    """Parsed strictly, so that any markup of the user's would show as an element or an error."""
    return ET.fromstring(thing._repr_html_())


def words(element):
    return "".join(element.itertext())


def tables(thing):
    return {
        words(table.find("caption")): [list(map(words, row)) for row in table.iter("tr")]
        for table in shown(thing).iter("table")
    }


def test_an_answer_shows_its_value_and_evidence(brain):
    brain.tell("Mira went to the cellar.\nShe took the key.", source="story")
    answer = brain.ask("Where is the key?")
    assert words(shown(answer)[0]) == "cellar supported"
    assert tables(answer)["Evidence"] == [
        ["step", "record", "source", "line"],
        ["1", "Mira went to the cellar.", "story", "1"],
        ["2", "She took the key.", "story", "2"],
    ]


def test_an_unsupported_answer_says_why_and_keeps_passages_apart_from_evidence(brain):
    brain.tell("The dragon might be sleeping somewhere.")
    answer = brain.ask("Where is the dragon?")
    assert words(shown(answer)).startswith(f"unsupported {answer.reason}{answer.explanation}")
    assert "dragon" in tables(answer)["Nearest passages, which are not evidence"][1][1]


def test_a_plausible_answer_is_marked(brain):
    brain.tell("Mira is either in the cellar or the tower.")
    assert words(shown(brain.ask("Is Mira in the cellar?"))[0]) == "maybe only plausible"


def test_a_proof_and_the_cases_that_it_holds_in_are_shown(brain):
    brain.extend([Fact("Tom", "IS_A", "cat", qualifiers={"version": 2}), Fact("cat", "IS_A", "animal")])
    answer = brain.reasoner.fact_exists("Tom", "IS_A", "animal")
    assert words(shown(answer).find("details/pre")) == str(answer.provenance["proof"])
    assert "Known for version 2." in words(shown(answer))


def test_a_state_shows_entities_items_and_conflicts(brain):
    brain.tell("Mira went to the cellar. She took the key. Tobin died. Tobin took the key.")
    brain.append(Event("Mira", "sets", "gold", value=0))
    assert tables(brain.replay()) == {
        "Entities": [
            ["name", "location", "inventory", "alive", "gold"],
            ["Mira", "cellar", "key", "True", "0"],
            ["Tobin", "", "", "False", ""],
        ],
        "Items": [["name", "held_by"], ["key", "Mira"]],
        "Conflicts": [["step", "why it changed nothing"], ["4", "Tobin is dead"]],
    }
    assert words(shown(State())) == "The world is empty."


def test_a_large_state_shows_its_start_and_says_so(brain):
    brain.extend([Event(f"A-{number}", "sets", "status", value="x" * 1000) for number in range(1500)])
    assert len(tables(brain.replay())["Entities: the first 40 of 1,500"]) == 41
    assert len(brain.replay()._repr_html_()) < 40_000


def test_users_text_stays_text(brain):
    brain.append(Event(MARKUP, "sets", MARKUP, value=MARKUP), source=MARKUP)
    for thing in (brain.replay(), brain.lookup(MARKUP, MARKUP)):
        assert words(shown(thing)).count(MARKUP) >= 3
        assert not list(shown(thing).iter("script"))
        assert all(piece.count("$") <= 1 for piece in shown(thing).itertext())
