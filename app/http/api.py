"""The application: its routes, and the health checks."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Depends, FastAPI
from pydantic import BaseModel
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from app.http import (
    admin,
    analyses,
    boards,
    conversations,
    datasets,
    definitions,
    forecasts,
    mcp,
    members,
    models,
    people,
    predictions,
    previews,
    reports,
    results,
    runs,
    schedules,
    signin,
    tokens,
    versions,
)
from app.http.access import Access
from app.http.calls import TheService
from app.http.gate import Gate
from app.http.page import router as page
from app.http.problems import documented, handle_errors
from app.http.queries import refuse_unknown_fields
from app.http.trail import Trail
from app.http.voices import WAY_HEADER, documented_voice
from app.service.service import Service
from app.store.database import schema_version
from app.store.errors import DiskFull, Unavailable

health = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@health.get("/healthz", summary="Whether the process is alive")
async def alive() -> Health:
    return Health()


@health.get("/readyz", summary="Whether it can accept runs", responses=documented(503))
async def ready(service: TheService) -> Health:
    try:
        service.runs.check_ready()
    except DiskFull as error:  # probes expect a 503
        raise Unavailable(error.message) from None
    await service.database.read(schema_version)
    return Health()


def application(service: Service, access: Access) -> ASGIApp:
    app = FastAPI(
        title="dsstar",
        version=version("dsstar"),
        summary="Ask a question about data files; get a checked answer and its execution path.",
        docs_url=None,  # the page serves one that needs no internet
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # its own would export addresses and errors
    )
    app.state.service, app.state.access = service, access
    handle_errors(app)
    shared_fields = [Depends(refuse_unknown_fields), Depends(documented_voice)]
    app.include_router(health, dependencies=shared_fields)
    for router in (
        runs.router,
        results.router,
        datasets.router,
        versions.router,
        previews.router,
        analyses.router,
        schedules.router,
        boards.router,
        reports.router,
        models.router,
        predictions.router,
        forecasts.router,
        definitions.router,
        conversations.router,
        members.router,
        tokens.router,
        people.router,
        admin.router,
    ):
        app.include_router(router, dependencies=shared_fields, responses=documented(401, 403, 422, 503))
    app.include_router(signin.router)
    app.router.routes += mcp.routes()
    app.include_router(page)

    shared = CORSMiddleware(
        app,
        allow_origins=access.origins,
        allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
        allow_headers=[
            "Authorization",
            "Content-Type",
            "Idempotency-Key",
            "If-None-Match",
            "Last-Event-ID",
            "traceparent",
            WAY_HEADER,
        ],
        expose_headers=[
            "Content-Disposition",
            "Location",
            "Retry-After",
            "X-DSStar-Notes",
            "X-DSStar-Status",
            "X-DSStar-Result",
            "ETag",
        ],
    )
    return Gate(shared, access, service.telemetry, Trail(service))
