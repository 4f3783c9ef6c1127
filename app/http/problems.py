"""Every error as an RFC 9457 problem document that names the cause and the next step."""

import logging
import math
import time
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.http.voices import voice_of
from app.store.errors import (
    Busy,
    Conflict,
    DiskFull,
    Forbidden,
    Malformed,
    NotFound,
    OverBudget,
    TooLarge,
    Unauthorized,
    Unavailable,
    Unsupported,
    is_disk_full,
)
from workbench.errors import DSStarError, InputError
from workbench.messages.message import Message, message, sentences, verbatim
from workbench.messages.voice import Voice

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 5
STATUSES: dict[type[Exception], int] = {
    Malformed: 400,
    Unauthorized: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    Unsupported: 415,
    InputError: 422,
    Busy: 429,
    DiskFull: 507,
    DSStarError: 503,
}
ADVICE = {404: "missing-address", 405: "http-wrong-method"}

log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="The cause, and the next step")


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    detail = detail.encode(errors="replace").decode()
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail).model_dump_json()
    retry = {"Retry-After": str(RETRY_SECONDS)} if status in (429, 503, 507) else {}
    return Response(body, status, {**retry, **(headers or {})}, MEDIA_TYPE)


def problem_of(error: Exception, voice: Voice) -> Response:
    if is_disk_full(error):
        error = DiskFull()
    if isinstance(error, HTTPException):  # the framework's own
        said = message(ADVICE[error.status_code]) if error.status_code in ADVICE else verbatim(error.detail)
        return problem(error.status_code, voice.say(said), error.headers)
    if isinstance(error, RequestValidationError):
        return problem(422, voice.say(explain(error.errors())))
    if isinstance(error, ClientDisconnect):
        return problem(400, voice("http-cut-short"))
    if isinstance(error, OverBudget):
        wait = math.ceil(error.renewed.timestamp() - time.time())
        return problem(429, voice.say(error.message), {"Retry-After": str(max(wait, 1))})
    if isinstance(error, DSStarError):
        if isinstance(error, Unavailable):
            log.warning(str(error))
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        return problem(status, voice.say(error.message), {"WWW-Authenticate": "Bearer"} if status == 401 else None)
    log.error("A request broke", exc_info=error)
    return problem(500, voice("service-broke"))


def explain(errors: Sequence[Any]) -> Message:
    """Which fields are wrong, without quoting what was sent."""
    faults = [
        message("http-field", name=".".join(map(str, one["loc"]))[:80] or "body", kind=one["type"], why=one["msg"])
        for one in errors[:10]
    ]
    return message("http-invalid", faults=sentences(*faults))


def handle_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return problem_of(error, voice_of(request))

    for kind in (HTTPException, RequestValidationError, ClientDisconnect, DSStarError, OSError, Exception):
        app.add_exception_handler(kind, handle)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """These errors, for the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}
