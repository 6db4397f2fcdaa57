import subprocess
import sys
from datetime import date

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


@pytest.fixture
def zoo():
    with Brain() as brain:
        brain.concepts.learn(ROWS, LABELS, source="zoo")
        yield brain


@pytest.mark.parametrize("change", ["forget", "replace", "add"])
def test_a_vector_is_refused_by_a_table_that_it_was_not_encoded_for(zoo, change):
    vector = zoo.concepts.encode(SMALL)
    if change == "forget":
        zoo.forget("zoo")
    rescaled = [{**row, "size": row["size"] / 100} for row in ROWS]
    zoo.concepts.learn(rescaled, LABELS, source="farm" if change == "add" else "zoo", replace=change == "replace")
    for ask in (zoo.reasoner.classify, lambda one: zoo.reasoner.answer(one, "mouse")):
        with pytest.raises(InputError, match="encode the row again"):
            ask(vector)


def test_a_vector_outlasts_the_learning_of_other_features(zoo):
    vector = zoo.concepts.encode(SMALL)
    zoo.concepts.learn([{"speed": 1}, {"speed": 9}], ["slow", "fast"])
    assert zoo.reasoner.classify(vector).value == "mouse"
    (diamond, *_) = zoo.reasoner.compose_concept("fast").value
    assert zoo.reasoner.classify(diamond.centre).value == "fast"


def test_a_row_is_not_certainly_of_a_concept_if_a_table_that_teaches_it_says_another(zoo):
    zoo.concepts.learn(ROWS, ["crocodile"] * 3 + ["mouse"] * 2, source="farm")
    answer = zoo.reasoner.answer(zoo.concepts.encode(SMALL), "mouse")
    assert (answer.truth, answer.reason) == ("PLAUSIBLE", "several_tables")


def test_concepts_that_only_a_masked_feature_tells_apart_are_not_certain():
    brain, blind = Brain(), [TheoryLayer("blind", masks=["sex"])]
    brain.concepts.learn([{"age": age, "sex": sex} for sex in "fm" for age in (20, 30)], ["no", "no", "yes", "yes"])
    brain.extend([Fact("Ann", "age", 20), Fact("Ann", "sex", "f")])
    vector = brain.concepts.encode({"age": 20, "sex": "f"})
    for concept in ("yes", "no"):
        assert brain.reasoner.answer(vector, concept, context_stack=blind).reason == "several_concepts"
        assert brain.reasoner.fact_exists("Ann", "IS_A", concept, context_stack=blind).truth == "PLAUSIBLE"


def test_a_masked_relation_is_left_out_of_profiles(zoo):
    zoo.extend(Fact(*line.split()) for line in ["Ann coat fur", "Bob coat wool", "Ann size s", "Bob size s"])
    ann, bob = (zoo.reasoner.profile(one, context_stack=[TheoryLayer("m", masks=["coat"])]) for one in ("Ann", "Bob"))
    assert ann.tolist() == bob.tolist() != zoo.reasoner.profile("Bob").tolist()


def test_a_learned_concept_also_holds_the_learned_kinds_beneath_it(zoo):
    vector = zoo.concepts.encode(SMALL)
    assert zoo.reasoner.answer(vector, "crocodile").value is False
    zoo.append(Fact("mouse", "IS_A", "crocodile"))
    assert zoo.reasoner.answer(vector, "crocodile").value is True


def test_a_layer_may_make_or_break_the_only_link_to_a_kind(zoo):
    vector, link = zoo.concepts.encode(SMALL), Fact("mouse", "IS_A", "pet")
    made = zoo.reasoner.counterfactual(vector, "pet", TheoryLayer("tame", adds=[link]))
    assert (made.truth, made.provenance["actual"]) == ("TRUE_CERTAIN", "UNKNOWN")
    zoo.append(link)
    broken = zoo.reasoner.counterfactual(vector, "pet", TheoryLayer("wild", hides=[link]))
    assert (broken.reason, broken.provenance["actual"]) == ("no_evidence", "TRUE_CERTAIN")


def test_a_denial_of_a_learned_membership_is_explained_as_a_contradiction(zoo):
    zoo.extend([Fact("Jo", "size", 2), Fact("Jo", "coat", "fur"), Fact("Jo", "IS_A", "mouse", negated=True)])
    assert zoo.reasoner.fact_exists("Jo", "IS_A", "mouse").explanation.startswith("Both follow")


def test_a_classified_file_has_an_answer_and_a_line_for_each_row_that_was_read(zoo, tmp_path):
    (path := tmp_path / "new.csv").write_text("size,coat\n2,fur\nbig,fur\n9,xyzzy\n")
    judged = zoo.concepts.classify_file(path, skip_bad=True)
    assert [one.value for one in judged.answers] == ["mouse", "crocodile"]
    assert (judged.lines, judged.columns["size"], judged.report.skipped[0].line) == ([2, 4], ["2", "9"], 3)


def test_a_date_is_a_category():
    brain, days = Brain(), [{"day": date(2020, 1, day)} for day in (1, 1, 2, 2)]
    brain.concepts.learn(days, ["open", "open", "shut", "shut"])
    assert kind(brain, days[2]) == kind(brain, {"day": "2020-01-02"}) == "shut"


def test_a_wild_value_is_noted_in_a_small_table_too():
    report = Brain().concepts.learn([{"pay": pay} for pay in (1, 2, 3, 50, 51, 999999)], list("aaabbb"))
    assert any("can hardly be told apart" in note for note in report.notes)
