"""The command that draws a source as a page."""

from __future__ import annotations

from pathlib import Path

import click

from pybrain.brain import Brain
from pybrain.cli.opening import with_source
from pybrain.errors import InputError


@click.command()
@with_source
@click.option("-o", "--output", required=True, metavar="PAGE.html", help="Where to write it; - is standard output.")
@click.option("--title", help="The page's heading. Default: the name of SOURCE.")
def report(brain: Brain, output: str, title: str | None) -> None:
    """Write one web page that shows a source, and works offline.

    \b
    Examples:
      pybrain report story.txt -o story.html
      pybrain report game.vtt --gm Sam -o game.html
      pybrain report orders.csv --subject order --set status --time when -o orders.html
    """
    from pybrain.report import render_page, write_page

    source, target = Path(click.get_current_context().params["source"]), Path(output)
    if title is None and source.is_file():
        title = click.format_filename(source, shorten=True)
    if output == "-":
        click.echo(render_page(brain, title=title).encode())
    elif source.exists() and target.exists() and target.samefile(source):  # An export is not among its brain's sources.
        raise InputError("a page cannot take the place of the file that it shows", output)
    else:
        write_page(brain, target, title=title)
