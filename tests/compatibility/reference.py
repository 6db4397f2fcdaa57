"""Writes the manual's two references, from docstrings and from the commands' help. `make reference` runs it."""

import ast
import enum
import inspect
import re
from itertools import groupby, pairwise
from pathlib import Path

import click

from pybrain.cli import main
from pybrain.mcp import log_tools, recall_tools, state_tools, write_tools

from .surface import python

DOCS = Path(__file__).parents[2] / "docs"
NOTICE = "<!-- `make reference` writes this page from the code. -->"
IN_FULL = {"pybrain", "pybrain.cases", "pybrain.language", "pybrain.parallel", "pybrain.readers"}
IN_FULL |= {"Config", "LinkSettings", "MemorySettings", "Reasoner"}
"""The modules and classes that are described with their members. The others are parts that few programs need."""
SHARED = ("--at", "--known-at", "--limit", "--embedder", "--json", "--actions")
NAME = re.compile(r"(?:(pybrain(?:\.[a-z]+)?)\.)?(^Brain\.\w+|\w+)\.?(\w*)")


def prose(text):
    """Each paragraph and each item of a list on one line, without the examples of a command's help."""
    return re.sub(r"(?<!\n)\n(?!\n|- ) *", " ", inspect.cleandoc(text or "").split("\b")[0].strip())


def doc(thing):
    """Constants, type aliases and bare named tuples have only the docstring that Python gave them."""
    has_own = inspect.isclass(thing) or inspect.isroutine(thing) or isinstance(thing, property)
    return prose(thing.__doc__) if has_own and not re.fullmatch(r"\w+\(.*\)", thing.__doc__ or "") else ""


def item(code, text):
    return f"- `{code}`" + f": {text}".replace("\n\n", " ") * bool(text)


def page(title, *parts):
    return re.sub(r"\n{3,}", "\n\n", "\n".join([f"# {title}\n\n{NOTICE}\n", *parts])).rstrip() + "\n"


def fields(kind):
    """Those that have a docstring."""
    for field, after in pairwise(ast.parse(inspect.getsource(kind)).body[0].body):
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
            yield item(field.target.id, prose(after.value.value))


def python_entry(module, name, own):
    """`own` has the arguments and the object of each member, and under "" those of the class or function itself."""
    arguments, thing = own.pop("", ("", None))
    is_enum = isinstance(thing, enum.EnumType)
    if {module, name} & IN_FULL and not is_enum:
        text, order = doc(thing), list(getattr(thing, "__dict__", ()))
        members = sorted(own, key=lambda member: order.index(member) if member in order else len(order))
        lines = list(fields(thing)) if getattr(thing, "__match_args__", None) is not None else []
        lines += [item(member + own[member][0], doc(own[member][1])) for member in members]
    else:
        text = doc(thing).split("\n\n")[0]
        lines = ["- " + ", ".join(f"`{member}{'' if is_enum else own[member][0]}`" for member in own)] * bool(own)
    if module == "pybrain" and (lines or "\n" in text):
        return "\n\n".join([f"\n### {name}", f"`{name}{arguments}`" * bool(arguments), text, "\n".join(lines), ""])
    return "\n  ".join([item(name + arguments, text), *lines])


def python_reference():
    entries, seen = {}, set()
    for path, arguments, thing in python():
        module, name, member = NAME.fullmatch(path).groups()
        if member or not callable(thing) or thing not in seen:
            entries.setdefault((module or "pybrain", name), {})[member] = arguments, thing
        if not member and callable(thing):
            seen.add(thing)
    parts = ["These names are public, and keep working from release to release. `help()` says more about many of them."]
    for module, keys in groupby(sorted(entries, key=lambda key: (key[0], "Brain" not in key[1])), lambda key: key[0]):
        texts = [python_entry(*key, entries[key]) for key in keys]
        headed, listed = ([text for text in texts if text.startswith(start)] for start in "\n-")
        parts += [f"\n## {module}\n", *headed, "### Other names\n" * bool(headed), *listed]
    return page("Python reference", *parts)


def leaves(command=main, name="pybrain"):
    context = click.Context(command)
    if isinstance(command, click.Group):
        children = command.list_commands(context)
        if command.name == "each":  # The others only repeat a command for each source.
            yield f"{name} {'|'.join(children)}", command, context
            children = ["ingest"]
        for child in children:
            yield from leaves(command.get_command(context, child), f"{name} {child}")
    else:
        yield name, command, context


def command_reference():
    shared, reading, commands = {}, {}, []
    for name, command, context in leaves():
        usage, own = [name], []
        for parameter in command.params:
            if isinstance(parameter, click.Argument):
                usage.append(parameter.make_metavar(context))
                continue
            flags, text = parameter.get_help_record(context)
            flags, text = flags.replace("INTEGER RANGE", "N"), re.sub(r" +\[x>=1\]|; x>=1| (?= )", "", text)
            if parameter.name.startswith("reading_"):
                reading[flags] = item(flags, text)
            elif parameter.opts[-1] in SHARED:
                shared.setdefault(parameter.opts[-1], item(flags, parameter.help))
            else:
                own.append(item(flags, text))
        usage += [f"[{flag}]" for flag in SHARED if any(flag in parameter.opts for parameter in command.params)]
        commands.append("\n  ".join([item(" ".join(usage), prose(command.help)), *own]))
    tools = [
        item(
            f"{tool.__name__.removesuffix('Tool').lower()}({', '.join(tool.__struct_fields__)})",
            re.split(r"(?<=\.)\s", prose(tool.__doc__))[0],
        )
        for module in (recall_tools, state_tools, log_tools, write_tools)
        for tool in module.TOOLS
    ]
    return page(
        "Commands",
        prose(main.help).split("\n\n", 1)[1] + " `pybrain COMMAND --help` also gives examples.\n",
        *commands,
        "\n## Shared options\n",
        *map(shared.get, SHARED),
        "\n## Options for reading files\n\nThese apply to `ingest`, and to any SOURCE that is not a brain.\n",
        *reading.values(),
        "\n## MCP tools\n",
        *tools,
    )


REFERENCES = {DOCS / "api.md": python_reference, DOCS / "commands.md": command_reference}

if __name__ == "__main__":
    for path, text in REFERENCES.items():
        path.write_text(text(), "utf-8")
