"""`…/members` and `…/publication`: with whom a thing is shared, and which results they see without its data."""

import contextlib
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request
from pydantic import BaseModel, ConfigDict, Field

from app.http import trail
from app.http.bodies import documented_body, received
from app.http.calls import NO_CONTROLS, TheService
from app.http.permits import may
from app.http.problems import documented
from app.service.people import SIGNED_IN, People, Who
from app.service.permissions import Permissions, Permit, Role
from app.store import ids, runs, sharing
from app.store.database import Connection
from app.store.errors import Conflict, NotFound
from app.store.sharing import Kind, MemberRole
from workbench.errors import InputError

router = APIRouter(prefix="/v1", tags=["sharing"], responses=documented(404))

PLURALS: dict[Kind, str] = {
    "dataset": "datasets",
    "conversation": "conversations",
    "run": "runs",
    "analysis": "analyses",
    "board": "boards",
}
MemberName = Annotated[
    str,
    Path(
        min_length=1,
        max_length=300,
        pattern=NO_CONTROLS,
        description="A key's name, a person's subject or e-mail address, or `group:ID`",
    ),
]


class Sharing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    role: MemberRole


class Member(Who):
    role: MemberRole
    pending: bool = Field(description="Nobody has signed in with this subject yet. Check it, if someone should have")


class Members(BaseModel):
    owner: Who | None = Field(description="Null for a data set of the server that is for all")
    role: Role = Field(description="The caller's")
    items: list[Member]


class Publication(BaseModel):
    published: bool


def address_of(kind: Kind) -> str:
    return f"/{PLURALS[kind]}/{{{kind}_id}}"


def _add_members(kind: Kind) -> None:
    address, viewer, owner = f"{address_of(kind)}/members", Depends(may(kind, "viewer")), Depends(may(kind, "owner"))

    @router.get(address, summary="List those with whom it is shared")
    async def list_members(service: TheService, permit: Annotated[Permit, viewer]) -> Members:
        return await service.database.read(_members, service.permissions.people, permit)

    @router.put(
        address + "/{name:path}",
        summary="Share it, or change a role",
        responses=documented(400, 409, 413, 415, 507),
        openapi_extra=documented_body(Sharing, {"role": "viewer"}, None),
    )
    async def share(
        request: Request, service: TheService, permit: Annotated[Permit, owner], name: MemberName
    ) -> Member:
        async with received(request, service, Sharing) as (body, _):
            member = await service.database.write(_share, service.permissions, permit, name.strip(), body.role)
        trail.note(request, "share", member=member.name, role=member.role)
        return member

    @router.delete(address + "/{name:path}", summary="End a share", status_code=204, responses=documented(409))
    async def unshare(
        request: Request, service: TheService, permit: Annotated[Permit, viewer], name: MemberName
    ) -> None:
        """It acts at once. A member may end their own."""
        with service.reserve.spent():
            member = await service.database.write(_unshare, service.permissions, permit, name.strip())
            if kind == "dataset":
                await service.runs.stop_unpermitted(permit.id)
        trail.note(request, "unshare", member=member.name)


def _add_publication(kind: Kind) -> None:
    address, owner = f"{address_of(kind)}/publication", Depends(may(kind, "owner"))

    @router.get(address, summary="See whether its result is published")
    async def is_published(service: TheService, permit: Annotated[Permit, owner]) -> Publication:
        return Publication(published=await service.database.read(sharing.is_published, permit.id))

    @router.put(address, summary="Publish its result", responses=documented(409, 507))
    async def publish(request: Request, service: TheService, permit: Annotated[Permit, owner]) -> Publication:
        """Those with whom it is shared then see the result, even if they may not see the data set. Nobody else does."""
        await service.database.write(_publish, service.permissions, permit)
        trail.note(request, "publish")
        return Publication(published=True)

    @router.delete(address, summary="Stop publishing its result", status_code=204)
    async def unpublish(request: Request, service: TheService, permit: Annotated[Permit, owner]) -> None:
        with service.reserve.spent():
            await service.database.write(sharing.unpublish, permit.id)
        trail.note(request, "unpublish")


def _key(permit: Permit) -> str:
    return permit.scope or permit.id


def _is_for_all(permit: Permit) -> bool:
    return permit.kind == "dataset" and not ids.is_id(permit.id) and permit.scope == permit.id


def _described(connection: Connection, people: People, stored: list[sharing.Member]) -> list[Member]:
    known = people.described(connection, [each.member for each in stored])
    members = []
    for member, name, role in stored:
        pending = member.startswith(SIGNED_IN) and known[member].name == member
        who = Who(name=name, display=name) if pending else known[member]
        members.append(Member(**dict(who), role=role, pending=pending))
    return members


def _members(connection: Connection, people: People, permit: Permit) -> Members:
    owner = None if _is_for_all(permit) else people.described(connection, [permit.owner])[permit.owner]
    items = _described(connection, people, sharing.members(connection, permit.kind, _key(permit)))
    return Members(owner=owner, role=permit.role, items=items)


def _share(connection: Connection, permissions: Permissions, permit: Permit, name: str, role: MemberRole) -> Member:
    permissions.decide(connection, permit.caller, permit.kind, permit.id, "owner")  # it may have been deleted meanwhile
    member = sharing.Member(permissions.people.find(connection, name), name, role)
    if member.member == permit.owner and not _is_for_all(permit):
        raise Conflict("sharing-with-owner")
    sharing.share(connection, permit.kind, _key(permit), member)
    return _described(connection, permissions.people, [member])[0]


def _unshare(connection: Connection, permissions: Permissions, permit: Permit, name: str) -> Member:
    """By the name that the list shows, which works too for a key that the server no longer has."""
    people, stored = permissions.people, sharing.members(connection, permit.kind, _key(permit))
    listed = dict(zip((each.member for each in stored), _described(connection, people, stored), strict=True))
    member = next((each for each in listed if listed[each].name == name), None)
    with contextlib.suppress(InputError):
        member = member or people.find(connection, name)
    if member != permit.caller.id or _is_for_all(permit):
        permissions.decide(connection, permit.caller, permit.kind, permit.id, "owner")
    if member not in listed:
        raise NotFound("sharing-no-member", name=name)
    sharing.unshare(connection, permit.kind, _key(permit), member)
    return listed[member]


def _publish(connection: Connection, permissions: Permissions, permit: Permit) -> None:
    if permit.dataset:
        permissions.decide(connection, permit.caller, "dataset", permit.dataset)
    if permit.kind == "run":
        run = runs.summary(connection, permit.owner, permit.id)
        if run.kind == "model" or run.status not in ("verified", "unverified"):
            raise Conflict("sharing-nothing-to-publish")
    sharing.publish(connection, permit.id)


for _kind in PLURALS:
    if _kind != "run":
        _add_members(_kind)
    if _kind in ("run", "analysis"):
        _add_publication(_kind)
