"""Models that think, servers that refuse options, and proxies, all as stand-ins on loopback."""

import json
import logging
import os
import socket
import sys
import threading
import traceback
from socketserver import ThreadingTCPServer

import pytest
from model_server import Handler, reply, says, stalls

from pybrain.language import ModelError
from pybrain.language.prose.proxies import proxy_for

pytest.importorskip("httpx2")

SENTENCE = "Soaked through, Ann stumbled into the hall."
ENTERS = {"quote": "Ann stumbled into the hall", "subject": "Ann", "action": "enters", "object": "hall"}
ANSWER = json.dumps({"events": [ENTERS]})
REMOTE = "http://model.invalid/v1"
"""Only the stand-in proxy is ever given this name."""


def limits(server):
    return [one.body.get("max_tokens", one.body.get("max_completion_tokens")) for one in server.requests]


def options(request):
    return request.body.keys() - {"model", "messages"}


@pytest.mark.parametrize(
    "response",
    [
        says(ANSWER, reasoning_content="Is it {this}?"),
        says(f"<think>\nA draft: {{}}\n</think>\n\n{ANSWER}"),
        says(f"A draft: {{}}</think>{ANSWER}"),
        says(f"<think>One.</think><think>Two {{}}.</think>```json\n{ANSWER}\n```"),
        says(json.dumps({"events": [ENTERS], "note": "</think>"})),
        says([{"type": "thinking", "thinking": [{"type": "text", "text": "{}"}]}, {"type": "text", "text": ANSWER}]),
        says([{"type": "text", "text": ANSWER[:9]}, {"type": "reasoning", "text": "{}"}, ANSWER[9:]]),
        says(None, reasoning=ANSWER),
    ],
)
def test_the_answer_is_told_from_the_thinking(server, response):
    (result,) = server.extractor(response).read([SENTENCE])
    assert (len(result.kept), result.rejected, limits(server)) == (1, (), [1024])


THOUGHT_AWAY = [
    says(None, "length", reasoning_content="Let me see"),
    says("", "length", reasoning="Let me see"),
    says(f"<think>A draft: {ANSWER}", "length"),
    says(f"Let me see. A draft: {ANSWER}", "length"),
    says([{"type": "thinking", "thinking": []}], "length"),
    says("", "length", usage={"completion_tokens_details": {"reasoning_tokens": 1024}}),
    reply(200, {"choices": [{"finish_reason": "length"}]}),
]


@pytest.mark.parametrize(
    "cut",
    [
        *THOUGHT_AWAY,
        says("<think>Well.</think>" + ANSWER[:20], "length"),
        says(ANSWER[:20], "length", usage={"prompt_tokens": 500, "completion_tokens": 9, "total_tokens": 1524}),
    ],
)
def test_a_model_that_thinks_its_tokens_away_gets_more_from_then_on(server, cut):
    extractor = server.extractor(cut, says(f"Well.</think>{ANSWER}"))
    assert [len(extractor.read([SENTENCE])[0].kept) for _ in range(2)] == [1, 1]
    assert limits(server) == [1024, 16384, 16384]


@pytest.mark.parametrize("cut", THOUGHT_AWAY)
def test_thinking_that_never_ends_is_bounded_and_named_and_its_drafts_are_not_taken(server, cut):
    (result,) = server.extractor(cut).read([SENTENCE])
    assert (result.kept, limits(server)) == ((), [1024, 16384])
    assert "thinking" in result.rejected[0].cause


def test_a_draft_in_thinking_that_is_never_closed_is_not_taken(server):
    (result,) = server.extractor(says(f"<think>A draft: {ANSWER}")).read([SENTENCE])
    assert (result.kept, result.rejected[0].cause) == ((), "the reply was cut off while the model was thinking")


def test_a_model_that_repeats_itself_gets_no_more_tokens(server):
    server.extractor(says('{"events": [' + "{}, " * 500, "length")).read([SENTENCE, "Well."])
    assert limits(server) == [1024, 1024]


def test_a_model_that_rambles_costs_one_time_out_and_reading_goes_on(server):
    extractor = server.extractor(says("And so " * 500, "length"), stalls, says(ANSWER), timeout=0.5)
    first, second = extractor.read(["Well.", SENTENCE])
    assert "none came within 0.5 s" in first.rejected[0].cause
    assert (len(second.kept), limits(server)) == (1, [1024, 16384, 1024])


def test_a_limit_that_is_too_high_for_the_server_is_lowered_and_not_dropped(server):
    too_high = reply(400, {"error": {"message": "Invalid max_tokens value, the valid range is [1, 4096]"}})
    extractor = server.extractor(THOUGHT_AWAY[0], too_high, too_high, says(ANSWER, reasoning="Well."))
    assert extractor.read([SENTENCE, "Well."])[0].kept
    assert limits(server) == [1024, 16384, 8192, 4096, 4096]


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize(
    ("refused", "kept"),
    [
        ("max_tokens", "max_completion_tokens temperature response_format"),
        ("temperature", "max_tokens response_format"),
        ("response_format", "max_tokens temperature"),
        ("max_tokens temperature", "max_completion_tokens response_format"),
        ("response_format temperature", "max_tokens"),
        ("max_tokens max_completion_tokens temperature response_format", ""),
    ],
)
def test_a_refused_option_does_not_cost_the_others_and_is_not_sent_again(server, refused, kept, is_named):
    def choosy(handler):
        name = next((name for name in refused.split() if name in handler.body), None)
        hint = " Use 'max_completion_tokens' instead." * (name == "max_tokens")
        refusal = reply(400, {"error": {"message": f"Unsupported parameter: '{name}'.{hint}" if is_named else "No."}})
        (refusal if name else says(ANSWER))(handler)

    extractor = server.extractor(choosy)
    assert extractor.read([SENTENCE])[0].kept
    if is_named:
        assert len(server.requests) == len(refused.split()) + 1
    server.requests.clear()
    extractor.read([SENTENCE])
    assert list(map(options, server.requests)) == [set(kept.split())]


def test_a_request_that_is_refused_whatever_its_options_costs_later_ones_none(server):
    with pytest.raises(ModelError, match="too long"):
        (extractor := server.extractor(reply(400, {"detail": "too long for max_tokens"}))).read([SENTENCE])
    server.script = [says(ANSWER)]
    extractor.read([SENTENCE])
    assert options(server.requests[-1]) == {"max_tokens", "temperature", "response_format"}


class SocksHandler(Handler):
    """After the handshake it answers for the model itself, and so connects to nothing."""

    def handle(self):
        read, write = self.rfile.read, self.wfile.write
        methods = read(read(2)[1])
        if self.server.greeting:
            write(self.server.greeting)
            return
        write(b"\5" + methods[:1])
        if methods == b"\2":
            self.server.seen.append((read(read(2)[1]), read(read(1)[0])))
            write(b"\1\0")
        self.server.seen.append(read(read(5)[4] + 2)[:-2])
        write(b"\5\0\0\1" + bytes(6))
        super().handle()


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def socks():
    with ThreadingTCPServer(("127.0.0.1", 0), SocksHandler) as proxy:
        proxy.requests, proxy.script, proxy.seen, proxy.greeting = [], [says(ANSWER)], [], b""
        proxy.address = f"127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=(0.005,)).start()
        yield proxy
        proxy.shutdown()


def failure(extractor):
    with pytest.raises(ModelError) as raised:
        extractor.read([SENTENCE])
    assert "secret" not in "".join(traceback.format_exception(raised.value)) + repr(raised.value.__context__)
    return str(raised.value)


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks", "SOCKS5"])
def test_a_socks_proxy_is_used_and_its_password_is_not_logged(server, socks, monkeypatch, caplog, scheme):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:a%2Fsecret@{socks.address}/")
    assert server.extractor(url=REMOTE).read([SENTENCE])[0].kept
    assert socks.seen == [(b"me", b"a/secret"), b"model.invalid"]
    assert "secret" not in caplog.text


def test_the_proxy_of_the_scheme_is_used_whatever_the_other_variables_hold(server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{server.server_port}")
    monkeypatch.setenv("ALL_PROXY", "socks4://[")
    assert server.extractor(says(ANSWER), url=REMOTE).read([SENTENCE])[0].kept
    assert server.requests[0].path == f"{REMOTE}/chat/completions"


@pytest.mark.parametrize(
    "setting",
    [
        "socks4://me:secret@127.0.0.1:{}",
        "socks5://me:secret@127.0.0.1:port",
        "socks5://me:secret@127.0.0.1:99999",
        "socks5://me:secret@[::1:{}",
        "socks5://me:secret@",
        "socks5://me:1/secret@127.0.0.1:{}",
        "socks5://me:secret\x7f@127.0.0.1:{}",
        "://secret",
    ],
)
def test_a_malformed_proxy_is_an_error_that_names_its_variable(server, socks, monkeypatch, setting):
    monkeypatch.setenv("ALL_PROXY", setting.format(socks.server_address[1]))
    assert "proxy in ALL_PROXY: the proxy must be like" in failure(server.extractor(url=REMOTE))


@pytest.mark.parametrize("greeting", [b"\5\xff", b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\5"])
def test_a_proxy_that_refuses_or_speaks_no_socks_is_an_error(server, socks, monkeypatch, greeting):
    socks.greeting = greeting
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@{socks.address}")
    assert "proxy in ALL_PROXY" in failure(server.extractor(url=REMOTE, retries=0))


def test_a_proxy_that_is_down_is_an_error(server, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@127.0.0.1:{silent.getsockname()[1]}")
        assert "proxy in ALL_PROXY: no " in failure(server.extractor(url=REMOTE, timeout=1, retries=0))


def test_the_package_that_socks_needs_is_named(server, socks, monkeypatch):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@{socks.address}")
    assert "ALL_PROXY: a SOCKS proxy needs the package socksio" in failure(server.extractor(url=REMOTE))


@pytest.mark.parametrize("setting", ["socks5://{}", "http://{}", "socks4://["])
def test_a_model_on_localhost_is_not_sent_through_a_proxy(server, socks, monkeypatch, setting):
    monkeypatch.setenv("ALL_PROXY", setting.format(socks.address))
    assert server.extractor(says(ANSWER)).read([SENTENCE])[0].kept
    assert (len(server.requests), socks.seen) == (1, [])


@pytest.mark.parametrize(
    ("host", "exempt", "is_direct"),
    [
        ("localhost:8080", "", True),
        ("llm.localhost", "", True),
        ("[::1]:8080", "", True),
        ("0.0.0.0:8080", "", True),
        ("localhost.invalid", "", False),
        ("model.invalid", "other, *", True),
        ("a.model.invalid", "*.Model.invalid", True),
        ("model.invalid:81", "model.invalid:81", True),
        ("model.invalid:82", "model.invalid:81", False),
        ("supermodel.invalid", "model.invalid,", False),
        ("192.0.2.7", "192.0.2.0/24", True),
        ("192.0.2.7", "192.0.2.8,::1", False),
    ],
)
def test_which_hosts_are_exempt_from_the_proxy(monkeypatch, host, exempt, is_direct):
    monkeypatch.setenv("ALL_PROXY", "socks5://proxy.invalid")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert (proxy_for(f"https://{host}/v1") is None) == is_direct
