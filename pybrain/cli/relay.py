"""Running a command on a worker as it would run here, and bringing back what it prints."""

from __future__ import annotations

import io
import threading
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import click

from pybrain.cli import cases, links, questions, search, sequences, tables
from pybrain.errors import InputError

COMMANDS = {
    str(command.name): command
    for command in (
        *(questions.state, questions.history, questions.changes, questions.conflicts),
        *(search.search, search.context, search.about),
        *(sequences.localize, sequences.predict, sequences.surprises, sequences.stats),
        *(tables.table, cases.cases, links.recap),
    )
}
"""Each of these, or of a group's commands, has a source as its first argument, and only prints."""

_ONE_AT_A_TIME = threading.Lock()
"""A process has one standard output and one working directory, however many threads a worker has."""


class Printed(NamedTuple):
    output: bytes
    notes: list[str]
    has_answer: bool


class Invocation(NamedTuple):
    """A command by its `names`, with all that Click has parsed for it but the source, and where it was typed."""

    names: tuple[str, ...]
    parameters: dict[str, Any]
    meta: dict[str, Any]
    folder: Path

    def run(self, source: Path) -> tuple[Printed, None]:
        command = COMMANDS[self.names[0]]
        if isinstance(command, click.Group):
            command = command.commands[self.names[1]]
        first = next(one for one in command.params if isinstance(one, click.Argument))
        context = click.Context(command)
        context.params = {**self.parameters, str(first.name): str(source) if first.nargs == 1 else (str(source),)}
        context.meta.update(self.meta)
        output, notes, has_answer = io.BytesIO(), io.StringIO(), True
        stdout = io.TextIOWrapper(output, "utf-8", "backslashreplace", "\n", write_through=True)
        # A cluster shares the sources, but need not have the folder that the command was typed in.
        there = chdir(self.folder) if self.folder.is_dir() else nullcontext()
        with _ONE_AT_A_TIME, there, redirect_stdout(stdout), redirect_stderr(notes), context:
            try:
                command.invoke(context)
            except click.ClickException as error:
                raise InputError(error.format_message()) from None
            except SystemExit:
                has_answer = False
        return Printed(output.getvalue(), notes.getvalue().split("\n")[:-1], has_answer), None
