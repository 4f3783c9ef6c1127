"""Every error as an RFC 9457 problem document that names the cause and the next step."""

import errno
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.store.errors import Busy, Conflict, DiskFull, NotFound, TooLarge, Unavailable
from workbench.errors import DSStarError, InputError

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 5
STATUSES: dict[type[Exception], int] = {
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    InputError: 422,
    Busy: 429,
    DiskFull: 507,
    DSStarError: 503,
}
ADVICE = {404: "There is no such address. /docs lists them all.", 405: "This address does not take that method."}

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


def problem_of(error: Exception) -> Response:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        error = DiskFull()
    if isinstance(error, HTTPException):
        return problem(error.status_code, ADVICE.get(error.status_code, error.detail), error.headers)
    if isinstance(error, RequestValidationError):
        return problem(422, explain(error.errors()))
    if isinstance(error, ClientDisconnect):
        return problem(400, "The request ended before its body did. Send it again.")
    if isinstance(error, DSStarError):
        if isinstance(error, Unavailable):
            log.warning(str(error))
        return problem(next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error))
    log.error("A request broke", exc_info=error)
    return problem(500, "The server failed. Its log has the cause; try again, and report it if it stays.")


def explain(errors: Sequence[Any]) -> str:
    """Which fields are wrong, without quoting what was sent."""
    problems = (f"`{'.'.join(map(str, error['loc']))[:80] or 'body'}`: {error['msg']}" for error in errors[:10])
    return f"The request is not valid. {'; '.join(problems)}. See /docs."


def handle_errors(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> Response:
        return problem_of(error)

    for kind in (HTTPException, RequestValidationError, ClientDisconnect, DSStarError, OSError, Exception):
        app.add_exception_handler(kind, handle)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """These errors, for the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}
