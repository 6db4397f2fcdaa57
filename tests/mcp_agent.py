"""Drives the real server process with the SDK's own client."""

import json
import sys
from contextlib import asynccontextmanager

import pytest

mcp = pytest.importorskip("mcp")

COMMAND = [sys.executable, "-m", "pybrain", "mcp"]


class Agent:
    def __init__(self, client):
        self.client = client
        self.now = None

    async def __call__(self, tool, **arguments):
        """The client has checked the result against the tool's output schema."""
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        assert len(result.content[0].text.encode()) < 30_000
        self.now = result.structured_content.pop("now")
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def pages(self, tool, field, **arguments):
        items, offset = [], 0
        while offset is not None:
            result = await self(tool, offset=offset, **arguments)
            items += result[field]
            offset = result.get("next_offset")
        return items


@asynccontextmanager
async def served(*arguments, command=COMMAND, mode="auto", env=None):
    server = mcp.StdioServerParameters(command=command[0], args=[*command[1:], *map(str, arguments)], env=env)
    async with mcp.Client(mcp.stdio_client(server), mode=mode, read_timeout_seconds=120) as client:
        yield Agent(client)


def sets(subject, attribute, value, **more):
    return {"subject": subject, "action": "sets", "object": attribute, "value": value, **more}
