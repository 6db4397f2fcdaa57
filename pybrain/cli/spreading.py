"""`pybrain each`: one job over many files or brains."""

import click


@click.group()
def each() -> None:
    """Run one job over many files or brains."""
