"""Each tool of the server, and the protocol."""

import asyncio
import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from unittest.mock import ANY

import pytest
from mcp_agent import COMMAND, served, sets

from pybrain import Brain, Event, Fact

pytestmark = pytest.mark.anyio

READERS = ["context", "about", "search", "ask", "changes", "history", "cases", "localize", "read", "sources"]
WRITERS = ["tell", "record", "alias", "retract", "forget"]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return tmp_path_factory.mktemp("mcp") / "agent.brain"


@pytest.fixture(scope="module")
async def agent(shared):
    """One server for the tests that keep to names of their own."""
    async with served(shared) as agent:
        yield agent


async def test_a_plan_is_marked_and_known_at_leaves_out_later_writes(agent):
    first = (await agent("record", events=[sets("Quill", "rank", "cadet")]))["first_step"]
    await agent("record", events=[sets("Quill", "rank", "pilot"), sets("Quill", "rank", "chief", time="2999-01-01")])
    question = "What is Quill's rank?"
    assert (await agent("ask", question=question))["value"] == "pilot"
    assert (await agent("ask", question=question, known_at=first))["value"] == "cadet"
    changes = (await agent("history", name="Quill", attribute="rank"))["changes"]
    assert [(one["value"], "planned" in one, "written" in one) for one in changes] == [
        ("chief", True, False),
        ("pilot", False, True),
        ("cadet", False, True),
    ]


async def test_tools_have_descriptions_hints_and_self_contained_schemas(agent):
    tools = (await agent.client.list_tools()).tools
    assert [tool.name for tool in tools] == READERS + WRITERS
    assert [tool.name for tool in tools if tool.annotations.read_only_hint] == READERS
    assert [tool.name for tool in tools if tool.annotations.destructive_hint] == ["retract", "forget"]
    for tool in tools:
        assert len(tool.description) > 50
        assert tool.input_schema["type"] == tool.output_schema["type"] == "object"
        assert "$ref" not in json.dumps([tool.input_schema, tool.output_schema])


async def test_arguments_keep_to_what_grammars_and_strict_modes_take(agent):
    def check(schema):
        assert schema.keys() <= {
            "type",
            "description",
            "properties",
            "required",
            "additionalProperties",
            "items",
            "anyOf",
            "enum",
        }
        assert schema.get("type") != "object" or schema["additionalProperties"] is False
        for part in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")):
            if part is not None:
                check(part)

    for tool in (await agent.client.list_tools()).tools:
        check(tool.input_schema)


async def test_a_whole_float_is_an_integer_and_null_is_an_argument_left_out(agent):
    await agent("record", events=[sets("Ilse", "shoe", size) for size in (38.0, "39", 40)], facts=None, source=None)
    changes = (await agent("history", name="Ilse", attribute="shoe", limit=3.0, offset=None))["changes"]
    assert [repr(one["value"]) for one in changes] == ["40", "'39'", "38.0"]
    assert (await agent("ask", question="What is Ilse's shoe?", at=changes[1]["evidence"]["step"] * 1.0))[
        "value"
    ] == "39"


async def test_a_fact_holds_where_its_qualifiers_say(agent):
    def port(number, version):
        return {
            "subject": "gateway",
            "relation": "PORT",
            "object": number,
            "qualifiers": [{"name": "version", "value": version}],
        }

    await agent("record", facts=[port(80, 1), port(443, 2)])
    assert (await agent("ask", question="What is the port of gateway in version 2?"))["value"] == 443


async def test_an_answer_is_in_doubt_once_whoever_told_it_has_said_more(agent):
    async def tell(text):
        return (await agent("tell", messages=[{"speaker": "caller", "text": text}]))["first_step"]

    await agent("record", events=[sets("Nuno", "town", "Faro", from_step=await tell("I am Nuno, from Faro."))])
    assert (await agent("ask", question="What is Nuno's town?"))["truth"] == "TRUE_CERTAIN"
    later = await tell("We have settled up north.")
    answer = await agent("ask", question="What is Nuno's town?")
    assert (answer["truth"], [one["step"] for one in answer["passages"]]) == ("PLAUSIBLE", [later])
    assert (await agent("ask", question="What is Nuno's town?", at=later - 1))["truth"] == "TRUE_CERTAIN"


async def test_a_list_is_in_doubt_by_a_message_between_those_of_its_items(agent):
    async def hear(text, *liked):
        step = (await agent("tell", messages=[{"speaker": "Ulla", "text": text}]))["first_step"]
        for one in liked:
            await agent("record", facts=[{"subject": "Ulla", "relation": "LIKES", "object": one, "from_step": step}])

    await hear("Tea is lovely.", "tea")
    await hear("So is jam.", "jam")
    assert (await agent("ask", question="Ulla LIKES ?what"))["truth"] == "TRUE_CERTAIN"
    await hear("I have gone off that drink.")
    await hear("Figs are the best.", "figs")
    assert (await agent("ask", question="Ulla LIKES ?what"))["truth"] == "PLAUSIBLE"


async def test_changes_has_the_events_that_set_nothing_and_not_what_is_retracted(agent):
    await agent("record", events=[sets("Rui", "job", "none", time="2999-01-01")])
    events = [sets("Rui", "age", 40), *({"subject": "Rui", "action": "visits", "object": one} for one in "AB")]
    written = await agent("record", events=events)
    await agent("retract", step=written["last_step"])
    changes = await agent.pages("changes", "changes", since=written["first_step"] - 1, limit=1)
    assert [(one["attribute"], one["after"]) for one in changes] == [("age", 40), ("visits", "A")]


async def test_code_in_a_message_comes_back_as_it_was(agent):
    code = "Try:\n```python\n" + "def ibex(x):\n\treturn x\r\n" * 100 + "```"
    step = (await agent("tell", messages=[{"speaker": "coder", "text": code}]))["first_step"]
    assert (await agent("read", step=step, limit=1))["records"][0]["text"] == f"coder: {code}"


async def test_a_forget_that_is_cancelled_while_another_writes_does_not_erase(agent, shared):
    step = (await agent("record", events=[sets("Hana", "pet", "okapi")]))["first_step"]
    with closing(sqlite3.connect(shared, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        waiting = asyncio.create_task(agent("forget", steps=[step]))
        for _ in range(20):  # Each round trip lets the server get further with the call.
            await agent.client.list_tools(cache_mode="bypass")
        waiting.cancel()
        await asyncio.wait([waiting])
        for _ in range(20):
            await agent.client.list_tools(cache_mode="bypass")
    assert (await agent("ask", question="What is Hana's pet?"))["value"] == "okapi"


async def test_what_is_told_is_answered_with_its_evidence_now_and_then(agent):
    told = await agent("tell", text="Mira went to the cellar.\nMira went to the garden.", source="story")
    assert "unread" not in told
    answer = await agent("ask", question="Where is Mira?")
    assert (answer["verdict"], answer["truth"], answer["value"]) == ("supported", "TRUE_CERTAIN", "garden")
    cited = {"step": told["last_step"], "source": "story", "line": 2, "text": "Mira went to the garden."}
    assert answer["evidence"] == [cited | {"stored": ANY}]
    for at in (told["first_step"], str(told["first_step"])):
        assert (await agent("ask", question="Where is Mira?", at=at))["value"] == "cellar"


async def test_text_that_is_not_understood_is_said_to_be_so_and_can_be_found(agent):
    sentence = "Honestly, Odile would rather skip the zeppelin tour."
    told = await agent("tell", text=sentence)
    assert (told["unread"], told["unread_sentences"]) == (1, [{"line": 1, "text": sentence}])
    assert "search finds it" in told["notes"][0]
    assert [one["text"] for one in (await agent("search", words='zeppelin" OR NEAR(*'))["passages"]] == [sentence]
    answer = await agent("ask", question="What would Odile rather skip?")
    assert (answer["verdict"], answer["evidence"], answer["passages"][0]["text"]) == ("unsupported", [], sentence)


async def test_context_and_search_give_what_was_said_with_superseded_values_marked(agent):
    events = [{"subject": "Dana", "action": "sets", "object": "city", "value": city} for city in ("Oslo", "Rome")]
    first = (await agent("record", events=events, source="moves"))["first_step"]
    assert '"Dana city = Rome"' in (await agent("context", question="Which city does Dana live in?"))["text"]
    (old,) = (await agent("search", words="city", source="moves", until=first + 1))["passages"]
    assert (old["step"], old["superseded_by"]) == (first, first + 1)


async def test_recorded_events_have_a_history_and_can_be_retracted(agent):
    events = [
        sets("A-17", "status", "paid", time="2026-03-01"),
        sets("A-17", "status", "lost", time="2026-03-02T12:00+02:00"),
    ]
    written = await agent("record", events=events, facts=[{"subject": "Tom", "relation": "WORKS_AT", "object": "Acme"}])
    assert (await agent("ask", question="Tom WORKS_AT ?where"))["value"] == "Acme"
    assert (await agent("ask", question="What is the status of A-17?", at="2026-03-02T09:59Z"))["value"] == "paid"
    retraction = await agent("retract", step=written["first_step"] + 1)
    assert "lost" in retraction["retracted"]["text"]
    assert (await agent("ask", question="What is the status of A-17?"))["value"] == "paid"
    changes = (await agent("history", name="A-17", attribute="status"))["changes"]
    assert [(one["value"], one.get("retracted_by")) for one in changes] == [
        ("lost", retraction["step"]),
        ("paid", None),
    ]
    records = (await agent("read", limit=4))["records"]
    assert [(one["kind"], "retracted_by" in one) for one in records] == [
        ("event", False),
        ("event", True),
        ("fact", False),
        ("retraction", False),
    ]
    assert "nothing has an attribute 'colour'" in await agent.error("history", name="A-17", attribute="colour")


async def test_a_write_that_changes_no_state_says_so(agent):
    events = [{"subject": "Ugo", "action": action, "object": "attic"} for action in ("admires", "dies", "enters")]
    unknown, broken = (await agent("record", events=events))["notes"]
    assert "admires" in unknown
    assert "contradicts the log" in broken


async def test_the_subject_p_is_a_name(agent):
    await agent("record", events=[sets("Quentin", "rank", 1), sets("P", "rank", 2)])
    assert (await agent("ask", question="What is the rank of Quentin?"))["value"] == 1


async def test_localize_pages_through_every_occurrence(agent):
    window = [{"subject": "pump", "action": action} for action in ("hums", "stalls", "restarts")]
    first = (await agent("record", events=window * 7))["first_step"]
    matches = await agent.pages("localize", "matches", window=window, limit=3)
    assert [one["first_step"] for one in matches if one["score"] == 1] == list(range(first + 18, first - 1, -3))
    assert (await agent("localize", window=window))["exact"] == 7
    never = await agent("localize", window=["never", 5])
    assert (never["exact"], never["matches"]) == (0, [])


async def test_localize_passes_on_that_the_steps_do_not_follow_the_times(agent):
    late = [{"subject": "pump", "action": "hums", "time": f"2020-01-0{day}T00:00Z"} for day in (2, 1)]
    await agent("record", events=late)
    (note,) = (await agent("localize", window=[{"subject": "pump", "action": "hums"}] * 2))["notes"]
    assert "`cases`" in note


async def test_long_results_come_in_bounded_pages_that_lose_nothing(agent):
    values = [f"quagga {number} " + "é" * 900 for number in range(60)]
    await agent("record", events=[sets("Vera", "motto", value) for value in values])
    changes = await agent.pages("history", "changes", name="Vera", attribute="motto", limit=100)
    assert [one["value"] for one in changes] == values[::-1]
    assert len({one["step"] for one in await agent.pages("search", "passages", words="quagga", limit=100)}) == 60
    things = [f"gem {number}" for number in range(150)]
    await agent("record", events=[{"subject": "Vera", "action": "picks_up", "object": thing} for thing in things])
    assert await agent.pages("ask", "value", question="What is Vera carrying?", limit=70) == things
    assert len(await agent.pages("ask", "evidence", question="What is Vera carrying?", limit=70)) == 150
    latest = (await agent("history", name="Vera", attribute="inventory", limit=1))["changes"][0]
    assert latest["value"] == [*things[:100], "… [50 more]"]


async def test_null_ends_a_value(agent):
    await agent("record", events=[sets("Vera", "pet", "cat"), sets("Vera", "pet", None)])
    answer = await agent("ask", question="What is Vera's pet?")
    assert (answer["truth"], answer.get("value"), answer["text"]) == ("TRUE_CERTAIN", None, "none")


async def test_a_text_that_is_cut_says_so_and_the_rest_can_be_read(agent):
    text = "narwhal " * 200 + "tusk"
    step = (await agent("tell", text=text))["first_step"]
    assert (await agent("search", words="narwhal"))["passages"][0]["text"] == text[:1000] + "… [604 more characters]"
    assert (await agent("read", step=step, skip=1000))["records"][0]["text"] == text[1000:]


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        (
            "ask",
            {"question": "Where is Ann?", "when": 3},
            "unknown field `when`. The arguments of ask are: question, at",
        ),
        ("ask", {"question": "Where is Ann?", "at": "last week"}, "such as 2026-03-01T12:00Z"),
        ("search", {"words": "key", "limit": 1000}, "<= 100"),
        ("tell", {"text": " \n"}, "nothing was stored"),
        ("tell", {"text": "x" * 100_001}, "length <= 100000"),
        ("tell", {"text": "Ann left.", "source": " "}, "source"),
        (
            "record",
            {"events": [sets("a", "b", 1)], "facts": [{"subject": "?a", "relation": "R", "object": 1}]},
            "facts",
        ),
        ("tell", {}, "either messages or text"),
        (
            "tell",
            {"messages": [{"speaker": "Ann", "text": "Hi."}, {"speaker": " ", "text": "Hi."}]},
            "record 2: the sp",
        ),
        ("tell", {"messages": [{"speaker": "Ann", "text": "Hi.", "time": "noon"}]}, "is not a time"),
        ("record", {"events": [sets("a", "b", 1, from_step=10**9)]}, "no step"),
        ("forget", {}, "exactly one of"),
        ("forget", {"steps": [1, 10**9]}, "no step"),
        ("search", {"words": "key", "limit": 5.5}, "Expected `int`"),
        ("changes", {"since": "last week"}, "is not a time"),
        ("changes", {"since": "2999-01-01"}, "since is after until"),
        ("record", {}, "at least one"),
        (
            "record",
            {"events": [sets("a", "b", 1), {"subject": "a", "action": "drops"}]},
            "item 2 of events: the action drops",
        ),
        ("record", {"events": [{"subject": "a", "action": "sets", "object": "b"}]}, "needs a value, or null"),
        ("record", {"events": [sets("a", "b", 2**70)]}, "64 bits"),
        ("record", {"events": [sets("a", "b", 1, time="0001-01-01T00:00+05:00")]}, "is not a time"),
        ("ask", {"question": "Where is Ann?", "at": "0001-01-01T00:00+05:00"}, "is not a time"),
        ("retract", {"step": 10**9}, "no step"),
        ("localize", {"window": ["Mira went to the cellar"]}, "give an event as"),
        ("read", {"step": 10**9}, "no step"),
        ("ingest", {"path": "story.txt"}, "use context, about"),
    ],
)
async def test_a_bad_call_says_what_to_mend_and_changes_nothing(agent, tool, arguments, message):
    before = await agent("read", limit=1)
    assert message in await agent.error(tool, **arguments)
    assert await agent("read", limit=1) == before


async def test_two_spellings_that_a_note_points_out_can_be_joined_and_parted(agent):
    await agent("record", events=[sets("Yara Lin", "desk", "north")])
    written = await agent("record", events=[sets("yara_lin", "desk", "south")])
    assert "alias" in written["notes"][0]
    assert "an alias is exact" in await agent.error("alias", name="YARA_LIN", canonical="Yara Lin")
    joined = await agent("alias", name="yara_lin", canonical="Yara Lin")
    assert (await agent("history", name="Yara Lin", attribute="desk"))["total"] == 2
    await agent("retract", step=joined["step"])
    assert (await agent("history", name="Yara Lin", attribute="desk"))["total"] == 1


async def test_forget_erases_one_call_and_takes_no_path_for_a_name(agent, shared, tmp_path):
    secret = await agent("record", facts=[{"subject": "Wanda", "relation": "PIN", "object": "xylophone"}])
    await agent("record", facts=[{"subject": "Wanda", "relation": "LIKES", "object": "tea"}])
    assert await agent("forget", source=secret["source"]) == {"records": 1, "complete": True}
    assert not any(b"xylophone" in file.read_bytes() for file in shared.parent.iterdir())
    assert (await agent("ask", question="Does Wanda like tea?"))["value"] is True

    story = tmp_path / "story.txt"
    story.write_text("Xavier went to the mill.")
    (link := tmp_path / "link.txt").symlink_to(story)
    with Brain(shared) as brain:
        name = brain.ingest(story).source
    assert "no source is named" in await agent.error("forget", source=str(link))
    assert (await agent.pages("sources", "sources", limit=3))[0]["name"] == name
    assert (await agent("forget", source=name))["records"] == 1


async def test_parallel_writes_to_two_servers_are_each_whole_and_none_is_lost(agent, shared):
    async def write(server, number):
        if number % 3:
            written = await server("record", events=[sets(f"job {number}", "stage", stage) for stage in range(3)])
        else:
            written = await server(
                "tell", text=" ".join(f"The stage of job {number} is {stage}." for stage in range(3))
            )
        assert (await server("ask", question=f"What is the stage of job {number}?"))["value"] == 2
        assert (await server("search", words=f"job {number}"))["passages"]
        return written

    start = (await agent("read"))["last_step"]
    async with served(shared, mode="legacy") as other:
        writes = await asyncio.gather(*(write((agent, other)[number % 2], number) for number in range(60)))
    assert sorted(one["first_step"] for one in writes) == list(range(start + 1, start + 181, 3))
    assert len({one["source"] for one in writes}) == 60
    with Brain(shared) as brain:
        for number, one in enumerate(writes):
            entries = brain.log.get_range(one["first_step"], one["last_step"])
            assert [entry.record for entry in entries] == [
                Event(f"job {number}", "sets", "stage", value=n) for n in range(3)
            ]


async def test_a_read_only_server_offers_no_write_and_leaves_the_file_alone(path):
    with Brain(path) as brain:
        brain.extend([Event("Ann", "enters", "hall"), Fact("Ann", "LIKES", "tea")])
    before = path.read_bytes()
    async with served(
        "~/test.brain", "--read-only", env={"HOME": str(path.parent), "USERPROFILE": str(path.parent)}
    ) as agent:
        assert [tool.name for tool in (await agent.client.list_tools()).tools] == READERS
        assert "read-only" in await agent.error("tell", text="Ann left.")
        assert (await agent("ask", question="Where is Ann?"))["value"] == "hall"
        assert (await agent("search", words="tea"))["passages"][0]["step"] == 2
        assert (await agent("localize", window=[{"subject": "Ann", "action": "enters", "object": "hall"}]))[
            "exact"
        ] == 1
    assert path.read_bytes() == before


def test_a_read_only_server_creates_no_file(path):
    run = subprocess.run([*COMMAND, path, "--read-only"], capture_output=True, text=True, input="", check=False)
    assert (run.returncode, run.stdout, path.exists()) == (2, "", False)
    assert "no such file" in run.stderr


def test_standard_output_has_nothing_but_the_protocol(path):
    actions = Path(path.parent, "noisy.py")
    actions.write_text(
        "import pybrain\nprint('loading')\ndomain = pybrain.Domain()\n"
        "@domain.action('shouts')\ndef shouts(scene, event): print('acting')\n"
    )
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "record", "arguments": {"events": [{"subject": "Ann", "action": "shouts"}]}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, path, "--actions", actions], text=True, **pipes) as server:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert json.loads(server.stdout.readline())["id"] == number
        rest, errors = server.communicate()
    assert (server.returncode, rest) == (0, "")
    assert errors.split()[:2] == ["loading", "acting"]
