"""What has been released keeps working. The files here are never made anew; a new format version adds its own."""

import re
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from compatibility.surface import surface

from pybrain import Brain, Event, check
from pybrain.model.batch import FIELDS

HERE = Path(__file__).parent


def test_the_public_names_arguments_and_flags_are_those_listed():
    """A line of the list may be added or extended, and no more. `python tests/compatibility/surface.py` writes it."""
    assert surface() == (HERE / "surface.txt").read_text("utf-8").splitlines()


def test_the_reference_has_every_public_name():
    reference = set(re.findall(r"\w+", (HERE.parents[1] / "docs/api.md").read_text("utf-8")))
    names = re.findall(r"(?m)^pybrain\.(?:[a-z]+\.|Brain\.)?(\w+)(?:\(|$)", "\n".join(surface()))
    assert set(names) - reference == set()


@pytest.fixture(params=["as stored", "with its caches made anew", "from its export"])
def brain(request, path, monkeypatch):
    if request.param == "from its export":
        with Brain(path) as brain:
            brain.ingest(HERE / "version-1.jsonl.gz")
    else:
        shutil.copy(HERE / "version-1.brain", path)
    if request.param == "with its caches made anew":
        monkeypatch.setattr("pybrain.world.view.CACHE_VERSION", -1)
    with Brain(path) as brain:
        yield brain
    assert check(path).faults == ()


def test_a_brain_of_format_1_has_its_records_and_gives_its_answers(brain):
    entries = brain.log.get_range(1, len(brain))
    kinds = {type(entry.record).__name__.lower() for entry in entries}
    assert kinds == {"int", "str", *FIELDS} - {"token"}
    assert brain.sources()[:4] == ["story", "orders", "game", "tokens"]

    assert "Then Tobin went to the tower." in [one.text for one in brain.ask("Where is the key?").evidence]
    assert brain.ask("Who can open the vault?").value == "Tobin Reed"
    assert brain.ask("Where is the lamp?").verdict == "conflicting"
    assert brain.lookup("A-17", "status", at=datetime(2026, 3, 1, 12)).value == "paid"
    assert [(one.value, bool(one.retracted_by)) for one in brain.history("A-17", "total")] == [(9.5, False), (0, True)]
    assert brain.reasoner.fact_exists("api", "PORT", 443, qualifiers={"version": "2.0"}).value is True
    assert brain.reasoner.fact_exists("Rex", "IS_A", "cat").value is False
    assert brain.search("zebra") == []
    assert brain.search("lighthouse")[0].line == 3

    assert brain.links(actor="Wren")[0].consequence_text == "The rope comes free."
    assert (brain.ask("Who has the rope?").value, brain.ask("Who has the rope?").truth) == ("Wren", "PLAUSIBLE")

    tokens = [entry.record for entry in entries if entry.source == "tokens"]
    assert tokens == [*(number**3 % 70_001 for number in range(3000)), "end"]
    assert brain.occurrences(tokens[-4:]).size == 1

    row = brain.concepts.encode({"weight": 4.2, "coat": "fur"})
    assert brain.reasoner.classify(row).value == "cat"
    assert (list(brain.concepts.layers()), brain.concepts.usage("cat").uses) == (["strict"], 1)

    step = brain.append(Event("Tobin", "drops", "key"))
    assert brain.lookup("key", "location").evidence[-1].step == step
