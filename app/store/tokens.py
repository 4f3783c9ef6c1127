"""Read-only tokens, each for one saved analysis or board. Only a secret's hash is stored."""

import hashlib
import secrets
import time
from typing import NamedTuple

from app.store import ids
from app.store.database import Connection, sql
from app.store.sharing import Kind

PREFIX = "dsr_"  # tells a token from a key, and lets a scanner of secrets find one


class Token(NamedTuple):
    id: str
    digest: str
    owner: str
    kind: Kind
    thing: str
    name: str
    expires: int | None


def new_secret() -> str:
    return PREFIX + secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """Secrets are looked up by this, so that the time of a look-up says nothing of them."""
    return hashlib.sha256(secret.encode()).hexdigest()


def insert(connection: Connection, token: Token) -> None:
    statement = (
        "INSERT INTO tokens VALUES (:id, :digest, :owner, :kind, :thing, :name, :expires) ON CONFLICT DO NOTHING"
    )
    sql(connection, statement, **token._asdict())


def valid(connection: Connection, digest: str) -> Token | None:
    statement = "SELECT * FROM tokens WHERE digest = :digest AND (expires IS NULL OR expires > :now)"
    row = sql(connection, statement, digest=digest, now=int(time.time())).first()
    return Token(*row) if row else None


def of_thing(connection: Connection, thing: str) -> list[Token]:
    rows = sql(connection, "SELECT * FROM tokens WHERE thing = :thing ORDER BY id DESC", thing=thing)
    return [Token(*row) for row in rows]


def revoke(connection: Connection, thing: str, token: str) -> bool:
    statement = "DELETE FROM tokens WHERE id = :token AND thing = :thing"
    return ids.is_id(token) and bool(sql(connection, statement, token=token, thing=thing).rowcount)
