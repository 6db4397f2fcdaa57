"""Input on which work that is more than linear, or arithmetic without a bound, would not end."""

import pytest


@pytest.mark.parametrize("unit", ["a", "a.", "a'", "-", "1", " ", "n't"])
def test_a_megabyte_line_is_stored_unread_and_is_no_question(brain, unit):
    line = "x" + unit * (2**20 // len(unit)) + "x"
    assert brain.ask(line).reason == "question_not_understood"
    assert len(brain.tell(line).skipped) == 1


@pytest.mark.parametrize(
    "amount", ["9**9**9 m", "9^9^9 m", "1 m**9**9**9", "1 m^999999999", "1e999999999 m", "9" * 900]
)
def test_an_amount_is_never_evaluated_as_an_expression(brain, amount):
    brain.tell(f'The length is {amount}. rod HAS_VALUE "{amount}"')
    for name in (amount, "the length", "rod"):
        assert brain.ask(f"What is {name} in km?").verdict == "unsupported"
