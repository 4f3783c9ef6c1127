"""`/v1/reports`: an open question becomes a cited report. A report is a run, and `/v1/runs` follows and stops it."""

import asyncio
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response

from app.http import calls, results
from app.http.bodies import JSON, documented_body
from app.http.calls import Cursor, Limit, Owner, Page, TheCaller, TheService
from app.http.problems import documented
from app.http.runs import QuestionRequest
from app.http.submitting import RESPONSES, Submission
from app.service.permissions import Permit
from app.store import runs
from app.store.errors import NotFound
from app.store.runs import RunSummary
from executors.record import Run
from workbench.pages.findings import alone

router = APIRouter(prefix="/v1/reports", tags=["reports"])

QUESTION = "What drives our sales?"


async def _report(request: Request, service: TheService, caller: TheCaller, report_id: str) -> Permit:
    return await results.permit_of_kind(request, service, caller, report_id, "report")


Report = Annotated[Permit, Depends(_report)]


@router.post(
    "",
    summary="Write a report",
    response_model=Run,
    responses=RESPONSES,
    openapi_extra=documented_body(
        QuestionRequest, {"query": QUESTION, "dataset": calls.EXAMPLE_ID}, {"query": QUESTION}
    ),
)
async def write(submission: Annotated[Submission, Depends()]) -> Response:
    """Its `value` has the claims and the findings; its artifacts are the report's files, and each finding's run."""
    return await submission.submit("report", QuestionRequest)


@router.get("", summary="List reports", response_model=Page[RunSummary])
async def list_reports(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    return calls.paged(await service.database.read(runs.page, owner, cursor, limit + 1, kind="report"), limit)


@router.get(
    "/{report_id}",
    summary="Read a report",
    response_model=Run,
    responses=results.A_FILE | documented(404),
)
async def read(service: TheService, report: Report, format: Literal["json", "html", "md"] = "json") -> Response:
    """As its run, or as one file that carries its charts."""
    if format == "json":
        return Response(await service.runs.read(report), media_type=JSON)
    if format == "html":
        return await results.download(service, report.owner, report.id, "report.html")
    files = await results.artifacts_of(service, report.owner, report.id)
    return Response(await asyncio.to_thread(_markdown, files), headers=calls.download_headers("report.md"))


def _markdown(files: dict[str, Path]) -> str:
    try:
        return alone(files["report.md"].read_text("utf-8"), lambda name: files[name].read_bytes())
    except (KeyError, FileNotFoundError):
        raise NotFound("missing-artifact") from None


@router.delete("/{report_id}", summary="Remove a report", status_code=204, responses=documented(404))
async def delete(service: TheService, report: Report) -> None:
    await results.delete(service, report)
