import csv
import gzip
import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from pybrain import InputError
from pybrain.readers import files
from pybrain.readers.json_values import MAX_DEPTH
from pybrain.readers.transcripts import speech

FUZZ = runpy.run_path(str(Path(__file__).parents[2] / "fuzz" / "readers.py"))


def test_a_long_cell_is_read_without_changing_the_limit_of_the_csv_module(read):
    assert read(f'subject,action,value\nAnn,says,"{"a" * 200_000}"\n').column("value") == ["a" * 200_000]
    fresh = subprocess.check_output([sys.executable, "-S", "-c", "import csv; print(csv.field_size_limit())"])
    assert csv.field_size_limit() == int(fresh)


@pytest.mark.parametrize("layout", ["{0}\n{0}\n{1}\n{0}\n", "[{0},\n{0},\n{1},\n{0}]", "[{0},\n{0},\n{1}]"])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_json_is_read_to_the_stated_depth_and_no_deeper(read, refusal, chunk_size, layout, opening, closing):
    def nested(levels):
        row = '{{"subject": "Ann", "action": "dies", "more": {}}}'
        return layout.format(row.format("[]"), row.format(opening * (levels - 1) + "1" + closing * (levels - 1)))

    for size in (64, 1 << 17):
        chunk_size(size)
        assert len(read(nested(MAX_DEPTH)).records) == layout.count("{")
        error = refusal(nested(MAX_DEPTH + 1))
        assert ("nested too deeply" in error.cause, error.line) == (True, 3)


def test_brackets_in_a_string_are_not_nesting(read):
    row = json.dumps({"subject": "Ann", "action": "says", "value": "[{" * 500})
    assert len(read(f"{row}\n{row}\n").records) == 2


def test_gzip_is_refused_only_if_it_is_both_large_and_packed_beyond_belief(read, refusal, monkeypatch):
    same = gzip.compress(b"Mary went home.\n" * 40_000)
    assert len(read(same).records) == 40_000
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    assert "unpack it first" in refusal(same).cause
    varied = "".join(f"Mary has {number} coins.\n" for number in range(5000))
    assert len(read(gzip.compress(varied.encode())).records) == 5000


@pytest.mark.parametrize("turn", ["Ann: Hi.\nBob: Oh.\n", '{"speaker": "Ann", "text": "Hi."}\n'])
@pytest.mark.parametrize(("limit", "unit"), [("MAX_PIECES", "lines or messages"), ("MAX_CHARACTERS", "characters")])
def test_a_transcript_is_refused_beyond_its_limits(hear, monkeypatch, turn, limit, unit):
    monkeypatch.setattr(speech, limit, 100)
    assert len(hear(turn * 3).said) >= 3
    with pytest.raises(InputError, match=f"more than 100 {unit}"):
        hear(turn * 101)


def test_a_session_is_refused_where_it_passes_the_limit_though_its_branches_are_not_known_yet(hear, monkeypatch):
    monkeypatch.setattr(speech, "MAX_PIECES", 100)
    record = {"type": "user", "sessionId": "a", "parentUuid": None, "message": {"content": "Hi."}}
    with pytest.raises(InputError, match=r":101: .*more than 100 lines"):
        hear("".join(json.dumps({**record, "uuid": str(number)}) + "\n" for number in range(20_000)) + "broken\n")


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_raise_only_the_packages_own_errors(tmp_path, seed):
    draw, seeds = random.Random(seed), FUZZ["seeds"]()
    outcomes = set()
    for _ in range(150):
        case = bytearray(draw.choice(seeds))
        for _ in range(draw.randrange(4)):
            place, other = draw.randrange(len(case) + 1), draw.choice(seeds)
            start = draw.randrange(len(other))
            case[place : place + draw.randrange(8)] = other[start : start + draw.randrange(12)]
        outcomes.add(FUZZ["read"](bytes([*case, draw.choice([0, 1, draw.randrange(256)])]), tmp_path / "case"))
    assert outcomes == {True, False}
