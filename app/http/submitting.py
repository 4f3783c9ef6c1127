"""How a request becomes a run, of whatever kind."""

import contextlib
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Header, Query, Request, Response
from pydantic import Field

from app.http import calls
from app.http.bodies import JSON, received
from app.http.calls import Name, OnData, Owner, TheService
from app.http.problems import documented, problem, problem_of
from app.runs.budget import Budget
from app.service.data import DataVersion
from app.service.jobs import Job
from app.service.telemetry import traceparent_of
from app.store import ids, runs
from app.store.errors import Unavailable
from app.store.runs import NewRun
from app.store.uploads import Upload
from executors.record import Run, RunKind

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": "The finished run"},
    202: {"description": "With `wait=false`: the run is stored and will be done", "model": Run},
    **documented(400, 404, 413, 415, 429, 507),
}


class Bounded(OnData):
    max_seconds: Positive | None = Field(default=None, description="Each budget can only lower the server's own")
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    max_cost: Positive | None = None


Body = TypeVar("Body", bound=Bounded)


class _Outcome(msgspec.Struct):
    fault: str | None
    reasons: list[str]


@dataclass
class Submission:
    """The parameters that every such request has."""

    request: Request
    service: TheService
    owner: Owner
    wait: Annotated[bool, Query(description="Whether to answer only when the run has ended")] = True
    idempotency_key: Annotated[Name | None, Header(description="A repeat with this key gives the same run")] = None

    async def submit(
        self,
        kind: RunKind,
        fields: type[Body],
        prepare: Callable[[Body, str, Job], Awaitable[tuple[Job, str]]],
        inherit: Callable[[Body, Upload], Awaitable[DataVersion | None]] | None = None,
    ) -> Response:
        """`prepare` is given the run's ID; it completes the job and names the run. `inherit` may find its files."""
        service, owner, key = self.service, self.owner, self.idempotency_key
        await service.runs.admit(owner, key)
        run_id = ids.new_id()
        async with received(self.request, service, fields) as (body, upload):
            fingerprint = hashlib.sha256(f"{kind}{body.model_dump_json()}{upload.digest}".encode()).hexdigest()
            budget = Budget.within(service.settings, body.max_seconds, body.max_tokens, body.max_cost)
            inherited = await inherit(body, upload) if inherit else None
            reading = calls.reading_of(body)
            if inherited:
                files = service.data.shared(owner, run_id, inherited, reading)
            else:
                files = service.data.of_request(owner, run_id, upload, body.dataset, body.version, reading)
            async with files as source:
                bare = Job(source=source, budget=budget, traceparent=traceparent_of(self.request.state.span))
                job, query = await prepare(body, run_id, bare)
                new = NewRun(
                    id=run_id,
                    owner=owner,
                    kind=kind,
                    dataset=body.dataset,
                    query=query,
                    effort=getattr(body, "effort", "standard"),
                    idempotency_key=key,
                    fingerprint=key and fingerprint,
                    source=source.model_dump_json(),
                    job=job.model_dump_json(),
                )
                run_id = await service.runs.submit(new)
        return await self._accepted(Run(id=run_id, kind=kind, query=query, status="queued"))

    async def _accepted(self, queued: Run) -> Response:
        """Even an error tells where the run is."""
        self.request.state.run_id = queued.id
        location = {"Location": f"/v1/runs/{queued.id}"}
        if not self.wait:
            run = queued.model_dump_json()
            with contextlib.suppress(Unavailable):
                run = await self.service.database.read(runs.read, self.owner, queued.id)
            return Response(run, 202, location, JSON)
        try:
            run = await self.service.runs.result(self.owner, queued.id)
        except Unavailable as error:
            response = problem_of(error)
            response.headers.update(location)
            return response
        if (outcome := msgspec.json.decode(run, type=_Outcome)).fault == "input":
            return problem(422, " ".join(outcome.reasons), location)
        return Response(run, 200, location, JSON)
