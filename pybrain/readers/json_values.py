"""The items of a JSON document, one at a time, in bounded memory and each with its line."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, chain, repeat
from typing import Any

import msgspec

from pybrain.errors import InputError
from pybrain.readers.cells import parse_float
from pybrain.readers.text import MAX_ROW_CHARACTERS, TextBlock

MAX_DEPTH = 100
ENVELOPE_KEYS = ("events", "records", "rows", "items", "data", "results", "facts", "triples")

_SPACE = re.compile(r"[ \t\n]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(parse_float=parse_float)
_OBJECTS = msgspec.json.Decoder(list[dict[str, Any]], float_hook=parse_float)
# How far before the end of its text the parser may stop or fail on a value that is merely cut off ("-Infinit").
_CUT_MARGIN = 16


def parse_value(text: str, start: int, *, keep_surrogates: bool = False) -> tuple[Any, int]:
    """The value at `start`, and where it ends. Takes the NaN that Python writes; raises only `JSONDecodeError`."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if is_too_deep(value, text[start:end]):
            raise RecursionError
        if not keep_surrogates and _SURROGATE_ESCAPE.search(text, start, end):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise json.JSONDecodeError(f"nested too deeply, beyond {MAX_DEPTH} levels", text, start) from None
    except UnicodeEncodeError:
        raise json.JSONDecodeError("a string holds half of a surrogate pair", text, start) from None
    except ValueError:
        raise json.JSONDecodeError("a number has too many digits", text, start) from None
    return value, end


def is_too_deep(value: Any, text: str) -> bool:
    """Whether a value, parsed from `text`, is nested beyond the limit. The parsers' own depends on the call stack."""
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    level = [value]
    for _ in range(MAX_DEPTH):
        members = (each.values() if type(each) is dict else each for each in level if type(each) in (dict, list))
        level = [member for member in chain.from_iterable(members) if type(member) in (dict, list)]
    return bool(level)


def may_be_too_deep(rows: list[str]) -> bool:
    """Whether any of some rows opens enough arrays, inside its object, to be nested beyond the limit."""
    return max(map(str.count, rows, repeat("[")), default=0) >= MAX_DEPTH


def is_cut_short(error: json.JSONDecodeError) -> bool:
    """Whether the text is right as far as it goes."""
    rest = error.doc[error.pos : error.pos + _CUT_MARGIN]
    is_word = any(word.startswith(rest) for word in ("true", "false", "null", "NaN", "-Infinity", "Infinity", ".", "e"))
    return is_word or error.msg.startswith("Unterminated") or ("\\uXXXX" in error.msg and len(rest) <= len("u0000"))


def json_fault(error: json.JSONDecodeError) -> str:
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    near = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"invalid JSON: {cause[0].lower()}{cause[1:]} at {repr(near) if near else 'the end of the line'}"


class JsonDocument:
    """Walks arrays, objects that follow one another, and envelopes such as `{"events": [...]}`."""

    def __init__(self, chunks: Iterator[TextBlock], source: str, *, keep_surrogates: bool = False) -> None:
        self.unread_keys: list[str] = []
        """The keys that an envelope has beside its rows."""
        self.refills = 0
        """How often more text has been read. The items between two refills fit in memory together."""
        self._chunks = chunks
        self._source = source
        self._keep_surrogates = keep_surrogates
        self._text = ""
        self._position = 0
        self._line = 1

    def items(self) -> Iterator[tuple[int, Any]]:
        is_first = True
        while opening := self._peek():
            yield from self._array() if opening == "[" else self._object(may_be_envelope=is_first)
            is_first = False

    def items_under(self, keys: Container[str]) -> Iterator[tuple[int, Any]]:
        """As `items`, but an object stands for the first list of objects that it has under one of the `keys`."""
        while opening := self._peek():
            if opening == "[":
                yield from self._array()
                continue
            line, members, has_items = self._line, {}, False
            for key in self._keys():
                if self._peek() == "[" and key in keys and not has_items and self._first_in_array() in ("{", "]"):
                    has_items = True
                    yield from self._array()
                elif self._peek() == "[" and has_items:
                    deque(self._array(), 0)  # It may be too long to hold, as a recogniser's list of words is.
                else:
                    members[key] = self._value()
            if not has_items:
                yield line, members

    def items_at(self, path: Sequence[Container[str]]) -> Iterator[tuple[int, Any, dict[str, Any]]]:
        """The items of the lists that a path of keys leads to, each with the members that stand before its list.

        Each step has a choice of keys, and a list on the way stands for each of its objects.
        """
        for _ in self._members("[", "]") if self._peek() == "[" else [None]:
            members: dict[str, Any] = {}
            for key in self._keys():
                if self._peek() not in ("[", "{") or key not in path[0]:
                    members[key] = self._value()
                elif path[1:]:
                    yield from self.items_at(path[1:])
                else:
                    yield from ((line, item, members) for line, item in self._array())

    def only_value(self) -> Any:
        self._peek()
        value = self._value()
        if self._peek():
            raise self._unexpected("the end of the file")
        return value

    def _array(self) -> Iterator[tuple[int, Any]]:
        tried = -1
        for _ in self._members("[", "]"):
            run = self._flat_objects() if tried != self.refills else []
            tried = self.refills
            yield from run or [(self._line, self._value())]

    def _flat_objects(self) -> list[tuple[int, Any]]:
        """All the items in the text at hand in one call, if they are objects whose only brace opens them."""
        end = self._text.rfind("},", self._position) + 1
        text = self._text[self._position : end]
        try:
            objects = _OBJECTS.decode(f"[{text}]")
        except (msgspec.DecodeError, RecursionError):
            return []
        *between, last = text.split("{")
        if not objects or len(between) != len(objects) or ("[" in text and may_be_too_deep([*between, last])):
            return []
        _, *lines = accumulate(map(str.count, between, repeat("\n")), initial=self._line)
        self._advance(end)
        return list(zip(lines, objects, strict=True))

    def _object(self, *, may_be_envelope: bool) -> Iterator[tuple[int, Any]]:
        line, members, is_envelope = self._line, {}, False
        for key in self._keys():
            may_be_envelope = may_be_envelope and key not in ("subject", "action")
            if self._peek() == "[" and may_be_envelope and self._holds_rows(key):
                is_envelope, may_be_envelope = True, False
                yield from self._array()
            else:
                members[key] = self._value()
        if not is_envelope:
            yield line, members
        elif self._peek():
            raise self._unexpected("the end of the file")
        else:
            self.unread_keys = list(members)

    def _keys(self) -> Iterator[str]:
        """Stop after each key of an object, for the caller to take its value."""
        for _ in self._members("{", "}"):
            if self._peek() != '"':
                raise self._unexpected("a key in double quotes")
            key = self._value()
            self._take(":")
            yield key

    def _holds_rows(self, key: str) -> bool:
        return key == "events" or (key in ENVELOPE_KEYS and self._first_in_array() == "{")

    def _first_in_array(self) -> str:
        while (first := _end_of_space(self._text, self._position + 1)) == len(self._text) and self._fill():
            pass
        return self._text[first : first + 1]

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        """Stop at the start of each member, for the caller to take it."""
        self._take(opening)
        if self._peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            if self._peek() == closing:
                raise InputError(f"invalid JSON: a comma before the closing {closing}", self._source, self._line)
            yield

    def _peek(self) -> str:
        """Move to the next character that is not white space and give it, or "" at the end of the file."""
        while True:
            self._advance(_end_of_space(self._text, self._position))
            if self._position < len(self._text) or not self._fill():
                return self._text[self._position : self._position + 1]

    def _take(self, expected: str) -> str:
        found = self._peek()
        if not found or found not in expected:
            raise self._unexpected(" or ".join(map(repr, expected)))
        self._position += 1
        return found

    def _value(self) -> Any:
        while True:
            try:
                value, end = parse_value(self._text, self._position, keep_surrogates=self._keep_surrogates)
            except json.JSONDecodeError as error:
                in_string = error.msg.startswith("Unterminated")
                if (in_string or error.pos + _CUT_MARGIN > len(self._text)) and self._fill():
                    continue
                self._advance(error.pos)
                if is_cut_short(error):
                    raise self._truncated() from None
                raise InputError(json_fault(error), self._source, self._line) from None
            if end + _CUT_MARGIN <= len(self._text) or not self._fill():
                self._advance(end)
                return value

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _fill(self) -> bool:
        """At least double the unread text, so that retrying a long value stays linear. False at the end."""
        unread = self._text[self._position :]
        if len(unread) > MAX_ROW_CHARACTERS:
            raise InputError(f"a JSON value is longer than {MAX_ROW_CHARACTERS:,} characters", self._source, self._line)
        more = ""
        while len(more) <= len(unread) and (chunk := next(self._chunks, None)):
            more += chunk.text
        if more:
            self._text, self._position = unread + more, 0
            self.refills += 1
        return bool(more)

    def _unexpected(self, expected: str) -> InputError:
        if not self._peek():
            return self._truncated()
        fault = json_fault(json.JSONDecodeError(f"expecting {expected}", self._text, self._position))
        return InputError(fault, self._source, self._line)

    def _truncated(self) -> InputError:
        return InputError("the JSON ends too soon: the file is truncated", self._source, self._line)


def _end_of_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start
