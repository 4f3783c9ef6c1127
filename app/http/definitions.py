"""`/v1/datasets/{id}/definitions`: what everyone who asks about a data set shares."""

import asyncio
import itertools
from datetime import datetime
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, ValidationError

from app.definitions import file
from app.definitions.content import Content, Wording, standing
from app.http import calls
from app.http.bodies import documented_body, raw_body, received
from app.http.calls import Cursor, Limit, Name, Page, TheService
from app.http.permits import EditDataset, ViewDataset
from app.http.problems import documented
from app.http.voices import TheVoice
from app.service.definitions import content_of, find
from app.service.permissions import Permit
from app.service.saving import of_run
from app.service.service import Service
from app.store import definitions, ids
from app.store.errors import Conflict
from executors.record import DefinitionKind
from workbench.errors import DSStarError, InputError
from workbench.lake.comments import comments_on
from workbench.messages.message import verbatim

router = APIRouter(prefix="/v1/datasets/{dataset_id}/definitions", tags=["definitions"])

YAML = "application/yaml"
A_FILE = {YAML: {"schema": {"type": "object"}, "example": "version: 1\ndefinitions:\n- text: Leave out test orders.\n"}}


class DefinitionRequest(Wording):
    run: Name | None = Field(default=None, description="The ID of a run on this data set, to approve its analysis")


class Said(Wording):
    kind: DefinitionKind
    script: str | None = Field(default=None, description="Of an approved analysis, whose question is `text`")

    @classmethod
    def of(cls, content: Content) -> "Said":
        said = cls(kind=content.kind, **{name: getattr(content, name) for name in Wording.model_fields})
        if content.analysis:
            said.text, said.script = content.analysis.question, content.analysis.script
        return said


class Definition(Said):
    id: str
    author: str | None = Field(default=None, description="Of its latest change; null for a database's comment")
    changed: datetime | None = None
    outdated: bool = Field(
        default=False, description="An analysis that was approved under other definitions, and is not replayed"
    )


class Definitions(BaseModel):
    items: list[Definition] = Field(description="The oldest first, and then a database's comments")
    notes: list[str] = Field(default=[], description="Why comments are missing, if they are")


class Change(BaseModel):
    id: str
    definition: str
    action: Literal["added", "changed", "removed"]
    author: str
    created: datetime
    before: Said | None
    after: Said | None


@router.get("", summary="List a data set's definitions", responses=documented(404))
async def list_definitions(service: TheService, permit: ViewDataset, voice: TheVoice) -> Definitions:
    listed = Definitions(items=await _own(service, permit))
    try:
        listed.items += await _comments(service, permit)
    except DSStarError as error:  # the others can be read and changed all the same
        listed.notes.append(voice.say(error.message))
    return listed


@router.post(
    "",
    summary="Add a definition, or approve an analysis",
    status_code=201,
    responses=documented(400, 404, 409, 413, 415, 507),
    openapi_extra=documented_body(DefinitionRequest, {"text": "Net revenue is sales less returns."}, None),
)
async def add(request: Request, service: TheService, permit: EditDataset) -> Definition:
    """Every later question on this data set is held to it, whoever asks."""
    async with received(request, service, DefinitionRequest) as (body, _):
        words = body.model_dump(exclude={"run"}, exclude_defaults=True)
    if body.run and words:
        raise InputError("definitions-run-alone")
    content = await _approved(service, permit, body.run) if body.run else _content(words)
    return await _one(service, permit, await service.data.definitions.put(permit.scope, permit.caller.id, content))


@router.get("/history", summary="List the changes to them", response_model=Page[Change], responses=documented(404))
async def history(service: TheService, permit: ViewDataset, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    found = await service.database.read(definitions.history, permit.scope, cursor, limit + 1)
    names = await _names(service, [each.author for each in found])
    return calls.paged([_change(each, names) for each in found], limit)


@router.get(
    "/file",
    summary="Download them as one YAML file",
    response_class=Response,
    responses={200: {"content": A_FILE}, **documented(404)},
)
async def download(service: TheService, permit: ViewDataset) -> Response:
    contents = list((await service.data.definitions.agreed(permit.scope)).contents.values())
    headers = calls.download_headers("definitions.yaml") | {"Content-Type": YAML}
    return Response(await asyncio.to_thread(file.written, contents), headers=headers)


@router.put(
    "/file",
    summary="Replace them with those of a YAML file",
    responses=documented(400, 404, 413, 507),
    openapi_extra={"requestBody": {"required": True, "content": A_FILE}},
)
async def replace(request: Request, service: TheService, permit: EditDataset) -> Definitions:
    """Those that the file lacks are removed, and stay in the history. A file with a fault changes nothing."""
    limits = service.settings.limits
    contents = await asyncio.to_thread(file.parsed, await raw_body(request, limits), limits)
    await service.data.definitions.replace(permit.scope, permit.caller.id, contents)
    return Definitions(items=await _own(service, permit))


@router.patch(
    "/{definition_id}",
    summary="Change a definition, or approve an analysis again",
    responses=documented(400, 404, 409, 413, 415, 507),
    openapi_extra=documented_body(Wording, {"text": "Sales less returns and discounts."}, None),
)
async def change(request: Request, service: TheService, permit: EditDataset, definition_id: str) -> Definition:
    """A field that is left out stays. With no field, an analysis is approved under today's definitions."""
    earlier = content_of(find(await service.data.definitions.stored(permit.scope), definition_id).body)
    async with received(request, service, Wording) as (body, _):
        content = _content(dict(earlier) | body.model_dump(exclude_unset=True))
    await service.data.definitions.put(permit.scope, permit.caller.id, content, definition_id)
    return await _one(service, permit, definition_id)


@router.delete("/{definition_id}", summary="Remove a definition", status_code=204, responses=documented(404))
async def remove(service: TheService, permit: EditDataset, definition_id: str) -> None:
    await service.data.definitions.remove(permit.scope, permit.caller.id, definition_id)


def _content(fields: dict[str, Any]) -> Content:
    try:
        return Content(**fields)
    except ValidationError as error:
        raise InputError("definitions-wrong", problems=verbatim(file.problems(error))) from None


async def _approved(service: Service, permit: Permit, run_id: str) -> Content:
    run = await service.permissions.require(permit.caller, "run", run_id)
    if run.result_only or (await service.data.of_run(run.owner, run_id, stored=False)).scope != permit.scope:
        raise Conflict("definitions-other-data")
    saved, _ = await of_run(service, permit.caller.id, run_id)
    return Content(analysis=saved)


async def _one(service: Service, permit: Permit, definition: str) -> Definition:
    return find(await _own(service, permit), definition)


async def _own(service: Service, permit: Permit) -> list[Definition]:
    stored = await service.data.definitions.stored(permit.scope)
    names = await _names(service, [each.author for each in stored])
    return await asyncio.to_thread(_listed, stored, names)


async def _comments(service: Service, permit: Permit) -> list[Definition]:
    source = await service.data.of_dataset(permit.caller.id, permit.id)
    with service.data.workspace(permit.caller.id, source, "none") as workspace:
        if not workspace.source.places.databases:
            return []
        lake = await workspace.source.lake()
    return [
        Definition.model_construct(id=each.subject, kind="column", table=each.table, column=each.column, text=each.text)
        for each in itertools.islice(comments_on(lake, lake.tables), service.settings.limits.max_definitions)
    ]


async def _names(service: Service, people: list[str]) -> dict[str, str]:
    described = await service.database.read(service.permissions.people.described, list(set(people)))
    return {person: each.display for person, each in described.items()}


def _listed(stored: list[definitions.Stored], names: dict[str, str]) -> list[Definition]:
    now = standing(content_of(each.body) for each in stored)
    return [
        Definition(
            **dict(Said.of(content_of(each.body))),
            id=each.id,
            author=names[each.author],
            changed=ids.created(each.change),
            outdated=content_of(each.body).approved_under not in (None, now),
        )
        for each in stored
    ]


def _change(change: definitions.Change, names: dict[str, str]) -> Change:
    before, after = (Said.of(content_of(body)) if body else None for body in (change.earlier, change.later))
    return Change(
        id=change.id,
        definition=change.definition,
        action="added" if before is None else "removed" if after is None else "changed",
        author=names[change.author],
        created=ids.created(change.id),
        before=before,
        after=after,
    )
