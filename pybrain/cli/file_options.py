"""The options of every command that reads a file: its layout, how its lines are linked, and which model reads prose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any

import click
from msgspec import DecodeError, json

from pybrain.model.files import open_bytes


def named_inputs() -> list[str]:
    """The files that the running command's options have named. Its output must not replace them."""
    context = click.get_current_context(silent=True)
    return context.meta.setdefault("pybrain.inputs", []) if context else []


class _FormatChoice(click.Choice[str]):
    """The names in the table of formats, which is imported only when needed: the readers would slow every start."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from pybrain.readers.formats import format_choices

        return format_choices()


class _ReadingOption(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        if record and isinstance(self.type, _FormatChoice):
            return record[0], f"{record[1]} One of {', '.join(self.type.choices)}."
        return record


def _link_option(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{text!r} is not NAME=VALUE, such as k_local=4")
    try:
        if value.startswith("@"):
            named_inputs().append(value[1:])
            with open_bytes(value[1:]) as file:
                value = file.read().decode("utf-8-sig")
        return name.strip().replace("-", "_"), json.decode(value)
    except (OSError, UnicodeError, DecodeError, RecursionError) as error:
        raise ValueError(f"the value of {name} must be JSON, or @FILE with JSON: {error}") from None


READING_OPTIONS: dict[str, dict[str, Any]] = {
    "subject": {"metavar": "COLUMN", "help": "The column that says who or what each row is about."},
    "action": {"metavar": "COLUMN", "help": "The column that says what happened."},
    "object": {"metavar": "COLUMN", "help": "The column with the place, item or attribute that is acted on."},
    "recipient": {"metavar": "COLUMN", "help": "The column that says to whom something is given."},
    "value": {"metavar": "COLUMN", "help": "The column with the value that an event sets."},
    "relation": {"metavar": "COLUMN", "help": "The column with the relation, which makes each row a fact."},
    "negated": {"metavar": "COLUMN", "help": "The column that is true where a row denies its fact."},
    "qualifier": {
        "metavar": "COLUMN[=NAME]",
        "multiple": True,
        "help": "A column that says where a fact applies, such as a version. Repeatable.",
    },
    "time": {
        "metavar": "COLUMN",
        "multiple": True,
        "help": "The column that says when. Repeat it to join a date and a time of day; give '' to read no times.",
    },
    "set": {
        "metavar": "COLUMN[=NAME]",
        "multiple": True,
        "help": "A column that is an attribute of the subject, such as a status. Repeatable.",
    },
    "empty": {
        "type": click.Choice(["end", "keep"]),
        "help": "Whether an empty cell or a null ends an attribute's value, or means no change. Default: end.",
    },
    "deleted": {
        "metavar": "COLUMN[=VALUES]",
        "help": "The column that marks the rows of a change feed which end all their attributes: op=d.",
    },
    "token": {"metavar": "COLUMN", "help": "Read this column as a stream of tokens, instead of rows as events."},
    "case": {"metavar": "PATTERN", "help": "A regular expression for the id of the session in a log's line."},
    "speakers": {"metavar": "MAP.json", "help": 'Names for a transcript\'s labels: {"SPEAKER_00": "Sam"}.'},
    "gm": {"metavar": "NAME", "multiple": True, "help": "The speaker who is a transcript's game master. Repeatable."},
    "format": {"type": _FormatChoice(), "metavar": "FORMAT", "help": "The file's format, if its content misleads."},
    "encoding": {"metavar": "NAME", "help": "The text encoding, where the content does not show it: e.g. cp1251."},
    "delimiter": {"metavar": "CHAR", "help": "What separates cells, if not a comma, semicolon, tab or bar."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook, if several may hold the table."},
    "decimal": {"metavar": "[.|,]", "help": "The decimal mark, where 1,234 or 1.234 could be read both ways."},
    "as_text": {
        "metavar": "COLUMN",
        "multiple": True,
        "help": "Keep this column's values as text, so that 1.10 does not become 1.1. Repeatable.",
    },
    "date_order": {
        "type": click.Choice(["dmy", "mdy", "ymd"]),
        "help": "How to read dates like 03/04/2026, where no row settles it.",
    },
    "time_unit": {
        "type": click.Choice(["s", "ms", "us", "ns", "excel"]),
        "help": "What numeric times count: units since 1970, or a spreadsheet's days.",
    },
    "time_format": {"metavar": "PATTERN", "help": "How times are written, as for strptime: '%d-%m-%Y %H.%M'."},
    "year": {"type": int, "metavar": "YEAR", "help": "The year of the first row, where times have none."},
    "zone": {
        "metavar": "ZONE",
        "is_eager": True,  # Other parameters' times are read in it.
        "help": "The zone of times that have none, in files and arguments: Europe/Paris or +02:00. Default: UTC.",
    },
    "skip_bad": {"is_flag": True, "help": "List the rows that cannot be read and go on, instead of stopping."},
    "link": {
        "type": _link_option,
        "metavar": "NAME=VALUE",
        "multiple": True,
        "help": "A setting for a transcript's links, as JSON: k_local=4, derive=false, actors=@cast.json. Repeatable.",
    },
    "llm_url": {
        "metavar": "URL",
        "help": "An OpenAI-compatible endpoint, to read prose, and to answer for `ask`. Key: PYBRAIN_LLM_KEY.",
    },
    "llm_model": {"metavar": "NAME", "help": "The model to ask there."},
    "llm_timeout": {"type": float, "metavar": "SECONDS", "help": "How long one request to it may take. Default: 60."},
}


def file_options(command: Callable[..., Any], *, takes_reader: bool = False) -> Callable[..., Any]:
    """Add the options to a command, which gets those that were given as `reading`: arguments for `Brain.ingest`."""

    @wraps(command)
    def with_reading(*arguments: Any, **parameters: Any) -> Any:
        values = {name: parameters.pop(f"reading_{name}") for name in READING_OPTIONS}
        reading = {name: value for name, value in values.items() if value not in (None, ()) and value is not False}
        if "speakers" in reading:
            named_inputs().append(reading["speakers"])
        if settings := dict(reading.pop("link", ())):
            from pybrain.causal import LinkSettings

            LinkSettings.of(**{name: value for name, value in settings.items() if name != "derive"})
        url, model = reading.pop("llm_url", ""), reading.pop("llm_model", "")
        timeout = {"timeout": reading.pop("llm_timeout")} if "llm_timeout" in reading else {}
        if url and model:
            from pybrain.language import ModelExtractor, ModelReader

            settings["extractor"] = ModelExtractor(url, model, **timeout)
            parameters |= {"reader": ModelReader(url, model, **timeout)} if takes_reader else {}
        elif url or model or timeout:
            raise click.UsageError("--llm-url and --llm-model go together")
        return command(*arguments, reading=reading | settings, **parameters)

    with_reading.__dict__.setdefault("__click_params__", []).extend(reversed(_parameters()))
    return with_reading


@cache
def _parameters() -> list[click.Option]:
    """Commands share them, since making them anew for each would slow every start."""
    return [
        _ReadingOption([f"--{name.replace('_', '-')}", f"reading_{name}"], **settings)
        for name, settings in READING_OPTIONS.items()
    ]
