"""`/v1/runs`: ask a question, and read, follow, stop or remove its run."""

import asyncio
import contextlib
import hashlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import Field

from app.analyst import check_question
from app.budget import Budget
from app.http import calls
from app.http.bodies import JSON, documented_body, received
from app.http.calls import Cursor, Limit, Name, OnData, Owner, Page, TheService
from app.http.problems import documented, problem, problem_of
from app.service import answering
from app.service.service import Service
from app.service.telemetry import traceparent_of
from app.store import ids, runs
from app.store.errors import NotFound, Unavailable
from app.store.runs import NewRun, RunSummary
from executors.record import Effort, Question, Run, Status

router = APIRouter(prefix="/v1/runs", tags=["runs"])

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
QUESTION = "What are the total sales of each category?"
STREAM = "text/event-stream"
EXAMPLE = Run(
    id=calls.EXAMPLE_ID,
    query=QUESTION,
    status="verified",
    answer="Books: 120.5\nToys: 98",
    value={"Books": 120.5, "Toys": 98},
    plan=["Sum total_amount by category."],
    code='result = df.groupby("category")["total_amount"].sum()',
)


class RunRequest(OnData):
    query: str = Field(description="The question, in any language")
    effort: Effort = Field(default="standard", description="fast: one script; standard: a second must agree")
    format: str | None = Field(default=None, description="The format that the answer must have")
    knowledge: str | None = Field(default=None, description="Your terms and rules")
    memory: bool = Field(default=True, description="Use the data set's notes and verified scripts, and add to them")
    max_seconds: Positive | None = Field(default=None, description="Each budget can only lower the server's own")
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    max_cost: Positive | None = None


class _Outline(msgspec.Struct):
    """The little that is read of a stored run, which is otherwise sent as it is."""

    fault: str | None
    reasons: list[str]
    artifacts: list[dict[str, Any]]


@router.post(
    "",
    summary="Ask a question",
    response_model=Run,
    responses={
        200: {"description": "The finished run", "content": {JSON: {"example": EXAMPLE.model_dump()}}},
        202: {"description": "With `wait=false`: the run is stored and will be done", "model": Run},
        **documented(400, 404, 413, 415, 429, 507),
    },
    openapi_extra=documented_body(RunRequest, {"query": QUESTION, "dataset": calls.EXAMPLE_ID}, {"query": QUESTION}),
)
async def ask(
    request: Request,
    service: TheService,
    owner: Owner,
    wait: Annotated[bool, Query(description="Whether to answer only when the run has ended")] = True,
    idempotency_key: Annotated[Name | None, Header(description="A repeat with this key gives the same run")] = None,
) -> Response:
    """Send `files` as a form, or name a `dataset`. The run goes on if the caller leaves, or the server restarts."""
    await service.runs.admit(owner, idempotency_key)
    run_id = ids.new_id()
    async with received(request, service, RunRequest) as (body, upload):
        question = Question(query=body.query, effort=body.effort, format=body.format, knowledge=body.knowledge)
        check_question(question, service.settings.limits)
        budget = Budget.within(service.settings, body.max_seconds, body.max_tokens, body.max_cost)
        fingerprint = hashlib.sha256(f"{body.model_dump_json()}{upload.digest}".encode()).hexdigest()
        reading = calls.reading_of(body)
        async with service.data.of_request(owner, run_id, upload, body.dataset, body.version, reading) as source:
            job = answering.Job(question=question, source=source, budget=budget)
            job.memory, job.traceparent = body.dataset if body.memory else None, traceparent_of(request.state.span)
            await service.answering.prepare(owner, run_id, job)
            run_id = await service.runs.submit(
                NewRun(
                    id=run_id,
                    owner=owner,
                    kind=answering.KIND,
                    dataset=body.dataset,
                    query=body.query,
                    effort=body.effort,
                    idempotency_key=idempotency_key,
                    fingerprint=idempotency_key and fingerprint,
                    job=job.model_dump_json(),
                )
            )
    return await accepted(request, service, owner, Run(id=run_id, query=body.query, status="queued"), wait=wait)


async def accepted(request: Request, service: Service, owner: str, queued: Run, *, wait: bool) -> Response:
    """The response to a run of any kind that has just been submitted. Even an error tells where the run is."""
    request.state.run_id = queued.id
    location = {"Location": f"{router.prefix}/{queued.id}"}
    if not wait:
        run = queued.model_dump_json()
        with contextlib.suppress(Unavailable):
            run = await service.database.read(runs.read, owner, queued.id)
        return Response(run, 202, location, JSON)
    try:
        run = await service.runs.result(owner, queued.id)
    except Unavailable as error:
        response = problem_of(error)
        response.headers.update(location)
        return response
    if (outline := msgspec.json.decode(run, type=_Outline)).fault == "input":
        return problem(422, " ".join(outline.reasons), location)
    return Response(run, 200, location, JSON)


@router.get("", summary="List runs", response_model=Page[RunSummary])
async def list_runs(
    service: TheService,
    owner: Owner,
    limit: Limit = 50,
    cursor: Cursor = None,
    status: Status | None = None,
    dataset: Name | None = None,
) -> dict[str, Any]:
    return calls.paged(await service.database.read(runs.page, owner, cursor, limit + 1, status, dataset), limit)


@router.get("/{run_id}", summary="Read a run", response_model=Run, responses=documented(404))
async def read(service: TheService, owner: Owner, run_id: str) -> Response:
    """An unfinished run has its status, and its trace and execution path so far."""
    return Response(await service.database.read(runs.read, owner, run_id), media_type=JSON)


@router.get(
    "/{run_id}/events",
    summary="Follow a run",
    response_class=StreamingResponse,
    responses={200: {"content": {STREAM: {}}}, **documented(404)},
)
async def follow(
    service: TheService,
    owner: Owner,
    run_id: str,
    last_event_id: Annotated[int, Header(ge=0, lt=2**31, description="Resume after this event")] = 0,
) -> Response:
    """Server-sent events: each event of the trace, numbered from 1, then an event named `end` with the whole run."""
    await service.database.read(runs.summary, owner, run_id)

    async def stream() -> AsyncIterator[str]:
        with contextlib.suppress(NotFound):  # it was deleted meanwhile
            async with contextlib.aclosing(service.runs.follow(owner, run_id, last_event_id)) as following:
                async for item in following:
                    if item is None:
                        yield ": waiting\n\n"
                    else:
                        number, data = item
                        # Some clients take these for line ends, and JSON allows them in strings as they are.
                        data = data.translate({0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"})
                        yield f"id: {number}\ndata: {data}\n\n" if number else f"event: end\ndata: {data}\n\n"

    return StreamingResponse(stream(), media_type=STREAM, headers={"X-Accel-Buffering": "no"})


@router.get(
    "/{run_id}/artifacts/{name:path}",
    summary="Download a file that the script wrote",
    response_class=FileResponse,
    responses={200: {"content": {"*/*": {}}}, **documented(404)},
)
async def artifact(service: TheService, owner: Owner, run_id: str, name: str) -> Response:
    outline = msgspec.json.decode(await service.database.read(runs.read, owner, run_id), type=_Outline)
    for each in outline.artifacts:
        path = service.files.artifacts(owner, run_id) / each["digest"]
        if each["name"] == name and await asyncio.to_thread(path.exists):
            return FileResponse(path, headers=calls.download_headers(name))
    raise NotFound("artifact", "The run's `artifacts`")


@router.post("/{run_id}/cancel", summary="Stop a run", response_model=Run, responses=documented(404))
async def cancel(service: TheService, owner: Owner, run_id: str) -> Response:
    """Stops its model calls and its scripts. A run that has ended stays as it is."""
    await service.runs.cancel(owner, run_id)
    return await read(service, owner, run_id)


@router.delete("/{run_id}", summary="Remove a run", status_code=204, responses=documented(404))
async def delete(service: TheService, owner: Owner, run_id: str) -> None:
    """With its artifacts, what was remembered from it, and the files sent with it unless something else uses them."""
    await service.runs.delete(owner, run_id)
