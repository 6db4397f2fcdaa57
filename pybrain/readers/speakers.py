"""The speaker map: the names for a transcript's raw labels."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from pybrain.errors import InputTypeError
from pybrain.model.findings import Findings
from pybrain.model.names import exact
from pybrain.readers.files import open_file
from pybrain.readers.json_values import JsonDocument
from pybrain.readers.rows import quoted
from pybrain.readers.text import Text


def speaker_map(given: Any) -> dict[str, str]:
    """Check a mapping of labels to names, or read one from the JSON file at a path."""
    source = None
    if isinstance(given, str | os.PathLike):
        with open_file(given) as file:
            source = file.name
            given = JsonDocument(Text(file, None).chunks(Findings(source)), source).only_value()
    if not isinstance(given, Mapping):
        cause = f'--speakers must map labels to names, as in {{"SPEAKER_00": "Sam"}}, and not be {quoted(given)}'
        raise InputTypeError(cause, source)
    for label, name in given.items():
        if not isinstance(label, str) or not isinstance(name, str) or not name.strip():
            raise InputTypeError(
                f"--speakers must map a label to a name, not {quoted(label)} to {quoted(name)}", source
            )
    return {exact(" ".join(label.split())): exact(name) for label, name in given.items()}
