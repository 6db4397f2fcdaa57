"""What bytes are: text in which encoding, or which kind of binary file."""

from __future__ import annotations

import codecs
import re

from pybrain.errors import InputError

# UTF-32 first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_BINARY_KINDS = (
    (rb"(?s)PK\x03\x04.*?(?:xl/|opendocument\.spreadsheet)", "a workbook; save the sheet as CSV"),
    (rb"(?s)PK\x03\x04.*?(?:word/|opendocument\.text)", "a word processor's document; save it as plain text"),
    (rb"PK(?:\x03\x04|\x05\x06)", "a zip archive; unpack it first"),
    (rb"\xd0\xcf\x11\xe0", "an old Excel workbook or Word document; save it as CSV or plain text"),
    (rb"SQLite format 3\0", "a SQLite database, such as a brain; export its rows first"),
    (rb"PAR1\x15", "a Parquet file; load it with pandas, Polars or Arrow and pass the table to Brain.extend"),
    (rb"ARROW1\0", "an Arrow file; load it with pandas, Polars or Arrow and pass the table to Brain.extend"),
    (rb"\x93NUMPY", "a NumPy file; load it and pass the array to Brain.extend"),
    (rb"%PDF-", "a PDF document; save it as plain text"),
    (rb"\{\\rtf", "an RTF document; save it as plain text"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image"),
    (rb"BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd|7z\xbc\xaf|\x1f\x8b", "a compressed file; unpack it first"),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive; unpack it first"),
)
_CONTROLS = bytes({*range(32)} - {*b"\t\n\v\f\r\x1a\x1b"})

# Western text has an accent here and there. Read as Windows-1252, other encodings give long runs of them,
# capitals in the middle of a word, and symbols where letters should be.
_NOT_ASCII = r"[^\0-\x7f]+"
_NOT_WESTERN = r"[À-ÿ]{4}|[a-z][À-ÖØ-ÞŠŒŽŸ]|[A-Z]Ÿ|[ƒ\ufffd]|[†‡ˆ‰‚„¡-¬¯±-³¶¸-¿][a-zà-ÿ]|[^\0-\x7f]{6}"
_UTF8_SEQUENCE = rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]"


def evident_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark gives, or UTF-16 where every other byte is zero."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 5 > len(head) and min(even, odd) * 10 < max(even, odd):
        encoding = "utf-16-le" if odd > even else "utf-16-be"
        if not _is_binary(head.decode(encoding, "replace").encode()):
            return encoding
    return None


def refuse_binary(head: bytes, source: str, *, encoding_known: bool) -> None:
    for signature, kind in _BINARY_KINDS:
        if re.match(signature, head):
            raise InputError(f"this is not plain text: it looks like {kind}", source)
    if not encoding_known and _is_binary(head):
        raise InputError("this is not plain text: it holds binary data", source)


def _is_binary(head: bytes) -> bool:
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return controls * 20 > len(head)


def looks_western(data: bytes) -> bool:
    """Whether bytes that are not UTF-8 make sense as Windows-1252."""
    text = data.decode("cp1252", "replace")
    return len(re.findall(_NOT_WESTERN, text)) * 4 <= len(re.findall(_NOT_ASCII, text))


def find_utf8(data: bytes) -> int | None:
    """Where supposed Windows-1252 holds a sequence that is all but certainly UTF-8."""
    found = re.search(_UTF8_SEQUENCE, data)
    return found.start() if found else None


def likeliest_encoding(data: bytes) -> str | None:
    """A guess to suggest to the user. On short files it is too often wrong to act on."""
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else None
