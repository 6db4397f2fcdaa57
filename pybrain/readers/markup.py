"""XML, parsed in pieces and within limits."""

from __future__ import annotations

from pybrain.errors import InputError
from pybrain.readers.rows import quoted
from pybrain.readers.text import MAX_ROW_CHARACTERS


class XmlParser:
    """Checks what it is fed. A subclass sets the handlers of `expat` for what it wants to read."""

    def __init__(self, source: str) -> None:
        from xml.parsers import expat

        self.expat = expat.ParserCreate()
        self.expat.EntityDeclHandler = self._refuse_entity
        self._source = source
        self._bytes_fed = 0

    def feed(self, data: str | bytes, *, is_last: bool = False) -> None:
        from xml.parsers import expat

        try:
            self.expat.Parse(data, is_last)
        except expat.ExpatError as error:
            cause = "it ends too soon, so the file is truncated" if is_last else expat.ErrorString(error.code)
            raise InputError(f"the XML is broken: {cause}", self._source, error.lineno) from None
        self._bytes_fed += len(data.encode() if isinstance(data, str) else data)
        if self._bytes_fed - self.expat.CurrentByteIndex > MAX_ROW_CHARACTERS:
            raise self.error(f"a tag or a comment is longer than {MAX_ROW_CHARACTERS:,} bytes")

    def error(self, cause: str) -> InputError:
        return InputError(cause, self._source, self.expat.CurrentLineNumber)

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self.error(f"the XML declares the entity {quoted(name)}, and entities are not expanded")
