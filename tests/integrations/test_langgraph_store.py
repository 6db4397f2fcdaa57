import asyncio
import random
from datetime import UTC, datetime, timedelta
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from pybrain import Brain, InputError, InputTypeError
from pybrain.integrations import BrainStore

HOME = ("users", "ann")
TWINS = ["Ann", "ann", " ann", "a_nn", "a nn", "é", "e\u0301", "a/b", "a%2fb", "a’", "a'", "P", "\ud83d"]


@pytest.fixture
def store():
    return BrainStore(Brain())


def keys(items):
    return [item.key for item in items]


def test_a_graph_remembers_from_one_opening_to_the_next(tmp_path):
    class Turn(TypedDict):
        text: str

    def remember(turn: Turn, *, store):
        known = store.search(HOME, query=turn["text"], limit=1)
        store.put(HOME, turn["text"], {"said": turn["text"]})
        return {"text": known[0].value["said"] if known else ""}

    def run(text):
        with Brain(tmp_path / "a.brain") as brain:
            graph = StateGraph(Turn).add_node(remember).add_edge(START, "remember").compile(store=BrainStore(brain))
            return asyncio.run(graph.ainvoke({"text": text}))["text"]

    assert [run(text) for text in ("I sail a ketch.", "I like tea.", "What do I sail?")][::2] == ["", "I sail a ketch."]


def test_a_value_comes_back_as_it_was_given(store):
    value = {"z": " e\u0301\r\n\0\ud83d ", "a": [True, 1, 1.0, -0.0, 2**80, None, "1.10", {}], "": {"é": []}}
    for given in (value, {}):
        store.put(HOME, "k", given)
        assert repr(store.get(HOME, "k").value) == repr(given)


@pytest.mark.parametrize("member", [(1, 2), {1: 2}, float("nan"), datetime(2026, 1, 1), {1}])
def test_a_value_that_json_would_change_is_refused_with_its_whole_batch(store, member):
    with pytest.raises(InputTypeError, match="would not come back"):
        store.batch([PutOp(HOME, "a", {}), PutOp(HOME, "b", {"x": member})])
    assert len(store.brain) == 0


def test_keys_and_namespaces_are_exact(store):
    for twin in TWINS:
        assert store.get(HOME, twin) is store.get(("t", twin), "k") is None
        store.put(HOME, twin, {"twin": twin})
        store.put(("t", twin), "k", {"twin": twin, "likes": "tea"})
    for twin in TWINS:
        assert store.get(HOME, twin).value == {"twin": twin}
        assert [(item.namespace, item.value["twin"]) for item in store.search(("t", twin), query="tea")] == [
            (("t", twin), twin)
        ]


def test_a_prefix_is_whole_labels_and_never_takes_in_a_key(store):
    store.put(("users",), "ann", {"likes": "tea"})
    store.put(("users", "anna"), "k", {"likes": "tea"})
    store.brain.tell("Ann likes tea.")
    assert store.search(HOME, query="tea") == []
    assert len(store.search((), query="tea")) == 2


def test_a_query_ranks_by_current_indexed_words_and_then_gives_the_rest(store):
    store.put(HOME, "boat", {"note": {"text": "She sails a ketch."}})
    store.put(HOME, "stale", {"text": "A ketch, a ketch."})
    store.put(HOME, "stale", {"text": "A sloop."})
    store.put(HOME, "hidden", {"text": "ketch"}, index=False)
    store.put(HOME, "partly", {"text": "ketch", "title": "Harbours"}, index=["title"])
    assert keys(store.search(HOME, query="ketch")) == ["boat", "partly", "hidden", "stale"]
    assert keys(store.search(HOME, query="sloop", offset=1, limit=1)) == ["partly"]


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        (1, ["one"]),
        (True, ["true"]),
        ([True], []),
        ([1.0], ["list"]),
        ({"a": 1}, ["object"]),
        ({"$eq": {"a": 1}}, []),
        ({"$gte": 1, "$lt": 2}, ["one"]),
        ({"$gt": "2026-01"}, ["text"]),
        ({"$ne": 1}, ["list", "object", "text", "true"]),
    ],
)
def test_a_filter_compares_as_json_does(store, wanted, found):
    for key, value in {"one": 1, "true": True, "list": [1], "object": {"a": 1, "b": 2}, "text": "2026-03"}.items():
        store.put(HOME, key, {"x": value})
    assert sorted(keys(store.search(HOME, filter={"x": wanted}))) == found
    with pytest.raises(InputError, match="operator"):
        store.search(HOME, filter={"x": {"$near": 1}})


def test_times_are_those_of_the_brains_clock():
    now = start = datetime(2020, 1, 1, tzinfo=UTC)
    store = BrainStore(Brain(clock=lambda: now))
    for _ in range(2):
        store.put(HOME, "k", {})
        now += timedelta(1)
    assert (store.get(HOME, "k").created_at, store.get(HOME, "k").updated_at) == (start, start + timedelta(1))


def test_a_delete_erases_every_version_and_the_key_from_the_file(tmp_path):
    with Brain(tmp_path / "a.brain") as brain:
        store = BrainStore(brain)
        store.batch([PutOp(("quillon",), "divorce", {"of": "zephyr"}), PutOp(HOME, "k", {"of": "tea"})])
        store.put(("quillon",), "divorce", {"of": "xanthe"})
        store.search((), query="zephyr")
        before, _ = store.batch([GetOp(("quillon",), "divorce"), PutOp(("quillon",), "divorce", None)])
        assert (before.value, store.list_namespaces(), keys(store.search(()))) == ({"of": "xanthe"}, [HOME], ["k"])
        stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert not any(word in stored for word in (b"quillon", b"divorce", b"zephyr", b"xanthe"))


def test_a_delete_leaves_an_equal_value_that_was_put_with_it(store):
    store.batch([PutOp(HOME, key, {"likes": "tea"}) for key in "ab"])
    store.delete(HOME, "a")
    assert store.get(HOME, "b").value == {"likes": "tea"}


def test_retracting_a_version_brings_back_the_one_before(store):
    store.put(HOME, "k", {"v": 1})
    store.put(HOME, "k", {"v": 2})
    store.brain.retract(2)
    assert [item.value for item in (store.get(HOME, "k"), *store.search(HOME))] == [{"v": 1}] * 2


def test_it_agrees_with_langgraphs_own_store(store):
    chance, model = random.Random(0), InMemoryStore()
    namespaces = [("a",), ("a", "b"), ("a", "b", "c"), ("ab", "c"), ("b", "c")]
    for namespace in namespaces:  # The model goes on listing a namespace that is empty.
        for one in (store, model):
            one.put(namespace, "kept", {"n": 0})
    for _ in range(60):
        namespace, key, number = chance.choice(namespaces), chance.choice(["", "b", "k"]), chance.randrange(4)
        prefix, listing = namespace[: chance.randrange(3)], {"max_depth": chance.choice([None, 1, 2])}
        listing[chance.choice(["prefix", "suffix"])] = chance.choice([("a",), ("*", "c"), ("*",) * 3, None])

        def outcome(one, namespace=namespace, key=key, number=number, prefix=prefix, listing=listing):
            before = one.get(namespace, key)
            one.batch([PutOp(namespace, key, {"n": number} if number else None)])
            found = one.search(prefix, filter={"n": {"$lt": 3}}, limit=99)
            items = sorted((item.namespace, item.key, item.value["n"]) for item in found)
            return before and before.value, items, one.list_namespaces(**listing)

        assert outcome(store) == outcome(model)
