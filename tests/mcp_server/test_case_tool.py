"""The tool that follows cases."""

import pytest
from mcp_agent import served

from pybrain import Brain, Event

pytestmark = pytest.mark.anyio


async def test_each_question_gives_names_and_cites_steps(path):
    runs = {"odd": "open close", **{f"T{number}": "open pay close" for number in range(7)}, "new": "open"}
    with Brain(path) as brain:
        brain.extend(Event(name, action) for name, run in runs.items() for action in run.split())
    async with served(path) as agent:

        async def first(question, **arguments):
            return (await agent("cases", question=question, **arguments))["results"][0]

        assert await first("variants") == {"name": "T0", "activities": ["open", "pay", "close"], "count": 7}
        passing = await agent.pages("cases", "results", question="through", activities=["open", "close"], gaps=True)
        assert [one["name"] for one in passing] == list(runs)[:-1]
        assert [one["step"] for one in passing[1]["evidence"]] == [3, 5]
        assert (await agent("cases", question="through", name="T1", at=8))["total"] == 2
        odd = await first("unusual")
        assert (odd["name"], odd["unusual"], odd["evidence"][0]["step"]) == ("odd", True, 2)
        assert not (await first("judge", activities=["open", "pay"], running=True))["unusual"]
        assert (await first("predict", name="new"))["activity"] == "pay"
        assert (await first("similar", name="odd"))["score"] == 0.8
        assert "t3 was taken to mean T3" in (await agent("cases", question="judge", name="t3"))["notes"][0]
        assert "either activities or name" in await agent.error("cases", question="predict")
        assert "no activities and no name" in await agent.error("cases", question="unusual", name="odd")
