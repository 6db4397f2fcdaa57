"""A stand-in for a model's server, and the ways in which it replies."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

KEY = "sk-very/secret-0123"


def reply(status, body=b"", reason=None, **headers):
    def send(handler):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        handler.send_response(status, reason)
        for name, value in {"Content-Length": len(content), **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(content)

    return send


def says(content, finish_reason="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return reply(200, {"choices": [choice], "usage": usage})


def answers(answer, *quotes):
    return says(json.dumps({"quotes": quotes, "answer": answer}))


def stalls(handler):
    handler.server.done.wait(10)


def drips(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.done.wait(0.01):
        handler.wfile.write(b" ")


def hangs_up(handler):
    handler.close_connection = True


def babbles(handler):
    handler.wfile.write(f"{KEY}\r\n\r\n".encode())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        script = self.server.script
        with suppress(ConnectionError):
            (script.pop(0) if len(script) > 1 else script[0])(self)

    def log_message(self, *_):
        pass
