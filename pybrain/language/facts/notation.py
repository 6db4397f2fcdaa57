"""Facts, rules and questions that name their relations outright, as in `?x IS_A animal, ?x LIKES ?y`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pybrain.errors import InputError
from pybrain.language.facts.amounts import read_number
from pybrain.language.inflection import PRESENTS
from pybrain.language.lexicon import FUNCTION_WORDS, STATE_WORDS
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.words import Word
from pybrain.model import names
from pybrain.model.numerals import as_value_of, as_written
from pybrain.model.validation import is_variable
from pybrain.records import Fact, Rule, Value

_TOKEN = re.compile(r'"[^"]*+"|,|(?:[^\s,"]|(?<=[0-9]),(?=[0-9]{3}))++|"')
_RELATION = re.compile(r"[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)*+")
_VARIABLE = re.compile(r"\?[^\W\d]\w*+")
_ONE_WORD_RELATIONS = ("IS", "PLUS", "MINUS", "TIMES", "CAN", "DOES")
_MAX_TERM = 4


def variables_of(facts: Iterable[Fact]) -> set[str]:
    return {
        term for fact in facts for term in (fact.subject, fact.object) if isinstance(term, str) and is_variable(term)
    }


def check_bound(rule: Rule) -> None:
    if unbound := variables_of([rule.conclusion]) - variables_of(rule.premises):
        raise InputError(f"the rule's conclusion has {min(unbound)}, which none of its premises gives a value")


def read_patterns(text: str, *, asking: bool) -> list[Fact] | None:
    """Patterns between commas or "and". Unless `asking`, a word in capitals must look like a relation to be one."""
    return _pattern_list(_tokens(text), asking)


def read_rules(text: str) -> list[Rule] | None:
    """The rules of "If PATTERNS then PATTERNS", one for each conclusion."""
    tokens = _tokens(text)
    keys = [token.key for token in tokens]
    if keys[:1] != ["if"] or keys.count("then") != 1:
        return None
    cut = keys.index("then")
    premises = _pattern_list(tokens[1 : cut - (keys[cut - 1] == ",")], asking=True)
    conclusions = _pattern_list(tokens[cut + 1 :], asking=True)
    if premises is None or conclusions is None:
        return None
    rules = [Rule(tuple(premises), conclusion) for conclusion in conclusions]
    for rule in rules:
        check_bound(rule)
    return rules


def _tokens(text: str) -> list[Word]:
    return [Word(found[0], found[0].lower(), *found.span()) for found in _TOKEN.finditer(text)]


def _pattern_list(tokens: Sequence[Word], asking: bool) -> list[Fact] | None:
    groups: list[list[Word]] = [[]]
    for token in tokens:
        if token.key not in (",", "and"):
            groups[-1].append(token)
        elif groups[-1] or token.key == ",":
            groups.append([])
    facts = [fact for group in groups if (fact := _pattern(group, asking))]
    return facts if len(facts) == len(groups) else None


def _pattern(tokens: list[Word], asking: bool) -> Fact | None:
    qualifiers: dict[str, Value] = {}
    for start in range(3, len(tokens)):
        found, end = qualifiers_at(tokens, start)
        if end == len(tokens):
            qualifiers, tokens = dict(found), tokens[:start]
            break
    plain = [token for token in tokens if token.key != "not"]
    denials = [index for index, token in enumerate(tokens) if token.key == "not"]
    cuts = [cut for cut in range(1, len(plain) - 1) if _is_relation(plain[cut].text, asking and len(plain) == 3)]
    cuts = cuts or [cut for cut in range(1, len(plain) - 1) if _is_relation(plain[cut].text, bool(_variables(plain)))]
    if len(cuts) != 1 or denials not in ([], [0], cuts):
        return None
    subject, target = _term(plain[: cuts[0]]), _term(plain[cuts[0] + 1 :])
    if subject is None or target is None:
        return None
    relation = plain[cuts[0]].text
    target = as_value_of(target, str(subject) if relation == "HAS_VALUE" else relation)
    return Fact(str(subject), relation, target, negated=bool(denials), qualifiers=qualifiers or None)


def _variables(tokens: Sequence[Word]) -> list[Word]:
    return [token for token in tokens if _VARIABLE.fullmatch(token.text)]


def _is_relation(text: str, expected: bool) -> bool:
    """Unless a relation is `expected` here, capitals are not enough: "Ann uses AWS Lambda" has none."""
    if len(text) < 2 or not _RELATION.fullmatch(text):
        return False
    return expected or "_" in text or text in _ONE_WORD_RELATIONS or text.lower() in PRESENTS


def _term(tokens: Sequence[Word]) -> Value:
    first = tokens[0].text
    if len(tokens) == 1:
        if first.startswith('"'):
            name = names.exact(first[1:-1])
            return name if name and not is_variable(name) else None
        if first[-1].isdigit() and (number := read_number(first)) and not number[1]:
            return as_written(first, number[0])
        if _VARIABLE.fullmatch(first) or (len(first) == 1 and first.isupper()):
            return first
    english = (token.key in FUNCTION_WORDS or token.key in PRESENTS for token in tokens)
    if len(tokens) > _MAX_TERM or any(token.text[0] in '?"' for token in tokens):
        return None
    if any(english) and (len(tokens) > 1 or tokens[0].key in FUNCTION_WORDS - STATE_WORDS):
        return None
    return names.exact(" ".join(token.text for token in tokens))
