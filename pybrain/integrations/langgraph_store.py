"""LangGraph's store of long-term memories."""

from __future__ import annotations

import asyncio
import json
import operator
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.integrations.documents import document_entry, labels_of, live_versions_of, name_of, strings_in, versions_of
from pybrain.records import Entry
from pybrain.world import Version

_ROOT = "langgraph"
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


class BrainStore(BaseStore):
    """Each namespace is a source, and each item a name whose values are its versions. A delete erases them all."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads see the state before the batch, and the last write to a key wins."""
        ops, brain = list(ops), self.brain
        results = brain.in_snapshot(lambda: list(map(self._read, ops)))
        writes = {name_of(_ROOT, *op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}
        if entries := [_entry(name, op) for name, op in writes.items() if op.value is not None]:
            brain.record(entries)
        if steps := [one.step for name, op in writes.items() if op.value is None for one in versions_of(brain, name)]:
            brain.forget(steps=steps)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _read(self, op: Op) -> Result:
        match op:
            case GetOp():
                versions = live_versions_of(self.brain, name := name_of(_ROOT, *op.namespace, op.key))
                return Item(**_fields(name, versions)) if versions else None
            case SearchOp():
                found = (item for item in self._ranked(op) if _fits_each(item.value, op.filter or {}))
                return list(islice(found, op.offset, op.offset + op.limit))
            case ListNamespacesOp():
                return self._namespaces(op)[op.offset : op.offset + op.limit]
        return None

    def _ranked(self, op: SearchOp) -> Iterator[SearchItem]:
        """Those that the query finds, the best first, and then the others, the latest first."""
        names, found = self._names(op.namespace_prefix), []
        if op.query and names:
            source, *others = set(map(_source, names.values()))
            hits = self.brain.search(op.query, len(self.brain), source=None if others else source)
            found = [hit.step for hit in hits if hit.step in names]
        for step in dict.fromkeys([*found, *reversed(names)]):
            if (versions := live_versions_of(self.brain, names[step])) and versions[-1].step == step:
                yield SearchItem(**_fields(names[step], versions))

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        sources: set[str] = set()
        for name in self._names(()).values():
            if _source(name) not in sources and live_versions_of(self.brain, name):
                sources.add(_source(name))
        namespaces = (labels_of(source)[1:] for source in sources)
        conditions = op.match_conditions or ()
        return sorted({one[: op.max_depth] for one in namespaces if all(_meets(one, each) for each in conditions)})

    def _names(self, prefix: tuple[str, ...]) -> dict[int, str]:
        """By the step of each version, the items in the namespaces that start with `prefix`."""
        start, subjects = name_of(_ROOT, *prefix, ""), self.brain.log.column("subject")
        return {step: name for step, name in enumerate(subjects, 1) if name and name.startswith(start)}


def _entry(name: str, op: PutOp) -> Entry:
    value = dict(op.value or {})
    indexed = value if op.index is None else [get_text_at_path(value, path) for path in op.index or ()]
    return document_entry(name, value, "\n".join(strings_in(indexed)), _source(name))


def _source(name: str) -> str:
    return name.rpartition("/")[0]


def _fields(name: str, versions: list[Version]) -> dict[str, Any]:
    labels, value = labels_of(name), json.loads(versions[-1].value)
    times = {"created_at": versions[0].written, "updated_at": versions[-1].written}
    return {"namespace": labels[1:-1], "key": labels[-1], "value": value, **times}


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    return size <= len(namespace) and all(
        wanted in ("*", label) for wanted, label in zip(condition.path, part, strict=True)
    )


def _fits_each(value: dict[str, Any], wanted: dict[str, Any]) -> bool:
    return all(_fits(value.get(key), member) for key, member in wanted.items())


def _fits(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return _is_same(value, wanted)
    if any(key.startswith("$") for key in wanted):
        return all(_compares(value, *comparison) for comparison in wanted.items())
    return isinstance(value, dict) and _fits_each(value, wanted)


def _compares(value: Any, sign: str, other: Any) -> bool:
    if sign in ("$eq", "$ne"):
        return _is_same(value, other) == (sign == "$eq")
    if sign not in _ORDERINGS:
        raise InputError(f"a filter's operator must be $eq, $ne, {', '.join(_ORDERINGS)}, not {sign!r}")
    types = {type(value), type(other)}
    return (types <= {int, float} or types == {str}) and bool(_ORDERINGS[sign](value, other))


def _is_same(value: Any, other: Any) -> bool:
    """As in JSON, True is not 1."""
    if isinstance(value, list) and isinstance(other, list | tuple):
        return len(value) == len(other) and all(map(_is_same, value, other))
    if isinstance(value, dict) and isinstance(other, dict):
        return value.keys() == other.keys() and all(_is_same(value[key], other[key]) for key in value)
    return bool(value == other) and isinstance(value, bool) == isinstance(other, bool)
