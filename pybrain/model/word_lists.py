"""Lists of words, written as text with white space between them."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(text: str) -> str:
    """A regular expression for any one of the words, which may be expressions themselves."""
    return f"(?:{'|'.join(text.split())})"
