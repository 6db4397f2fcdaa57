"""The commands that write a file: a page, or a copy of the log."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import click

from pybrain.brain import Brain
from pybrain.cli.arguments import check_not_an_input, with_source
from pybrain.cli.output import note, utf8_output, warnings_as_notes
from pybrain.model.wording import counted


@click.command()
@with_source
@click.option("-o", "--output", required=True, metavar="PAGE.html", help="Where to write it; - is standard output.")
@click.option("--title", help="The page's heading. Default: the name of SOURCE.")
@click.option("--attribute", help="What cases follow. Default: their actions, or the attribute that changes most.")
@warnings_as_notes()
def report(brain: Brain, output: str, title: str | None, attribute: str | None) -> None:
    """Write one web page that shows a source, and works offline.

    \b
    Examples:
      pybrain report story.txt -o story.html
      pybrain report game.vtt --gm Sam -o game.html
      pybrain report helpdesk.xes -o cases.html
      pybrain report orders.csv --subject order --set status --time when -o orders.html
    """
    from pybrain.report import render_page, write_page

    source = Path(click.get_current_context().params["source"])
    if title is None and source.is_file():
        title = click.format_filename(source, shorten=True)
    if output == "-":
        click.echo(render_page(brain, title=title, attribute=attribute).encode())
    else:
        check_not_an_input(output)
        write_page(brain, output, title=title, attribute=attribute)


@click.command()
@with_source
@click.option("-o", "--output", metavar="FILE", help="Write to this file instead of standard output.")
@click.option("--csv", "as_csv", is_flag=True, help="Write CSV for a spreadsheet. The default for an output FILE.csv.")
def export(brain: Brain, output: str | None, as_csv: bool) -> None:
    """Write the whole log as JSON Lines, which `ingest` reads back to an equal brain.

    \b
    Examples:
      pybrain export shop.brain -o backup.jsonl
      pybrain export shop.brain -o log.csv
    """
    form: Literal["jsonl", "csv"] = "csv" if as_csv or (output or "").lower().endswith(".csv") else "jsonl"
    if output is not None and output != "-":
        check_not_an_input(output)
        brain.export(output, format=form)
        note(f"{output}: {counted(len(brain), 'record')}")
        return
    with utf8_output() as stream:
        brain.export(stream, format=form)
