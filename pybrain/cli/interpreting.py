"""The options that say what to make of a file's text: how lines are linked, and which model reads prose."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from msgspec import DecodeError, json

from pybrain.cli.reading import reading_options
from pybrain.model.files import open_bytes


def _link_option(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{text!r} is not NAME=VALUE, such as k_local=4")
    try:
        if value.startswith("@"):
            with open_bytes(value[1:]) as file:
                value = file.read().decode("utf-8-sig")
        return name.strip().replace("-", "_"), json.decode(value)
    except (OSError, UnicodeError, DecodeError, RecursionError) as error:
        raise ValueError(f"the value of {name} must be JSON, or @FILE with JSON: {error}") from None


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add these and the reading options to a command, which gets them as `reading`: arguments for `Brain.ingest`."""

    @click.option(
        "--link",
        "link_options",
        type=_link_option,
        metavar="NAME=VALUE",
        multiple=True,
        help="A setting for a transcript's links, as JSON: k_local=4, derive=false, actors=@cast.json. Repeatable.",
    )
    @click.option(
        "--llm-url", metavar="URL", help="An OpenAI-compatible endpoint, to read prose. Key: PYBRAIN_LLM_KEY."
    )
    @click.option("--llm-model", metavar="NAME", help="The model to ask there.")
    @wraps(command)
    def interpreted(
        *arguments: Any,
        reading: dict[str, Any],
        link_options: tuple[tuple[str, Any], ...],
        llm_url: str | None,
        llm_model: str | None,
        **parameters: Any,
    ) -> Any:
        if link_options:
            from pybrain.causal import LinkSettings

            LinkSettings.of(**{name: value for name, value in link_options if name != "derive"})
            reading.update(link_options)
        if llm_url and llm_model:
            from pybrain.language import ModelExtractor

            reading["extractor"] = ModelExtractor(llm_url, llm_model)
        elif llm_url or llm_model:
            raise click.UsageError("--llm-url and --llm-model go together")
        return command(*arguments, reading=reading, **parameters)

    return reading_options(interpreted)
