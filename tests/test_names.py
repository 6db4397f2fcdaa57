import random
import unicodedata
from datetime import datetime

import pytest

from pybrain import InputError
from pybrain.model.names import exact


def test_a_long_text_is_normalized_as_a_short_one_is():
    text = "".join(random.Random(1).choices("ae \u0301\u0316\u1100\u1161é東", k=5000))
    assert exact(text) == unicodedata.normalize("NFC", text).strip()


def test_a_megabyte_of_accents_is_kept_whole():
    assert len(exact("x" + "\u0301\u0316" * 250_000)) == 500_001


@pytest.mark.parametrize("time", ["0001-01-01T00:00+05:00", "9999-12-31T23:00-05:00"])
def test_a_moment_beyond_the_calendar_is_refused(brain, time):
    with pytest.raises(InputError, match="years 1 to 9999"):
        brain.lookup("Ann", "location", datetime.fromisoformat(time))
