"""The `pybrain` command."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import Any

import click

from pybrain.cli.output import ERROR, note
from pybrain.errors import PybrainError

_INTERRUPTED = 130
_COMMANDS = {
    "questions": ("ask", "state", "history", "changes", "conflicts"),
    "tables": ("table",),
    "search": ("search", "context", "about"),
    "sequences": ("localize", "predict", "surprises", "stats"),
    "cases": ("cases",),
    "links": ("links", "recap"),
    "concepts": ("learn", "classify"),
    "exports": ("report", "export"),
    "writes": ("ingest", "retract", "alias", "forget", "sources", "check"),
    "each": ("each",),
    "server": ("mcp",),
}
_MODULES = {command: module for module, commands in _COMMANDS.items() for command in commands}


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"pybrain.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            note("pybrain: interrupted")
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:  # The reader, such as `head`, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except (PybrainError, OSError) as error:
            note(f"pybrain: {error}")
            ctx.exit(ERROR)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="pybrain-memory", prog_name="pybrain")
def main() -> None:
    """An exact, fast memory for event streams, stories and conversations.

    SOURCE is a brain file, or any file that `ingest` reads, which is then read into memory. Results go to
    standard output, and notes to standard error. The exit status is 0, or 1 if an answer is unsupported or
    conflicting or nothing was found, 2 for an error, and 130 after Ctrl-C.

    \b
    Examples:
      pybrain ask story.txt "Where is the key?"
      pybrain ingest shop.brain orders.csv --subject order --set status --time when
      pybrain ask shop.brain "What is the status of A-17?" --at 2026-03-01T12:00
      pybrain localize server.csv --token EventId E2 E3 E1
    """
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
