"""Real `dsstar serve` and `dsstar worker` processes, and a real PostgreSQL, on loopback."""

import glob
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import httpx2
import psycopg
import pytest

ENDED = ("verified", "unverified", "failed", "cancelled")


def until(condition, seconds=60):
    """The condition's first true value. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """One `dsstar` command that runs until it is stopped. `prefix` is a command to start it with."""

    def __init__(self, arguments, environment, folder, prefix=()):
        self.log_path = Path(folder, f"{arguments[0]}-{uuid.uuid4().hex[:8]}.log")
        command = [*prefix, sys.executable, "-P", "-m", "app.cli.main", *map(str, arguments)]
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)

    def wait_for(self, pattern):
        def logged():
            assert self.process.poll() is None, self.log_path.read_text()
            return re.search(pattern, self.log_path.read_text())

        return until(logged)

    def log(self):
        return [json.loads(line) for line in self.log_path.read_text().splitlines()]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)


def require(found, what):
    """Skip a test that needs a program which is not here. CI installs them all, so there it fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"It needs {what}.")


class Server(Process):
    def __init__(self, environment, folder, *arguments, prefix=()):
        super().__init__(["serve", "--port", 0, *arguments], environment, folder, prefix)
        self.home = Path(environment["DSSTAR_HOME"])
        self.url = self.wait_for(r"Serving on (http://[\d.:]+)")[1]

    def caller(self, key=None):
        return Caller(base_url=self.url, headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=90)


class Caller(httpx2.Client):
    def ask(self, query="How many units were sold?", *files, wait=True, headers=None, **fields):
        """`files` are paths, or names with contents."""
        parts = [("files", (file.name, file.read_bytes()) if isinstance(file, Path) else file) for file in files]
        body = {"data": {"query": query, **fields}, "files": parts} if parts else {"json": {"query": query, **fields}}
        return self.post("/v1/runs" if wait else "/v1/runs?wait=false", headers=headers, **body)

    def start(self, *arguments, **fields):
        response = self.ask(*arguments, wait=False, **fields)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def upload(self, *files, to="/v1/datasets", **fields):
        parts = [("files", (file.name, file.read_bytes()) if isinstance(file, Path) else file) for file in files]
        return self.post(to, files=parts, data=fields)

    def finished(self, run_id):
        return until(lambda: (run := self.get(f"/v1/runs/{run_id}").json())["status"] in ENDED and run)

    def events(self, run_id, after=0):
        """Each event's ID and data; the ID of the last is `end`."""
        with self.stream("GET", f"/v1/runs/{run_id}/events", headers={"Last-Event-ID": str(after)}) as response:
            for event in httpx2.EventSource(response):
                yield "end" if event.event == "end" else int(event.id), json.loads(event.data)


class Postgres:
    """A cluster of its own. PostgreSQL refuses to run as root, so root starts it as the user `postgres`."""

    def __init__(self):
        programs = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")) or [shutil.which("initdb")]
        require(programs[-1], "PostgreSQL's server (Debian: postgresql)")
        self._programs = Path(programs[-1]).parent
        self._user = "postgres" if os.geteuid() == 0 else None
        self.folder, self.port = tempfile.mkdtemp(prefix="dsstar-postgres-"), free_port()
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=dsstar", "--encoding=UTF8", "--no-locale")
        self.start()

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        name, address = f"test_{uuid.uuid4().hex}", f"postgresql://dsstar:pg-password@127.0.0.1:{self.port}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, "-D", self.folder]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, capture_output=True)
