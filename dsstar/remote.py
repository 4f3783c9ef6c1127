"""A server, through its HTTP API. This rides out a restart of the server, and never asks twice."""

import asyncio
import contextlib
import functools
import hashlib
import json
import re
import secrets
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import anyio
import httpx2

from dsstar.backend import Finished, Kind
from dsstar.data import Input, uploads_of
from dsstar.errors import DSStarError, InputError, SettingsError
from dsstar.records import Artifact, Json, Listener, read_text
from dsstar.words import say, voice_for

T = TypeVar("T")
Files = Sequence[tuple[str, Path]]

PATIENCE_SECONDS = 120  # for a server that has answered before to come back, or to have room
PAUSE_SECONDS = 1
PARTING_SECONDS = 5  # after an interrupt, to tell the server
TIMEOUT = httpx2.Timeout(60, connect=10)  # a stream of events is never silent for so long
WORK_TIMEOUT = httpx2.Timeout(3_600, connect=10)  # the server reads the files before it answers
BLOCK_BYTES = 2**20
ROUTES = {"analysis": "/v1/runs", "report": "/v1/reports", "model": "/v1/models", "forecast": "/v1/forecasts"}


class _Later(DSStarError):
    seconds = PAUSE_SECONDS  # until the next try


class Remote:
    def __init__(self, url: str, key: str | None, *, direct: bool = False) -> None:
        """A `direct` connection goes through no proxy."""
        try:
            if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url) or not httpx2.URL(url).host:
                raise httpx2.InvalidURL(url)
        except httpx2.InvalidURL:
            raise InputError(say("python-server-not-an-address")) from None
        if key and not re.fullmatch(r"[!-~]+", key):
            raise SettingsError(say("python-server-odd-key"))
        self.url, self._key, self._direct = url, key, direct
        self._has_answered = False

    def start(self) -> None:
        pass

    async def run(
        self, kind: Kind, inputs: Sequence[Input], fields: Json, parent: Finished | str | None, listener: Listener
    ) -> Finished:
        files, skipped = uploads_of(inputs)
        if "definitions" in fields:
            raise InputError(say("python-definitions-to-server"))
        if isinstance(parent, Finished) and not parent.run.get("request"):
            raise InputError(say("python-replay-not-kept"))
        if parent:
            fields = fields | {"parent": parent if isinstance(parent, str) else parent.run["id"]}
        once = {"Idempotency-Key": secrets.token_hex(16)}
        submitting = asyncio.create_task(self._post(f"{ROUTES[kind]}?wait=false", fields, files, once))
        try:
            run = await self._follow(_run((await asyncio.shield(submitting)).text)["id"], listener)
        except BaseException:
            await self._cancel(submitting)
            raise
        run["notes"] += _notes_on(skipped)

        async def fetch(artifact: Artifact, target: Path) -> None:
            await self._download(f"/v1/runs/{run['id']}/artifacts/{quote(artifact['name'])}", artifact, target)

        return Finished(run, fetch, inputs or (parent.inputs if isinstance(parent, Finished) else ()))

    async def describe(self, inputs: Sequence[Input], fields: Json) -> Json:
        if not inputs and "dataset" in fields:
            query = {name: value for name, value in fields.items() if name != "dataset"}
            return await self.get(f"/v1/datasets/{_part(fields['dataset'])}", **query)
        async with self._lent("/v1/datasets", fields, uploads_of(inputs)[0]) as dataset:
            return dataset

    async def export(self, finished: Finished, form: str) -> str:
        if not finished.run.get("request"):  # a replay
            raise InputError(say("python-nothing-to-save"))
        return (await self._request("GET", f"/v1/runs/{finished.run['id']}/{form}")).content.decode()

    async def replay(
        self, analysis: Finished | Path | str, inputs: Sequence[Input], fields: Json, parameters: Json
    ) -> Finished:
        if isinstance(analysis, Finished) and not inputs and "dataset" not in fields:
            dataset = analysis.run["dataset"]
            inputs, fields = ((), fields | {"dataset": dataset}) if dataset else (analysis.inputs, fields)
        files, skipped = uploads_of(inputs)
        query = {f"param.{name}": _as_text(value) for name, value in parameters.items()}

        async def send(**more: str) -> httpx2.Response:
            async with self._analysis(analysis) as analysis_id:
                address = str(httpx2.URL(f"/v1/analyses/{_part(analysis_id)}/replay", params=query | more))
                return await self._post(address, fields, files)

        async def fetch(artifact: Artifact, target: Path) -> None:
            """The server keeps no replay, so it is asked for again."""
            await asyncio.to_thread(target.write_bytes, (await send(artifact=artifact["name"])).content)

        run = _run((await send()).text)
        run["notes"] += _notes_on(skipped)
        return Finished(run, fetch, inputs)

    async def predict(self, model: Finished | Path | str, inputs: Sequence[Input], fields: Json) -> Json:
        if isinstance(model, Path):
            raise InputError(say("python-model-folder-to-server"))
        model_id = model if isinstance(model, str) else model.run["id"]
        return _document(await self._post(f"/v1/models/{_part(model_id)}/predictions", fields, uploads_of(inputs)[0]))

    async def get(self, address: str, **query: Any) -> Json:
        return _document(await self._request("GET", address, params=query))

    @contextlib.asynccontextmanager
    async def _analysis(self, analysis: Finished | Path | str) -> AsyncIterator[str]:
        if isinstance(analysis, str):
            yield analysis
            return
        text = read_text(analysis) if isinstance(analysis, Path) else await self.export(analysis, "analysis")
        async with anyio.TemporaryDirectory(prefix="dsstar-") as folder:
            (file := Path(folder, analysis.name if isinstance(analysis, Path) else "analysis")).write_text(
                text, "utf-8"
            )
            async with self._lent("/v1/analyses", {}, [(file.name, file)]) as kept:
                yield kept["id"]

    @contextlib.asynccontextmanager
    async def _lent(self, address: str, fields: Json, files: Files) -> AsyncIterator[Json]:
        """Something that is on the server only meanwhile."""
        response = await self._post(address, fields, files)
        made = _document(response)
        try:
            yield made
        finally:
            if response.status_code == 201:  # else it was there before
                with anyio.CancelScope(shield=True):
                    await self._request("DELETE", f"{address}/{made['id']}")

    async def _follow(self, run_id: str, listener: Listener) -> Json:
        """Tell each event once, and return the finished run."""
        last = 0

        async def resume(http: httpx2.AsyncClient) -> Json | None:
            nonlocal last
            before, address = last, f"/v1/runs/{run_id}/events"
            with contextlib.suppress(httpx2.ReadError, httpx2.RemoteProtocolError):
                async with http.stream("GET", address, headers={"Last-Event-ID": str(last)}) as response:
                    async for event in httpx2.EventSource(await _checked(response), max_event_size=None):
                        if event.event == "end":
                            return _run(event.data)
                        listener(json.loads(event.data))
                        last = int(event.id)
            if last == before:
                raise _Later(say("python-server-ends-events", run=run_id))
            return None

        while (run := await self._patiently(resume)) is None:
            pass
        return run

    async def _cancel(self, submitting: "asyncio.Task[httpx2.Response]") -> None:
        """The server may be accepting the run just now, so its answer is waited for."""
        with anyio.move_on_after(PARTING_SECONDS, shield=True), contextlib.suppress(DSStarError, OSError):
            await self._request("POST", f"/v1/runs/{_run((await submitting).text)['id']}/cancel")

    async def _download(self, address: str, artifact: Artifact, target: Path) -> None:
        async def download(http: httpx2.AsyncClient) -> None:
            digest = hashlib.sha256()
            async with http.stream("GET", address) as response, await anyio.open_file(target, "wb") as file:
                async for block in (await _checked(response)).aiter_bytes():
                    digest.update(block)
                    await file.write(block)
            if digest.hexdigest() != artifact["digest"]:
                raise DSStarError(say("python-server-changed-file", name=artifact["name"]))

        await self._patiently(download)

    async def _post(self, address: str, fields: Json, files: Files, headers: Json | None = None) -> httpx2.Response:
        if not files:
            return await self._request("POST", address, json=fields, headers=headers)
        if not self._has_answered:  # a wrong address or key ends here, before any file is sent
            await self.get("/v1/runs", limit=1)
        boundary = secrets.token_hex(16)
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}", **(headers or {})}

        async def send(http: httpx2.AsyncClient) -> httpx2.Response:
            form = _form(boundary, fields, files)
            return await _checked(await http.post(address, content=form, headers=headers, timeout=WORK_TIMEOUT))

        return await self._patiently(send)

    async def _request(self, method: str, address: str, **parts: Any) -> httpx2.Response:
        async def send(http: httpx2.AsyncClient) -> httpx2.Response:
            return await _checked(await http.request(method, address, timeout=WORK_TIMEOUT, **parts))

        return await self._patiently(send)

    async def _patiently(self, call: Callable[[httpx2.AsyncClient], Awaitable[T]]) -> T:
        waited = 0.0
        while True:
            try:
                async with self._connection() as http:
                    answer = await call(http)
                self._has_answered = True
                return answer
            except httpx2.TransportError as error:
                if not self._has_answered:
                    raise SettingsError(say("python-server-unreachable", url=self.url, error=error)) from None
                later = _Later(say("python-server-lost", url=self.url, error=error))
            except _Later as error:
                later = error
            if (waited := waited + later.seconds) > PATIENCE_SECONDS:
                raise DSStarError(str(later))
            await asyncio.sleep(later.seconds)

    def _connection(self) -> httpx2.AsyncClient:
        """One for each request, since it belongs to an event loop, and calls come from any."""
        voice = voice_for()
        headers = {"X-DSStar-Way": voice.way, "Accept-Language": voice.language}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        return httpx2.AsyncClient(
            base_url=self.url, headers=headers, timeout=TIMEOUT, verify=_certificates(), trust_env=not self._direct
        )


@functools.cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


async def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    status = response.status_code
    await response.aread()
    try:
        detail = str(response.json()["detail"])
    except (ValueError, KeyError, TypeError):
        detail = say("python-server-foreign", status=status)
    if status in (429, 502, 503, 504):
        later, wait = _Later(detail), response.headers.get("Retry-After", "")
        if wait.isdecimal():
            later.seconds = max(int(wait), PAUSE_SECONDS)
        raise later
    if status == 401:
        raise SettingsError(say("python-server-refused-key"))
    raise InputError(detail) if status < 500 else DSStarError(detail)


def _document(response: httpx2.Response) -> Json:
    try:
        return dict(response.json())
    except (ValueError, TypeError):
        raise SettingsError(say("python-server-foreign", status=response.status_code)) from None


def _run(text: str) -> Json:
    with contextlib.suppress(ValueError):
        if isinstance(run := json.loads(text), dict) and run.keys() >= {"id", "status", "notes", "artifacts"}:
            return run
    raise SettingsError(say("python-server-not-a-run"))


def _notes_on(skipped: list[str]) -> list[str]:
    return [say("python-not-sent", count=len(skipped), names=", ".join(skipped[:5]))] if skipped else []


def _part(identifier: str) -> str:
    """Whatever it holds, it stays one part of an address."""
    return quote(identifier, safe="").replace(".", "%2E")


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


async def _form(boundary: str, fields: Json, files: Files) -> AsyncIterator[bytes]:
    """The body, with one file open at a time: a folder may hold more than a process may open."""
    start = f'--{boundary}\r\nContent-Disposition: form-data; name="'
    for name, value in fields.items():
        for item in value if isinstance(value, list) else [value]:
            yield f'{start}{name}"\r\n\r\n{_as_text(item)}\r\n'.encode(errors="surrogateescape")
    for name, path in files:
        quoted = re.sub(r"[\x00-\x1f\\]", "_", name).replace('"', '\\"')
        yield f'{start}files"; filename="{quoted}"\r\n\r\n'.encode(errors="replace")
        async with await anyio.open_file(path, "rb") as file:
            while block := await file.read(BLOCK_BYTES):
                yield block
        yield b"\r\n"
    yield f"--{boundary}--\r\n".encode()
