"""For DSSTAR_ADMINS: the audit trail, what each person has spent, their budgets, and shutting someone out."""

import json
from datetime import date, datetime, time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from app.http import calls, trail
from app.http.bodies import documented_body, received
from app.http.calls import Cursor, Limit, Name, Owner, Page, TheService
from app.http.members import MemberName
from app.http.problems import documented
from app.service.budgets import Budget, Budgets, span
from app.service.people import People
from app.service.service import Service
from app.store import audit, datasets, ids, people
from app.store.audit import Spent
from app.store.database import Connection
from app.store.errors import Forbidden
from workbench.errors import InputError


async def _admin(service: TheService, person: Owner) -> None:
    if not await service.database.read(service.permissions.people.is_admin, person):
        raise Forbidden("admin-only")


router = APIRouter(prefix="/v1", tags=["administration"], dependencies=[Depends(_admin)])

Action = Literal[
    "ask",
    "view",
    "download",
    "create",
    "change",
    "delete",
    "share",
    "unshare",
    "publish",
    "unpublish",
    "make-token",
    "revoke-token",
    "sign-in",
    "set-budget",
    "shut-out",
]
Day = Annotated[date, Field(ge=date(2000, 1, 1), le=date(3000, 1, 1))]


class Entry(BaseModel):
    id: str
    time: datetime
    person: str = Field(description="A key's name, or a subject")
    display: str = Field(description="That person, for people to read")
    action: Action
    dataset: str | None
    dataset_name: str | None = Field(description="Of an upload, while it is there")
    kind: str | None = Field(default=None, description="Of `thing`")
    thing: str | None = Field(default=None, description="The ID of what was made, changed, shared or read")
    call: str | None = Field(default=None, description="The method and route")
    query: str | None = Field(default=None, description="What was asked, if DSSTAR_ADMINS was set then")
    version: int | None = Field(default=None, description="Of the data set that was asked about")
    file: str | None = None
    member: str | None = Field(default=None, description="With whom it was shared, or whose budget or access it was")
    member_display: str | None = Field(description="That member, for people to read")
    role: str | None = None
    budget: dict[str, float | None] | None = None
    token: str | None = Field(default=None, description="The ID of the read-only token; `person` made it")
    input_tokens: int
    output_tokens: int
    cost: float | None = Field(description="Where prices are set")


class Amount(BaseModel):
    runs: int
    input_tokens: int
    output_tokens: int
    tokens: int
    cost: float | None = Field(description="Where prices are set")

    @classmethod
    def of(cls, spent: Spent, budgets: Budgets) -> "Amount":
        cost = None if budgets.cost(0, 0) is None and not spent.cost else spent.cost
        return Amount.model_validate(spent._asdict() | {"cost": cost, "tokens": spent.tokens})


class Spender(Amount):
    person: str = Field(description="A key's name, or a subject")
    display: str
    today: Amount
    budget: Budget
    own: dict[str, int | float | None] = Field(description="The fields of `budget` that were set for this person")


class Usage(BaseModel):
    since: date
    until: date
    total: Amount
    budget: Budget = Field(description="Of each person who has none of their own")
    items: list[Spender] = Field(description="Whoever spent the most tokens first")


@router.get("/audit", summary="Read the audit trail", response_model=Page[Entry], responses=documented(409))
async def read_audit(
    service: TheService,
    limit: Limit = 100,
    cursor: Cursor = None,
    person: Name | None = None,
    action: Action | None = None,
    dataset: Name | None = None,
    since: Day | None = None,
) -> dict[str, Any]:
    """Nobody can change or delete an entry. It outlasts what it is about, and holds no cell's value."""
    known, start = service.permissions.people, datetime.combine(since, time()).timestamp() if since else None

    def entries(connection: Connection) -> list[Entry]:
        who = _once_known(connection, known, person) if person else None
        found = audit.page(connection, start, cursor, limit + 1, person=who, action=action, dataset=dataset)
        return _entries(connection, known, found)

    return calls.paged(await service.database.read(entries), limit)


@router.get("/usage", summary="See what each person has spent")
async def usage(
    service: TheService,
    since: Annotated[Day | None, Query(description="By default, the first of this month")] = None,
    until: Annotated[Day | None, Query(description="The last day that counts; by default, today")] = None,
) -> Usage:
    since, until = since or span("month")[0], until or date.today()
    if since > until:
        raise InputError("admin-days-reversed")
    return await service.database.read(_usage, service, since, until)


@router.put(
    "/people/{name:path}/budget",
    summary="Give someone a budget of their own",
    responses=documented(400, 409, 413, 415, 507),
    openapi_extra=documented_body(Budget, {"monthly_tokens": 5_000_000}, None),
)
async def set_budget(request: Request, service: TheService, name: MemberName) -> Budget:
    """A field that is left out follows the server's setting, so `{}` takes it all back; null is no limit."""
    budgets = service.jobs.budgets
    async with received(request, service, Budget) as (own, _):
        if own.has_costs and budgets.cost(0, 0) is None:
            raise InputError("admin-no-prices")
    person = await service.database.read(service.permissions.people.find, name, groups=False)
    await service.database.write(audit.set_budget, person, own.model_dump_json(exclude_unset=True))
    trail.note(request, "set-budget", member=await _name_of(service, person), budget=own.model_dump(exclude_unset=True))
    return await service.database.read(budgets.of, person)


@router.delete("/people/{name:path}/access", summary="Shut someone out", status_code=204, responses=documented(409))
async def shut_out(request: Request, service: TheService, name: MemberName) -> None:
    """Ends their sessions, groups and read-only tokens, and every share with them. Disable their account first."""
    person = await service.database.read(_once_known, service.permissions.people, name)
    with service.reserve.spent():
        await service.database.write(people.shut_out, person)
        await service.runs.stop_unpermitted()
    trail.note(request, "shut-out", member=await _name_of(service, person))


async def _name_of(service: Service, person: str) -> str:
    """One that lasts, which an e-mail address does not."""
    return (await service.database.read(service.permissions.people.described, [person]))[person].name


def _once_known(connection: Connection, known: People, name: str) -> str:
    """A key that has been taken out of the settings is still in the trail."""
    if audit.page(connection, None, None, 1, person=name):
        return name
    return known.find(connection, name, groups=False)


def _entries(connection: Connection, known: People, found: list[audit.Entry]) -> list[Entry]:
    members = {name: known.id_of(name) for entry in found if (name := entry.details.get("member"))}
    described = known.described(connection, {*(entry.person for entry in found), *members.values()})
    shown = {name: described[each].display for name, each in members.items() if described[each].name == name}
    names = datasets.names(connection, list({entry.dataset for entry in found if entry.dataset}))
    return [
        Entry(
            **entry.details | entry._replace(person=described[entry.person].name)._asdict(),
            time=ids.created(entry.id),
            display=described[entry.person].display,
            member_display=shown.get(entry.details.get("member"), entry.details.get("member")),
            dataset_name=names.get(entry.dataset or ""),
        )
        for entry in found
    ]


def _usage(connection: Connection, service: Service, since: date, until: date) -> Usage:
    budgets, own = service.jobs.budgets, audit.budgets(connection)
    spent = dict.fromkeys(own, Spent()) | audit.spent_by_each(connection, since, until)
    today = audit.spent_by_each(connection, date.today(), date.today())
    items = [
        Spender(
            **dict(Amount.of(spent[person], budgets)),
            person=who.name,
            display=who.display,
            today=Amount.of(today.get(person, Spent()), budgets),
            budget=budgets.with_own(own.get(person)),
            own=json.loads(own.get(person, "{}")),
        )
        for person, who in service.permissions.people.described(connection, spent).items()
    ]
    items.sort(key=lambda each: (-each.tokens, each.display))
    total = Spent._make(map(sum, zip(Spent(), *spent.values(), strict=True)))
    return Usage(since=since, until=until, total=Amount.of(total, budgets), budget=budgets.usual, items=items)
