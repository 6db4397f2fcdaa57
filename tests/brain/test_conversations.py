"""Ingesting an export of many conversations, and then later ones."""

import json
import zipfile
from itertools import combinations

import pytest

from pybrain import Brain, InputError, Line, check

TEXTS = ["I moved.", "Where to?", "Bergen.", "It rains there.", "I open the door.", "It is locked."]


def chat(name, texts):
    messages = [
        {"uuid": text, "sender": ("human", "assistant")[at % 2], "text": text, "created_at": f"2026-03-14T21:3{at}:00Z"}
        for at, text in enumerate(texts)
    ]
    return {"uuid": name, "name": f"Talk of {len(texts)}", "chat_messages": messages}


@pytest.fixture
def export(tmp_path):
    """Write conversations to an archive with a name of its own, as each download has."""

    def export(**conversations):
        path = tmp_path / f"export-{len(list(tmp_path.iterdir()))}.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("users.json", "[]")
            for number, (name, texts) in enumerate(conversations.items()):
                archive.writestr(f"data/conversations-{number:03}.json", json.dumps([chat(name, texts)]))
        return path

    return export


def said(brain, source):
    entries = brain.log.get_range(1, len(brain))
    lines = (one for one in entries if one.source == source and isinstance(one.record, Line))
    return [one.record.text for one in lines if not brain.retracted_by(one.step)]


def test_each_conversation_is_a_source(export):
    brain = Brain()
    report = brain.ingest(export(a=TEXTS[:2], b=TEXTS[2:4]))
    assert (brain.sources(), report.steps) == (["claude/a", "claude/b"], range(1, 5))
    assert report.notes == ("each of its 2 conversations is a source, such as claude/a",)
    assert [(hit.source, hit.line) for hit in brain.search("rains", 1)] == [("claude/b", 2)]
    brain.forget("claude/b")
    assert brain.search("Bergen") == []


def test_a_given_source_goes_before_each_name(export):
    brain = Brain()
    assert brain.ingest(export(a=TEXTS), source="work").source == "work/claude/a"
    assert not brain.ingest(export(a=TEXTS), source="work").steps


def test_a_later_export_adds_only_what_is_new_and_an_earlier_one_nothing(export, tmp_path):
    early, late = export(a=TEXTS[:2], b=TEXTS[:1]), export(c=TEXTS[:1], a=TEXTS[:4], b=TEXTS[:1])
    with Brain(tmp_path / "a.brain") as brain:
        assert [len(brain.ingest(path).steps) for path in (early, late, late, early)] == [3, 3, 0, 0]
        assert said(brain, "claude/a") == TEXTS[:4]
    assert not check(tmp_path / "a.brain").faults


def test_other_names_for_the_speakers_add_nothing_until_they_replace(export):
    brain, path = Brain(), export(a=TEXTS[:2])
    brain.ingest(path)
    assert not brain.ingest(path, speakers={"user": "Dana"}).steps
    brain.ingest(path, speakers={"user": "Dana"}, replace=True)
    assert [hit.speaker for hit in brain.search("moved")] == ["Dana"]


def test_a_new_branch_is_added_and_replace_retracts_the_old_one(export):
    brain, edited = Brain(), [*TEXTS[:2], "Oslo."]
    brain.ingest(export(a=TEXTS[:4], b=TEXTS))
    report = brain.ingest(export(a=edited))
    assert said(brain, "claude/a") == [*TEXTS[:4], "Oslo."]
    assert "current branch: 2 messages; --replace retracts them" in report.notes[-1]
    brain.ingest(export(a=edited), replace=True)
    assert (said(brain, "claude/a"), said(brain, "claude/b")) == (edited, TEXTS)
    assert not brain.ingest(export(a=edited), replace=True).steps


@pytest.mark.parametrize("steps", [[1], [2, 3], [4], [1, 3, 4]])
def test_a_forgotten_message_does_not_come_back(export, steps):
    brain = Brain()
    brain.ingest(export(a=TEXTS[:4]))
    brain.forget(steps=steps)
    for _ in range(2):
        report = brain.ingest(export(a=TEXTS))
        assert said(brain, "claude/a") == [text for step, text in enumerate(TEXTS, 1) if step not in steps]
        assert any(f"forgotten: {len(steps)} message" in note for note in report.notes)


@pytest.mark.parametrize("sizes", [(2, 4), (2, 4, 5)])
def test_all_that_one_export_added_to_a_conversation_can_stay_forgotten(export, sizes):
    brain = Brain()
    for size in sizes:
        brain.ingest(export(a=TEXTS[:size], b=TEXTS[:size]))
    brain.forget(steps=[5, 6])
    brain.ingest(export(a=TEXTS))
    assert said(brain, "claude/a") == TEXTS[:2] + TEXTS[4:]


def test_any_forgotten_messages_of_interleaved_exports_stay_out_and_keep_no_other_out(export):
    paths = [export(a=TEXTS[:size], b=TEXTS[:size]) for size in (1, 2, 3, 4, 6)]
    for steps in combinations(range(1, 9), 2):
        brain = Brain()
        for path in paths[:-1]:
            brain.ingest(path)
        gone = [(one.source, one.record.text) for one in brain.log.get_many(steps)]
        brain.forget(steps=steps)
        brain.ingest(paths[-1])
        for source in ("claude/a", "claude/b"):
            assert said(brain, source) == [text for text in TEXTS if (source, text) not in gone]


def test_a_forgotten_message_stays_out_of_a_copy_of_the_brain(export, tmp_path):
    brain, copy = Brain(), Brain()
    brain.ingest(export(a=TEXTS[:3]))
    brain.forget(steps=[3])
    brain.export(tmp_path / "brain.jsonl")
    copy.ingest(tmp_path / "brain.jsonl")
    copy.ingest(export(a=TEXTS[:4]))
    assert said(copy, "claude/a") == [*TEXTS[:2], TEXTS[3]]


def test_the_names_of_an_export_go_with_its_last_conversation(export, tmp_path):
    with Brain(tmp_path / "a.brain") as brain:
        brain.forget(steps=brain.ingest(export(a=TEXTS, b=TEXTS), source="lawyer").steps)
    assert not any(word in (tmp_path / "a.brain").read_bytes() for word in (b"lawyer", b"export-"))


@pytest.mark.parametrize(("steps", "cut"), [([1], 0), ([2, 3], 0), ([4], 0), ([1, 3, 4], 0), ([2], 1)])
def test_a_forgotten_message_stays_out_when_a_list_is_dumped_again(tmp_path, steps, cut):
    """With `cut`, it has been taken out of the list too."""
    brain, path = Brain(), tmp_path / "messages.json"
    left = [text for step, text in enumerate(TEXTS, 1) if step not in steps]

    def dump(texts):
        path.write_text(json.dumps([{"role": "user", "content": text} for text in texts]))
        return brain.ingest(path).source

    source = dump(TEXTS[:4])
    brain.forget(steps=steps)
    for end in (-1, None):
        dump((left if cut else TEXTS)[:end])
        assert said(brain, source) == left[:end]


def test_forgetting_the_next_conversation_keeps_nothing_out_of_this_one(export):
    brain = Brain()
    brain.ingest(export(a=TEXTS[:2], b=TEXTS))
    brain.forget("claude/b")
    for texts in (TEXTS[:4], TEXTS):
        brain.ingest(export(a=texts))
        assert said(brain, "claude/a") == texts


def test_a_retracted_message_does_not_come_back_even_with_replace(export):
    brain = Brain()
    brain.ingest(export(a=TEXTS[:4]))
    brain.retract(2)
    for replace in (False, True, False):
        brain.ingest(export(a=TEXTS[:3]), replace=replace)
        assert TEXTS[1] not in said(brain, "claude/a")
    assert said(brain, "claude/a") == [TEXTS[0], TEXTS[2]]


def test_a_linked_conversation_is_linked_on_as_it_grows(export):
    brain = Brain()
    brain.ingest(export(a=TEXTS[:4]), gm="assistant")
    brain.ingest(export(a=TEXTS))
    assert [link.consequence_text for link in brain.links(strength="strong")] == ["It is locked."]


def test_an_export_of_the_brain_does_not_replace_the_archive(export):
    brain, path = Brain(), export(a=TEXTS, b=TEXTS)
    brain.ingest(path)
    with pytest.raises(InputError):
        brain.export(path)
    assert zipfile.is_zipfile(path)


def test_a_cut_archive_or_a_bad_member_is_named_and_nothing_is_written(export):
    brain, path = Brain(), export(a=TEXTS)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("data/conversations-001.json", '[{"uuid": "b",\n"chat_messages": 3}]')
    with pytest.raises(InputError, match=r"zip/data/conversations-001\.json:1: this is not a conversation of Claude"):
        brain.ingest(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="truncated or damaged"):
        brain.ingest(path)
    assert len(brain) == 0


def test_an_archive_that_unpacks_beyond_reason_is_refused(export, monkeypatch):
    monkeypatch.setattr("pybrain.readers.files.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        Brain().ingest(export(a=["a" * 10**6]))
