"""A folder of brains, one for each file."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.model.files import source_of
from pybrain.model.findings import Report

_APART = "give --root, a folder above the files, to keep their paths below it"


def brain_names(files: Sequence[str], root: str | os.PathLike[str] | None) -> list[Path]:
    """Each file's brain, relative to the folder. It does not depend on what other files are given."""
    names = [_name_of(file, root) for file in files]
    taken: dict[str, str] = {}
    for file, name in zip(files, names, strict=True):
        # The file systems of macOS and Windows take names that differ only in these ways for one.
        key = unicodedata.normalize("NFC", str(name)).casefold()
        if key in taken:
            if os.path.realpath(taken[key]) == os.path.realpath(file):
                raise InputError("it is given twice", file)
            raise InputError(f"it would share {name} with {taken[key]}" + f"; {_APART}" * (root is None), file)
        taken[key] = file
    return names


def make_folder(path: Path) -> None:
    """Make it, and those above it that are missing, for their owner alone."""
    for folder in (*reversed(path.parents), path):
        folder.mkdir(0o700, exist_ok=True)


def ingest_into(
    brain: Path, drafts: Path, opener: Callable[..., Brain], options: dict[str, Any], file: Path
) -> tuple[Path, Report]:
    """Ingest a file into its own brain. Doing so twice, even at once, writes its records once.

    A new brain is written among the `drafts` and appears whole, so a failure or a death leaves no empty one.
    """
    # Opening in place is what clears away the journal of a brain that was deleted.
    if not (brain.exists() or Path(f"{brain}-wal").exists()):
        make_folder(drafts)
        draft = drafts / uuid4().hex
        with opener(draft) as opened:
            report = opened.ingest(file, **options)
        if _publish(draft, brain):
            return brain, report
    with opener(brain) as opened:
        sources = opened.sources()
        if not sources or source_of(file) in sources:
            return brain, opened.ingest(file, **options)
        # An export keeps the sources that it had, and is refused by any brain but an earlier copy of its own.
        as_export: dict[str, Any] = {**options, "format": "export"}
        try:
            return brain, opened.ingest(file, **as_export)
        except InputError as error:
            cause = f"{brain} is the brain of {sources[0]}; use another folder, or {_APART}"
            raise InputError(cause, str(file)) from error


def _name_of(file: str, root: str | os.PathLike[str] | None) -> Path:
    if root is None:
        return Path(f"{Path(file).name}.brain")
    # Unlike `resolve`, this drops ".." without following a link out of the root.
    path, top = (Path(os.path.abspath(given)) for given in (file, root))  # noqa: PTH100
    if top not in path.parents:
        raise InputError(f"it is not below the root, {os.fspath(root)}", file)
    return Path(f"{path.relative_to(top)}.brain")


def _publish(draft: Path, brain: Path) -> bool:
    """Give a closed draft its name, durably. False if another run was first."""
    make_folder(brain.parent)
    try:
        brain.hardlink_to(draft)  # A rename would replace the other run's brain.
    except OSError:
        if brain.exists():
            draft.unlink()
            return False
        draft.rename(brain)  # This file system has no hard links.
    draft.unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(brain.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return True
