"""`/v1/conversations`: a question with its follow-ups, which is what is shared."""

import contextlib
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.http.calls import Cursor, Limit, Name, Owner, Page, TheCaller, TheService
from app.http.permits import OwnConversation, ViewConversation
from app.http.problems import documented
from app.http.voices import TheVoice
from app.service.permissions import Permissions, Permit, Role
from app.store import conversations, datasets, ids, runs, sharing
from app.store.database import Connection
from app.store.errors import Forbidden, NotFound
from app.store.runs import RunSummary
from executors.record import RunKind, Status
from workbench.messages.voice import Voice

router = APIRouter(prefix="/v1", tags=["runs"])


class ConversationSummary(BaseModel):
    id: str = Field(description="That of its first run")
    query: str = Field(description="Its first question")
    kind: RunKind
    dataset: str | None = Field(description="Of its latest run")
    dataset_name: str | None = Field(description="Null if the data set is gone, or is not shared with the caller")
    status: Status = Field(description="Of its latest run")
    count: int = Field(description="Of its runs")
    latest: str = Field(description="The ID of its latest run")
    created: datetime
    updated: datetime
    role: Role = Field(description="The caller's")
    owner: str | None = Field(description="Who shared it, for people to read; null if it is the caller's")


class Turn(RunSummary):
    asker: str | None = Field(description="For people to read; null if it was the caller")
    dataset_name: str | None = Field(description="Null if the data set is gone, or is not shared with the caller")
    dataset_role: Role | None
    published: bool
    withheld: str | None = Field(description="Why the caller may not read this run")


class Conversation(BaseModel):
    id: str
    role: Role = Field(description="The caller's. An editor may ask follow-ups")
    owner: str | None = Field(description="Who shared it, for people to read; null if it is the caller's")
    runs: list[Turn] = Field(description="The oldest first")


@router.get("/conversations", summary="List conversations")
async def list_conversations(
    service: TheService,
    person: Owner,
    limit: Limit = 50,
    cursor: Cursor = None,
    q: Annotated[Name | None, Query(description="Words that one of its questions has")] = None,
    dataset: Name | None = None,
) -> Page[ConversationSummary]:
    """Your own, and those shared with you, by their latest question."""

    def listed(connection: Connection) -> list[ConversationSummary]:
        found = conversations.page(connection, person, cursor, limit + 1, q, dataset)
        return _summaries(connection, service.permissions, person, found)

    found = await service.database.read(listed)
    return Page(items=found[:limit], next=found[limit - 1].latest if len(found) > limit else None)


@router.get("/conversations/{conversation_id}", summary="List a conversation's runs", responses=documented(404))
async def read(service: TheService, permit: ViewConversation, voice: TheVoice) -> Conversation:
    return await service.database.read(_conversation, service.permissions, permit, voice)


@router.get(
    "/runs/{run_id}/conversation", summary="List the runs of this one's conversation", responses=documented(404)
)
async def of_run(service: TheService, caller: TheCaller, voice: TheVoice, run_id: str) -> Conversation:
    """Someone with whom it is no longer shared gets only the runs that they asked."""

    def found(connection: Connection) -> Conversation:
        permit = service.permissions.conversation_of(connection, caller, run_id)
        return _conversation(connection, service.permissions, permit, voice)

    return await service.database.read(found)


@router.delete(
    "/conversations/{conversation_id}", summary="Remove a conversation", status_code=204, responses=documented(404)
)
async def delete(service: TheService, permit: OwnConversation) -> None:
    """With all its runs, those that its editors asked too."""
    with service.reserve.spent():
        for owner, run in await service.database.read(runs.of_conversation, permit.id):
            with contextlib.suppress(NotFound):
                await service.runs.remove(owner, run.id)
        await service.database.scrub()


def _summaries(
    connection: Connection, permissions: Permissions, person: str, found: list[conversations.Listed]
) -> list[ConversationSummary]:
    shared = [each for each in found if each.owner != person]
    others = permissions.people.described(connection, {each.owner for each in shared})
    roles = sharing.roles_of(connection, person, "conversation", [each.id for each in shared])
    data = _datasets(connection, permissions, person, found)
    return [
        ConversationSummary(
            **{name: value for name, value in each._asdict().items() if name != "owner"},
            owner=others[each.owner].display if each.owner in others else None,
            dataset_name=data[each.dataset][0],
            count=each.runs,
            created=ids.created(each.id),
            updated=ids.created(each.latest),
            role="owner" if each.owner == person else roles.get(each.id, "viewer"),
        )
        for each in found
    ]


def _conversation(connection: Connection, permissions: Permissions, permit: Permit, voice: Voice) -> Conversation:
    found = runs.of_conversation(connection, permit.id)
    others = {permit.owner, *(owner for owner, _ in found)} - {permit.caller.id}
    names = {person: who.display for person, who in permissions.people.described(connection, others).items()}
    data = _datasets(connection, permissions, permit.caller.id, [run for _, run in found])
    turns = []
    for owner, run in found:
        withheld = None
        try:
            permissions.decide(connection, permit.caller, "run", run.id)
        except NotFound:
            continue
        except Forbidden as refusal:
            withheld = voice.say(refusal.message)
        published = sharing.is_published(connection, run.id)
        dataset_name, dataset_role = data[run.dataset]
        turns.append(
            Turn(
                **dict(run),
                asker=names.get(owner),
                dataset_name=dataset_name,
                dataset_role=dataset_role,
                published=published,
                withheld=withheld,
            )
        )
    return Conversation(id=permit.id, role=permit.role, owner=names.get(permit.owner), runs=turns)


def _datasets(
    connection: Connection, permissions: Permissions, person: str, asked: Sequence[conversations.Listed | RunSummary]
) -> dict[str | None, tuple[str | None, Role | None]]:
    """The name of each data set that was asked about, and the person's role in it; neither where they have none."""
    wanted = {each.dataset for each in asked}
    roles = permissions.dataset_roles(connection, person, [dataset for dataset in wanted if dataset])
    names = datasets.names(connection, list(roles))
    return dict.fromkeys(wanted, (None, None)) | {each: (names.get(each, each), role) for each, role in roles.items()}
