"""Who has been given which role on what, and which results are published. `service/permissions.py` judges it."""

from typing import Literal, NamedTuple

from app.store import ids
from app.store.database import Connection, sql

Kind = Literal["dataset", "conversation", "run", "analysis", "board"]
MemberRole = Literal["viewer", "editor"]

# The names under which something can have been shared with :person.
AS_MEMBER = "(SELECT CAST(:person AS TEXT) UNION ALL SELECT team FROM memberships WHERE person = :person)"

_THINGS = {
    "dataset": "SELECT owner, id AS dataset FROM datasets WHERE id = :thing",
    "conversation": "SELECT owner, NULL FROM conversations WHERE id = :thing",
    "run": "SELECT owner, dataset, conversation FROM runs WHERE id = :thing",
    "analysis": "SELECT owner, dataset FROM analyses WHERE id = :thing",
    "board": "SELECT owner, NULL FROM boards WHERE id = :thing",
}


class Thing(NamedTuple):
    owner: str
    dataset: str | None
    conversation: str | None = None


class Member(NamedTuple):
    member: str  # a person's ID, or a group's
    name: str  # as it was given
    role: MemberRole


def find(connection: Connection, kind: Kind, thing: str) -> Thing | None:
    row = sql(connection, _THINGS[kind], thing=thing).first() if ids.is_id(thing) else None
    return Thing(*row) if row else None


def owners_of_datasets(connection: Connection, datasets: list[str]) -> dict[str, str]:
    rows = sql(connection, "SELECT id, owner FROM datasets WHERE id IN :ids", ids=datasets).all() if datasets else []
    return {row.id: row.owner for row in rows}


def roles_of(connection: Connection, person: str, kind: Kind, things: list[str]) -> dict[str, MemberRole]:
    """For each thing, the highest that the person or a group of theirs has been given. `editor` sorts first."""
    statement = f"""SELECT thing, min(role) FROM members
        WHERE kind = :kind AND thing IN :things AND member IN {AS_MEMBER} GROUP BY thing"""
    rows = sql(connection, statement, person=person, kind=kind, things=things).all() if things else []
    return {row[0]: row[1] for row in rows}


def members(connection: Connection, kind: Kind, thing: str) -> list[Member]:
    statement = "SELECT member, name, role FROM members WHERE kind = :kind AND thing = :thing ORDER BY name"
    return [Member(*row) for row in sql(connection, statement, kind=kind, thing=thing)]


def share(connection: Connection, kind: Kind, thing: str, member: Member) -> None:
    statement = """INSERT INTO members VALUES (:kind, :thing, :member, :name, :role)
        ON CONFLICT (kind, thing, member) DO UPDATE SET role = :role"""
    sql(connection, statement, kind=kind, thing=thing, **member._asdict())


def unshare(connection: Connection, kind: Kind, thing: str, member: str) -> None:
    statement = "DELETE FROM members WHERE kind = :kind AND thing = :thing AND member = :member"
    sql(connection, statement, kind=kind, thing=thing, member=member)


def is_published(connection: Connection, thing: str) -> bool:
    return sql(connection, "SELECT 1 FROM publications WHERE thing = :thing", thing=thing).first() is not None


def publish(connection: Connection, thing: str) -> None:
    sql(connection, "INSERT INTO publications VALUES (:thing) ON CONFLICT DO NOTHING", thing=thing)


def unpublish(connection: Connection, thing: str) -> None:
    sql(connection, "DELETE FROM publications WHERE thing = :thing", thing=thing)


def forget(connection: Connection, kind: Kind, thing: str) -> None:
    """For when the thing is deleted: its members, its publication and its tokens."""
    sql(connection, "DELETE FROM members WHERE kind = :kind AND thing = :thing", kind=kind, thing=thing)
    sql(connection, "DELETE FROM tokens WHERE thing = :thing", thing=thing)
    unpublish(connection, thing)


def data_so_far(connection: Connection, conversation: str, run: str) -> list[tuple[str, str | None]]:
    """Who asked about which data set in the conversation, up to this run."""
    statement = "SELECT DISTINCT owner, dataset FROM runs WHERE conversation = :conversation AND id <= :run"
    return [(row.owner, row.dataset) for row in sql(connection, statement, conversation=conversation, run=run)]
