"""The command that serves a brain to an agent."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from datetime import datetime
from pathlib import Path

import click

from pybrain.brain import Brain
from pybrain.cli.arguments import actions_option, embedder_option, extensions, given_embedder
from pybrain.model.extras import require


@click.command()
@click.argument("path", metavar="BRAIN")
@click.option("--read-only", is_flag=True, help="Offer only the tools that read, and never change the file.")
@actions_option
@embedder_option
def mcp(path: str, read_only: bool, actions: str | None) -> None:
    """Serve a brain to an agent, over the Model Context Protocol on standard input and output.

    BRAIN is created if it does not exist, unless the server is read-only.

    \b
    Examples:
      pybrain mcp ~/agent.brain
      pybrain mcp campaign.brain --read-only
    """
    require("mcp", "mcp")
    from pybrain.mcp.server import serve

    with redirect_stdout(sys.stderr):  # What the actions' module prints is not part of the protocol.
        # A client starts the server without a shell, which would have expanded "~".
        brain = Brain(
            Path(path).expanduser(),
            read_only=read_only,
            clock=_local_time,
            embedder=given_embedder(),
            **extensions(actions),
        )
    with brain:
        serve(brain, read_only=read_only)


def _local_time() -> datetime:
    """So that "yesterday" in a message without a time is the user's."""
    return datetime.now().astimezone()
