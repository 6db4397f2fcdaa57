"""Lists all that a program may rely on. Run as a program, it writes the list to surface.txt."""

import enum
import inspect
import re
import textwrap
from functools import cached_property
from importlib import import_module
from pathlib import Path

import click

import pybrain
from pybrain.cli import main

MODULES = "cases causal hashing integrations language memory parallel readers reason records report store vectors world"
ONLY = {
    "EpisodicStore": "append close column get get_many get_range span",
    "FactStore": "add extend match retract",
    "Grammar": "extended",
    "ReadOptions": "of",
    "Replayer": "replay",
    "CheckpointManager": "load_before save",
    "Scene": "get set where",
    "Verifier": "check_transition",
}
"""The public members of classes that have others, for the rest of the package."""
WITHOUT_ARGUMENTS = {"Extraction", "Grammar", "Scene", "State"}
"""Classes whose constructor's arguments are the package's own."""


def signature(function):
    try:
        found = inspect.signature(function)
    except ValueError:
        return ""
    empty = inspect.Parameter.empty
    parameters = [one.replace(annotation=empty) for name, one in found.parameters.items() if name != "self"]
    return re.sub(r"=(<[^>]*>|\{.*<.*\})", "=...", str(found.replace(parameters=parameters, return_annotation=empty)))


def members(name, kind):
    if issubclass(kind, enum.Enum):
        yield from ((f"{name}.{member.name}", f" = {member.value}", member) for member in kind)
        return
    bare = issubclass(kind, Exception) or kind.__name__ in WITHOUT_ARGUMENTS or getattr(kind, "_is_protocol", False)
    yield name, "" if bare else signature(kind), kind
    own = {
        member: value
        for base in kind.__mro__[::-1]
        if "pybrain" in base.__module__
        for member, value in vars(base).items()
    }
    for member in ONLY.get(kind.__name__, "").split() or sorted(own):
        if not member.startswith("_"):
            if isinstance(own[member], property | cached_property):
                yield f"{name}.{member}", "", own[member]
            elif callable(method := getattr(kind, member)):
                yield f"{name}.{member}", signature(method), method


def python():
    """Each public name, with its arguments as text and the object itself."""
    seen = set()
    for module in (pybrain, *(import_module(f"pybrain.{name}") for name in MODULES.split())):
        for short in sorted(module.__all__):
            name, thing = f"{module.__name__}.{short}", getattr(module, short)
            if inspect.isclass(thing) and thing not in seen:
                seen.add(thing)
                yield from members(name, thing)
            else:
                yield name, signature(thing) if inspect.isroutine(thing) else "", thing
    for part in ("concepts", "tables"):
        yield from list(members(f"Brain.{part}", type(getattr(pybrain.Brain(), part))))[1:]


def commands(command=main, name="pybrain"):
    context = click.Context(command)
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")
    else:
        options = [one for one in command.params if isinstance(one, click.Option)]
        yield " ".join([name, *(one.make_metavar(context) for one in command.params if one not in options)])
        yield from textwrap.wrap(
            " ".join(sorted(flag for one in options for flag in one.opts)),
            120,
            initial_indent="  ",
            subsequent_indent="  ",
            break_on_hyphens=False,
        )


def c_functions():
    for header in sorted((Path(__file__).parents[2] / "csrc/include/pybrain").glob("*.h")):
        yield from (" ".join(found.split()) for found in re.findall(r"(?m)^PB_API ([^;]*);", header.read_text("utf-8")))


def surface():
    return [*(name + arguments for name, arguments, _ in python()), *commands(), *c_functions()]


if __name__ == "__main__":
    Path(__file__).with_suffix(".txt").write_text("".join(f"{line}\n" for line in surface()), "utf-8")
