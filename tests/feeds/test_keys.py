import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pybrain import Brain, Event, InputError
from pybrain.cli import main

DIES, REVIVES = Event("Ann", "dies"), Event("P", "revives")


@pytest.mark.parametrize(
    ("records", "options"),
    [
        ([REVIVES, DIES], {}),
        (np.arange(3000), {}),
        (pd.DataFrame({"order": ["A"], "status": ["open"]}), {"subject": "order", "set": "status"}),
    ],
)
def test_a_write_with_a_known_key_adds_nothing(path, restored, records, options):
    with Brain(path) as brain:
        brain.append(Event("Bob", "dies"))
        steps = brain.extend(records, key="one", **options)
    with Brain(path) as brain:
        assert not brain.extend(records, key="one", **options)
        assert not restored(brain).extend(records, key="one", **options)
        assert brain.extend(records, key="two", **options) == range(steps.stop, steps.stop + len(steps))


@pytest.mark.parametrize("others", [[DIES], [DIES, DIES], [DIES, REVIVES, REVIVES]])
def test_a_known_key_with_other_records_is_refused(brain, others):
    brain.extend([DIES, REVIVES], key="one")
    with pytest.raises(InputError, match="'one' was used for other records, from step 1 on"):
        brain.extend(others, key="one")
    assert len(brain) == 2


def test_a_write_that_failed_has_not_used_its_key(brain):
    with pytest.raises(InputError):
        brain.extend([1, -1], key="one")
    assert brain.extend([1, 2], key="one") == range(1, 3)


def test_a_retry_brings_back_nothing_that_was_retracted_or_forgotten(brain):
    brain.extend(tokens := iter("abc"), key="one")
    brain.retract(1)
    assert not brain.extend(tokens, key="one")
    assert not brain.extend(list("abc"), key="one")
    brain.forget(steps=[2])
    assert not brain.extend(list("abc"), key="one")


@pytest.mark.parametrize("key", [" ", 7])
def test_a_key_is_text(brain, key):
    with pytest.raises(InputError, match="the key"):
        brain.extend([1], key=key)


@pytest.mark.parametrize("name", ["-", "batch.csv"])
def test_the_command_adds_each_batch_once_whatever_it_comes_through(name):
    def added(key, status):
        Path("batch.csv").write_text(text := f"order,status\nA,{status}\n")
        arguments = ["ingest", "shop.brain", name, "--subject", "order", "--set", "status", "--key", key, "--json"]
        return json.loads(CliRunner().invoke(main, arguments, input=text).stdout)

    for key, status in (("1", "open"), ("2", "paid"), ("1", "open"), ("3", "open")):
        added(key, status)
    with Brain("shop.brain") as brain:
        assert [one.value for one in brain.history("A", "status")] == ["open", "paid", "open"]
