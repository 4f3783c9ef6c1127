"""The people who have signed in, their groups as their provider last named them, and their sessions on the page."""

import time
from typing import NamedTuple

from app.store.database import Connection, lock, sql


class Person(NamedTuple):
    id: str
    subject: str
    name: str
    email: str | None  # only to find them by; in lower case
    issued: int  # when the token that says all this was


def remember(connection: Connection, person: Person, groups: frozenset[str]) -> None:
    """Unless a later token has been seen: an old one must not bring back a group that the person has left."""
    lock(connection, person.id)
    statement = """INSERT INTO people VALUES (:id, :subject, :name, :email, :issued)
        ON CONFLICT (id) DO UPDATE SET name = CASE WHEN :name = :subject THEN people.name ELSE :name END,
            email = coalesce(:email, people.email), issued = :issued
        WHERE people.issued <= :issued"""
    if not sql(connection, statement, **person._asdict()).rowcount:
        return
    before = set(groups_of(connection, person.id))
    for group in before - groups:
        sql(connection, "DELETE FROM memberships WHERE person = :id AND team = :group", id=person.id, group=group)
    for group in groups - before:
        sql(connection, "INSERT INTO memberships VALUES (:id, :group)", id=person.id, group=group)


def is_current(connection: Connection, person: Person, groups: frozenset[str]) -> bool:
    """Whether `remember` has nothing to add."""
    known = by_id(connection, [person.id]).get(person.id)
    if known is None or known.issued != person.issued:
        return known is not None and known.issued > person.issued
    is_same = person.name in (known.name, person.subject) and person.email in (known.email, None)
    return is_same and set(groups_of(connection, person.id)) == groups


def groups_of(connection: Connection, person: str) -> list[str]:
    statement = "SELECT team FROM memberships WHERE person = :person ORDER BY team"
    return list(sql(connection, statement, person=person).scalars())


def by_id(connection: Connection, ids: list[str]) -> dict[str, Person]:
    return {row.id: Person(*row) for row in sql(connection, "SELECT * FROM people WHERE id IN :ids", ids=ids)}


def with_email(connection: Connection, email: str) -> list[str]:
    return list(sql(connection, "SELECT id FROM people WHERE email = :email", email=email.lower()).scalars())


def containing(text: str) -> str:
    """A pattern for `LIKE … ESCAPE '!'`."""
    return "%" + text.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%"


def search(connection: Connection, text: str, limit: int) -> list[str]:
    statement = """SELECT id FROM people
        WHERE lower(name || ' ' || coalesce(email, '')) LIKE lower(:pattern) ESCAPE '!' ORDER BY name LIMIT :limit"""
    return list(sql(connection, statement, pattern=containing(text), limit=limit).scalars())


def begin_session(connection: Connection, digest: str, person: str, seconds: float) -> None:
    now = int(time.time())
    sql(connection, "DELETE FROM sessions WHERE expires <= :now", now=now)
    statement = "INSERT INTO sessions VALUES (:digest, :person, :expires) ON CONFLICT DO NOTHING"
    sql(connection, statement, digest=digest, person=person, expires=now + int(seconds))


def in_session(connection: Connection, digest: str) -> str | None:
    statement = "SELECT person FROM sessions WHERE digest = :digest AND expires > :now"
    return sql(connection, statement, digest=digest, now=int(time.time())).scalar()


def end_session(connection: Connection, digest: str) -> None:
    sql(connection, "DELETE FROM sessions WHERE digest = :digest", digest=digest)


def shut_out(connection: Connection, person: str) -> None:
    """End their sessions, groups, read-only tokens and the shares with them. What they own stays."""
    for table, column in (
        ("sessions", "person"),
        ("memberships", "person"),
        ("tokens", "owner"),
        ("members", "member"),
    ):
        sql(connection, f"DELETE FROM {table} WHERE {column} = :person", person=person)
    # So that a token which they still hold does not bring their groups back.
    sql(connection, "UPDATE people SET issued = :after WHERE id = :person", person=person, after=int(time.time()) + 1)
