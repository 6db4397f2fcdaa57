from itertools import permutations

import pytest

from pybrain import Fact, Rule
from pybrain.reason import Config, FactStore, Outcome, Plugin, PluginError, PluginRegistry, Reasoner, plugins


def reasoner(*records, **settings):
    return Reasoner(FactStore(records), config=Config(**settings))


class Length(Plugin):
    name = "length"
    relations = functions = ("HAS_LENGTH",)

    def evaluate(self, relation, subject, object):
        return Outcome(True, len(subject)) if object is None else Outcome(len(subject) == object)


@pytest.mark.parametrize(
    ("subject", "relation", "object", "value", "plugin"),
    [
        (0, "LESS_THAN", 1, True, "math"),
        ("10", "less than", "9", False, "math"),
        (-1.5, "GREATER_THAN", -2, True, "math"),
        (2**53 + 1, "GREATER_THAN", 2**53, True, "math"),
        (1, "EQUALS_VALUE", 1 + 1e-12, True, "math"),
        (1, "EQUALS_VALUE", 1.001, False, "math"),
        (0.1, "PLUS", 0.2, 0.3, "math"),
        (2, "MINUS", 2, 0, "math"),
        (4, "TIMES", 2.5, 10, "math"),
        (7, "DIVIDED_BY", 2, 3.5, "math"),
        ("0", "HAS_VALUE", 0, True, "math"),
        ("20 minutes", "GREATER_THAN", "0.25 hour", True, "physics"),
        ("0.1 hour", "LESS_THAN", "6 min", False, "physics"),
        ("1 km", "EQUALS_VALUE", "1000 m", True, "physics"),
        ("1 GiB", "GREATER_THAN", "1000 MB", True, "physics"),
        ("20 °C", "GREATER_THAN", "60 °F", True, "physics"),
        ("2 hours", "CONVERTS_TO", "minutes", "120 minutes", "physics"),
        ("100 degC", "CONVERTS_TO", "212 degF", True, "physics"),
        ("36 km/h", "CONVERTS_TO", "11 m/s", False, "physics"),
        ("5 kg", "HAS_UNIT", "kilograms", True, "physics"),
        ("5 kg", "HAS_UNIT", "gram", False, "physics"),
        ("20 minutes", "PLUS", "1 hour", "80 minutes", "physics"),
        (3, "TIMES", "2 km", "6 km", "physics"),
        ("100 meters", "DIVIDED_BY", "8 s", "12.5 meter / second", "physics"),
        ("1 hour", "DIVIDED_BY", "20 minutes", 3, "physics"),
    ],
)
def test_plugins_compare_and_calculate(subject, relation, object, value, plugin):
    answer = reasoner().fact_exists(subject, relation, object)
    assert (answer.value, type(answer.value)) == (value, type(value))
    assert answer.truth == ("FALSE" if value is False else "TRUE_CERTAIN")
    assert [answer.provenance[key] for key in ("method", "plugin", "confidence")] == ["computed", plugin, 1]


@pytest.mark.parametrize(
    ("subject", "relation", "object", "reason"),
    [
        (1, "DIVIDED_BY", 0, "division_by_zero"),
        ("1 m", "DIVIDED_BY", "0 s", "division_by_zero"),
        (1e300, "TIMES", 1e300, "overflow"),
        ("5 kg", "LESS_THAN", "5 minutes", "mismatched_units"),
        ("5 kg", "CONVERTS_TO", "meters", "mismatched_units"),
        ("5 kg", "PLUS", 1, "mismatched_units"),
        ("1 byte", "GREATER_THAN", 5, "mismatched_units"),
        ("20 degC", "PLUS", "20 degC", "mismatched_units"),
        ("room_12", "LESS_THAN", "room_13", "entity_not_found"),
        ("12 Main Street", "LESS_THAN", "14 Main Street", "entity_not_found"),
        ("9 m**9**9**9", "LESS_THAN", "1 m", "entity_not_found"),
        (1, "LESS_THAN", True, "no_evidence"),
    ],
)
def test_what_cannot_be_computed_is_unknown_with_the_reason(subject, relation, object, reason):
    answer = reasoner().fact_exists(subject, relation, object)
    assert (answer.verdict, answer.truth, answer.reason) == ("unsupported", "UNKNOWN", reason)


def test_epsilon_is_a_setting():
    assert reasoner(epsilon=0.01).fact_exists(1, "EQUALS_VALUE", 1.01).value is True
    assert reasoner(epsilon=0).fact_exists(1, "EQUALS_VALUE", 1 + 1e-12).value is False


def test_a_name_stands_for_its_value_which_may_be_zero(check_proof):
    records = [Fact("stock", "HAS_VALUE", 0), Fact("order", "HAS_VALUE", 3), Fact("other", "HAS_VALUE", 9)]
    answer = reasoner(*records).fact_exists("stock", "LESS_THAN", "order")
    assert check_proof(answer, lambda step: records[step - 1]) == [("stock", "LESS_THAN", "order", False)]
    assert [evidence.step for evidence in answer.evidence] == [1, 2]
    assert reasoner(*records).query(Fact("?name", "GREATER_THAN", 1)).value == ["order", "other"]
    values = [
        PluginRegistry.extract_numeric_value(one, FactStore(records)) for one in ("stock", "2.5", "1 m", "room_12")
    ]
    assert values == [0, 2.5, "1 m", None]


def test_a_fact_comes_first_then_a_plugin_then_inference():
    always = Rule((Fact("?x", "BEFORE", "?y"),), Fact("?x", "LESS_THAN", "?y"))
    facts = reasoner(Fact("1", "LESS_THAN", 2), always, Fact("1", "BEFORE", 3), Fact("spring", "BEFORE", "summer"))
    pairs = (1, 2), (1, 3), ("spring", "summer")
    methods = [facts.fact_exists(one, "LESS_THAN", other).provenance["method"] for one, other in pairs]
    assert methods == ["direct", "computed", "inferred"]


def test_a_stated_fact_that_a_computation_denies_is_conflicting():
    assert reasoner(Fact("5", "LESS_THAN", 3)).fact_exists(5, "LESS_THAN", 3).verdict == "conflicting"


def test_computed_premises_work_in_any_order():
    premises = (
        Fact("?total", "GREATER_THAN", "1 hour"),
        Fact("?out", "PLUS", "?back", qualifiers={"result": "?total"}),
        Fact("?trip", "OUT", "?out"),
        Fact("?trip", "BACK", "?back"),
    )
    legs = [Fact(trip, leg, time) for trip, time in (("a", "40 min"), ("b", "0.5 hour")) for leg in ("OUT", "BACK")]
    for order in permutations(premises):
        assert reasoner(*legs, Rule(order, Fact("?trip", "IS", "long"))).query(Fact("?trip", "IS", "long")).value == "a"


def test_a_relation_that_is_defined_by_a_computation_waits_for_its_operand():
    adult = Rule((Fact("?age", "GREATER_THAN", 17),), Fact("?age", "COUNTS_AS", "adult"))
    facts = reasoner(adult, Fact("Ann", "AGE", 30), Fact("Bob", "AGE", 9))
    assert facts.query(Fact("?age", "COUNTS_AS", "adult"), Fact("?who", "AGE", "?age"), want="?who").value == "Ann"


def test_a_result_that_is_given_is_checked():
    assert [reasoner().fact_exists(2, "PLUS", 3, qualifiers={"result": one}).value for one in (5, 6)] == [True, False]
    pair = Rule((Fact("?x", "SIZE", "?n"), Fact("?n", "TIMES", 2, qualifiers={"result": 4})), Fact("?x", "IS", "pair"))
    assert reasoner(pair, Fact("a", "SIZE", 2), Fact("b", "SIZE", 3)).query(Fact("?x", "IS", "pair")).value == "a"


def test_a_rule_that_counts_for_ever_meets_the_limit():
    successor = Fact("?n", "PLUS", 1, qualifiers={"result": "?next"})
    counting = Rule((Fact("count", "REACHES", "?n"), successor), Fact("count", "REACHES", "?next"))
    facts = reasoner(Fact("count", "REACHES", 0), counting, max_reasoner_iterations=500)
    assert facts.fact_exists("count", "REACHES", 5).value is True
    assert facts.fact_exists("count", "REACHES", -1).truth == "UNKNOWN_TIMEOUT"


def test_a_list_says_which_candidates_could_not_be_compared():
    facts = reasoner(Fact("a", "HAS_VALUE", "2 m"), Fact("b", "HAS_VALUE", "2 kg"))
    answer = facts.query(Fact("?x", "GREATER_THAN", "1 m"))
    assert (answer.value, len(answer.provenance["not_computed"])) == ("a", 1)


def test_a_unit_is_not_taken_for_a_name_that_differs_in_case():
    assert reasoner(Fact("MW", "IS_A", "unit")).fact_exists("1 W", "CONVERTS_TO", "mW").value == "1000 mW"


def test_a_registered_plugin_serves_rules_from_then_on():
    premises = Fact("3", "LESS_THAN", "?n"), Fact("?word", "HAS_LENGTH", "?n"), Fact("?word", "IS_A", "word")
    facts = reasoner(
        Rule(premises, Fact("?word", "IS", "long")), Fact("cat", "IS_A", "word"), Fact("horse", "IS_A", "word")
    )
    assert facts.query(Fact("?word", "IS", "long")).verdict == "unsupported"
    facts.plugins.register(Length())
    assert facts.query(Fact("?word", "IS", "long")).value == "horse"


def test_an_unsure_plugin_makes_the_answer_plausible():
    class Guess(Length):
        def evaluate(self, relation, subject, object):
            return Outcome(True, confidence=0.6)

    answer = Reasoner(FactStore(), plugins=PluginRegistry([Guess()])).fact_exists("a", "HAS_LENGTH", 1)
    assert (answer.truth, answer.value, answer.provenance["confidence"]) == ("PLAUSIBLE", True, 0.6)


def test_a_plugin_that_fails_or_is_declared_wrongly_is_named():
    registry = PluginRegistry([Length()])
    with pytest.raises(PluginError, match="the plugin length failed on 5 HAS_LENGTH 1: TypeError"):
        Reasoner(FactStore(), plugins=registry).fact_exists(5, "HAS_LENGTH", 1)
    with pytest.raises(PluginError, match="already a plugin named length"):
        registry.register(Length())
    with pytest.raises(PluginError, match="length cannot compute IS_A"):
        PluginRegistry([type("Kinds", (Length,), {"relations": ["is a"]})()])
    with pytest.raises(PluginError, match=r"length failed .* must return None or an Outcome"):
        PluginRegistry([type("Bare", (Length,), {"evaluate": lambda *_: True})()]).evaluate("HAS_LENGTH", "a", 1)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(module, source):
        (folder := tmp_path / f"{module}-1.0.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {module}\nVersion: 1.0\n")
        (folder / "entry_points.txt").write_text(f"[pybrain.plugins]\nrhymes = {module}:Rhymes\n")
        (tmp_path / f"{module}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        plugins._installed.cache_clear()

    yield install
    plugins._installed.cache_clear()


def test_another_package_adds_a_plugin_by_its_entry_point(install):
    source = """
from pybrain.reason import Outcome, Plugin

class Rhymes(Plugin):
    name, relations = "rhymes", ["RHYMES_WITH"]

    def evaluate(self, relation, subject, object):
        return Outcome(subject[-2:] == object[-2:])
"""
    install("good_rhymes", source)
    answer = reasoner().fact_exists("cat", "RHYMES_WITH", "hat")
    assert (answer.value, answer.provenance["plugin"]) == (True, "rhymes")


def test_an_entry_point_that_cannot_be_loaded_is_named_each_time(install):
    install("bad_rhymes", "raise RuntimeError('no dictionary')")
    facts = reasoner()
    for _ in range(2):
        with pytest.raises(PluginError, match=r"rhymes \(bad_rhymes:Rhymes\) cannot be loaded: .*no dictionary"):
            facts.fact_exists("cat", "RHYMES_WITH", "hat")
