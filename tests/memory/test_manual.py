import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["hashing.md", "localization.md"])
def test_the_examples_give_what_the_page_shows(page):
    path = Path(__file__).parents[2] / "docs" / page
    failed, attempted = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
