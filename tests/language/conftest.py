import threading
from collections.abc import Callable
from functools import partial
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from model_server import Handler

from pybrain.language import Grammar, ModelExtractor, ModelReader, StoryReader
from pybrain.language.prose import endpoint
from pybrain.model.wording import describe_record
from pybrain.records import Event, Unread


def _read(text: str, grammar: Grammar | None = None) -> list[str]:
    told = []
    for entry in StoryReader(grammar).read(text.split("\n")):
        record = entry.record
        if isinstance(record, Event):
            parts = (record.actor, record.action, record.object, record.recipient, record.value)
            told.append(" | ".join(str(part) for part in parts if part is not None))
        elif isinstance(record, Unread):
            told.append(" ".join(("?", *sorted(record.mentions))))
        else:
            told.append(describe_record(record))
    return told


@pytest.fixture
def read() -> Callable[..., list[str]]:
    """Reads a story into one string an entry: "Ann | gives | key | Bob", or "?" and the mentions if unread."""
    return _read


@pytest.fixture
def pauses(monkeypatch):
    """The waits between attempts, which are noted and not waited."""
    waits = []
    clock = SimpleNamespace(monotonic=endpoint.time.monotonic, sleep=lambda seconds: seconds and waits.append(seconds))
    monkeypatch.setattr(endpoint, "time", clock)
    return waits


@pytest.fixture
def server(monkeypatch, pauses):
    monkeypatch.delenv("PYBRAIN_LLM_KEY", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.done = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"

        def client(kind, *script, url=server.url, **options):
            """The last of the replies is repeated."""
            server.script = list(script)
            return kind(url, "stand-in", **options)

        server.extractor, server.reader = partial(client, ModelExtractor), partial(client, ModelReader)
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.done.set()
        server.shutdown()
