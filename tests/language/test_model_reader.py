"""The reader against a stand-in server on localhost."""

import json
import logging
import pickle
import socket
import traceback

import pytest
from model_server import KEY, answers, drips, reply, says, stalls

from pybrain import Evidence, Excerpt, InputError
from pybrain.language import ModelError, ModelReader

pytest.importorskip("httpx2")

SAID = {
    1: ("Dana Reyes", "I moved to Lisbon yesterday,\nand I can't  find a café."),
    2: ("Eli", "Dana Reyes! My landlord said “no pets”, so it's a well-known rule. It was -5 and cost 3.50🥰"),
    3: ("Eli", "Porto"),
    4: ("Eli", "我昨天搬到了北京。 मुझे किताबें पसंद"),
    5: (None, "Note: the rent is due, and I moved to Lisbon."),
}
PASSAGES = tuple(
    Evidence(step, "chat", step, f"{speaker}: {words}" if speaker else words, speaker)
    for step, (speaker, words) in SAID.items()
)
EXCERPT = Excerpt(
    "Tuesday 2026-03-10\n"
    + "\n".join(f"[{step}] {who}: {json.dumps(words)} (yesterday = 2026-03-09)" for step, (who, words) in SAID.items()),
    PASSAGES,
)


def read(server, response, **options):
    return server.reader(response, **options).read("Where did Dana move?", EXCERPT)


def test_an_answer_is_plausible_names_its_model_and_cites_what_it_quotes(server):
    answer = read(server, answers("Lisbon", "no pets", "Lisbon yesterday"))
    assert (answer.verdict, answer.truth, answer.reason) == ("supported", "PLAUSIBLE", "model_answer")
    assert (answer.value, answer.text, answer.evidence) == ("Lisbon", "Lisbon", PASSAGES[:2])
    assert answer.provenance == {"model": "stand-in", "quotes": ["no pets", "Lisbon yesterday"]}
    assert "stand-in" in answer.explanation
    assert EXCERPT.text in server.requests[0].body["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("quote", "steps"),
    [
        ("I moved to Lisbon", [1, 5]),
        (" yesterday, and I can’t find\ta café. ", [1]),
        ("find a cafe\u0301", [1]),
        ('said "no pets"', [2]),
        ('"My landlord said"', [2]),
        ("was -5 and cost 3.50", [2]),
        ("Lisbon", [1, 5]),
        ("Porto", [3]),
        ("搬到了北京", [4]),
        ("मुझे किताबें", [4]),
        ("Note: the rent", [5]),
    ],
)
def test_a_quote_may_differ_in_white_space_and_the_shape_of_its_marks(server, quote, steps):
    assert [one.step for one in read(server, answers("Lisbon", quote)).evidence] == steps


@pytest.mark.parametrize(
    "quote",
    [
        "I moved to Madrid",
        "i moved to lisbon",
        "I moved ... yesterday",
        "Lisbon yesterday and",
        "find a cafe",
        "moved to Lis",
        "oved to Lisbon",
        "yesterday, and I can",
        "known rule",
        "5 and cost",
        "and cost 3",
        "मुझे किताब",
        "find a café. Dana Reyes! My landlord",
        "Dana Reyes: I moved to Lisbon",
        '[3] Eli: "Porto"',
        "yesterday = 2026-03-09",
        "Tuesday 2026-03-10",
    ],
)
def test_one_quote_that_is_made_up_cut_inside_a_word_or_from_the_frame_refuses_the_answer(server, quote):
    answer = read(server, answers("Lisbon", "I moved to Lisbon", quote))
    assert (answer.verdict, answer.reason, answer.value) == ("unsupported", "model_quote_refused", None)
    assert f'its quote "{quote}" is not in a passage' in answer.explanation


@pytest.mark.parametrize("quote", ["", " ", "a", ",", '""', "Dana Reyes", "Dana Reyes!", "and I", "it's a", "landlord"])
def test_a_trivial_quote_refuses_the_answer(server, quote):
    answer = read(server, answers("a Dana Reyes", quote))
    assert (answer.reason, answer.explanation.endswith("says too little.")) == ("model_quote_refused", True)


@pytest.mark.parametrize(
    ("response", "reason", "cause"),
    [
        (answers("Lisbon"), "model_quote_refused", "it quotes nothing"),
        (answers(None), "model_abstained", "stand-in found no answer"),
        (answers(" ", "I moved to Lisbon"), "model_abstained", "found no answer"),
        (answers("I don't know.", "I moved to Lisbon"), "model_abstained", "found no answer"),
        (says("Lisbon"), "model_reply_unusable", "not JSON"),
        (says(None), "model_reply_unusable", "not JSON"),
        (says('{"events": []}'), "model_reply_unusable", "not JSON"),
        (says('{"answer": ' + "[" * 100_000 + "}"), "model_reply_unusable", "not JSON"),
        (answers({"city": "Lisbon"}, "I moved to Lisbon"), "model_reply_unusable", "not JSON"),
        (answers("Lisbon", 1), "model_reply_unusable", "not JSON"),
        (says('{"quotes": ["moved to Lisbon"], "answer": "Lisbon"}', "length"), "model_reply_unusable", "truncated"),
        (says(None, "content_filter"), "model_reply_unusable", "content_filter"),
        (says(None, "length", reasoning="Hm"), "model_reply_unusable", "cut off while the model was thinking"),
    ],
)
def test_a_reply_without_a_usable_answer_is_unsupported_and_says_why(server, response, reason, cause):
    answer = read(server, response)
    assert (answer.verdict, answer.reason, answer.text, answer.evidence) == ("unsupported", reason, None, ())
    assert cause in answer.explanation


@pytest.mark.parametrize(("given", "text"), [(False, "no"), (0, "0"), (["Lisbon", "Porto"], "Lisbon, Porto")])
def test_an_answer_that_is_not_a_string_becomes_one(server, given, text):
    assert read(server, answers(given, "I moved to Lisbon")).value == text


@pytest.mark.parametrize(
    ("response", "requests", "message"),
    [
        (stalls, 2, "no reply within 0.3 s"),
        (drips, 2, "no reply within 0.3 s"),
        (reply(401), 1, "set PYBRAIN_LLM_KEY"),
        (reply(429), 2, "HTTP 429, after 2 attempts"),
        (reply(200, b"\xff<html>"), 1, "not a chat completion"),
    ],
)
def test_a_failing_endpoint_is_an_error(server, response, requests, message):
    with pytest.raises(ModelError, match=message):
        read(server, response, timeout=0.3, retries=1)
    assert len(server.requests) == requests


def test_a_server_that_is_down_is_an_error(server):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"no connection|no reply"):
            read(server, None, url=f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=1, retries=0)


@pytest.mark.parametrize(
    "response",
    [
        answers(f"It is {KEY}", "I moved to Lisbon"),
        answers("Lisbon", KEY),
        answers("Lisbon", "x " * 32 + KEY),
        says(KEY),
        reply(404, {"error": KEY}),
    ],
)
def test_the_key_is_in_no_answer_or_error(server, caplog, response):
    caplog.set_level(logging.DEBUG)
    reader = server.reader(response, api_key=KEY)
    try:
        outcome = repr(reader.read("Where?", EXCERPT))
    except ModelError as error:
        outcome = "".join(traceback.format_exception(error))
    assert "sk-very" not in outcome + repr(reader) + caplog.text + repr(pickle.dumps(reader))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_without_passages_no_request_is_made(server):
    answer = server.reader(answers("Lisbon", "Lisbon")).read("Where?", Excerpt("", ()))
    assert (answer.verdict, server.requests) == ("unsupported", [])


def test_bad_arguments_are_refused(server):
    with pytest.raises(InputError, match="URL"):
        ModelReader("localhost:8080", "m")
    with pytest.raises(InputError, match=r"Brain\.context"):
        server.reader().read("Where?", EXCERPT.text)
