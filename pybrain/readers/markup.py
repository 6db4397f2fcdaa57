"""XML, parsed in pieces and within limits."""

from __future__ import annotations

from pybrain.errors import InputError

MAX_TAG_BYTES = 1 << 20
"""Expat parses an unfinished tag again with each piece, so a long one takes quadratic time."""


class XmlParser:
    """Checks what it is fed. A subclass sets the handlers of `expat` for what it wants to read."""

    def __init__(self, source: str) -> None:
        from xml.parsers import expat

        self.expat = expat.ParserCreate()
        self.expat.StartDoctypeDeclHandler = self._check_doctype
        self._source = source
        self.bytes_fed = 0

    def feed(self, data: str | bytes, *, is_last: bool = False) -> None:
        from xml.parsers import expat

        try:
            self.expat.Parse(data, is_last)
        except expat.ExpatError as error:
            cause = "it ends too soon, so the file is truncated" if is_last else expat.ErrorString(error.code)
            raise InputError(f"the XML is broken: {cause}", self._source, error.lineno) from None
        self.bytes_fed += len(data.encode() if isinstance(data, str) else data)
        if self.bytes_fed - self.expat.CurrentByteIndex > MAX_TAG_BYTES:
            raise self.error(f"a tag or a comment is longer than {MAX_TAG_BYTES:,} bytes")

    def error(self, cause: str) -> InputError:
        return InputError(cause, self._source, self.expat.CurrentLineNumber)

    def _check_doctype(self, _name: str, system_id: str | None, _public_id: str | None, has_subset: int) -> None:
        """Entities and default attributes can expand without bound. Those of an unread DTD would silently vanish."""
        if system_id or has_subset:
            raise self.error("the XML has a DTD, and its entities are not expanded")
