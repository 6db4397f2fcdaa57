"""A user's program, which strict mypy checks against the installed wheel, and which then runs.

`assert_type` fails where a type has decayed to Any, and so does an `ignore` that is no longer needed.
"""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, assert_type

import numpy as np
from numpy.typing import NDArray

import pybrain
from pybrain import Answer, Brain, Domain, Event, Evidence, Fact, InputError, Line, Match, Report, Verdict, parallel
from pybrain.hashing import hash_string, murmur_hash32
from pybrain.world import Scene

domain = Domain()


@domain.action("closes", needs=["object"])
def closes(scene: Scene, event: Event) -> None:
    scene.set(str(event.object), "status", "closed")


def remember(path: Path) -> None:
    with Brain(path, domain=domain) as brain:
        assert_type(brain.tell("Mira went to the cellar. She took the key."), Report)
        assert_type(brain.append(Event("Mira", "closes", "T-1", time=datetime.now(UTC))), int)
        assert_type(brain.extend([Fact("cat", "IS_A", "animal")]), range)

        answer = assert_type(brain.ask("Where is the key?", at=2), Answer)
        assert assert_type(answer.verdict, Verdict) == "supported"
        assert assert_type(answer.evidence[0].line, int | None) == 1
        assert assert_type(brain.replay().entities["Mira"].location, str | None) == "cellar"
        assert assert_type(brain.reasoner.fact_exists("cat", "IS_A", "animal"), Answer).value is True
        assert assert_type(brain.search("cellar"), list[Evidence])
        try:
            brain.retract(99)
        except InputError as error:
            assert_type(error.cause, str)


def recall() -> None:
    with Brain() as brain:
        brain.extend(np.arange(100, dtype=np.uint32))
        assert assert_type(brain.localize([4, 5, 6]), list[Match])[0].end == 7
        assert assert_type(brain.occurrences([4, 5]), NDArray[np.int64]).tolist() == [6]
    assert_type(hash_string("key"), int)
    assert_type(murmur_hash32(7), int)
    assert_type(murmur_hash32(np.arange(3, dtype=np.uint32)), NDArray[np.uint32])
    pybrain.GridMap(8, 8).update(1, 2, 3)


def link() -> None:
    lines = [Line("Ada", "I open the door."), Line("GM", "It swings open.")]
    assert assert_type(pybrain.extract_links(lines, gm="GM")[0], pybrain.CausalLink)


def spread(story: Path) -> None:
    story.write_text("Mira went to the cellar.", "utf-8")
    with ThreadPoolExecutor() as threads:
        (ingested,) = parallel.ingest([story], story.parent, executor=threads)
        brain = assert_type(ingested.result(), Path)
        (asked,) = parallel.ask([brain], "Where is Mira?", executor=threads)
        assert assert_type(asked.result(), Answer).value == "cellar"
        assert assert_type(parallel.each([brain], len, executor=threads)[0].result(), int) == 1


if TYPE_CHECKING:
    pybrain.Brian()  # type: ignore[attr-defined]
    Brain().ask(7)  # type: ignore[arg-type]
    hash_string(b"key")  # type: ignore[arg-type]

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        remember(Path(folder, "test.brain"))
        recall()
        link()
        spread(Path(folder, "story.txt"))
