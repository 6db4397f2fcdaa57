import itertools
import math
import random

import numpy as np
import pytest

from pybrain import Fact, InputError, InputTypeError, Rule
from pybrain.reason import (
    BiasController,
    BoundedDiamond,
    ConceptStore,
    Config,
    FactStore,
    Reasoner,
    TheoryLayer,
    TheoryStack,
    ValidationEngine,
)
from pybrain.reason.geometry import cover, neighbours
from pybrain.reason.geometry.diamond import overlap
from pybrain.vectors import l1_distances

CENTRES = {"small": (10, 10, 10), "tall": (10, 40, 10), "large": (40, 40, 40)}


def blobs(count, seed, spread=4):
    rng = random.Random(seed)
    labels = [rng.choice(list(CENTRES)) for _ in range(count)]
    return [
        {name: rng.gauss(mean, spread) for name, mean in zip("xyz", CENTRES[one], strict=True)} for one in labels
    ], labels


def learned(rows, labels, facts=(), **options):
    concepts = ConceptStore(FactStore(facts))
    concepts.report = concepts.learn(rows, labels, **options)
    return concepts, Reasoner(concepts.facts)


def classified(pair, **row):
    return pair[1].classify(pair[0].encode(row))


@pytest.fixture
def sizes():
    return learned(*blobs(150, 1))


def plain_points(rows):
    table = np.array([list(row.values()) for row in rows])
    return np.rint((table - table.min(0)) / np.ptp(table, axis=0) * 200 - 100)


def plain_cover(rows, labels):
    """The rows that become centres, with their radii: every pair is measured, and every round counts afresh."""
    points = plain_points(rows)
    apart = abs(points[:, None] - points).sum(2)
    for label in sorted(set(labels)):
        own = sorted(
            (at for at, one in enumerate(labels) if one == label), key=lambda at: points[at].astype("i1").tobytes()
        )
        cap = 2 * np.percentile([min(apart[a, b] for b in own if a != b) for a in own], 95)
        radii = {a: max(1, min(cap, 0.9 * min(apart[a, b] for b in range(len(rows)) if b not in own))) for a in own}
        left = set(own)
        while left:
            held = {a: {b for b in left if apart[a, b] <= 0.8 * radii[a]} for a in own}
            best = max(own, key=lambda a, held=held: len(held[a]))
            left -= held[best]
            yield label, best + 1, round(radii[best], 3)


@pytest.mark.parametrize("seed", range(4))
def test_the_cover_is_the_plain_greedy_one(seed):
    rows, labels = blobs(70, seed, spread=12)
    concepts, _ = learned(rows, labels)
    records = [entry.record for entry in concepts.facts.learned[1:]]
    assert [(one.name, diamond.row, diamond.radius) for one in records for diamond in one.diamonds] == list(
        plain_cover(rows, labels)
    )


@pytest.fixture
def few_nearby(monkeypatch):
    """Makes a table of some hundred rows a large one."""
    for module in (cover, neighbours):
        monkeypatch.setattr(module, "NEARBY", 64)
    monkeypatch.setattr(neighbours, "_SMALLEST_CELL", 4)


def diamonds_of(concepts):
    return [(entry.record.name, one) for entry in concepts.facts.learned[1:] for one in entry.record.diamonds]


@pytest.mark.parametrize("seed", range(2))
def test_a_large_tables_cover_is_close_to_the_plain_one(few_nearby, seed):
    rows, labels = blobs(600, seed, spread=9)
    concepts, _ = learned(rows, labels)
    points, names = plain_points(rows), np.array(labels)
    apart, held, exact = abs(points[:, None] - points).sum(2), np.zeros(len(rows), bool), []
    for name, diamond in diamonds_of(concepts):
        distances, own = apart[diamond.row - 1], names == name
        held |= own & (distances <= 0.8 * diamond.radius + 1e-3)
        assert distances[~own].min() > 0.8 * diamond.radius
        exact.append(diamond.radius <= max(0.9 * distances[~own].min(), 1) + 1e-3)
    assert held.all()
    assert np.mean(exact) > 0.95
    assert diamonds_of(learned(rows, labels)[0]) == diamonds_of(concepts)


def test_in_a_large_table_equal_rows_and_far_rivals_are_never_missed(few_nearby):
    rng = np.random.default_rng(1)
    points = rng.integers(-100, 100, (500, 30), dtype=np.int8)
    points[400:] = points[:100]
    labels = (np.arange(500) == 250).astype(int)
    found = list(neighbours.neighbourhoods(points, labels))
    assert sorted(np.concatenate([cell for cell, _ in found])) == list(range(500))
    for cell, nearby in found:
        assert {250, *cell, *(cell[cell < 100] + 400), *(cell[cell >= 400] - 400)} <= set(nearby)


def test_the_pairs_that_are_measured_grow_as_the_rows_do(few_nearby, monkeypatch):
    def measuring(points, *arguments):
        pairs[-1] += len(points)
        return l1_distances(points, *arguments)

    pairs = []
    for module in (cover, neighbours):
        monkeypatch.setattr(module, "l1_distances", measuring)
    for count in (400, 1600):
        pairs.append(0)
        learned(*blobs(count, 1, spread=30))
    assert pairs[1] < 6 * pairs[0]


def test_unseen_rows_are_classified_and_cite_the_nearest_example(sizes):
    concepts, reasoner = sizes
    rows, labels = blobs(200, 2)
    answers = [reasoner.classify(concepts.encode(row)) for row in rows]
    assert sum(answer.value == label for answer, label in zip(answers, labels, strict=True)) >= 198
    taught = blobs(150, 1)[1]
    assert all(taught[answer.evidence[0].line - 1] == answer.value for answer in answers if answer.value)


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_an_answer_is_the_adversarial_check_of_the_composed_concept(gaps):
    rng, (rows, labels) = random.Random(3), blobs(60, 3, spread=9)
    rows = [{name: None if rng.random() < gaps else value for name, value in row.items()} for row in rows]
    concepts, reasoner = learned(rows, labels)
    layer = TheoryLayer("odd", bounds={"tall": {"x": (3.3, 18.1)}}, radii={"large": 150})
    truths = set()
    for stack in ([], [layer], [TheoryLayer("blind", masks=["z"])]):
        composed = {name: reasoner.compose_concept(name, stack).value for name in CENTRES}
        for row, name in itertools.product(blobs(25, 4, spread=14)[0], CENTRES):
            answer = reasoner.answer(vector := concepts.encode(row), name, context_stack=stack)
            assert answer.reason != "several_concepts" or answer.provenance["mask"]
            if answer.reason not in ("at_bound", "contested_examples", "mixed_examples", "several_concepts"):
                assert answer.truth == reasoner.adversarial_check(vector, composed[name]).truth
                truths.add(answer.truth)
    assert truths == {"TRUE_CERTAIN", "PLAUSIBLE", "FALSE"}


@pytest.mark.parametrize(
    ("offset", "truth", "value"),
    [(80, "TRUE_CERTAIN", True), (81, "PLAUSIBLE", None), (120, "PLAUSIBLE", None), (121, "FALSE", False)],
)
def test_the_bands_end_at_the_sceptics_and_the_optimists_radius(offset, truth, value):
    diamond = BoundedDiamond(np.zeros(3, np.int8), 100, mask=np.array([True, True, False]))
    answer = Reasoner(FactStore()).adversarial_check(np.array([offset - 10, -10, 99], np.int8), diamond)
    assert (answer.verdict, answer.truth, answer.value) == ("supported", truth, value)
    assert (answer.provenance["distance"], answer.provenance["weighed_most"]) == (offset, {0: offset - 10, 1: 10})


def test_outside_the_box_is_outside_the_diamond():
    diamond = BoundedDiamond(np.zeros(2, np.int8), 100, high=np.array([5, 5], np.int8))
    answer = Reasoner(FactStore()).adversarial_check(np.array([0, 6], np.int8), diamond)
    assert (answer.truth, answer.provenance["outside"]) == ("FALSE", [1])


def test_diamonds_overlap_exactly_when_some_point_is_in_both():
    rng = np.random.default_rng(5)
    points = np.array(list(itertools.product(range(-8, 9), repeat=2)), np.int8)
    found = set()
    for _ in range(60):
        one, other = (
            BoundedDiamond(centre, int(rng.integers(7)), low=low - 4, high=high + 4, mask=rng.random(2) < 0.8)
            for centre, low, high in rng.integers(-4, 5, (2, 3, 2)).astype(np.int8)
        )
        inside = (
            [(d := diamond.distance(point)) is not None and d <= diamond.radius for point in points]
            for diamond in (one, other)
        )
        found.add(expected := bool(np.logical_and(*inside).any()))
        assert overlap(one, other, 1) == expected
    assert found == {True, False}


def test_provenance_says_how_the_verdict_came_about(sizes):
    concepts, reasoner = sizes
    reasoner.bias.register("blind", ["z"])
    vector = concepts.encode({"x": 35, "y": 10, "z": 10})
    provenance = reasoner.answer(vector, "SMALL", context_stack=[TheoryLayer("none")], mode="blind").provenance
    assert (provenance["active_layers"], provenance["mode"], provenance["mask"]) == (["none", "blind"], "blind", ["z"])
    assert provenance["thresholds"] == {"sceptic": 0.8, "optimist": 1.2}
    assert list(provenance["weighed_most"]) == ["x", "y"]
    assert provenance["distance"] == sum(provenance["weighed_most"].values()) * 3 / 2


@pytest.mark.parametrize("far", [200, -200, 1e9, -1e308])
def test_a_value_far_out_of_range_is_of_no_concept_however_wide(sizes, far):
    concepts, reasoner = sizes
    vector = concepts.encode({"x": far, "y": 40, "z": 40})
    answer = reasoner.answer(vector, "large", context_stack=[TheoryLayer("wide", radii={"large": 1e6})])
    assert (answer.truth, answer.provenance["outside"]) == ("FALSE", ["x"])
    assert reasoner.classify(vector).reason == "no_candidates"


def test_a_value_beyond_the_range_keeps_its_whole_distance():
    concepts, reasoner = learned([{"x": 0}, {"x": 100}], ["a", "b"])
    distances = [reasoner.answer(concepts.encode({"x": x}), "b").provenance["distance"] for x in (110, 150, 175)]
    assert distances == [20, 100, 150]


def test_a_masked_feature_cannot_change_anything():
    rows, labels = blobs(120, 6)
    rows = [{**row, "group": "a" if label == "small" else "b"} for row, label in zip(rows, labels, strict=True)]
    concepts = ConceptStore()
    concepts.learn(rows, labels)
    reasoner = Reasoner(concepts.facts, bias=BiasController({"fair": ["Group", "z"]}))
    stack, swayed = [TheoryLayer("strict", bounds={"small": {"z": (0, 11)}})], 0
    for row in blobs(15, 7, spread=10)[0]:
        changes = itertools.product(["a", "b", "new", None], [10, 40, 1e12, None])
        vectors = [concepts.encode({**row, "group": group, "z": z}) for group, z in changes]
        answers = [reasoner.classify(vector, mode="fair", context_stack=stack) for vector in vectors]
        assert all(answer == answers[0] for answer in answers)
        swayed += len({reasoner.classify(vector).value for vector in vectors[:2] + vectors[4:6]}) > 1
    assert swayed > 5


def test_a_missing_value_is_masked_and_leaves_the_answer_plausible(sizes):
    answer = classified(sizes, x=10, y=40, z=None)
    assert (answer.value, answer.truth, answer.reason) == ("tall", "PLAUSIBLE", "missing_features")
    assert answer.provenance["missing"] == ["z"]
    assert classified(sizes, x=10, y=40) == answer
    assert classified(sizes, x=None, y=None, z=None).reason == classified(sizes).reason == "no_features"


def test_an_example_with_few_values_does_not_capture_other_concepts_rows():
    rows, labels = blobs(90, 8)
    tall = rows[labels.index("tall")]
    pair = learned([*rows, {"x": tall["x"]}, {}], [*labels, "small", "small"])
    assert classified(pair, **tall).value == "tall"
    assert "rows that have no value for any feature were left out: 92" in pair[0].report.notes


def test_text_gives_categories_and_an_unseen_one_is_doubted():
    rows = [{"colour": colour, "size": size} for colour in ("red", "dark green") for size in range(5)]
    pair = learned(rows, ["ripe"] * 5 + ["unripe"] * 5)
    assert (classified(pair, colour="Dark Green", size=2).value, classified(pair, colour="red", size=2).reason) == (
        "unripe",
        None,
    )
    answer = pair[1].answer(pair[0].encode({"colour": "blue", "size": 2}), "ripe")
    assert (answer.truth, answer.reason) == ("PLAUSIBLE", "unseen_value")


def test_thousands_of_categories_take_few_dimensions_and_stay_apart():
    rows = [{"town": f"town {number % 1500}"} for number in range(3000)]
    pair = learned(rows, ["even", "odd"] * 1500)
    assert len(pair[0].encode(rows[0])) == 1024
    assert [classified(pair, **row).value for row in rows[:40]] == ["even", "odd"] * 20


def test_columns_that_name_rows_are_left_out_and_a_constant_one_is_watched():
    rows, labels = blobs(40, 9)
    extra = [{"id": at, "customerId": 7 * at, "name": f"n{at}", "blank": None, "year": 2026} for at in range(40)]
    pair = learned([{**row, **more} for row, more in zip(rows, extra, strict=True)], labels)
    assert [feature.name for feature in pair[0].tables()["table-1"]] == ["x", "y", "z", "year"]
    assert len(pair[0].report.notes) == 3
    assert classified(pair, **rows[0], id=10**9, name="other").truth == "TRUE_CERTAIN"
    assert classified(pair, **rows[0], year=1).reason == "unseen_value"


def test_equal_rows_with_different_labels_go_by_majority_and_are_never_certain():
    rows = [{"x": x} for x in (0, 0, 0, 5, 5, 9, 10)]
    pair = learned(rows, ["a", "a", "b", "a", "b", "b", "b"])
    assert (classified(pair, x=0).value, classified(pair, x=0).reason) == ("a", "contested_examples")
    assert (classified(pair, x=5).verdict, classified(pair, x=5).value) == ("conflicting", None)
    assert classified(pair, x=10).truth == "TRUE_CERTAIN"


def test_one_example_makes_a_concept_and_so_does_one_label():
    rows, labels = blobs(60, 10)
    pair = learned([*rows, {"x": 40, "y": 10, "z": 10}], [*labels, "wide"])
    assert classified(pair, x=41, y=11, z=9).value == "wide"
    alone = learned([{"x": x} for x in (0, 1, 2, 98, 99, 100)], ["edge"] * 6)
    assert (classified(alone, x=1.5).value, classified(alone, x=50).value) == ("edge", None)


def test_the_same_table_is_learned_once_and_another_needs_replace():
    concepts, reasoner = learned(*blobs(40, 11), source="sizes")
    before = concepts.encode(row := {"x": 10, "y": 10, "z": 10})
    assert not concepts.learn(*blobs(40, 11)).steps
    with pytest.raises(InputError, match="--replace"):
        concepts.learn(*blobs(40, 12), source="sizes")
    concepts.learn(*blobs(40, 12), source="sizes", replace=True)
    assert reasoner.classify(concepts.encode(row)).evidence[0].step > 5
    with pytest.raises(InputError, match="encode the row again"):
        reasoner.classify(before)
    assert reasoner.classify(before, at=4).value == "small"


def test_tables_keep_their_own_units_for_a_feature_of_one_name():
    pair = learned([{"length": x, "mass": x} for x in (1, 2, 8, 9)], ["ant", "ant", "bee", "bee"], source="mm")
    pair[0].learn([{"length": x, "crew": x} for x in (1, 2, 80, 90)], ["boat", "boat", "ship", "ship"], source="m")
    assert (classified(pair, length=8, mass=8).value, classified(pair, length=80, crew=80).value) == ("bee", "ship")
    assert classified(pair, length=2, crew=None).value == "boat"
    assert classified(pair, length=2).reason == "several_tables"
    assert pair[1].classify(pair[0].encode({"length": 2}), table="mm").value == "ant"


def test_vectors_grow_for_more_features_than_dimensions():
    rows = [{f"f{at}": (at * row) % 7 for at in range(1, 700)} for row in range(1, 5)]
    concepts, reasoner = learned(rows, list("abcd"))
    assert len(concepts.encode(rows[0])) > 1024
    assert [reasoner.classify(concepts.encode(row)).value for row in rows] == list("abcd")


def test_layers_compose_by_priority_and_leave_the_concept_as_it_was(sizes):
    concepts, reasoner = sizes
    vector = concepts.encode({"x": 10, "y": 10, "z": 10})
    narrow = TheoryLayer("narrow", bounds={"small": {"x": (12, None)}}, priority=1)
    loose = TheoryLayer("loose", bounds={"small": {"x": (5, None)}})
    assert TheoryStack([narrow]).push(loose).names == ["loose", "narrow"]
    assert reasoner.answer(vector, "small", context_stack=[narrow, loose]).truth == "FALSE"
    answer = reasoner.counterfactual(vector, "small", loose, context_stack=[narrow])
    assert (answer.truth, answer.provenance["actual"]) == ("TRUE_CERTAIN", "FALSE")
    assert (reasoner.answer(vector, "small").truth, len(concepts.facts)) == ("TRUE_CERTAIN", 4)


def test_a_value_too_near_a_bound_is_only_plausible(sizes):
    concepts, reasoner = sizes
    layer = TheoryLayer("adult", bounds={"small": {"x": (10, None)}})
    answer = reasoner.counterfactual(concepts.encode({"x": 9.999999, "y": 10, "z": 10}), "small", layer)
    assert (answer.truth, answer.reason) == ("PLAUSIBLE", "at_bound")


def test_validation_finds_empty_concepts_and_disjoint_ones_that_overlap():
    facts = [Fact("small", "IS_A", "toy"), Fact("toy", "DISJOINT_WITH", "large")]
    _, reasoner = learned(*blobs(90, 13, spread=2), facts)
    validate = ValidationEngine(reasoner).validate
    assert validate() == []
    low, high = (
        TheoryLayer(name, bounds={"tall": {"x": pair}}) for name, pair in [("low", (None, 9)), ("high", (11, None))]
    )
    assert validate([low]) == validate([high]) == []
    assert [(one.kind, one.concepts, one.layers) for one in validate([low, high])] == [
        ("empty_concept", ("tall",), ("low", "high"))
    ]
    assert (
        reasoner.compose_concept("tall", [TheoryLayer("far", bounds={"tall": {"x": (40, 45)}})]).reason
        == "empty_concept"
    )
    (problem,) = validate([TheoryLayer("wide", radii={"small": 900})])
    assert (problem.kind, problem.concepts, [one.step for one in problem.evidence]) == (
        "overlap",
        ("large", "small"),
        [1, 2, 4, 5],
    )


def measured(name, **values):
    return [Fact(name, feature, value) for feature, value in values.items()]


def test_a_learned_membership_is_a_premise_as_sure_as_its_band():
    rows = [{"x": x, "y": x} for x in (0, 10, 20, 80, 90, 100)]
    facts = [
        Fact("small", "IS_A", "toy"),
        Rule((Fact("?t", "IS_A", "toy"),), Fact("?t", "IS", "cheap")),
        *measured("sure", x=10, y="10"),
        *measured("edge", x=30, y=30),
        *measured("far", x=50, y=50),
        *measured("vague", x=10),
        *measured("twice", x=10, y=10),
        Fact("twice", "y", 90),
    ]
    concepts, reasoner = learned(rows, ["Small"] * 3 + ["Large"] * 3, facts)
    answers = {name: reasoner.fact_exists(name, "IS", "cheap") for name in ("sure", "edge", "far", "vague", "twice")}
    assert [answer.truth for answer in answers.values()] == ["TRUE_CERTAIN", "PLAUSIBLE", *["UNKNOWN"] * 3]
    assert [one.step for one in answers["sure"].evidence] == [1, 2, 3, 4, 15]
    assert reasoner.query(Fact("?who", "IS_A", "Small")).value == ["edge", "sure"]
    grown = TheoryLayer("grown", measured("sure", x=90, y=90))
    assert reasoner.counterfactual("sure", "large", grown).value is True
    assert reasoner.answer(concepts.encode({"x": 10, "y": 10}), "toy").value is True
    assert reasoner.answer(concepts.encode({"x": 90, "y": 90}), "toy").truth == "UNKNOWN"


def test_usage_is_recorded_only_on_request(sizes):
    concepts, _ = sizes
    classified(sizes, x=10, y=10, z=10)
    assert (concepts.usage("small").uses, concepts.usage("small").priority) == (0, 0.5)
    steps = [concepts.record_usage("small") for _ in range(5)]
    assert (concepts.usage("small").last_step, concepts.usage("small").priority) == (steps[-1], 0.75)
    concepts.set_priority("small", 0)
    assert (concepts.usage("small").uses, concepts.usage("small").priority) == (5, 0)


BLANK = np.zeros(1024, np.int8)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda c, r: r.answer(BLANK[:9], "small"), InputError, "1,024 dimensions, and its shape is \\(9,\\)"),
        (lambda c, r: r.classify(np.zeros(1024)), InputTypeError, "int8, not an array of float64"),
        (lambda c, r: r.classify([0] * 1024), InputTypeError, "not list"),
        (lambda c, r: r.answer(BLANK, "smal"), InputError, "no concept 'smal'; the concepts are: small"),
        (lambda c, r: r.answer(BLANK, "small", mode="fair"), InputError, "no bias mode 'fair'"),
        (lambda c, r: r.classify(BLANK, context_stack=["gone"]), InputError, "no layer 'gone'"),
        (lambda c, r: r.classify(BLANK, table="other"), InputError, "no table 'other'"),
        (lambda c, r: c.save_layer(TheoryLayer("l", masks=["w"])), InputError, "layer l: there is no feature 'w'"),
        (lambda c, r: c.save_layer(TheoryLayer("l", bounds={"tall": {"w": (1, 2)}})), InputError, "numeric feature"),
        (lambda c, r: TheoryLayer("l", radii={"tall": -1}), InputError, "radii of tall must be at least 0"),
        (lambda c, r: c.encode({"w": 1}), InputError, "no feature 'w'"),
        (lambda c, r: c.encode({"x": math.nan}), InputError, "x is NaN"),
        (lambda c, r: c.encode({"x": math.inf}), InputError, "finite"),
        (lambda c, r: c.encode({"x": 10**400}), InputError, "finite"),
        (lambda c, r: c.encode({"x": "ten"}), InputTypeError, "x must be a number"),
        (lambda c, r: c.encode([1, 2, 3]), InputTypeError, "mapping"),
        (lambda c, r: c.learn([{"a": 1}, {"a": math.nan}], [1, 2]), InputError, "row 2: a is NaN"),
        (lambda c, r: c.learn([{"a": 1}, {"a": "x"}], [1, 2]), InputError, "row 2: a mixes"),
        (lambda c, r: c.learn([{"a": 1}, {"A": 2}], [1, 2]), InputError, "have one name"),
        (lambda c, r: c.learn([{"a": 1}], [1, 2]), InputError, "1 row, but 2 labels"),
        (lambda c, r: c.learn([{"a": 1}, {"a": 1}], [1, 2]), InputError, "tell one row from another"),
        (lambda c, r: c.learn([], []), InputError, "no labelled row"),
        (lambda c, r: c.set_priority("small", 2), InputError, "from 0 to 1"),
        (lambda c, r: Config(sceptic=1.5), InputError, "optimist must be at least 1.5"),
        (lambda c, r: Config(dimensions=8), InputError, "at least 32"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, error, message):
    concepts, reasoner = learned(*blobs(20, 1))
    with pytest.raises(error, match=message):
        call(concepts, reasoner)
    assert len(concepts.facts) == 4


def test_concepts_whose_examples_mix_give_no_certain_answer():
    random = np.random.default_rng(0)
    rows = [{"x": x, "y": y} for x, y in random.uniform(size=(240, 2)).tolist()]
    (concepts := ConceptStore()).learn(rows[:200], random.choice(["a", "b"], 200).tolist())
    answers = [Reasoner(concepts.facts).answer(concepts.encode(row), "a") for row in rows[200:]]
    assert {answer.truth for answer in answers} == {"PLAUSIBLE"}
    assert "mixed_examples" in {answer.reason for answer in answers}
