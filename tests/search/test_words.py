import random
from datetime import datetime

import pytest

from pybrain import Brain, Entry, Event, Fact, InputError, Line, StoreError


def steps(passages):
    return [passage.step for passage in passages]


def test_every_kind_of_text_is_found_whether_it_was_understood_or_not(brain):
    brain.tell("Ann took the lantern. Nobody remembered who had polished those lanterns.")
    brain.extend([Event("Bob", "drops", "brass_lantern"), Fact("lantern", "IS_A", "lamp"), Line("Cy", "A lantern!")])
    brain.extend(["lantern", 7, "rope"])
    assert sorted(steps(brain.search("Lanterns"))) == [1, 2, 3, 4, 5, 6]


def test_rare_words_outweigh_common_ones_and_ties_go_to_the_newest(brain):
    brain.extend(Line("Ann", text) for text in ["red door", "red heron", "red door", *["red wall"] * 5])
    assert steps(brain.search("red heron", 1)) == [2]
    assert steps(brain.search("door")) == [3, 1]


@pytest.mark.parametrize(
    "text",
    ['"key', "key OR", "NOT key", "key*", "words:key", "NEAR(key, 2)", "(key", "^key", "key'; --", "key\0", "-key"],
)
def test_the_words_of_a_search_are_never_query_syntax(brain, text):
    brain.extend([Line("Ann", "my key"), Line("Bob", "my keyboard")])
    assert steps(brain.search(text)) == [1]


@pytest.mark.parametrize("text", ["", "   ", '"', "*", "?!", "🎲", "-", "_"])
def test_a_search_without_words_finds_nothing(brain, text):
    brain.append(Line("Ann", "my key"))
    assert brain.search(text) == []


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("Un café crème", "CAFE"),
        ("昨日東京に行きました", "東京"),
        ("Я видел Москву", "москву"),
        ("order A-17", "a-17"),
        ("Straße", "STRASSE"),
        ("Ελλάδα", "ελλαδα"),
        ("مِفْتَاح", "مفتاح"),
        ("a ﬁsh", "fish"),
        ("किताब", "किताब"),
        ("my key", "door...key"),
        ("The pizza was great🥰", "great"),
        ("The pizza was great🥰", "🥰"),
        ("👍🏽", "👍"),
        ("go 🇫🇷🇷🇺", "🇷🇺"),
        ("Acme™ rocks", "acme"),
        ("it costs 5€", "€"),
        ("I write C++17 daily", "C++"),
        ("F#, mostly", "f#"),
        ("she bought two knives for the children", "buy"),
        ("she bought two knives for the children", "child"),
        ("self care", "self-care"),
        ("O’Brien’s", "o'brien"),
        ("soft\u00adware", "software"),
        ("ＡＢＣ ｶﾞｽ", "ガス"),
        ("see src/main.c", "main.c"),
    ],
)
def test_accents_case_symbols_and_scripts_without_spaces_are_found(brain, stored, asked):
    brain.extend([Line("Ann", stored), Line("Bob", "京都 17 a कातिब, vitamin C, 🇫🇷, F, main, self")])
    assert steps(brain.search(asked)) == [1]


def test_a_sentence_of_several_records_is_one_passage(brain):
    brain.tell("Ann and Bob went to the garden.")
    assert [passage.text for passage in brain.search("garden")] == ["Ann and Bob went to the garden."]


@pytest.mark.parametrize("seed", range(8))
def test_a_search_finds_what_a_scan_of_the_live_records_finds(path, seed):
    rng, words = random.Random(seed), ["owl", "fox", "elk", "yak", "emu"]
    said, retracted_at, erased = {}, {}, set()
    with Brain(path) as writer, Brain(path) as reader, Brain(path, read_only=True) as guest:
        for _ in range(40):
            live = [step for step in said if step not in retracted_at and step not in erased]
            if (chance := rng.random()) < 0.15 and live:
                retracted_at[step] = writer.retract(step := rng.choice(live))
            elif chance < 0.2 and live:
                writer.forget(source := said[rng.choice(live)][0])
                erased |= {step for step in said if said[step][0] == source}
            else:
                source, (one, other) = rng.choice("ab"), rng.sample(words, 2)
                record = rng.choice([Line(one, other), Event(one, "meets", other)])
                said[writer.append(record, source=source)] = source, {one, other}
            word, at = rng.choice(words), rng.randint(0, len(writer))
            expected = [
                step
                for step, (_, its_words) in said.items()
                if word in its_words and step <= at < retracted_at.get(step, 99) and step not in erased
            ]
            assert sorted(steps(rng.choice([writer, reader, guest]).search(word, 99, at=at))) == expected


def test_a_time_shows_what_had_been_said_by_then(brain):
    brain.extend([Line("Ann", "late owl", time=datetime(2026, 3, 3)), Line("Ann", "untimed owl")])
    brain.append(Line("Ann", "early owl", time=datetime(2026, 3, 1)))
    assert steps(brain.search("owl", at=datetime(2026, 3, 2))) == [3]
    assert sorted(steps(brain.search("owl", at=datetime(2026, 3, 3)))) == [1, 3]
    assert sorted(steps(brain.search("owl"))) == [1, 2, 3]


def test_a_moment_that_the_log_does_not_have_is_an_error(brain):
    brain.append("owl")
    with pytest.raises(InputError, match="no step 2"):
        brain.search("owl", at=2)
    with pytest.raises(InputError, match="limit"):
        brain.search("owl", -1)


def test_an_unsupported_answer_offers_passages_apart_from_its_evidence(brain):
    brain.tell("Ann went to the hall. Her favourite restaurant, she always said, was Luigi's.")
    answer = brain.ask("Which restaurant does Ann prefer over all others?")
    assert (answer.verdict, answer.evidence, 2 in steps(answer.passages)) == ("unsupported", (), True)
    assert 2 not in steps(brain.ask("Which restaurant does Ann prefer over all others at step 1?").passages)
    assert brain.ask("Where is Ann?").passages == ()
    brain.retract(2)
    assert brain.ask("Which restaurant was it, then?").passages == ()


def test_forgotten_words_leave_the_file(path):
    with Brain(path) as brain:
        brain.append(Line("Ann", "I whisper zanzibarword"), source="secret")
        brain.append(Entry(record=Event("Ann", "says", "quetzalword")), source="secret")
        brain.append(Line("Bob", "hello"))
        assert len(brain.search("zanzibarword quetzalword")) == 2
        brain.links()
        brain.forget("secret")
        assert brain.search("zanzibarword quetzalword") == []
        for file in path.parent.iterdir():
            assert b"zibarword" not in file.read_bytes()
            assert b"etzalword" not in file.read_bytes()


def test_a_read_only_brain_answers_and_is_never_changed(path):
    with pytest.raises(StoreError, match="no such file"):
        Brain(path, read_only=True)
    with Brain(path) as brain:
        brain.extend([Event("Ann", "moves_to", "hall"), Line("Ann", "Where is the hall?"), Line("Bob", "Upstairs.")])
    before = path.read_bytes()
    with Brain(path, read_only=True) as brain:
        assert (len(brain.search("hall")), len(brain.links()), brain.ask("Where is Ann?").value) == (3, 1, "hall")
        for write in (lambda: brain.tell("Hi."), lambda: brain.retract(1), lambda: brain.forget("appended")):
            with pytest.raises(StoreError, match="read-only"):
                write()
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_word_of_very_many_parts_is_found_by_its_first(brain):
    brain.extend([Line("Ann", "a." * 100_000), Line("Bob", "see https://example.org/a/b?c=1"), Line("Cy", "a b")])
    assert steps(brain.search("a." * 100_000)) == [1]
    assert steps(brain.search("example.org/a/b")) == [2]
