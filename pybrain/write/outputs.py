"""Opening the file for an export, a table or a page."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pybrain.errors import InputError, InputTypeError
from pybrain.model.files import AnyPath, belongs_to_database, replacing, source_of
from pybrain.store.log import EpisodicStore


@contextmanager
def output(log: EpisodicStore, path: AnyPath) -> Iterator[IO[bytes]]:
    """It is whole or absent, is no more open than the brain, and replaces no brain and none of its inputs."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"an output goes to a path, not to {type(path).__name__}")
    name = os.fsdecode(path)
    try:
        if Path(path).suffix == ".brain" or belongs_to_database(path):
            raise InputError("an output cannot take the place of a brain, or of any database", name)
        if Path(path).exists() and log.database.read(log.extents.read_from, source_of(path)):
            raise InputError("an output cannot take the place of a file that the brain was read from", name)
        with replacing(path, log.database.output_mode()) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", name) from None
