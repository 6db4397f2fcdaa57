import subprocess
import sys

import pytest

from pybrain import Brain, Event, Fact, InputError, StoreError
from pybrain.reason import TheoryLayer

ROWS = [{"size": size, "coat": coat} for size, coat in [(1, "fur"), (2, "fur"), (3, "fur"), (8, "xyzzy"), (9, "xyzzy")]]
LABELS = ["mouse"] * 3 + ["crocodile"] * 2
SMALL = {"size": 2, "coat": "fur"}
LAYER = TheoryLayer(
    "tiny", [Fact("a", "B", 1.5)], [Fact("?x", "C", "d")], {"mouse": {"size": (None, 1.5)}}, {"mouse": 9}, priority=2
)


def kind(brain, row=SMALL, **options):
    return brain.reasoner.classify(brain.concepts.encode(row, **options), **options).value


@pytest.fixture
def path(tmp_path):
    with Brain(tmp_path / "zoo.brain") as brain:
        brain.concepts.learn(ROWS, LABELS, source="zoo")
        brain.concepts.save_layer(LAYER)
        brain.concepts.record_usage("mouse")
        brain.concepts.set_priority("crocodile", 0)
    return tmp_path / "zoo.brain"


def test_concepts_layers_and_usage_survive_reopening_and_export(path, tmp_path):
    with Brain(path) as brain, Brain() as restored:
        brain.export(tmp_path / "zoo.jsonl")
        restored.ingest(tmp_path / "zoo.jsonl")
        assert restored.log.get_range(1, 6) == brain.log.get_range(1, 6)
        for one in (brain, restored):
            assert (kind(one), one.concepts.layers()) == ("mouse", {"tiny": LAYER})
            assert (one.concepts.usage("mouse").uses, one.concepts.usage("crocodile").priority) == (1, 0)
            assert one.reasoner.counterfactual(one.concepts.encode(SMALL), "mouse", "tiny").value is False
            assert not one.concepts.learn(ROWS, LABELS).steps


@pytest.mark.parametrize(
    ("old", "new"), [('"radius":', '"radius":-'), ('"high":9.0', '"high":-1'), ('"centre":"', '"centre":"!')]
)
def test_an_export_with_a_damaged_concept_is_refused_at_its_line(path, tmp_path, old, new):
    with Brain(path) as brain:
        brain.export(file := tmp_path / "zoo.jsonl")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=r"zoo\.jsonl:[23]: "):
        Brain().ingest(file)


def test_retracting_a_table_takes_its_concepts_from_then_on(path):
    with Brain(path) as brain:
        brain.retract(2)
        assert brain.concepts.names() == ["mouse"]
        brain.retract(1)
        brain.retract(5)
        assert (brain.concepts.names(), brain.concepts.usage("mouse").uses) == ([], 0)
        assert (kind(brain, at=6), brain.concepts.usage("mouse", 6).uses) == ("mouse", 1)
        assert brain.reasoner.classify(brain.concepts.encode(SMALL, at=6), at=99).reason == "step_out_of_range"


def test_forgetting_a_table_leaves_nothing_of_its_rows_in_the_file(path):
    assert b"xyzzy" in path.read_bytes()
    with Brain(path) as brain:
        vector = brain.concepts.encode(SMALL)
        brain.forget("zoo")
        assert brain.reasoner.classify(vector).reason == "no_concepts"
        assert brain.concepts.usage("mouse").uses == 1
    assert b"xyzzy" not in path.read_bytes()


def test_what_another_connection_learns_is_seen(path):
    with Brain(path) as one, Brain(path) as other:
        assert kind(one) == "mouse"
        other.concepts.learn([{"legs": 0}, {"legs": 8}], ["snake", "spider"])
        one.concepts.learn([{"wings": 0}, {"wings": 2}], ["worm", "bird"])
        assert [kind(brain, row) for brain in (one, other) for row in ({"legs": 8}, {"wings": 2})] == [
            "spider",
            "bird",
        ] * 2


def test_a_read_only_brain_judges_and_does_not_learn(path):
    with Brain(path, read_only=True) as brain:
        assert kind(brain) == "mouse"
        with pytest.raises(StoreError):
            brain.concepts.record_usage("mouse")


def test_an_alias_renames_a_concept(path):
    with Brain(path) as brain:
        brain.alias("mouse", "rodent")
        assert (kind(brain), brain.concepts.usage("rodent").uses) == ("rodent", 1)
        assert brain.reasoner.answer(brain.concepts.encode(SMALL), "mouse").value is True


def test_attributes_that_events_set_make_a_member_at_their_moment(path):
    with Brain(path) as brain:
        brain.tell("Every mouse is a mammal.")
        before = brain.extend([Event("Rex", "sets", "size", value=2), Event("Rex", "sets", "coat", value="fur")])[-1]
        brain.extend([Event("Rex", "sets", "size", value=9), Event("Rex", "sets", "coat", value="xyzzy")])
        assert brain.ask("Is Rex a mammal?", before).value is True
        assert brain.ask("Is Rex a mammal?").verdict == "unsupported"
        assert brain.ask("Is Rex a crocodile?").value is True
        furry = TheoryLayer("furry", [Fact("Rex", "coat", "fur")])
        assert brain.ask("Is Rex a mammal?", assume=["The size of Rex is 2.", furry]).value is True


def test_a_question_about_facts_loads_no_numpy_in_a_brain_with_concepts(path):
    with Brain(path) as brain:
        brain.tell("Tom is a cat. Every cat is an animal.")
    program = "import sys, pybrain; print(pybrain.Brain(sys.argv[1]).ask('What is Tom?').value, 'numpy' in sys.modules)"
    output = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True)
    assert output.stdout == "['animal', 'cat'] False\n"


def test_the_timeline_holds_the_latest_live_tokens_and_events():
    brain = Brain()
    brain.extend([7, Event("Ann", "enters", "hall"), Fact("a", "IS", "b"), "oops", "end"])
    brain.retract(4)
    memory = brain.concepts.timeline()
    assert [brain.reasoner.temporal_recall(memory, steps).value for steps in range(4)] == [
        "end",
        "Ann enters hall",
        7,
        None,
    ]


@pytest.mark.parametrize(("library", "build"), [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "table")])
def test_a_data_frame_teaches_what_its_rows_do(library, build):
    columns = {"size": [1, 2, None, 8, 9], "coat": [row["coat"] for row in ROWS], "animal": LABELS}
    frame, rows = Brain(), Brain()
    frame.concepts.learn(getattr(pytest.importorskip(library), build)(columns), "animal")
    rows.concepts.learn(
        [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)], "animal"
    )
    assert frame.log.get_range(1, 3) == rows.log.get_range(1, 3)
