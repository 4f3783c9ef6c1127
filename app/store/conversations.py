"""Conversations: a run with its follow-ups. One has the ID and the owner of its first run, even once that is gone."""

import re
import unicodedata
from typing import NamedTuple

from app.store import sharing
from app.store.database import Connection, lock, sql
from app.store.people import containing

AT_ONCE = 500
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_PARENT = re.compile(r'"parent": ?(?:null|(?:\{"id": ?)?"([0-9a-f]{32})")')  # within a JSON string, `"` is escaped


class Listed(NamedTuple):
    id: str
    owner: str
    latest: str
    query: str  # of its first run
    kind: str
    dataset: str | None  # of its latest run
    status: str
    runs: int


def add(connection: Connection, conversation: str, run: str, owner: str) -> None:
    statement = """INSERT INTO conversations VALUES (:conversation, :owner, :run)
        ON CONFLICT (id) DO UPDATE SET latest = :run WHERE conversations.latest < :run"""
    sql(connection, statement, conversation=conversation, run=run, owner=owner)


def run_deleted(connection: Connection, conversation: str) -> None:
    """The conversation goes with its last run."""
    if latest := sql(connection, "SELECT max(id) FROM runs WHERE conversation = :id", id=conversation).scalar():
        sql(connection, "UPDATE conversations SET latest = :latest WHERE id = :id", id=conversation, latest=latest)
    else:
        sql(connection, "DELETE FROM conversations WHERE id = :id", id=conversation)
        sharing.forget(connection, "conversation", conversation)


def page(
    connection: Connection, person: str, before: str | None, limit: int, text: str | None, dataset: str | None
) -> list[Listed]:
    """The person's own and those shared with them, the one with the latest question first."""
    with_run = "AND EXISTS (SELECT 1 FROM runs WHERE conversation = conversations.id AND {})"
    # Japanese is typed with letters and digits of either width.
    narrow = unicodedata.normalize("NFKC", text or "")
    spellings = {"typed": text or "", "narrow": narrow, "wide": narrow.translate(_WIDE)}
    has_text = " OR ".join(f"lower(query) LIKE lower(:{name}) ESCAPE '!'" for name in spellings)
    wanted = {
        "AND latest < :before": before,
        with_run.format(f"({has_text})"): text,
        with_run.format("dataset = :dataset"): dataset,
    }
    chosen = " ".join(condition for condition, value in wanted.items() if value)
    statement = f"""WITH own AS (
            SELECT * FROM conversations WHERE owner = :person {chosen} ORDER BY latest DESC LIMIT :limit
        ), shared AS (
            SELECT * FROM conversations
            WHERE id IN (SELECT thing FROM members WHERE kind = 'conversation' AND member IN {sharing.AS_MEMBER})
            {chosen} ORDER BY latest DESC LIMIT :limit
        ), found AS (SELECT * FROM own UNION SELECT * FROM shared ORDER BY latest DESC LIMIT :limit)
        SELECT found.id, found.owner, latest,
            (SELECT query FROM runs AS first WHERE first.conversation = found.id ORDER BY first.id LIMIT 1),
            kind, dataset, status,
            (SELECT count(*) FROM runs AS every WHERE every.conversation = found.id)
        FROM found JOIN runs ON runs.id = latest ORDER BY latest DESC"""
    values = {"person": person, "before": before, "dataset": dataset}
    values |= {name: containing(spelling) for name, spelling in spellings.items()}
    return [Listed(*row) for row in sql(connection, statement, limit=limit, **values)]


def adopt(connection: Connection) -> bool:
    """Put some runs from before schema 4 into conversations, by the parents that they name. False if none is left."""
    lock(connection, "conversations")
    statement = "SELECT id, owner FROM runs WHERE conversation IS NULL ORDER BY id LIMIT :limit"
    found = sql(connection, statement, limit=AT_ONCE).all()
    for run, owner in found:
        statement = "SELECT conversation FROM runs WHERE id = :parent AND owner = :owner"
        conversation = sql(connection, statement, parent=_parent(connection, run), owner=owner).scalar() or run
        sql(connection, "UPDATE runs SET conversation = :id WHERE id = :run", id=conversation, run=run)
        add(connection, conversation, run, owner)
    return bool(found)


def _parent(connection: Connection, run: str) -> str:
    statement = """SELECT coalesce((SELECT body FROM briefs WHERE run = :run),
        (SELECT body FROM results WHERE run = :run), (SELECT body FROM jobs WHERE run = :run), '')"""
    found = _PARENT.search(sql(connection, statement, run=run).scalar_one())
    return (found[1] or "") if found else ""
