"""A client of the HTTP API, for `ask --server`. It rides out a restart of the server, and never asks twice."""

import contextlib
import functools
import hashlib
import re
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import httpx2
from pydantic import ValidationError

from executors.record import Artifact, Event, Run
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.limits import MB
from workbench.messages.message import message, verbatim
from workbench.messages.voice import Voice

T = TypeVar("T")

PATIENCE_SECONDS = 120  # for a server that has answered before to come back, or to have room
PAUSE_SECONDS = 1
TIMEOUT = httpx2.Timeout(60, connect=10)  # a stream of events is never silent for so long
UPLOAD_TIMEOUT = httpx2.Timeout(3_600, connect=10)  # the server reads the files before it answers


class _Later(DSStarError):
    seconds = PAUSE_SECONDS  # until the next try


class Client:
    def __init__(self, url: str, key: str | None, voice: Voice) -> None:
        if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
            raise InputError("cli-server-not-an-address")
        if key and not re.fullmatch(r"[!-~]+", key):
            raise SettingsError("cli-server-odd-key")
        headers: dict[str, str] = {"X-DSStar-Way": voice.way, "Accept-Language": voice.language}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        try:
            self._http = httpx2.Client(base_url=url, headers=headers, timeout=TIMEOUT)
        except httpx2.InvalidURL:
            raise InputError("cli-server-not-an-address") from None
        self._url = url

    def check(self) -> None:
        """A wrong address or key ends here, before any file is sent."""
        try:
            _checked(self._http.get("/v1/runs", params={"limit": 1}))
        except httpx2.TransportError as error:
            raise SettingsError("cli-server-unreachable", url=self._url, error=str(error)) from None
        except _Later:
            pass

    def submit(self, fields: Sequence[tuple[str, str]], files: Sequence[tuple[str, Path]]) -> str:
        """The ID of the new run. `files` are names with their paths."""
        boundary = secrets.token_hex(16)
        headers = {
            "Content-Type": f"multipart/form-data; boundary={boundary}",
            "Idempotency-Key": secrets.token_hex(16),
        }

        def send() -> str:
            form = _form(boundary, fields, files)
            response = self._http.post("/v1/runs?wait=false", content=form, headers=headers, timeout=UPLOAD_TIMEOUT)
            return _run(_checked(response).content).id

        return self._patiently(send)

    def follow(self, run_id: str, show: Callable[[Event], None]) -> Run:
        """Show each event once, and return the finished run."""
        last = 0

        def resume() -> Run | None:
            nonlocal last
            before = last
            with (
                contextlib.suppress(httpx2.ReadError, httpx2.RemoteProtocolError),
                self._stream(f"/v1/runs/{run_id}/events", {"Last-Event-ID": str(last)}) as response,
            ):
                for event in httpx2.EventSource(response, max_event_size=None):
                    if event.event == "end":
                        return _run(event.data)
                    show(Event.model_validate_json(event.data))
                    last = int(event.id)
            if last == before:
                raise _Later("cli-server-ends-events", run=run_id)
            return None

        while (run := self._patiently(resume)) is None:
            pass
        return run

    def download(self, run_id: str, artifact: Artifact, store: Path) -> None:
        """To `store/<digest>`."""
        parts = artifact.name.split("/")
        if not re.fullmatch(r"[0-9a-f]{64}", artifact.digest) or {"", ".", ".."} & set(parts):
            raise DSStarError("cli-server-odd-file")

        def fetch() -> None:
            digest, address = hashlib.sha256(), f"/v1/runs/{run_id}/artifacts/{quote(artifact.name)}"
            with self._stream(address, {}) as response, (store / artifact.digest).open("wb") as file:
                for chunk in response.iter_bytes():
                    digest.update(chunk)
                    file.write(chunk)
            if digest.hexdigest() != artifact.digest:
                raise DSStarError("cli-server-changed-file", name=artifact.name)

        self._patiently(fetch)

    def export(self, run_id: str, form: str) -> bytes:
        """The run as a saved `analysis`, a `program` or a `notebook`."""
        return self._patiently(lambda: _checked(self._http.get(f"/v1/runs/{run_id}/{form}")).content)

    def cancel(self, run_id: str) -> None:
        with contextlib.suppress(httpx2.TransportError):
            self._http.post(f"/v1/runs/{run_id}/cancel", timeout=5)

    def close(self) -> None:
        self._http.close()

    @contextlib.contextmanager
    def _stream(self, address: str, headers: dict[str, str]) -> Iterator[httpx2.Response]:
        with self._http.stream("GET", address, headers=headers) as response:
            yield _checked(response)

    def _patiently(self, call: Callable[[], T]) -> T:
        waited = 0.0
        while True:
            try:
                return call()
            except httpx2.TransportError as error:
                later = _Later("cli-server-lost", url=self._url, error=str(error))
            except _Later as error:
                later = error
            if (waited := waited + later.seconds) > PATIENCE_SECONDS:
                raise later
            time.sleep(later.seconds)


def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    status = response.status_code
    response.read()
    try:
        detail = verbatim(str(response.json()["detail"]))
    except (ValueError, KeyError, TypeError):
        detail = message("cli-server-foreign", status=status)
    if status in (429, 502, 503, 504):
        later, wait = _Later(detail), response.headers.get("Retry-After", "")
        if wait.isdecimal():
            later.seconds = max(int(wait), PAUSE_SECONDS)
        raise later
    if status == 401:
        raise SettingsError("cli-server-refused-key")
    raise InputError(detail) if status < 500 else DSStarError(detail)


def _run(text: str | bytes) -> Run:
    try:
        return Run.model_validate_json(text)
    except ValidationError:
        raise SettingsError("cli-server-not-a-run") from None


def _form(boundary: str, fields: Sequence[tuple[str, str]], files: Sequence[tuple[str, Path]]) -> Iterator[bytes]:
    """The body, with one file open at a time: a folder may hold more than a process may open."""
    start = f'--{boundary}\r\nContent-Disposition: form-data; name="'
    for name, text in fields:
        yield f'{start}{name}"\r\n\r\n{text}\r\n'.encode(errors="surrogateescape")
    for name, path in files:
        quoted = re.sub(r"[\x00-\x1f\\]", "_", name).replace('"', '\\"')
        yield f'{start}files"; filename="{quoted}"\r\n\r\n'.encode()
        with path.open("rb") as file:
            yield from iter(functools.partial(file.read, MB), b"")
        yield b"\r\n"
    yield f"--{boundary}--\r\n".encode()
