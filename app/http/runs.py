"""`/v1/runs`: ask a question, and read, follow, stop or remove its run."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from app.http import calls
from app.http.bodies import JSON, documented_body
from app.http.calls import Cursor, Limit, Name, Owner, Page, TheService
from app.http.permits import OwnRun, ViewRun
from app.http.problems import documented
from app.http.submitting import RESPONSES, RunBody, Submission
from app.runs.exports import Brief
from app.store import runs
from app.store.errors import Forbidden, NotFound
from app.store.runs import RunSummary
from executors.record import Effort, Run, RunKind, Status

router = APIRouter(prefix="/v1/runs", tags=["runs"])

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


class QuestionRequest(RunBody):
    query: str = Field(description="The question, in any language")
    effort: Effort = Field(default="standard", description="fast: one script; standard: a second must agree")
    knowledge: str | None = Field(default=None, description="Your terms and rules")
    memory: bool = Field(default=True, description="Use the data set's notes and verified scripts, and add to them")


class RunRequest(QuestionRequest):
    format: str | None = Field(default=None, description="The format that the answer must have")
    parent: Name | None = Field(default=None, description="The run that this follows up; its data is the default")
    script: str | None = Field(default=None, description="Your own script, to be run and checked as it is")

    def parent_id(self) -> str | None:
        return self.parent


@router.post(
    "",
    summary="Ask a question",
    response_model=Run,
    responses=RESPONSES
    | {200: {"description": "The finished run", "content": {JSON: {"example": EXAMPLE.model_dump()}}}},
    openapi_extra=documented_body(RunRequest, {"query": QUESTION, "dataset": calls.EXAMPLE_ID}, {"query": QUESTION}),
)
async def ask(submission: Annotated[Submission, Depends()]) -> Response:
    """Send `files` as a form, or name a `dataset`. The run goes on if the caller leaves, or the server restarts."""
    return await submission.submit("analysis", RunRequest)


@router.post("/{run_id}/again", summary="Ask again", response_model=Run, responses=RESPONSES | documented(409))
async def again(submission: Annotated[Submission, Depends()], run_id: str) -> Response:
    """A new run of any kind from this one's `request`, on its data set's newest version unless it named one."""
    return await submission.repeat(run_id)


@router.get("", summary="List runs", response_model=Page[RunSummary])
async def list_runs(
    service: TheService,
    owner: Owner,
    limit: Limit = 50,
    cursor: Cursor = None,
    status: Status | None = None,
    dataset: Name | None = None,
    kind: RunKind | None = None,
) -> dict[str, Any]:
    found = await service.database.read(runs.page, owner, cursor, limit + 1, status=status, dataset=dataset, kind=kind)
    return calls.paged(found, limit)


@router.get("/{run_id}", summary="Read a run", response_model=Brief, responses=documented(404))
async def read(service: TheService, permit: ViewRun, brief: calls.Briefly = False) -> Response:
    """An unfinished run has its status, and its trace and execution path so far."""
    return Response(await service.runs.read(permit, brief=brief), media_type=JSON)


@router.get(
    "/{run_id}/events",
    summary="Follow a run",
    response_class=StreamingResponse,
    responses={200: {"content": {STREAM: {}}}, **documented(404)},
)
async def follow(
    service: TheService,
    permit: ViewRun,
    last_event_id: Annotated[int, Header(ge=0, lt=2**31, description="Resume after this event")] = 0,
    brief: calls.Briefly = False,
) -> Response:
    """Server-sent events: each event of the trace, numbered from 1, then an event named `end` with the whole run."""
    items = service.runs.follow(permit.caller.id, permit.id, last_event_id, brief)

    async def stream() -> AsyncIterator[str]:
        with contextlib.suppress(NotFound, Forbidden):  # it was deleted meanwhile, or its share has ended
            async with contextlib.aclosing(items) as following:
                async for item in following:
                    if item is None:
                        yield ": waiting\n\n"
                    else:
                        number, data = item
                        # Some clients take these for line ends, and JSON allows them in strings as they are.
                        for character in "\x85\u2028\u2029":
                            data = data.replace(character, f"\\u{ord(character):04x}")
                        yield f"id: {number}\ndata: {data}\n\n" if number else f"event: end\ndata: {data}\n\n"

    return StreamingResponse(stream(), media_type=STREAM, headers={"X-Accel-Buffering": "no"})


@router.post("/{run_id}/cancel", summary="Stop a run", response_model=Run, responses=documented(404))
async def cancel(service: TheService, permit: OwnRun) -> Response:
    """Stops its model calls and its scripts. A run that has ended stays as it is."""
    await service.runs.cancel(permit.owner, permit.id)
    return await read(service, permit)


@router.delete("/{run_id}", summary="Remove a run", status_code=204, responses=documented(404))
async def delete(service: TheService, permit: OwnRun) -> None:
    """With its artifacts, what was remembered from it, and the files sent with it unless something else uses them."""
    await service.runs.delete(permit.owner, permit.id)
