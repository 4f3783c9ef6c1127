"""How a call becomes a stored request, and then a run of whatever kind."""

import contextlib
import hashlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any

import fastapi
import msgspec
from fastapi import Header, Query, Response
from pydantic import Field

from app.http import calls
from app.http.bodies import JSON, received
from app.http.calls import Column, Name, OnData, Owner, TheService
from app.http.problems import documented, problem, problem_of
from app.http.voices import TheVoice
from app.runs.request import can_follow, following, reading_kept, request_of
from app.service.data import DataVersion
from app.service.earlier import read_earlier
from app.service.jobs import Job
from app.service.permissions import Caller
from app.service.telemetry import traceparent_of
from app.store import ids, runs
from app.store.errors import Conflict, Forbidden, NotFound, Unavailable
from app.store.runs import NewRun
from app.store.uploads import Upload
from executors.record import Reading, Request, Run, RunKind

MOST_MARKS = 200
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": "The finished run"},
    202: {"description": "With `wait=false`: the run is stored and will be done", "model": Run},
    **documented(400, 404, 413, 415, 429, 507),
}


class RunBody(OnData):
    """The fields that runs of every kind take."""

    hide_columns: list[Column] = Field(
        default=[], max_length=MOST_MARKS, fail_fast=True, description="A hosted model gets stand-ins for their values"
    )
    show_columns: list[Column] = Field(
        default=[],
        max_length=MOST_MARKS,
        fail_fast=True,
        description="Their values are sent to a hosted model as they are",
    )
    max_seconds: Positive | None = Field(default=None, description="Each budget can only lower the server's own")
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    max_cost: Positive | None = None

    def given(self) -> dict[str, Any]:
        """The request's fields that the caller set. A follow-up takes the others from its parent."""
        names = Request.model_fields.keys() - {"parent"}
        return self.model_dump(include=set(names), exclude_unset=True, exclude_none=True)

    def parent_id(self) -> str | None:
        return None


class _Outcome(msgspec.Struct):
    fault: str | None
    reasons: list[str]


@dataclass
class Submission:
    """The parameters that every such call has."""

    call: fastapi.Request
    service: TheService
    owner: Owner
    voice: TheVoice
    wait: Annotated[bool, Query(description="Whether to answer only when the run has ended")] = True
    idempotency_key: Annotated[Name | None, Header(description="A repeat with this key gives the same run")] = None

    async def submit(self, kind: RunKind, fields: type[RunBody]) -> Response:
        await self._admit()
        run_id = ids.new_id()
        async with received(self.call, self.service, fields) as (body, upload):
            request = Request(**body.given(), kind=kind, reading=calls.reading_of(body), way=self.voice.way)
            request.files, request.pinned = upload.names, body.version is not None
            parent = await self._earlier(parent_id) if (parent_id := body.parent_id()) else None
            if parent and not can_follow(parent, request.script):
                raise Conflict("request-no-answer")
            async with self._data(run_id, request, upload, parent) as source:
                request = following(parent, request) if parent else request
                run_id = await self._store(
                    run_id, request, source, f"{kind}{body.model_dump_json()}{upload.digest}", parent
                )
        return await self._accepted(run_id, request)

    async def repeat(self, earlier_id: str) -> Response:
        await self._admit()
        run_id, earlier = ids.new_id(), await self._earlier(earlier_id)
        before = request_of(earlier)
        if before.kind == "model" and not before.training:
            raise Conflict("request-training-not-stored")
        request = before.model_copy(
            update={"way": self.voice.way, "version": before.version if before.pinned else None}
        )
        nothing = Upload(self.service.files.incoming, self.service.settings.limits)
        async with self._data(run_id, request, nothing, earlier) as source:
            request.reading = reading_kept(before, request)
            run_id = await self._store(run_id, request, source, f"again{earlier_id}", earlier)
        return await self._accepted(run_id, request)

    async def _admit(self) -> None:
        self._is_new = await self.service.runs.admit(self.owner, self.idempotency_key)

    async def _earlier(self, run_id: str) -> Run:
        """One's own, or one of a conversation in which one may ask."""
        permit = await self.service.permissions.require(Caller(self.owner), "run", run_id, "editor")
        if permit.result_only:  # its script would be quoted, whatever data the new run is on
            raise NotFound("missing-dataset")
        return await self.service.database.read(read_earlier, permit.owner, run_id)

    async def _conversation(self, earlier: Run | None) -> str | None:
        """That of the run which is followed up or repeated, unless the caller may no longer ask in it."""
        permissions, caller = self.service.permissions, Caller(self.owner)
        with contextlib.suppress(NotFound, Forbidden):
            if earlier and (found := (await permissions.require(caller, "run", earlier.id)).conversation):
                return (await permissions.require(caller, "conversation", found, "editor")).id
        return None

    @contextlib.asynccontextmanager
    async def _data(
        self, run_id: str, request: Request, upload: Upload, earlier: Run | None
    ) -> AsyncIterator[DataVersion]:
        """What the request names, or else the earlier run's data. The request is told which version that is."""
        data, owner = self.service.data, self.owner
        if earlier and not upload.names and not request.dataset:
            request.dataset, request.files = earlier.dataset, request_of(earlier).files
            if not earlier.dataset:
                async with data.shared(owner, run_id, await data.of_run(owner, earlier.id), Reading()) as source:
                    yield source
                return
        async with data.of_request(owner, run_id, upload, request.dataset, request.version, Reading()) as source:
            request.version, request.dataset_reading = source.number, source.reading
            yield source

    async def _store(self, run_id: str, request: Request, source: DataVersion, sent: str, earlier: Run | None) -> str:
        """The run's ID, or that of the earlier run with the same idempotency key. `sent` tells calls apart."""
        source = source.model_copy(update={"reading": request.whole_reading})
        job = Job(request=request, source=source, traceparent=traceparent_of(self.call.state.span))
        if self._is_new:
            await self.service.jobs.check_budget(self.owner, job)
        await self.service.jobs.check(self.owner, run_id, job)
        run = NewRun(
            id=run_id,
            owner=self.owner,
            kind=request.kind,
            dataset=request.dataset,
            query=request.query,
            effort=request.effort,
            idempotency_key=self.idempotency_key,
            fingerprint=self.idempotency_key and hashlib.sha256(sent.encode()).hexdigest(),
            source=source.model_dump_json(),
            job=job.model_dump_json(),
            conversation=await self._conversation(earlier),
            version=request.version,
        )
        return await self.service.runs.submit(run)

    async def _accepted(self, run_id: str, request: Request) -> Response:
        """Even an error tells where the run is."""
        self.call.state.run_id = run_id
        location = {"Location": f"/v1/runs/{run_id}"}
        if not self.wait:
            queued = Run(id=run_id, query=request.query, status="queued")
            queued.name_request(request)
            run = queued.model_dump_json()
            with contextlib.suppress(Unavailable):
                run = await self.service.database.read(runs.read, self.owner, run_id)
            return Response(run, 202, location, JSON)
        try:
            run = await self.service.runs.result(self.owner, run_id)
        except Unavailable as error:
            response = problem_of(error, self.voice)
            response.headers.update(location)
            return response
        if (outcome := msgspec.json.decode(run, type=_Outcome)).fault == "input":
            return problem(422, " ".join(outcome.reasons), location)
        return Response(run, 200, location, JSON)
