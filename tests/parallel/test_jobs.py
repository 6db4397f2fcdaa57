import os
import pickle
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path

import pytest

from pybrain import Brain, InputError, InputTypeError, PybrainError, StoreError, parallel
from pybrain.parallel import WorkerError

GAME = Path(__file__).parents[2] / "examples" / "game.vtt"
WHERE = "Where is Mira?"


class Wire(Executor):
    """Pickles both ways, and works in another directory, as a cluster does."""

    def submit(self, fn):
        future, here = Future(), Path.cwd()
        os.chdir(here.anchor)
        try:
            future.set_result(pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(fn))())))
        finally:
            os.chdir(here)
        return future


WIRE = Wire()


def alone(source, job, **options):
    with Brain() as brain:
        brain.ingest(source, **options)
        return job(brain)


def size(path):
    with Brain(path, read_only=True) as brain:
        return len(brain)


def tree(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*"))


@pytest.mark.parametrize(
    "question",
    [
        "Where is the key?",
        "Where is Zed?",
        "What does Mira have?",
        "Is Tom an animal?",
        "Is Tom a dog?",
        "Who can open the vault?",
        "What is 3 km plus 200 m?",
        "Who took the key?",
        "Colourless green ideas?",
    ],
)
def test_an_answer_from_a_worker_equals_the_one_given_here(question):
    Path("a.txt").write_text(
        "Mira went to the cellar. She took the key. Whoever holds the key can open the vault.\n"
        "Tom is a cat. Every cat is an animal. No cat is a dog.\n"
    )
    (outcome,) = parallel.ask(["a.txt"], question, executor=WIRE)
    assert outcome.result() == alone("a.txt", lambda brain: brain.ask(question))


def test_links_from_files_and_from_brains_equal_those_found_here():
    expected = alone(GAME, lambda brain: list(brain.links()))
    assert expected
    (ingested,) = parallel.ingest([GAME], "brains", executor=WIRE)
    assert [one.result() for one in parallel.links([GAME, ingested.value], executor=WIRE)] == [expected, expected]


def test_a_speaker_maps_relative_path_is_the_callers():
    Path("names.json").write_text('{"Sam": "Keeper"}')
    options = {"speakers": "names.json", "gm": "Keeper"}
    expected = alone(GAME, lambda brain: list(brain.links()), **options)
    assert parallel.links([GAME], executor=WIRE, **options)[0].result() == expected
    assert parallel.ingest([GAME], "brains", executor=WIRE, **options)[0].error is None


def test_a_file_without_speakers_is_not_said_to_have_no_links(stories):
    assert "no transcript" in str(parallel.links(["0.txt"], executor=WIRE)[0].error)


@pytest.mark.parametrize("kind", PybrainError.__subclasses__(), ids=lambda kind: kind.__name__)
def test_every_error_survives_pickling(kind):
    error = kind("bad", "a.csv", 3) if issubclass(kind, InputError) else kind("bad")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (kind, str(error), vars(error))


def test_outcomes_keep_the_order_given_when_the_first_finishes_last(stories):
    others = threading.Semaphore(0)

    def job(brain):
        room = brain.ask(WHERE).value
        if room == "tower":
            assert all(others.acquire(timeout=60) for _ in range(len(stories) - 1))
        others.release()
        return room

    seen = []
    with ThreadPoolExecutor(2) as threads:
        outcomes = parallel.each(iter(stories), job, executor=threads, progress=seen.append)
    assert [(one.source, one.result()) for one in outcomes] == list(stories.items())
    assert seen == outcomes


def test_each_failure_is_reported_in_its_place_and_reading_creates_no_file(stories, folder):
    Path("bad.jsonl").write_text('{"subject": "Mira", "action": "dies"}\n{"subject": \n')
    Path("text.brain").write_text("Mira went to the hall.")
    Path("empty.txt").touch()
    Path("dir").mkdir()
    before = tree(folder)
    given = ["0.txt", "gone.brain", "bad.jsonl", "text.brain", "dir", "empty.txt", "1.txt"]
    first, gone, bad, text, directory, empty, last = parallel.ask(given, WHERE, executor=WIRE)
    assert (first.value.value, last.value.value) == ("tower", "cellar")
    assert (gone.error.cause, empty.error.cause) == ("no such file", "the file is empty")
    assert "folder" in directory.error.cause
    assert (bad.value, bad.error.source, bad.error.line) == (None, str(folder / "bad.jsonl"), 2)
    with pytest.raises(StoreError, match="not a brain file"):
        text.result()
    assert tree(folder) == before


def test_what_was_not_read_of_a_file_comes_back_with_its_answer():
    Path("a.txt").write_text("Mira went to the hall.\nOh, how the wind!\n")
    (outcome,) = parallel.ask(["a.txt"], WHERE, executor=WIRE)
    assert [row.line for row in outcome.report.skipped] == [2]


class FussyError(Exception):
    def __init__(self, *, code):
        super().__init__(f"code {code}")


def fuss(brain):
    raise FussyError(code=4)


def test_a_jobs_own_exception_comes_back_as_text_with_its_traceback(stories):
    with ThreadPoolExecutor(1) as threads:
        (outcome,) = parallel.each(["0.txt"], fuss, executor=threads)
    error = pickle.loads(pickle.dumps(outcome)).error
    assert isinstance(error, WorkerError)
    assert str(error).endswith("0.txt: FussyError: code 4")
    assert "in fuss" in error.__notes__[0]


def test_a_brain_is_known_by_its_content_and_is_not_written_to(stories):
    with Brain("kept.db") as brain:
        brain.ingest("0.txt")
    assert parallel.ask(["kept.db"], WHERE, executor=WIRE)[0].result().value == "tower"
    assert "a brain already" in str(parallel.ask(["kept.db"], WHERE, executor=WIRE, encoding="utf-8")[0].error)
    with ThreadPoolExecutor(1) as threads:
        (outcome,) = parallel.each(["kept.db"], lambda brain: brain.tell("Mira died."), executor=threads)
    assert "read-only" in str(outcome.error)


@pytest.mark.parametrize(
    ("sources", "options", "kind", "words"),
    [
        ("a.txt", {}, InputTypeError, "a list of paths"),
        ([3], {}, InputTypeError, "not int"),
        (["-"], {}, InputError, "standard input"),
        (["a.txt"], {"executor": 4}, InputTypeError, "Executor, not int"),
        (["a.txt"], {"at": "noon"}, InputTypeError, "not str"),
    ],
)
def test_a_bad_argument_is_one_error_before_any_work(sources, options, kind, words):
    with pytest.raises(kind, match=words):
        parallel.ask(sources, WHERE, **options)


def test_no_sources_give_no_outcomes():
    assert parallel.ask([], WHERE) == []


def test_an_executor_that_refuses_work_fails_each_input(stories):
    threads = ThreadPoolExecutor(1)
    threads.shutdown()
    assert ["shutdown" in str(one.error) for one in parallel.ask(stories, WHERE, executor=threads)] == [True] * 5


def test_a_task_that_the_executor_lost_is_tried_again_once_the_others_are_done(stories):
    futures, alone_then = [], []

    class Losing(ThreadPoolExecutor):
        def submit(self, fn):
            if len(futures) == len(stories):
                alone_then.append(all(future.done() for future in futures))
            futures.append(super().submit(fn if futures else lambda: 1 / 0))
            return futures[-1]

    with Losing(1) as losing:
        outcomes = parallel.ask(stories, WHERE, executor=losing)
    assert [one.result().value for one in outcomes] == list(stories.values())
    assert alone_then == [True]


def test_a_cancelled_task_is_not_sent_again_since_a_client_that_lost_its_scheduler_would_never_answer(stories):
    sent = []

    class Cancelling(Executor):
        def submit(self, fn):
            sent.append(Future())
            sent[-1].cancel()
            return sent[-1]

    outcomes = parallel.ask(stories, WHERE, executor=Cancelling())
    assert ["cancelled" in str(one.error) for one in outcomes] == [True] * len(sent) == [True] * 5


def test_ingest_gives_each_file_a_brain_and_a_second_run_adds_only_what_is_new(stories):
    outcomes = parallel.ingest(stories, "out/brains", executor=WIRE)
    assert tree("out/brains") == [f"{name}.brain" for name in stories]
    assert [one.report for one in outcomes] == [Brain().ingest(name) for name in stories]
    answers = parallel.ask([one.value for one in outcomes], WHERE, executor=WIRE)
    assert [one.result().value for one in answers] == list(stories.values())

    Path("0.txt").write_text("Mira went to the tower.\nMira died.\n")
    Path("1.txt").write_text("Mira went to the moon.\n")
    grown, changed, same, *_ = parallel.ingest(stories, "out/brains", executor=WIRE)
    assert (grown.report.steps, same.report.steps) == (range(2, 3), range(0))
    assert "--replace" in str(changed.error)
    assert parallel.ingest(["1.txt"], "out/brains", executor=WIRE, replace=True)[0].report.steps


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_task_that_runs_twice_at_once_writes_once(stories, monkeypatch, hard_links):
    both_drafting = threading.Barrier(2, timeout=60)

    def opener(path):
        if path.suffix != ".brain":
            both_drafting.wait()
        return Brain(path)

    def refuse(*_):
        raise PermissionError

    class Twice(ThreadPoolExecutor):
        def submit(self, fn):
            runs = super().submit(fn), super().submit(fn)
            added.append(sorted(len(run.result().report.steps) for run in runs))
            return runs[1]

    if not hard_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    added = []
    with Twice(2) as twice:
        outcomes = parallel.ingest(stories, "brains", executor=twice, opener=opener)
    assert [size(one.result()) for one in outcomes] == [1] * 5
    assert added == [[0, 1]] * 5 or not hard_links
    assert tree("brains") == [f"{name}.brain" for name in stories]


def test_a_file_that_fails_leaves_no_brain(stories):
    Path("bad.jsonl").write_text('{"subject": "Mira", "action": "dies"}\n{"subject": \n')
    outcomes = parallel.ingest(["bad.jsonl", "gone.txt", "0.txt"], "brains", executor=WIRE)
    assert [one.error is None for one in outcomes] == [False, False, True]
    assert tree("brains") == ["0.txt.brain"]


def twins(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Mira went to the hall.")
    return names


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (("a/log.txt", "b/log.txt"), "would share log.txt.brain with a/log.txt; give --root"),
        (("a/log.txt", "b/LOG.txt"), "would share"),
        (("a/caf\u00e9.txt", "b/cafe\u0301.txt"), "would share"),
        (("a/log.txt", "a/../a/log.txt"), "given twice"),
    ],
)
def test_files_that_would_share_a_brain_stop_the_run_before_it_writes(names, words):
    with pytest.raises(InputError, match=words):
        parallel.ingest(twins(*names), "brains", executor=WIRE)
    assert not Path("brains").exists()


def test_the_journal_of_an_open_brain_is_not_read_as_an_input():
    with Brain("open.brain") as brain, ThreadPoolExecutor(1) as threads:
        brain.append(7)
        (outcome,) = parallel.ingest(["open.brain-shm"], "brains", executor=threads)
    assert "a file of a brain that is open" in str(outcome.error)


def test_a_later_run_does_not_add_to_another_files_brain():
    first, second = twins("a/log.txt", "b/log.txt")
    brain = parallel.ingest([first], "brains", executor=WIRE)[0].result()
    for replace in (False, True):
        assert "is the brain of" in str(parallel.ingest([second], "brains", executor=WIRE, replace=replace)[0].error)
    assert size(brain) == 1


def test_a_root_keeps_files_of_one_name_apart_and_no_brain_leaves_the_folder():
    files = twins("shops/a/log.txt", "shops/b/log.txt", "log.txt")
    parallel.ingest(files[:2], "brains", root="shops", executor=WIRE)
    assert tree("brains") == ["a", "a/log.txt.brain", "b", "b/log.txt.brain"]
    with pytest.raises(InputError, match="not below the root"):
        parallel.ingest(["shops/../log.txt"], "brains", root="shops", executor=WIRE)


def test_an_export_is_restored_once():
    with Brain() as brain:
        brain.tell("Mira went to the hall.")
        brain.export("backup.jsonl")
    runs = [parallel.ingest(["backup.jsonl"], "brains", executor=WIRE)[0] for _ in range(2)]
    assert [(len(one.report.steps), size(one.result())) for one in runs] == [(1, 1), (0, 1)]


def test_the_journal_of_a_deleted_brain_is_not_taken_into_the_new_one(stories):
    Path("brains").mkdir()
    with Brain("old.brain") as old:
        old.tell("Tobin went to the hall. He took the key. He died.")
        Path("brains/0.txt.brain-wal").write_bytes(Path("old.brain-wal").read_bytes())
    assert size(parallel.ingest(["0.txt"], "brains", executor=WIRE)[0].result()) == 1


def test_a_folder_of_brains_is_refused_with_what_to_give(stories):
    parallel.ingest(["0.txt"], "brains", executor=WIRE)
    with pytest.raises(InputError, match=r"as in .*brains/\*\.brain"):
        parallel.ask(["brains"], WHERE, executor=WIRE)[0].result()


@pytest.mark.parametrize("target", ["1.txt", "new.brain", "1.txt/below"])
def test_the_folder_cannot_be_a_file(stories, target):
    with pytest.raises(PybrainError, match="folder"):
        parallel.ingest(["0.txt"], target, executor=WIRE)


@pytest.mark.skipif(os.name != "posix", reason="named pipes")
def test_a_pipe_is_refused_since_a_second_run_would_find_it_empty():
    os.mkfifo("pipe")
    assert "a pipe" in str(parallel.ingest(["pipe"], "brains", executor=WIRE)[0].error)


@pytest.mark.skipif(os.name != "posix", reason="permission bits")
def test_the_folders_of_a_run_are_their_owners_alone(folder):
    modes = {}

    def opener(draft):
        modes["drafts"] = draft.parent.stat().st_mode & 0o777
        return Brain(draft)

    folder.chmod(0o755)
    with ThreadPoolExecutor(1) as threads:
        parallel.ingest(twins("shops/a/log.txt"), "out/brains", root="shops", executor=threads, opener=opener)
    modes |= {name: Path(name).stat().st_mode & 0o777 for name in (".", "out", "out/brains", "out/brains/a")}
    assert modes == {".": 0o755, "drafts": 0o700, "out": 0o700, "out/brains": 0o700, "out/brains/a": 0o700}
