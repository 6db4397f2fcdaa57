import pytest

from pybrain import InputError
from pybrain.reason import Workpad, WorkSignature, match_pattern

GIFT = {"subject": "Ann", "predicate": "gives", "object": "key", "recipient": "Bob"}


@pytest.mark.parametrize(
    ("pattern", "fact", "bindings"),
    [
        ({"subject": "?x", "recipient": "?y"}, GIFT, {"?x": "Ann", "?y": "Bob"}),
        ({"subject": "?x", "predicate": "takes"}, GIFT, None),
        ({"subject": "?x", "recipient": "?x"}, GIFT, None),
        ({"subject": "?x", "recipient": "?x"}, {**GIFT, "recipient": "Ann"}, {"?x": "Ann"}),
        ({"subject": "Ann"}, GIFT, {}),
        ({"place": "?x"}, GIFT, None),
        ({"place": None}, GIFT, None),
        ({"value": "?x"}, {"value": None}, {"?x": None}),
        ({"value": True}, {"value": 1}, None),
        ({"a": "?x", "b": "?x"}, {"a": 0, "b": False}, None),
        ({"value": 1}, {"value": 1.0}, {}),
    ],
)
def test_a_pattern_binds_each_variable_to_one_value_or_does_not_match(pattern, fact, bindings):
    assert match_pattern(pattern, fact) == bindings
    assert WorkSignature.match_pattern(WorkSignature(pattern), WorkSignature(**fact)) == bindings


def test_signatures_with_the_same_roles_are_one_key():
    assert len({WorkSignature(a=1, b=2), WorkSignature({"b": 2}, a=1), WorkSignature(a=1)}) == 2


def test_a_workpad_backtracks_to_its_marks():
    workpad = Workpad()
    assert workpad.bind("?x", "Ann")
    mark = workpad.mark()
    assert workpad.unify({"subject": "?x", "object": "?what"}, GIFT)
    assert [workpad.resolve(term) for term in ("?what", "?other", "hall")] == ["key", None, "hall"]
    workpad.backtrack(mark)
    assert workpad == {"?x": "Ann"}


def test_a_failed_unification_leaves_the_workpad_as_it_was():
    workpad = Workpad()
    workpad.bind("?x", "Ann")
    assert not workpad.unify({"object": "?what", "recipient": "?x"}, GIFT)
    assert not workpad.bind("?x", "Bob")
    assert workpad == {"?x": "Ann"}
    with pytest.raises(InputError, match="a variable starts with"):
        workpad.bind("x", 1)
