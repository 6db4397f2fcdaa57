"""Code in a message, where `today` is a name and points to no day."""

from __future__ import annotations

from pybrain.model.periods.regexes import compiled

# Each starts only where a word or a run of marks does, or is bounded, so reading is linear.
_KINDS = {
    "fenced": r"```(?s:.*?)(?:```|\Z)|(?m:^)~~~(?s:.*?)(?:\n~~~|\Z)",
    # Some people type a backtick for an apostrophe.
    "inline": r"(?<![\w`])``?[^`\n]{1,400}+``?",
    "assignment": r"(?<!\w)\w++ ?(?:[-+:!<>]?=|===?|!==) ?(?=[\w'\"\[{$]|\(\w)(?![DPp3]\b)[^\n]*",
    "statement": r"\b(?:return|yield|const|var|let) \w++;",
    "comparison": r"(?<!\w)[A-Za-z_]\w*+ [<>] \w++",
    "call": r"(?<![\w.])[A-Za-z_][\w.]*+\((?:[^()\n]{0,200}+\))?",
    "attribute": r"(?<!\w)[A-Za-z_]\w++(?:(?:\.|::)[a-z_]\w++)++",
    "variable": r"\$[A-Za-z_]\w*+|\{ ?\w++ ?[}:,]|(?<!\S)--[a-z][\w-]*+ \S++",
}
_CODE = "|".join(_KINDS.values())


def without_code(text: str) -> str:
    """Each piece of code becomes one blank word of its length, so that the words around it keep their places."""
    return compiled(_CODE).sub(lambda code: "_" * len(code[0]), text)
