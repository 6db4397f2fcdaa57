import random
import re
import shlex
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from click.testing import CliRunner
from workload import ALL_WRITES, ROUNDS, answers, embedder, fill, opened, questions

from pybrain import Brain, Domain, DomainError, Event, StoreError, check
from pybrain.cli import main

PAGE = 4096
RECEIPTS = re.compile(r',"receipts":.*(?=}$)', re.MULTILINE)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A brain's bytes, questions, and their answers."""
    folder = tmp_path_factory.mktemp("sound")
    with opened(path := folder / "a.brain", embedder=embedder) as brain:
        fill(brain, random.Random(5), folder, ALL_WRITES)
        asked, expected = list(questions(brain)), answers(brain)
    return path.read_bytes(), asked, expected


@pytest.fixture
def path(path, sound):
    path.write_bytes(sound[0])
    return path


def edit(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        assert connection.execute(statement).rowcount


def outcome_of(path, sound):
    """Every answer must be the right one or an error; where one is an error, `check` must know."""
    _, asked, expected = sound
    refused = 0
    try:
        with opened(path, embedder=embedder) as brain:
            for ask, right in zip(asked, expected, strict=True):
                try:
                    assert ask(brain) == right
                except StoreError:
                    refused += 1
    except StoreError:
        refused += 1
    try:
        checkup = check(path, repair=bool(refused or check(path).faults))
    except StoreError:
        return "unreadable"
    assert checkup.faults or not refused
    if checkup.repaired:
        with opened(path, embedder=embedder) as brain:
            *found, export = answers(brain)
        assert (found, check(path).faults) == (expected[:-1], ())
        if export != expected[-1]:
            assert RECEIPTS.sub("", export) == RECEIPTS.sub("", expected[-1])
            assert any("receipts" in fault for fault in checkup.faults)
            return "repaired, with a receipt lost"
    return "repaired" if checkup.repaired else "log damaged" if checkup.faults else "harmless"


def test_a_flipped_bit_anywhere_gives_an_error_or_the_right_answer(path, sound):
    rng, seen = random.Random(6), Counter()
    used = [place for place, byte in enumerate(sound[0]) if byte]
    structure = [place for place in used if place % PAGE < 40 or place % PAGE > PAGE - 120]
    for _ in range(3 * ROUNDS):
        damaged = bytearray(sound[0])
        damaged[place := rng.choice(rng.choice([used, structure]))] ^= (bit := 1 << rng.randrange(8))
        path.write_bytes(damaged)
        print(f"byte {place}, bit {bit}")
        seen[outcome_of(path, sound)] += 1
    print(dict(seen))
    assert seen["repaired"]


def test_a_garbled_name_in_the_schema_is_an_error(path, sound):
    path.write_bytes(sound[0].replace(b"intent_text", b"\xe3ntent_text"))
    assert outcome_of(path, sound) == "unreadable"


def test_a_truncated_file_is_never_taken_for_a_whole_one(path, sound):
    rng, seen = random.Random(7), Counter()
    for size in [len(sound[0]) - 1, len(sound[0]) - PAGE, *(rng.randrange(1, len(sound[0])) for _ in range(ROUNDS))]:
        path.write_bytes(sound[0][:size])
        seen[outcome_of(path, sound)] += 1
    print(dict(seen))
    assert not seen["harmless"]


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM settings",
        "DELETE FROM sources WHERE name = 'game'",
        "UPDATE sources SET last = first",
        "DELETE FROM world_leaves WHERE attribute = 'held_by'",
        "DELETE FROM world_chunks",
        "UPDATE world_checkpoints SET step = step - 1",
        "UPDATE world_spans SET latest = earliest",
        "DELETE FROM world_runs WHERE rowid = (SELECT max(rowid) FROM world_runs)",
        "DELETE FROM text_vectors WHERE step % 2",
        "UPDATE text_vectors SET data = (SELECT max(data) FROM text_vectors) WHERE step",
        "UPDATE receipts SET label = 'other' WHERE kind = 'key'",
        "DELETE FROM link_sources",
        "DELETE FROM causal_links WHERE rowid % 2",
        "DELETE FROM text_other WHERE id % 2",
        "UPDATE text_prose SET data = (SELECT data FROM text_other WHERE id < 0) WHERE id < 0",
    ],
)
def test_lost_or_changed_derived_rows_are_found_and_made_anew(path, sound, damage):
    edit(path, damage)
    assert outcome_of(path, sound) == "repaired"


@pytest.mark.parametrize("damage", ["DELETE FROM receipts", "UPDATE receipts SET data = x'00'"])
def test_a_lost_receipt_is_found_though_it_cannot_be_made_anew(path, sound, damage):
    edit(path, f"{damage} WHERE kind = 'key'")
    assert outcome_of(path, sound) == "repaired, with a receipt lost"


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE log SET data = CAST(data || 'x' AS BLOB) WHERE first = 1", "damaged at steps 1-1024"),
        ("DELETE FROM log WHERE first = (SELECT max(first) FROM log)", "cut short at step"),
    ],
)
def test_a_damaged_log_is_named_and_left_alone(path, sound, damage, fault):
    edit(path, damage)
    assert outcome_of(path, sound) == "log damaged"
    before = path.read_bytes()
    result = CliRunner().invoke(main, ["check", str(path), "--repair"])
    assert (result.exit_code, fault in result.stdout, "restore" in result.stderr) == (2, True, True)
    assert path.read_bytes() == before


def test_the_command_says_what_to_do_and_does_it(path):
    def run(options=""):
        result = CliRunner().invoke(main, shlex.split(f"check {path.as_posix()} {options}"))
        return result.exit_code, result.output

    assert run()[0] == 0
    edit(path, "DELETE FROM world_chunks")
    status, printed = run()
    assert (status, "--repair" in printed) == (2, True)
    with Brain(path):
        assert "another program has it open" in run("--repair")[1]
    assert run("--repair")[0] == run("--json")[0] == 0


def test_a_repair_needs_the_actions_that_the_brain_was_written_with(tmp_path):
    domain = Domain()
    domain.action("waves", version="1")(lambda *_: None)
    with Brain(path := tmp_path / "own.brain", domain=domain) as brain:
        brain.append(Event("Ann", "waves"))
    with pytest.raises(DomainError, match="waves"):
        check(path, repair=True)
    assert check(path, repair=True, domain=domain).repaired
