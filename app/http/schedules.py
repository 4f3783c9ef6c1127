"""`/v1/analyses/{id}/schedules`: replays that happen by themselves, their history, and their alerts."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from app.http import calls
from app.http.bodies import documented_body, fields_of
from app.http.calls import Cursor, Limit, Owner, Page, TheService
from app.http.permits import OwnAnalysis, ViewAnalysis
from app.http.problems import documented
from app.service.permissions import Permit
from app.service.schedules.alerts import delivery
from app.service.schedules.clock import plan_of
from app.service.schedules.records import Firing, Plan, Standing, StoredFiring, at
from app.service.service import Service
from app.store import analyses, ids, schedules
from app.store.errors import Forbidden
from app.store.schedules import Row

router = APIRouter(prefix="/v1", tags=["schedules"], responses=documented(404))

SCHEDULES = "/analyses/{analysis_id}/schedules"
SCHEDULE = SCHEDULES + "/{schedule_id}"
A_PLAN = documented_body(Plan, {"cron": "0 8 * * 1-5"}, None)


class Schedule(Plan):
    id: str
    analysis: str
    created: datetime
    next: datetime | None = Field(description="When its cron is next due")
    problems: list[str] = Field(description="Those of its last firing")


class Target(BaseModel):
    name: str


@router.get("/alert-targets", summary="List the webhooks that the operator named")
async def targets(service: TheService, owner: Owner) -> Page[Target]:
    return Page(items=[Target(name=name) for name in service.alerts.targets(owner)], next=None)


@router.post(
    SCHEDULES,
    summary="Schedule an analysis",
    status_code=201,
    responses=documented(400, 409, 413, 415),
    openapi_extra=A_PLAN,
)
async def create(request: Request, service: TheService, permit: OwnAnalysis, response: Response) -> Schedule:
    """By `cron`, `on_change`, or both."""
    kept = await service.database.read(analyses.find, permit.owner, permit.id)
    row = await service.schedules.create(kept, await fields_of(request, service, Plan))
    response.headers["Location"] = f"/v1/analyses/{kept.id}/schedules/{row.id}"
    return _schedule(row)


@router.get(SCHEDULES, summary="List an analysis's schedules")
async def list_schedules(service: TheService, permit: ViewAnalysis) -> Page[Schedule]:
    _require_data(permit)
    return Page(items=list(map(_schedule, await service.database.read(schedules.of_analysis, permit.id))), next=None)


@router.get(SCHEDULE, summary="Read a schedule")
async def read(service: TheService, permit: ViewAnalysis, schedule_id: str) -> Schedule:
    return _schedule(await _row(service, permit, schedule_id))


@router.patch(
    SCHEDULE, summary="Change, pause or resume a schedule", responses=documented(400, 413, 415), openapi_extra=A_PLAN
)
async def change(request: Request, service: TheService, permit: OwnAnalysis, schedule_id: str) -> Schedule:
    """What is not given stays."""
    given, row = await fields_of(request, service, Plan), await _row(service, permit, schedule_id)
    plan = plan_of(row).model_copy(update=given.model_dump(exclude_unset=True))
    kept = await service.database.read(analyses.find, permit.owner, permit.id)
    return _schedule(await service.schedules.change(row, kept, plan))


@router.delete(SCHEDULE, summary="Remove a schedule, with its history", status_code=204)
async def delete(service: TheService, permit: OwnAnalysis, schedule_id: str) -> None:
    with service.reserve.spent():
        await service.database.write(schedules.delete, (await _row(service, permit, schedule_id)).id)
        await service.database.scrub()


@router.post(f"{SCHEDULE}/firings", summary="Fire a schedule now", status_code=202)
async def fire(service: TheService, permit: OwnAnalysis, schedule_id: str) -> Firing:
    return await service.schedules.fire_now(await _row(service, permit, schedule_id))


@router.get(f"{SCHEDULE}/firings", summary="List a schedule's results", response_model=Page[Firing])
async def history(
    service: TheService, permit: ViewAnalysis, schedule_id: str, limit: Limit = 50, cursor: Cursor = None
) -> dict[str, Any]:
    """Others than its owner get those on the data set that the analysis has now."""
    row = await _row(service, permit, schedule_id)
    bodies = await service.database.read(schedules.firings, row.id, cursor, limit + 1)
    found = {firing.id: firing for firing in (StoredFiring.model_validate_json(body).firing for body in bodies)}
    for alert in await service.database.read(schedules.alerts_of, list(found)):
        found[alert.firing].alerts.append(delivery(alert))
    page = calls.paged(list(found.values()), limit)
    return page | {
        "items": [each for each in page["items"] if permit.role == "owner" or each.dataset == permit.dataset]
    }


def _require_data(permit: Permit) -> None:
    if permit.result_only:
        raise Forbidden("sharing-data-not-shared")


async def _row(service: Service, permit: Permit, schedule: str) -> Row:
    _require_data(permit)
    return await service.database.read(schedules.find, schedule, permit.id)


def _schedule(row: Row) -> Schedule:
    return Schedule(
        **dict(plan_of(row)),
        id=row.id,
        analysis=row.analysis,
        created=ids.created(row.id),
        next=None if row.due is None else at(row.due),
        problems=Standing.model_validate_json(row.alerted).problems,
    )
