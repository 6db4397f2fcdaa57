import sqlite3
import warnings
import zlib

import pytest
from world_model import minute

from pybrain import Brain, Entry, Event, Fact, InputError, Line
from pybrain.records import Erased, Unread


def move(name, place, at=None):
    return Event(name, "moves_to", place, time=None if at is None else minute(at))


def places(brain, name, *moments):
    return [brain.lookup(name, "location", at).value for at in moments]


def bytes_at(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def test_a_late_event_takes_its_place_in_time_while_steps_show_what_was_known(brain):
    brain.extend([move("Ann", "hall", 0), Event("Ann", "drops", "key", time=minute(20)), move("Ann", "yard", 10)])
    assert places(brain, "key", 2, 3) == ["hall", "yard"]
    assert places(brain, "Ann", minute(-1), minute(9), minute(10)) == [None, "hall", "yard"]
    assert brain.ask("Where was Ann at 2026-01-01 00:09?").value == "hall"


def test_a_file_that_runs_newest_first_is_one_revision_and_each_step_is_still_exact(brain):
    brain.extend(move("Ann", f"room {n}", n) for n in range(5000, 0, -1))
    assert brain.stats()["replay"]["blurred_steps"] == 4999
    assert places(brain, "Ann", None, minute(17), 1234) == ["room 5000", "room 17", "room 5000"]
    assert len(brain.history("Ann", "location", at=1234)) == 1234


def test_a_few_late_events_blur_no_step(brain):
    brain.extend(move("Ann", f"room {n}", n - 700 * (n % 100 == 0)) for n in range(5000))
    assert brain.stats()["replay"]["blurred_steps"] == 0


def test_a_retraction_applies_from_its_own_step_and_at_every_time(brain):
    brain.extend([move("Ann", "hall", 0), move("Ann", "yard", 10)])
    assert brain.retract(2) == 3
    assert places(brain, "Ann", 2, 3, minute(10)) == ["yard", "hall", "hall"]
    assert [(one.value, one.retracted_by) for one in brain.history("Ann", "location")] == [("hall", None), ("yard", 3)]
    assert [one.retracted_by for one in brain.history("Ann", "location", at=2)] == [None, None]


def test_a_retraction_covers_what_was_derived(brain):
    line = brain.append(Line("Ann", "I take the key and go."))
    taking = brain.append(Entry(record=Event("Ann", "picks_up", "key"), parent=line, plausible=True))
    brain.append(Entry(record=move("Ann", "yard"), parent=taking))
    assert brain.lookup("key", "held_by").truth == "PLAUSIBLE"
    brain.retract(line)
    assert dict(brain.replay().entities) == {}


def test_what_cannot_be_retracted_says_why(brain):
    brain.append(1)
    brain.retract(1)
    for step, cause in (
        (0, "no step 0"),
        (9, "no step 9"),
        (1, "already retracted, at step 2"),
        (2, "is a retraction"),
    ):
        with pytest.raises(InputError, match=cause):
            brain.retract(step)
    assert len(brain) == 2


def test_an_alias_merges_names_from_its_own_step_is_cited_and_can_be_retracted(brain):
    brain.extend([move("Bob", "hall"), Event("Robert", "picks_up", "key")])
    step = brain.alias("Bob", "Robert")
    answer = brain.ask("Where is the key?")
    assert (answer.value, [found.step for found in answer.evidence]) == ("hall", [1, 2, step])
    assert brain.lookup("bob", "inventory").value == ["key"]
    assert list(brain.replay().entities) == ["Robert"]
    brain.retract(step)
    assert places(brain, "key", 2, step, None) == [None, "hall", None]


def test_an_alias_of_a_misspelled_name_warns(brain):
    brain.append(move("Bob", "hall"))
    with pytest.warns(UserWarning, match="an alias is exact, and there is 'Bob'"):
        brain.alias("bob", "Robert")


def test_aliases_chain_but_refuse_circles_and_second_meanings(brain):
    brain.alias("a", "b")
    brain.alias("b", "c")
    for pair, cause in ((("c", "a"), "c -> a -> b -> c"), (("x", "x"), "x -> x"), (("a", "z"), "retract step 1 first")):
        with pytest.raises(InputError, match=cause):
            brain.alias(*pair)
    brain.append(move("a", "hall"))
    assert list(brain.replay().entities) == ["c"]


def test_forget_leaves_no_byte_of_the_source_in_the_file_or_its_journal(path, tmp_path):
    story = tmp_path / "quillfeather.txt"
    story.write_text("Zebulon went to the xyzzy cellar. He took the plugh key. Frobnicate the wibble!\n")
    with Brain(path) as brain:
        brain.extend(move(f"E{n % 50}", "hall", n) for n in range(1500))
        source = brain.ingest(story).source
        brain.extend([Event("Zebulon", "sets", "password", value=f"hunter{n}") for n in range(900)], source=source)
        brain.append(Entry(record=Event("Ann", "picks_up", "grue lamp"), parent=1501), source="derived")
        brain.append(move("Ann", "yard"))
        secrets = [b"quillfeather", b"zebulon", b"xyzzy", b"plugh", b"wibble", b"password", b"hunter", b"grue"]
        assert all(secret in bytes_at(path).lower() for secret in secrets)
        size = len(brain)

        assert brain.forget(story).records == 904
        assert [secret for secret in secrets if secret in bytes_at(path).lower()] == []
        assert (len(brain), brain.sources(), brain.log.get(1501)) == (
            size,
            ["appended"],
            Entry(step=1501, record=Erased()),
        )
        assert places(brain, "Zebulon", None, 1502) == [None, None]
        assert places(brain, "Ann", size) == ["yard"]


def test_forget_also_removes_text_that_was_stored_compressed(path):
    lines = [Line("Ann", f"secret number {n} " * 9) for n in range(1024)]
    with Brain(path) as brain:
        brain.extend(lines, source="diary")
        (data,) = sqlite3.connect(path).execute("SELECT data FROM log").fetchone()
        packed = data[data.index(zlib.compress(b"", 1)[:2]) :]
        assert b"secret number 7" in zlib.decompressobj().decompress(packed)
        pieces = [packed[start : start + 16] for start in range(0, 4000, 200)]
        assert any(piece in bytes_at(path) for piece in pieces)
        brain.forget("diary")
        assert not any(piece in bytes_at(path) for piece in pieces)


def test_forget_takes_back_the_names_that_other_sources_pronouns_borrowed(path):
    with Brain(path) as brain:
        source = brain.tell("Mr. Zebulon went to the hall.").source
        brain.tell("He took the key.")
        brain.tell("He went to the yard.")
        brain.extend([Event("P", "dies"), Event("P", "revives")])
        brain.append(Event("P", "waves"))
        brain.forget(source)
        assert b"zebulon" not in bytes_at(path).lower()
        texts = "He took the key.", "He went to the yard.", "P dies", "P revives", "P waves"
        assert [(type(entry.record), entry.text) for entry in brain.log.get_range(2, 6)] == [(Unread, t) for t in texts]


@pytest.mark.parametrize(
    ("sentences", "question"),
    [
        (["Ann took the key.", "She gave it to him."], "Who has the key?"),
        (["Ann went to the hall.", "Everyone went to the garden."], "Where is Ann?"),
    ],
)
def test_a_sentence_that_loses_a_name_still_casts_doubt_on_the_others(path, sentences, question):
    with Brain(path) as brain:
        source = brain.tell("Mr. Zebulon went to the yard.").source
        for sentence in sentences:
            brain.tell(sentence)
        brain.forget(source)
        assert (brain.ask(question).truth, b"zebulon" in bytes_at(path).lower()) == ("PLAUSIBLE", False)


def test_forgetting_a_retractions_source_does_not_bring_its_target_back(brain):
    brain.append(move("Ann", "hall"))
    brain.retract(1, source="audit")
    brain.forget("audit")
    assert (places(brain, "Ann", None), brain.sources()) == ([None], ["appended", "corrections"])


def test_a_reader_that_blocks_an_erasure_is_reported_and_the_next_opening_finishes(path, monkeypatch):
    monkeypatch.setattr("pybrain.store.file._NAP_SECONDS", 0)
    with Brain(path) as brain:
        brain.append(move("Zebulon", "hall"), source="secret")
        reader = sqlite3.connect(path, isolation_level=None)
        reader.execute("BEGIN").execute("SELECT * FROM log").fetchall()
        with pytest.warns(UserWarning, match="another reader.*keeps the erased bytes"):
            assert not brain.forget("secret").complete
        assert places(brain, "Zebulon", None) == [None]
        reader.execute("COMMIT")
        Brain(path).close()
        assert b"Zebulon" not in bytes_at(path)
        reader.close()


def test_forget_names_the_sources_when_given_an_unknown_one_and_a_forgotten_file_can_be_read_again(brain, tmp_path):
    (story := tmp_path / "story.txt").write_text("Ann went to the hall.")
    brain.ingest(story)
    with pytest.raises(InputError, match=r"no source 'stroy'; the sources are: .*story\.txt"):
        brain.forget("stroy")
    brain.forget(story)
    assert brain.ingest(story).steps == range(2, 3)


def test_an_alias_holds_beside_records_whose_fields_are_mappings(brain):
    brain.extend([Event("Bob", "moves_to", "hall"), Fact("api", "PORT", 80, qualifiers={"version": 2})])
    brain.alias("Bob", "Robert")
    assert brain.ask("Where is Robert?").value == "hall"


@pytest.mark.parametrize("sentence", ["Dana likes tea.", "Whoever is rich is happy."])
def test_retracting_what_was_stated_twice_says_that_it_still_holds(brain, sentence):
    first, second = (brain.tell(sentence).steps[0] for _ in range(2))
    with pytest.warns(UserWarning, match=f"what step {first} said still holds, by step {second}"):
        brain.retract(first)
    with warnings.catch_warnings(action="error"):
        brain.retract(second)
