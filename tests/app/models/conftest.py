import json
import socket
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Received:
    path: str
    headers: dict
    body: object
    at: float


@dataclass
class Wire:
    """A loopback server that plays `script`, and then its last entry again.

    An entry is `(status, body)`, `(status, body, headers)`, "hang" or "drop".
    """

    url: str = ""
    script: list = field(default_factory=list)
    received: list = field(default_factory=list)


@pytest.fixture
def wire():
    wire, over = Wire(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
            headers = {name.lower(): value for name, value in self.headers.items()}
            wire.received.append(Received(self.path, headers, sent, time.monotonic()))
            entry = wire.script[min(len(wire.received), len(wire.script)) - 1]
            if entry == "hang":
                over.wait()
            if entry in ("hang", "drop"):
                self.close_connection = True
                return
            status, body, extra = (*entry, {})[:3]
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"content-type": "application/json", "content-length": len(data), **extra}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(data)

        do_GET = do_HEAD = do_POST

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        wire.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield wire
        over.set()
        server.shutdown()


@pytest.fixture
def closed_url():
    """A loopback address that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
