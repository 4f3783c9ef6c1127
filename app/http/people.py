"""`/v1/me` and `/v1/people`: who the caller is, and with whom they can share."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.http.admin import Amount
from app.http.calls import NO_CONTROLS, Owner, TheService
from app.http.voices import TheVoice
from app.service.budgets import Budget, span
from app.service.people import GROUP, LEFT_OUT, SIGNED_IN, Who
from app.store import audit, people
from app.store.database import Connection

router = APIRouter(prefix="/v1", tags=["sharing"])

MOST_FOUND = 20


class Me(Who):
    signed_in: bool = Field(description="With the provider, not with a key")
    alone: bool = Field(description="The server has neither keys nor sign-in, so there is nobody to share with")
    admin: bool
    groups: list[str]
    notes: list[str]
    today: Amount
    month: Amount
    budget: Budget


class Found(BaseModel):
    items: list[Who]


@router.get("/me", summary="See who you are, and what you have spent")
async def me(service: TheService, person: Owner, voice: TheVoice) -> Me:
    known, budgets = service.permissions.people, service.jobs.budgets

    def described(connection: Connection) -> Me:
        groups = people.groups_of(connection, person)
        return Me(
            **dict(known.described(connection, [person])[person]),
            signed_in=person.startswith(SIGNED_IN),
            alone=known.is_alone,
            admin=known.is_admin(connection, person),
            groups=[group for group in groups if group != LEFT_OUT],
            notes=[voice("signin-groups-left-out")] if LEFT_OUT in groups else [],
            today=Amount.of(audit.spent_by(connection, person, span("day")[0]), budgets),
            month=Amount.of(audit.spent_by(connection, person, span("month")[0]), budgets),
            budget=budgets.of(connection, person),
        )

    return await service.database.read(described)


@router.get("/people", summary="Find someone to share with")
async def find(
    service: TheService,
    person: Owner,
    search: Annotated[str, Query(max_length=200, pattern=NO_CONTROLS, description="Part of a name or address")] = "",
) -> Found:
    """Among those who have signed in, the keys, and your own groups."""
    known = service.permissions.people

    def found(connection: Connection) -> list[Who]:
        groups = [group for group in people.groups_of(connection, person) if group.startswith(GROUP)]
        named = [name for name in (*known.keys, *groups) if search.lower() in name.lower()]
        ids = [each for each in (*people.search(connection, search, MOST_FOUND), *named) if each != person]
        return list(known.described(connection, ids[:MOST_FOUND]).values())

    return Found(items=await service.database.read(found))
