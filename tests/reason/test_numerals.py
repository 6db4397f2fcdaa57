"""Digits and units mean what people mean by them, and where that is open the answer is not certain."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybrain import Brain, Declaration, Event, Fact
from pybrain.language.facts import amounts
from pybrain.model import units
from pybrain.reason import FactStore, MathPlugin, PhysicsPlugin, PluginRegistry, Reasoner


def verdict(answer):
    """The value if it is certain, with the reason if it is plausible, and otherwise the reason alone."""
    if answer.verdict != "supported":
        return answer.reason
    return (answer.value, answer.reason) if answer.truth == "PLAUSIBLE" else answer.value


OPEN, VERSIONS = "ambiguous_unit", "compared_versions"


@pytest.mark.parametrize(
    ("subject", "relation", "object", "expected"),
    [
        ("64 kb", "LESS_THAN", "2 mb", True),
        ("500 ML", "LESS_THAN", "2 L", True),
        ("5 MV", "GREATER_THAN", "5 V", True),
        ("5 mv", "LESS_THAN", "5 V", True),
        ("5 mHz", "LESS_THAN", "5 Hz", True),
        ("5 mhz", "GREATER_THAN", "5 Hz", True),
        ("1d", "GREATER_THAN", "3 mins", True),
        ("2 h", "EQUALS_VALUE", "120 Minutes", True),
        ("5 in", "LESS_THAN", "1 ft", True),
        ("5 a", "LESS_THAN", "1 year", "entity_not_found"),
        ("5 m", "LESS_THAN", "2 km", True),
        ("5 m", "LESS_THAN", "7 m", True),
        ("5m", "LESS_THAN", "1h", (True, OPEN)),
        ("5 m", "GREATER_THAN", 1000, (True, OPEN)),
        ("10 k", "GREATER_THAN", 5000, True),
        ("10 k", "GREATER_THAN", "5 km", (True, OPEN)),
        ("5 pt", "GREATER_THAN", "1 L", (True, OPEN)),
        ("2 GB", "GREATER_THAN", "2 Gb", OPEN),
        ("3 GB", "GREATER_THAN", "2 Gb", True),
        ("1024 MB", "EQUALS_VALUE", "1 GB", OPEN),
        ("1 GB", "CONVERTS_TO", "MB", ("1000 MB", OPEN)),
        ("1 GiB", "CONVERTS_TO", "MiB", "1024 MiB"),
        ("100 Mbps", "LESS_THAN", "100 MBps", True),
        ("5 mW", "LESS_THAN", "1 MW", True),
        ("2 tons", "GREATER_THAN", "1900 kg", OPEN),
        ("2 tons", "GREATER_THAN", "1 tonne", True),
        ("3 cups", "LESS_THAN", "1 liter", True),
        ("3 cups", "CONVERTS_TO", "ml", ("709.7647095 ml", OPEN)),
        ("1 month", "GREATER_THAN", "30 days", OPEN),
        ("2 months", "EQUALS_VALUE", "61 days", OPEN),
        ("2 months", "GREATER_THAN", "30 days", True),
        ("1 year", "CONVERTS_TO", "days", ("365 days", OPEN)),
        ("1 year", "CONVERTS_TO", "months", "12 months"),
        ("$5k", "GREATER_THAN", "4,000 dollars", True),
        ("$2.50", "PLUS", "50 cents", "$3"),
        ("5 pounds", "GREATER_THAN", "2 kg", True),
        ("5 pounds", "GREATER_THAN", "£2", (True, OPEN)),
        ("5 dollars", "LESS_THAN", "9 euros", "mismatched_units"),
        ("10 dollars per month", "TIMES", "1 year", "120 dollar"),
        ("5 requests per second", "GREATER_THAN", "100 requests per minute", True),
        (100, "PLUS", "10%", (110, OPEN)),
        ("80 euros", "MINUS", "10 percent", ("72 euros", OPEN)),
        ("10%", "PLUS", "5%", "15 %"),
        (200, "TIMES", "10%", 20),
        ("20 C", "GREATER_THAN", "60 degrees Fahrenheit", True),
        ("-40 °C", "EQUALS_VALUE", "-40 °F", True),
        ("37 celsius", "CONVERTS_TO", "°F", "98.6 °F"),
        ("0 degC", "CONVERTS_TO", "K", "273.15 K"),
        ("30 °C", "MINUS", "20 °C", "10 degrees"),
        ("20 degrees", "GREATER_THAN", "60 °F", OPEN),
        ("10 °C", "TIMES", 2, "mismatched_units"),
        ("60 mph", "TIMES", "30 min", "30 mile"),
        ("1 hour", "DIVIDED_BY", "20 m", ("0.05 hour / meter", OPEN)),
        ("20 square feet", "LESS_THAN", "2 m²", True),
        ("0 years", "EQUALS_VALUE", "10 ms", False),
        (1e-10, "EQUALS_VALUE", 5e-10, (True, "plausible_evidence")),
        (1e-300, "TIMES", 1e-300, "overflow"),
        ("3.10", "LESS_THAN", "3.9", (True, VERSIONS)),
        ("3.12", "LESS_THAN", "3.9", (True, VERSIONS)),
        (3.12, "LESS_THAN", 3.9, True),
        ("2.50", "LESS_THAN", "2.75", True),
        ("2.50", "PLUS", "1.10", 3.6),
        ("1 K/K/M/k", "TIMES", "1 k/M/K/K", "entity_not_found"),
        ("007", "LESS_THAN", 10, "entity_not_found"),
        ("+15551234567", "PLUS", 1, "entity_not_found"),
    ],
)
def test_a_computation_is_certain_only_if_every_reading_agrees(subject, relation, object, expected):
    assert verdict(Reasoner(FactStore()).fact_exists(subject, relation, object)) == expected


OLD = "If the version of something is less than 3.10 then it is old. "


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("The version of the app is 1.10.", "Is the version of the app greater than 1.9?", True),
        ("The version of the app is 1.10.", "Is the version of the app 1.1?", False),
        ("The version of the app is 1.10.", "What is the version of the app plus 1?", VERSIONS),
        ("The version of the app is 1.05.", "Is the version of the app less than 1.1?", (True, VERSIONS)),
        ("The version of the app is 1.10.2.", "app VERSION ?v, ?v GREATER_THAN 1.9", "1.10.2"),
        ("The version is 3.12.", "Is the version greater than 3.9?", True),
        ("The build of the app is 2.10.", "What is the build of the app?", "2.10"),
        ("The build of the app is 2.12.", "Is the build of the app greater than 2.9?", True),
        ("app USES_VERSION 1.10\nlib USES_VERSION 1.1", "?x USES_VERSION 1.10", "app"),
        (OLD + "The version of App is 3.9. The version of Lib is 3.11.", "Who is old?", "App"),
        ("The target of the app is 3.10.", "Is the target of the app less than 3.9?", (True, VERSIONS)),
        ("The target of the app is 3.10.", "Is the target of the app less than 4?", True),
        ("The price of the tea is 2.50.", "Is the price of the tea less than 2.9?", True),
        ("The price of the tea is 2.50.", "Is the price of the tea 2.5?", True),
        ("The price of the tea is 2.5.", "Is the price of the tea 2.50?", True),
        ("The tea costs 2.50.", "What is the price of the tea plus 1.10?", 3.6),
        ("The fee is 2.50.", "Is the fee less than 2.9?", True),
        ("The ratio is 0.12345678901234567.", "What is the ratio?", "0.12345678901234567"),
        ("The seat of Ann is 4B.", "What is the seat of Ann?", "4B"),
        ("The code of the door is 007.", "What is the code of the door?", "007"),
        ("The timeout is 30m.", "Is the timeout 30 minutes?", "no_evidence"),
        ("The limit is 64 kb.", "Is the limit less than 2 mb?", True),
        ("", "What is 100 plus 10%?", (110, OPEN)),
        ("", "What is 20 degrees Celsius in Fahrenheit?", "68 degF"),
    ],
)
def test_english_keeps_versions_and_amounts_apart(text, question, expected):
    (brain := Brain()).tell(text)
    assert verdict(brain.ask(question)) == expected


@pytest.mark.parametrize(("attribute", "value"), [("build", "2.10"), ("target", "2.10"), ("price", 2.1)])
def test_a_story_sets_a_value_as_it_is_meant(attribute, value):
    (brain := Brain()).tell(f"The {attribute} of App changed to 2.10.")
    assert brain.ask(f"What is the {attribute} of App?").value == value
    assert verdict(brain.ask(f"Is the {attribute} of App 2.10?")) is True


@pytest.mark.parametrize(
    ("attribute", "value", "asked", "expected"),
    [
        ("version", "1.10", "1.1", False),
        ("version", 1.1, "1.10", (True, VERSIONS)),
        ("price", "2.50", "2.5", True),
        ("target", 2.5, "2.50", (True, VERSIONS)),
        ("timeout", "30 minutes", '"0.5 hour"', True),
        ("timeout", "30m", '"30 minutes"', (False, "other_wording")),
        ("timeout", "30 minutes", '"1 hour"', False),
        ("price", "$12", "12", (False, "other_wording")),
        ("code", "007", "7", (False, "other_wording")),
        ("start", "9 pm", '"21:00"', (False, "other_wording")),
        ("start", "9 pm", '"9 am"', False),
        ("date", "2024-01-05", '"5 January 2024"', (False, "other_wording")),
        ("date", "2024-01-05", '"2024-01-06"', False),
        ("phone", "555-1234", "5551234", (False, "other_wording")),
        ("seat", "10C", '"50F"', (False, "other_wording")),
    ],
)
def test_another_spelling_of_a_value_is_not_certainly_another_value(attribute, value, asked, expected):
    (brain := Brain()).extend([Event("App", "sets", attribute, value=value)])
    assert verdict(brain.ask(f"Is the {attribute} of App {asked}?")) == expected


def test_a_version_that_was_stored_as_a_float_may_have_lost_a_zero():
    (brain := Brain()).extend([Fact("app", "VERSION", 3.10)])
    assert verdict(brain.ask("Is the version of the app less than 3.9?")) == (True, VERSIONS)


def test_a_price_and_a_version_with_the_same_digits_compare_each_in_its_own_way():
    facts = Reasoner(FactStore([Fact("app", "VERSION", "3.10"), Fact("app", "PRICE", "3.10")]))
    version, price = Fact("?x", "VERSION", "?v"), Fact("?x", "PRICE", "?p")
    patterns = version, price, Fact("?v", "GREATER_THAN", 3.9), Fact("?p", "LESS_THAN", 3.9)
    assert verdict(facts.query(*patterns, want="?x")) == "app"


def test_a_list_that_may_lack_a_member_is_plausible():
    facts = Reasoner(FactStore([Fact("a", "HAS_VALUE", "1 month"), Fact("b", "HAS_VALUE", "1 year")]))
    assert verdict(facts.query(Fact("?x", "GREATER_THAN", "30 days"))) == ("b", OPEN)


def test_two_spellings_of_one_price_do_not_conflict():
    records = [Declaration("PRICE", "single_valued"), Fact("tea", "PRICE", "2.50"), Fact("tea", "PRICE", "2.5")]
    assert Reasoner(FactStore(records)).fact_exists("tea", "PRICE", "2.5").value is True


def test_every_unit_of_the_grammar_can_be_computed_with():
    assert all(map(units.meanings, [*amounts._UNIT_NAMES, *amounts._UNIT_SYMBOLS, *amounts._UNIT_SPELLINGS.values()]))


WORDS = st.sampled_from([*units._spellings(), "", "apples", "per", "square", "degrees", "²", "^9", "^-9", "/", "*"])
AMOUNTS = st.sampled_from(["0", "-1", "2.50", "1e999", "1e-999", "1,000", ".5", "007", "$5", "1.2.3", "9" * 40, ""])
TEXTS = st.builds(
    lambda amount, gap, words: gap.join([amount, *words]),
    AMOUNTS,
    st.sampled_from(["", " ", "/"]),
    st.lists(WORDS, max_size=3),
)
OPERANDS = TEXTS | WORDS | st.text(max_size=6) | st.floats(allow_nan=False, allow_infinity=False) | st.booleans()


@settings(max_examples=300, deadline=None)
@given(OPERANDS, OPERANDS | st.none())
def test_no_operand_makes_a_plugin_fail(subject, object):
    registry = PluginRegistry([MathPlugin(), PhysicsPlugin()])
    registry.extract_numeric_value(subject)
    for relation in (*PhysicsPlugin.relations, "HAS_VALUE"):
        registry.evaluate(relation, subject, object)
