"""The extractor against a stand-in server on localhost, which replies as each test tells it to."""

import json
import logging
import pickle
import socket
import sys
import traceback

import pytest
from click.testing import CliRunner
from model_server import KEY, babbles, drips, hangs_up, reply, says, stalls

from pybrain import Brain, PybrainError
from pybrain.cli import main
from pybrain.errors import InputError, MissingExtraError
from pybrain.language import ModelError, ModelExtractor
from pybrain.records import Entry, Event

pytest.importorskip("httpx2")

SENTENCE = "Soaked through, Ann stumbled into the hall and grabbed the key in a hurry."
ENTERS = {"quote": "Ann stumbled into the hall", "subject": "Ann", "action": "enters", "object": "hall"}
TAKES = {"quote": "grabbed the key", "subject": "Ann", "action": "picks_up", "object": "key", "recipient": None}


def proposes(*events):
    return says(json.dumps({"events": events, "facts": []}))


def test_what_is_kept_is_plausible_has_its_span_and_model_and_is_in_the_sentences_order(server):
    (result,) = server.extractor(proposes(TAKES, ENTERS, TAKES, {**TAKES, "subject": "Bob"})).read([SENTENCE])
    origin = {"text": SENTENCE, "plausible": True, "model": "stand-in"}
    assert result.kept == (
        Entry(record=Event("Ann", "enters", "hall"), span=(16, 42), **origin),
        Entry(record=Event("Ann", "picks_up", "key"), span=(16, 62), **origin),
    )
    assert [one.cause for one in result.rejected] == ["'Bob' is not in the sentence"]
    (request,) = server.requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "stand-in")
    assert request.body["messages"][-1] == {"role": "user", "content": SENTENCE}


def test_each_sentence_has_a_result_but_a_repeated_or_overlong_one_is_not_sent(server):
    results = server.extractor(proposes(ENTERS)).read([SENTENCE, "word " * 300, "", SENTENCE])
    assert ([len(one.kept) for one in results], len(server.requests)) == ([1, 0, 0, 1], 2)
    assert "not sent" in results[1].rejected[0].cause


@pytest.mark.parametrize("form", ["```json\n%s\n```", "<think>Is it {this}?</think> Here it is: %s"])
def test_json_is_found_in_a_chatty_reply(server, form):
    (result,) = server.extractor(says(form % json.dumps({"events": [ENTERS]}))).read([SENTENCE])
    assert (len(result.kept), result.rejected) == (1, ())


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (says(json.dumps({"events": [ENTERS]}), "length"), "truncated"),
        (says('{"events": [{"quote": "Ann'), "malformed"),
        (says("Ann is in the hall."), "malformed"),
        (says(None), "malformed"),
        (says('{"answer": 3}'), "malformed"),
        (says('{"events": "none"}'), "malformed"),
        (says('{"events": ' + "[" * 100_000 + "}"), "malformed"),
        (says('{"events": [{"quote": "\\ud800"}]}'), "malformed"),
        (proposes({"quote": "Ann"}), "missing required field `subject`"),
        (proposes({**ENTERS, "object": ["hall"]}), "malformed"),
        (proposes({**ENTERS, "quote": "Ann entered the hall"}), "the quote is not in the sentence"),
        (proposes({**ENTERS, "quote": ""}), "the quote is not in the sentence"),
        (proposes({**ENTERS, "subject": ""}), "no clause"),
    ],
)
def test_a_reply_that_cannot_be_used_is_reported_and_the_next_sentence_is_still_read(server, response, cause):
    first, second = server.extractor(response, proposes(ENTERS)).read([SENTENCE, f"Later, {SENTENCE[16:]}"])
    assert (first.kept, len(first.rejected), len(second.kept)) == ((), 1, 1)
    assert cause in first.rejected[0].cause
    assert len(first.rejected[0].proposal) <= 300


def test_proposals_past_the_bound_are_reported(server):
    (result,) = server.extractor(proposes(*[ENTERS] * 1000)).read([SENTENCE])
    assert (len(result.kept), [one.cause for one in result.rejected]) == (
        1,
        ["the reply has 1,000 events, of which 8 were checked"],
    )


def test_passing_failures_are_retried_with_bounded_pauses(server, pauses):
    failures = (
        reply(500),
        hangs_up,
        reply(429, Retry_After=7),
        reply(503, Retry_After=86400),
        reply(429, Retry_After="soon"),
    )
    (result,) = server.extractor(*failures, proposes(ENTERS), retries=5).read([SENTENCE])
    assert (len(result.kept), pauses) == (1, [0.5, 1, 7, 30, 8])


@pytest.mark.parametrize(
    ("response", "requests", "message"),
    [
        (reply(503, {"error": {"message": "loading"}}), 3, "HTTP 503: loading, after 3 attempts"),
        (reply(429), 3, "HTTP 429, after 3 attempts"),
        (hangs_up, 3, "broke off"),
        (reply(200, b"{", Content_Length=99), 3, "broke off"),
        (reply(401), 1, "set PYBRAIN_LLM_KEY"),
        (reply(404, {"error": "no such model"}), 1, "HTTP 404: no such model"),
        (reply(400, {"message": "too long"}), 9, "HTTP 400: too long"),
        (reply(307, Location="/elsewhere"), 1, "redirect"),
        (reply(200, b"<html>"), 1, "not a chat completion"),
        (reply(200, {"choices": []}), 1, "not a chat completion"),
        (reply(200, b" " * 2**21), 1, "more than 1,048,576 bytes"),
    ],
)
def test_a_failing_endpoint_is_an_error_after_a_bounded_number_of_requests(server, response, requests, message):
    with pytest.raises(ModelError, match=f"stand-in at {server.url}: .*{message}"):
        server.extractor(response, retries=2).read([SENTENCE])
    assert len(server.requests) == requests


@pytest.mark.parametrize("response", [stalls, drips])
def test_a_reply_that_never_ends_times_out(server, response):
    with pytest.raises(ModelError, match=r"no reply within 0\.1 s, after 2 attempts"):
        server.extractor(response, timeout=0.1, retries=1).read([SENTENCE])


def test_a_server_that_is_not_listening_is_an_error(server):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"no connection|no reply"):
            ModelExtractor(f"http://127.0.0.1:{silent.getsockname()[1]}", "m", timeout=1, retries=0).read([SENTENCE])


def test_a_server_that_refuses_the_schema_is_asked_without_it_from_then_on(server):
    assert server.extractor(reply(400), proposes(ENTERS)).read([SENTENCE, "Well."])[0].kept
    assert ["response_format" in request.body for request in server.requests] == [True, False, False]


def test_only_our_own_key_is_sent(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: foreign")
    server.extractor(proposes()).read([SENTENCE])
    monkeypatch.setenv("PYBRAIN_LLM_KEY", "from-variable\n")
    server.extractor(proposes()).read([SENTENCE])
    server.extractor(proposes(), api_key=KEY).read([SENTENCE])
    assert [one.headers["Authorization"] for one in server.requests] == [None, "Bearer from-variable", f"Bearer {KEY}"]
    assert "foreign" not in "".join(str(one.headers) for one in server.requests)


@pytest.mark.parametrize(
    "response",
    [
        reply(401, {"error": {"message": f"Incorrect key: {KEY[:-2]}**"}}),
        reply(500, json.dumps({"error": f"bad {KEY}"}).replace("/", "\\/").encode(), reason=KEY, X_Echo=KEY),
        reply(404, {"error": "." * 185 + KEY}),
        reply(200, KEY.encode()),
        babbles,
        says(KEY),
        says("." * 285 + KEY, "length"),
        proposes({**ENTERS, "subject": KEY}, {**ENTERS, "action": KEY}, {**ENTERS, "recipient": KEY}),
    ],
)
def test_the_key_is_shown_nowhere_though_the_server_repeats_it(server, caplog, path, response):
    caplog.set_level(logging.DEBUG)
    extractor = server.extractor(response, api_key=KEY, retries=0)
    with Brain(path) as brain:
        try:
            outcome = repr(brain.tell(SENTENCE, extractor=extractor))
        except ModelError as error:
            outcome = "".join(traceback.format_exception(error)) + repr(error.__context__)
    shown = [outcome, repr(extractor), caplog.text, repr(pickle.dumps(extractor)), repr(path.read_bytes())]
    assert "secret" not in "".join(shown)
    assert server.requests


@pytest.mark.parametrize(
    "arguments",
    [
        {"url": "localhost:8080"},
        {"url": "ftp://localhost"},
        {"url": "http://localhost:port"},
        {"url": "http://me:secret@localhost/v1"},
        {"url": "http://localhost/v1?key=secret"},
        {"model": " "},
        {"api_key": "secret\nX-Other: 1"},
        {"api_key": b"secret"},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"retries": -1},
    ],
)
def test_bad_settings_are_refused_at_once_without_repeating_a_secret(arguments):
    with pytest.raises(InputError) as raised:
        ModelExtractor(**{"url": "http://localhost/v1", "model": "m", **arguments})
    assert "secret" not in str(raised.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx2", None)
    with pytest.raises(MissingExtraError, match="'llm'"):
        ModelExtractor("http://localhost/v1", "m")


def test_a_brain_asks_only_about_unread_sentences_and_never_again(server, path):
    with Brain(path) as brain:
        brain.tell(f"Bob went to the garden. {SENTENCE}", extractor=server.extractor(proposes(ENTERS, TAKES)))
    with Brain(path) as brain:
        answer = brain.ask("Where is the key?")
        assert (answer.value, answer.truth) == ("hall", "PLAUSIBLE")
        assert "stand-in" in answer.evidence[-1].text
        assert brain.ask("Where is Bob?").truth == "TRUE_CERTAIN"
        brain.retract(2)
        assert brain.ask("Where is the key?").verdict == "unsupported"
    assert [request.body["messages"][-1]["content"] for request in server.requests] == [SENTENCE]


def test_a_failure_half_way_leaves_the_brain_unchanged(server, brain):
    extractor = server.extractor(proposes(ENTERS), reply(500))
    with pytest.raises(PybrainError):
        brain.tell(f"Bob went to the garden. {SENTENCE} Well, well.", extractor=extractor)
    assert (len(brain), brain.sources()) == (0, [])


def test_the_command_reads_a_file_with_the_model(server, tmp_path):
    server.extractor(proposes(ENTERS))
    (story := tmp_path / "story.txt").write_text(SENTENCE)
    options = ["--llm-url", server.url, "--llm-model", "stand-in", "--json"]
    result = CliRunner().invoke(main, ["ask", str(story), "Where is Ann?", *options])
    assert json.loads(result.stdout)["value"] == "hall"
