"""A stand-in for a pool of Azure Container Apps' custom container sessions, with a managed identity beside it.

It is written from Microsoft's pages "Use dynamic sessions" and "Use session pools". A request needs a token whose
audience is https://dynamicsessions.io, of an identity with the role, and an `identifier`. An identifier with no
session gets one, unless the pool is full, which is a 404. The path is forwarded to the session's container. Those
are real: each is the image's command, in a process with temporary files of its own.
"""

import http.client
import http.server
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from tests.servers import free_port, until

ROOT = Path(__file__).parents[1]
AUDIENCE = "https://dynamicsessions.io"
IDENTIFIER = r"[A-Za-z0-9|&^%$#(){}\[\];<>-]{4,128}"
NO_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


class Container:
    def __init__(self, landlock):
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="dsstar-session-")
        image = (ROOT / "Dockerfile").read_text().partition("AS session")[2]
        command = json.loads(re.search(r"^ENTRYPOINT (.*)", image, re.MULTILINE)[1])
        kernel = [] if landlock else [sys.executable, "-c", NO_LANDLOCK]
        self.process = subprocess.Popen(
            [*kernel, sys.executable, *command[command.index("python") + 1 :], "--port", str(self.port)],
            env={"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT), "TMPDIR": self.folder},
            stderr=subprocess.DEVNULL,
        )
        until(self._listens)

    def _listens(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class StandInPool(http.server.ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sessions, self.max_sessions, self.has_role, self.landlock = {}, 10, True, True
        self.received = 0  # bytes
        self.forwarding = lambda body: None  # called with each request, before its session is looked up
        self.replying = lambda body: body
        self._allocating = threading.Lock()
        self.settings = {"DSSTAR_SANDBOX": "azure", "AZURE_SESSION_POOL_ENDPOINT": self.url}
        # With these, azure-identity tries this one credential at this address, and nothing else.
        self.identity = {
            "AZURE_TOKEN_CREDENTIALS": "ManagedIdentityCredential",
            "IDENTITY_ENDPOINT": f"{self.url}/identity",
            "IDENTITY_HEADER": "for-tests",
        }
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def session(self, identifier):
        with self._allocating:
            if identifier not in self.sessions and len(self.sessions) < self.max_sessions:
                self.sessions[identifier] = Container(self.landlock)
            return self.sessions.get(identifier)

    def expire(self):
        """As when every session has been idle for the cooldown period."""
        with self._allocating:
            while self.sessions:
                self.sessions.popitem()[1].stop()

    def close(self):
        self.shutdown()
        self.server_close()
        self.expire()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a host that has cancelled
            super().handle_error(request, client_address)


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        resource = parse_qs(urlsplit(self.path).query)["resource"][0]
        token = {"access_token": f"for {resource}", "expires_on": int(time.time()) + 86_400, "resource": resource}
        self._send(200, json.dumps({**token, "token_type": "Bearer"}).encode())

    def do_POST(self):
        pool, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        identifier = parse_qs(url.query).get("identifier", [""])[0]
        if self.headers["Authorization"] != f"Bearer for {AUDIENCE}":
            return self._send(401)
        if not pool.has_role:
            return self._send(403)
        if not re.fullmatch(IDENTIFIER, identifier):
            return self._send(400)
        pool.received += len(body)
        pool.forwarding(body)
        if not (session := pool.session(identifier)):
            return self._send(404)
        container = http.client.HTTPConnection("127.0.0.1", session.port)
        try:
            container.request("POST", url.path, body)
            reply = container.getresponse()
            status, content = reply.status, pool.replying(reply.read())
        except (OSError, http.client.HTTPException):
            status, content = 502, b""
        container.close()
        return self._send(status, content)

    def _send(self, status, content=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Type", "application/json" if self.command == "GET" else "application/octet-stream")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
