"""A year of an assistant's life, through the real server, on a clock that the test sets."""

import sys

import pytest
from mcp_agent import served, sets

pytestmark = pytest.mark.anyio

SERVER = """
import sys
from datetime import datetime
from pathlib import Path
from pybrain import Brain
from pybrain.mcp.server import serve

with Brain(sys.argv[1], clock=lambda: datetime.fromisoformat(Path(sys.argv[2]).read_text())) as brain:
    serve(brain, read_only=False)
"""


async def test_a_move_a_job_a_plan_a_backfill_a_correction_and_a_forgotten_message(tmp_path):
    clock = tmp_path / "clock"

    def on(day):
        clock.write_text(f"2026-{day}T19:00-08:00")

    async def hear(day, text, *events, facts=()):
        """Returns the message's step."""
        on(day)
        step = (await agent("tell", messages=[{"speaker": "Dana", "text": text}]))["first_step"]
        if events or facts:
            events, facts = ([one | {"from_step": step} for one in some] for some in (events, facts))
            await agent("record", events=events, facts=facts)
        return step

    async def answer(attribute, **moment):
        found = await agent("ask", question=f"What is Dana's {attribute}?", **moment)
        return found["value"], found["truth"]

    async def about(name):
        return (await agent("about", name=name))["text"].splitlines()

    on("01-01")
    async with served(tmp_path / "a.brain", clock, command=[sys.executable, "-c", SERVER]) as agent:
        await hear(
            "01-05",
            "I live in Boston and work at Acme.",
            sets("Dana", "city", "Boston"),
            sets("Dana", "employer", "Acme"),
        )
        allergy = {"subject": "Sam", "relation": "ALLERGIC_TO", "object": "peanuts"}
        await hear("02-02", "My brother Sam cannot eat peanuts.", facts=[allergy])

        moved = await hear("03-10", "We moved to Seattle yesterday!")
        stale = await agent("ask", question="What is Dana's city?")
        assert (stale["value"], stale["truth"], stale["reason"]) == ("Boston", "PLAUSIBLE", "later_message")
        (said,) = (one for one in stale["passages"] if one["step"] == moved)
        assert (agent.now, said["dates"][0]["start"]) == ("2026-03-10T19:00:00-08:00", "2026-03-09T00:00:00-08:00")
        await agent("record", events=[sets("Dana", "city", "Seattle", time="2026-03-09", from_step=moved)])
        assert await answer("city") == ("Seattle", "TRUE_CERTAIN")

        await hear("05-20", "I start at Globex on July 1.", sets("Dana", "employer", "Globex", time="2026-07-01"))
        assert (await answer("employer"))[0] == "Acme"
        assert '[9] "Dana employer = Globex" (from 2026-07-01; said in [8] on 2026-05-20)' in await about("Dana")
        (ahead,) = (await agent("changes", since=agent.now, until="2027-01-01"))["changes"]
        assert (ahead["before"], ahead["after"]) == ("Acme", "Globex")
        on("07-02")
        assert await answer("employer") == ("Globex", "TRUE_CERTAIN")

        told = await hear("08-14", "Before Boston I lived in Lisbon, from 2019.")
        backfill = await agent("record", events=[sets("Dana", "city", "Lisbon", time="2019-01-01", from_step=told)])
        assert backfill["notes"] == ["step 11 is not the present value: Dana's city is Seattle, by step 7"]
        assert [(await answer("city", at=at))[0] for at in (None, "2020-06-01")] == ["Seattle", "Lisbon"]
        assert (await answer("city", at="2020-06-01", known_at="2026-08-01"))[0] is None

        wrong = await hear("09-01", "Our new dog is a whippet.", sets("Dana", "dog", "whippet"))
        await hear("09-03", "The vet says that he is a greyhound.", sets("Dana", "dog", "greyhound", time="2026-09-01"))
        await agent("retract", step=wrong + 1)
        assert await answer("dog") == ("greyhound", "TRUE_CERTAIN")

        secret = await hear("10-12", "Sam's divorce from Quillon is final.", sets("Sam", "ex-wife", "Quillon"))
        await hear("11-30", "I gave up the car.", sets("Dana", "car", None))
        on("12-31")
        listed = (await agent("forget", mentioning="divorce"))["would_erase"]
        assert [one["step"] for one in listed] == [secret, secret + 1]
        assert "Quillon" in "".join(await about("Sam"))
        assert await agent("forget", steps=[secret]) == {"records": 2, "complete": True}
        assert not any(b"quillon" in file.read_bytes().lower() for file in tmp_path.iterdir())
        assert (await about("Sam"))[1:] == [
            "",
            "Monday 2026-02-02 (UTC-08:00):",
            '[4] 19:00 Dana: "My brother Sam cannot eat peanuts."',
            "",
            "Facts:",
            '[5] "Sam ALLERGIC_TO peanuts" (said in [4] on 2026-02-02)',
        ]

        changes = (await agent("changes", since="2026-02-01"))["changes"]
        assert [
            (one["attribute"], one["before"], one["after"], one["evidence"][0]["from_step"]) for one in changes
        ] == [
            ("city", "Boston", "Seattle", moved),
            ("dog", None, "greyhound", wrong + 2),
            ("employer", "Acme", "Globex", 8),
            ("ALLERGIC_TO", None, "peanuts", 4),
        ]
        assert (await about("Dana"))[-4:] == [
            "Earlier values, each until the next began or was first said:",
            '[3] "Dana employer = Acme" (until 2026-07-01; said in [1] on 2026-01-05)',
            '[2] "Dana city = Boston" (until 2026-03-09; said in [1] on 2026-01-05)',
            '[11] "Dana city = Lisbon" (from 2019-01-01; until 2026-01-05 19:00 UTC-08:00; said in [10] on 2026-08-14)',
        ]
