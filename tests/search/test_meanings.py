import io
import json
import socket
import sqlite3
import sys
import zlib
from contextlib import closing

import numpy as np
import pytest

from pybrain import Brain, Event, InputError, InputTypeError, Line, MissingExtraError, StoreError, check

SAME = {"eatery": "restaurant", "hound": "dog"}
LINES = [Line("Ann", "my dog snores"), Line("Bob", "a restaurant opened"), Line("Cy", "rain again")]


class Model:
    """A random vector for each word, and the same one for words that mean the same."""

    def __init__(self, seed=0, during=lambda: None):
        self.seed, self.during, self.seen = seed, during, []

    def __call__(self, texts):
        self.during()
        self.seen += texts
        return [sum(map(self.vector, text.split())) for text in texts]

    def vector(self, word):
        return np.random.default_rng([self.seed, zlib.crc32(SAME.get(word, word).encode())]).normal(size=128)

    def stored(self):
        return [text for text in self.seen if any(text == line.text for line in LINES)]


def best(brain, text, **options):
    return brain.search(text, **options)[0].step


def vectors(path):
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute("SELECT * FROM text_vectors WHERE step > 0"))


@pytest.fixture
def filled(path):
    with Brain(path, embedder=Model()) as brain:
        for line in LINES:
            brain.append(line, source=line.speaker)
        brain.search("rain")
    return path


def test_a_line_is_found_by_its_meaning_in_search_context_and_ask():
    brain = Brain(embedder=Model())
    brain.extend([*LINES, Event("Ann", "enters", "hall")])
    assert (best(brain, "eatery"), best(brain, "hound"), best(brain, "hall")) == (2, 1, 4)
    assert "restaurant" in brain.context("eatery", 500).text
    assert brain.ask("Could one recommend an eatery at all?").passages[0].step == 2


def test_filters_and_the_moment_hold_for_meanings_too(filled):
    with Brain(filled, embedder=Model()) as brain:
        assert {one.step for one in brain.search("eatery hound", speaker="Ann")} == {1}
        assert {one.step for one in brain.search("eatery hound", at=1)} == {1}
        brain.retract(2)
        assert 2 not in {one.step for one in brain.search("eatery")}


def test_vectors_are_made_once_and_never_by_a_write(filled):
    with Brain(filled, embedder=(model := Model())) as brain:
        brain.append(Line("Di", "the hound ran"))
        assert model.seen == []
        assert best(brain, "ran dog") == 4
        assert (model.stored(), model.seen.count("the hound ran"), len(vectors(filled))) == ([], 1, 4)
    assert check(filled).faults == ()


def test_another_model_makes_them_anew(filled):
    with Brain(filled, embedder=Model()) as first, Brain(filled, embedder=(model := Model(seed=1))) as second:
        before = vectors(filled)
        assert (best(second, "eatery"), len(model.stored())) == (2, 3)
        assert vectors(filled) != before
        assert best(first, "eatery") == 2
        assert vectors(filled) == before


def test_models_that_know_no_english_are_told_apart(path):
    def counting(*words):
        return lambda texts: [[text.count(word) for word in words] for text in texts]

    with Brain(path) as brain:
        brain.extend([Line("Ann", "Hunde"), Line("Bob", "Katzen")])
    for words in (("Hund", "Katz"), ("Katz", "Hund")):
        with Brain(path, embedder=counting(*words)) as brain:
            assert best(brain, "Hundchen") == 1


@pytest.mark.parametrize("embedder", [None, Model()])
def test_forgetting_erases_a_vector_and_keeps_the_others(filled, embedder):
    before = vectors(filled)
    with Brain(filled, embedder=embedder) as brain:
        brain.search("eatery")
        brain.forget("Bob")
        assert all(before[2][4:] not in file.read_bytes() for file in filled.parent.iterdir())
        assert 2 not in {one.step for one in brain.search("eatery")}
    with Brain(filled, embedder=(model := Model())) as brain:
        assert (best(brain, "hound"), model.stored()) == (1, [])
    assert (vectors(filled), check(filled).faults) == ({1: before[1], 3: before[3]}, ())


@pytest.mark.parametrize(("seed", "made"), [(0, 0), (1, 3)])
def test_a_read_only_brain_makes_in_memory_what_the_file_lacks(filled, seed, made):
    with Brain(filled) as brain:
        brain.append(Line("Di", "the hound ran"))
    before = filled.read_bytes()
    with Brain(filled, embedder=(model := Model(seed)), read_only=True) as brain:
        assert (best(brain, "ran dog"), best(brain, "eatery"), len(model.stored())) == (4, 2, made)
    assert filled.read_bytes() == before


def test_others_can_write_and_erase_while_it_embeds(path):
    with Brain(path) as other:
        other.extend(LINES, source="old")
        works = [lambda: None, lambda: (other.forget("old"), other.append(Line("Di", "the hound ran")))]
        with Brain(path, embedder=Model(during=lambda: works and works.pop(0)())) as brain:
            assert [one.step for one in brain.search("dog")] == [4]
    assert (works, set(vectors(path)) <= {4}, check(path).faults) == ([], True, ())


def test_an_interruption_keeps_the_pages_that_are_done_and_a_terminal_shows_a_bar(path, monkeypatch):
    def interrupt():
        if len(model.seen) > 1500:
            raise KeyboardInterrupt

    with Brain(path, embedder=(model := Model(during=interrupt))) as brain:
        brain.extend(Line("Ann", f"n{number}") for number in range(2100))
        with pytest.raises(KeyboardInterrupt):
            brain.search("n7")
        assert len(vectors(path)) == 1024
    monkeypatch.setattr(sys, "stderr", terminal := io.StringIO())
    for name, value in (("FORCE_COLOR", "1"), ("TERM", "xterm")):
        monkeypatch.setenv(name, value)
    with Brain(path, embedder=(model := Model())) as brain:
        assert (best(brain, "n2050"), "n5" in model.seen, "Embedding" in terminal.getvalue()) == (2051, False, True)


def test_a_damaged_vector_is_found_and_repaired(filled):
    with closing(sqlite3.connect(filled)) as connection, connection:
        connection.execute(
            "UPDATE text_vectors SET data = (SELECT data FROM text_vectors WHERE step = 1) WHERE step = 2"
        )
    with Brain(filled, embedder=Model()) as brain, pytest.raises(StoreError, match="damaged"):
        brain.search("eatery")
    assert check(filled, repair=True).faults == ("the table of vectors is damaged",)
    with Brain(filled, embedder=Model()) as brain:
        assert best(brain, "eatery") == 2


@pytest.mark.parametrize("result", [None, [], [1.0], [[]], [[float("nan")]], [["a"]], [[1], [1, 2]]])
def test_a_function_that_gives_no_vectors_is_a_clear_error(result):
    with pytest.raises(InputTypeError, match="rows of finite numbers"):
        Brain(embedder=lambda texts: result).search("owl")


def test_an_embedder_is_a_name_a_folder_or_a_function():
    with pytest.raises(InputTypeError, match="embedder"):
        Brain(embedder=5)


@pytest.fixture
def folder(tmp_path):
    """A real network and tokenizer, of four words."""
    from onnx import TensorProto, helper, numpy_helper, save

    words = ["[UNK]", "dog", "hound", "restaurant", "eatery"]
    table = numpy_helper.from_array(np.eye(3, dtype=np.float32)[[0, 1, 1, 2, 2]], "table")
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, None]) for name in ("input_ids", "attention_mask")
    ]
    output = helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, None, 3])
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])], "g", inputs, [output], [table]
    )
    (folder := tmp_path / "model" / "onnx").mkdir(parents=True)
    save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), folder / "model.onnx")
    model = {"type": "WordLevel", "vocab": {word: number for number, word in enumerate(words)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder.parent / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder.parent


def test_a_model_in_a_folder_reaches_no_network(folder, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    brain = Brain(embedder=folder)
    brain.extend([*LINES, Line("Di", "rain " * 100_000), Line("Di", "\u200b")])
    assert (best(brain, "eatery"), best(brain, "hound")) == (2, 1)


def test_a_name_is_fetched_from_the_hub_once(folder, monkeypatch):
    import huggingface_hub
    from huggingface_hub import errors

    def download(name, file, local_files_only):
        if local_files_only and file not in fetched:
            raise errors.LocalEntryNotFoundError(file)
        if not (folder / file).exists():
            raise errors.RemoteEntryNotFoundError.__new__(errors.RemoteEntryNotFoundError)
        fetched.extend([file] * (not local_files_only))
        return str(folder / file)

    fetched = []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    for _ in range(2):
        (brain := Brain(embedder="someone/model")).extend(LINES)
        assert best(brain, "eatery") == 2
    assert fetched == ["onnx/model.onnx", "tokenizer.json"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: folder.rename(folder.with_name("gone")), "neither a folder nor a name"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "needs a tokenizer.json"),
        (lambda folder: (folder / "onnx" / "model.onnx").write_text("x"), "model.onnx"),
    ],
)
def test_a_missing_model_is_a_clear_error_and_blocks_no_write(filled, folder, spoil, cause):
    spoil(folder)
    with Brain(filled, embedder=folder) as brain:
        with pytest.raises(InputError, match=f"embedder .* cannot be loaded: .*{cause}"):
            brain.search("eatery")
        brain.tell("Ann went to the hall.")
        brain.forget("Cy")
        assert (brain.ask("Where is Ann?").value, len(vectors(filled))) == ("hall", 2)


def test_without_the_extra_the_error_names_it(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(MissingExtraError, match="semantic"):
        Brain(embedder=folder).search("owl")
