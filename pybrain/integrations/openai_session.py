"""A session of the OpenAI Agents SDK."""

from __future__ import annotations

import asyncio
import json
from typing import Any

from agents import TResponseInputItem
from agents.memory import SessionSettings, await_session_mutation, resolve_session_limit
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.integrations.documents import document_entry, live_versions_of, name_of, strings_in
from pybrain.model.names import without_surrogates
from pybrain.records import Line


class BrainSession:
    """A session is a `source`. Each message is a dated `Line`, and each item a document that goes when its line does.

    What is popped or cleared is erased.
    """

    def __init__(self, session_id: str, brain: Brain, *, session_settings: SessionSettings | None = None) -> None:
        self.session_id = session_id
        self.session_settings = session_settings
        self.brain = brain
        self.source = name_of("session", session_id)

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        versions = await asyncio.to_thread(live_versions_of, self.brain, self.source)
        if (limit := resolve_session_limit(limit, self.session_settings)) is not None:
            versions = versions[-limit:] if limit > 0 else []
        return [json.loads(version.value) for version in versions]

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        await await_session_mutation(asyncio.to_thread(self._add, items))

    async def pop_item(self) -> TResponseInputItem | None:
        return await await_session_mutation(asyncio.to_thread(self._pop))

    async def clear_session(self) -> None:
        await await_session_mutation(asyncio.to_thread(self._clear))

    def _add(self, items: list[Any]) -> None:
        """The lines are written first, as the items cite their steps. The items follow in one write: all or none."""
        entries = [document_entry(self.source, item, _tool_words(item), self.source) for item in items]
        now = self.brain.now()
        lines = {
            at: Line(item["role"], without_surrogates(said), time=now)
            for at, item in enumerate(items)
            if item.get("role") in ("user", "assistant") and (said := _words(item.get("content"))).strip()
        }
        parents = dict(zip(lines, self.brain.extend(list(lines.values()), source=self.source), strict=True))
        self.brain.extend([replace(entry, parent=parents.get(at)) for at, entry in enumerate(entries)])

    def _pop(self) -> TResponseInputItem | None:
        while versions := live_versions_of(self.brain, self.source):
            step = versions[-1].step
            if self.brain.forget(steps=[self.brain.log.get(step).parent or step]).records:  # Or another popped it.
                item: TResponseInputItem = json.loads(versions[-1].value)
                return item
        return None

    def _clear(self) -> None:
        steps = [step for step, source in enumerate(self.brain.log.column("source"), 1) if source == self.source]
        if steps:
            self.brain.forget(steps=steps)


def _tool_words(item: dict[str, Any]) -> str:
    return "\n".join(filter(None, map(_words, (item.get("arguments"), item.get("output")))))


def _words(content: Any) -> str:
    if isinstance(content, list):
        return "\n\n".join(strings_in([part.get("text") for part in content if isinstance(part, dict)]))
    return content if isinstance(content, str) else ""
