import asyncio
from asyncio import run
from datetime import UTC, datetime

import pytest
from agents import Agent, RunConfig, Runner, Session, SessionSettings, SQLiteSession, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

from pybrain import Brain
from pybrain.integrations import BrainSession

ITEMS = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": " Cafe\u0301 Quillon?\r\n\tYes \ud83d"},
    {"type": "function_call", "call_id": "1", "name": "find", "arguments": '{"near": "Zephyr"}'},
    {"type": "function_call_output", "call_id": "1", "output": ""},
    {"role": "user", "content": [{"type": "input_image", "image_url": "data:,"}]},
    {"id": "m", "role": "assistant", "content": [{"type": "output_text", "text": "By the pier.", "n": [True, 1]}]},
]


@pytest.fixture
def session():
    session = BrainSession("ann", Brain())
    run(session.add_items(ITEMS))
    return session


def test_a_run_leaves_what_it_leaves_in_the_sdks_own_session():
    @function_tool
    def roll() -> int:
        return 17

    async def converse(session):
        replies = [function_call("roll", {}, call_id="1"), assistant_message("17."), assistant_message("Still 17.")]
        agent = Agent("dice", model=ScriptedModel([[reply] for reply in replies]), tools=[roll])
        for text in ("Roll.", "What was it?"):
            await Runner.run(agent, text, session=session, run_config=RunConfig(tracing_disabled=True))
        return await session.get_items()

    assert isinstance(session := BrainSession("s", Brain()), Session)
    assert len(items := run(converse(session))) == 6
    assert items == run(converse(SQLiteSession("s")))


def test_items_come_back_as_they_were_given_even_twice(session):
    run(session.add_items(ITEMS[-1:]))
    run(session.add_items([]))
    assert repr(run(session.get_items())) == repr(ITEMS + ITEMS[-1:])


def test_a_limit_gives_the_latest(session):
    assert [run(session.get_items(limit)) for limit in (0, 2, 9)] == [[], ITEMS[-2:], ITEMS]
    assert run(BrainSession("ann", session.brain, session_settings=SessionSettings(limit=1)).get_items()) == ITEMS[-1:]


@pytest.mark.parametrize("other", ["Ann", "ann ", "a_nn", "an", ""])
def test_another_session_neither_sees_nor_clears_this_one(session, other):
    other = BrainSession(other, session.brain)
    assert (run(other.get_items()), run(other.pop_item())) == ([], None)
    run(other.add_items(ITEMS[:2]))
    run(other.clear_session())
    run(other.clear_session())
    assert run(session.get_items()) == ITEMS


def test_a_message_is_found_once_with_its_speaker_and_time_and_not_by_its_json():
    brain = Brain(clock=lambda: datetime(2020, 1, 2, tzinfo=UTC))
    run(BrainSession("ann", brain).add_items(ITEMS))
    [hit] = brain.search("pier", source="session/ann")
    assert (hit.text, hit.time.year) == ("assistant: By the pier.", 2020)
    assert brain.search("output_text role") == []


def test_an_item_goes_with_its_line(session):
    brain = session.brain
    brain.retract(brain.search("pier")[0].step)
    brain.forget(steps=[brain.search("Quillon")[0].step])
    brain.forget(mentioning="Zephyr")
    assert run(session.get_items()) == [ITEMS[0], *ITEMS[3:5]]


def test_what_is_popped_or_cleared_leaves_the_file(tmp_path):
    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    with Brain(tmp_path / "a.brain") as brain:
        session = BrainSession("xanthe", brain)
        run(session.add_items(ITEMS))
        assert (run(session.pop_item()), brain.search("pier")) == (ITEMS[-1], [])
        assert (b"pier" in stored(), b"xanthe" in stored()) == (False, True)
        run(session.clear_session())
        assert (run(session.get_items()), brain.sources(), b"xanthe" in stored()) == ([], [], False)


def test_writers_at_once_keep_their_items_together_and_pop_each_once(tmp_path):
    turns = [[{"role": role, "content": f"{role} {number}"} for role in ("user", "assistant")] for number in range(6)]

    async def together(sessions):
        await asyncio.gather(*(session.add_items(turn) for session, turn in zip(sessions, turns, strict=True)))
        items = await sessions[0].get_items()
        return items, await asyncio.gather(*(session.pop_item() for session in sessions))

    with Brain(tmp_path / "a.brain") as one, Brain(tmp_path / "a.brain") as other:
        items, popped = run(together([BrainSession("s", brain) for brain in (one, other) * 3]))
        assert all(items[at : at + 2] in turns for at in range(0, 12, 2))
        assert sorted(map(repr, popped)) == sorted(map(repr, items[6:]))
        assert len(one.search("user assistant", 99)) == 6
