import click
import pyarrow as pa
import pytest
from click.testing import CliRunner

from pybrain.cli.file_options import file_options
from pybrain.errors import InputError
from pybrain.readers import ReadOptions


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"subjekt": "a"}, "unknown option 'subjekt'; the options are format, encoding"),
        ({"subject": 3}, "'subject' must be a string, not 3"),
        ({"subject": ""}, "needs the name of a column"),
        ({"set": [1]}, "a list of names"),
        ({"skip_bad": "no"}, "True or False"),
        ({"date_order": "dym"}, "--date-order must be one of"),
        ({"delimiter": "::"}, "one character"),
        ({"encoding": "klingon"}, "not a known text encoding"),
        ({"encoding": "hex"}, "not a known text encoding"),
        ({"zone": "Mars/Olympus"}, "--zone 'Mars/Olympus'"),
        ({"zone": ""}, "--zone ''"),
        ({"token": "a", "set": "b"}, "give only one"),
    ],
)
def test_a_wrong_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        ReadOptions.of(**options)


def test_options_have_convenient_spellings():
    options = ReadOptions.of(set="a", time=["b", "c"], delimiter="tab", format="tsv", zone=None)
    assert options == ReadOptions(set=("a",), time=("b", "c"), delimiter="\t", format="csv")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("Mary went home.", {"token": "a"}, "--token does not apply to story text"),
        ('{"token": 1}', {"delimiter": ";"}, "--delimiter does not apply to JSON Lines"),
        ("[1]", {"decimal": ","}, "--decimal does not apply to JSON"),
        ('{"pybrain": 1}', {"time": "at"}, "--time does not apply to an export of a brain"),
        (pa.table({"token": [1]}), {"encoding": "utf-8"}, "--encoding does not apply to a table in memory"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(refusal, content, options, cause):
    assert refusal(content, **options).cause == cause


@click.command()
@click.argument("path")
@file_options
@click.option("--loud", is_flag=True)
def command(path, reading, loud):
    """Read a file."""
    return path, reading, loud


def run(*arguments):
    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False).return_value


def test_a_command_gets_only_the_options_that_were_given():
    assert run("a.csv", "--loud") == ("a.csv", {}, True)
    _, reading, _ = run("a.csv", "--set", "x", "--set", "y=z", "--object", "", "--skip-bad", "--date-order", "dmy")
    assert reading == {"set": ("x", "y=z"), "object": "", "skip_bad": True, "date_order": "dmy"}
    assert ReadOptions.of(**reading).set == ("x", "y=z")


def test_the_command_line_has_every_option_with_choices_that_are_accepted():
    options = {each.name.removeprefix("reading_"): each for each in command.params if each.name.startswith("reading_")}
    assert set(options) == {*ReadOptions.__struct_fields__, "gm", "link", "llm_url", "llm_model", "llm_timeout"}
    for name, option in options.items():
        for choice in getattr(option.type, "choices", ()):
            assert getattr(ReadOptions.of(**{name: choice}), name) == choice
