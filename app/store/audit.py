"""The audit trail, and what each person has spent. Nothing here is ever deleted, and nothing holds a cell's value."""

import json
from datetime import date
from typing import Any, NamedTuple

from app.store import ids
from app.store.database import Connection, sql


class Entry(NamedTuple):
    id: str  # of a question's entry, that of its run
    person: str
    action: str
    dataset: str | None
    details: dict[str, Any]
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None


class Spent(NamedTuple):
    runs: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


_SUMS = "sum(runs), sum(input_tokens), sum(output_tokens), sum(cost)"


def record(connection: Connection, entry: Entry) -> None:
    statement = """INSERT INTO audit (id, person, action, dataset, body)
        VALUES (:id, :person, :action, :dataset, :body) ON CONFLICT DO NOTHING"""
    body = json.dumps({"format": 1} | entry.details)
    sql(connection, statement, id=entry.id, person=entry.person, action=entry.action, dataset=entry.dataset, body=body)


def record_question(connection: Connection, entry: Entry) -> None:
    record(connection, entry)
    _spend(connection, entry.person, Spent(runs=1))


def charge(connection: Connection, run: str, input_tokens: int, output_tokens: int, cost: float | None) -> None:
    """What the run has spent in all so far. A recovered run counts from nothing again, and is not charged twice."""
    locked = "FOR UPDATE" if connection.dialect.name == "postgresql" else ""
    before = sql(connection, f"SELECT * FROM audit WHERE id = :run {locked}", run=run).first()
    if before is None or input_tokens + output_tokens <= before.input_tokens + before.output_tokens:
        return
    statement = "UPDATE audit SET input_tokens = :input, output_tokens = :output, cost = :cost WHERE id = :run"
    sql(connection, statement, run=run, input=input_tokens, output=output_tokens, cost=cost)
    more = input_tokens - before.input_tokens, output_tokens - before.output_tokens, (cost or 0) - (before.cost or 0)
    _spend(connection, before.person, Spent(0, *more))


def page(
    connection: Connection, /, since: float | None, before: str | None, limit: int, **filters: str | None
) -> list[Entry]:
    """The newest first."""
    wanted = {"id < :before": before} | {f"{column} = :{column}": value for column, value in filters.items()}
    conditions = " AND ".join(["id >= :after", *(condition for condition, value in wanted.items() if value)])
    statement = f"SELECT * FROM audit WHERE {conditions} ORDER BY id DESC LIMIT :limit"
    rows = sql(connection, statement, after=ids.earliest_id(since or 0), before=before, limit=limit, **filters)
    return [Entry._make((*row[:4], json.loads(row.body), *row[5:])) for row in rows]


def spent_by(connection: Connection, person: str, since: date) -> Spent:
    statement = f"SELECT {_SUMS} FROM spending WHERE person = :person AND day >= :since"
    return _spent(sql(connection, statement, person=person, since=since.isoformat()).one())


def spent_by_each(connection: Connection, since: date, until: date) -> dict[str, Spent]:
    statement = f"SELECT person, {_SUMS} FROM spending WHERE day >= :since AND day <= :until GROUP BY person"
    rows = sql(connection, statement, since=since.isoformat(), until=until.isoformat())
    return {row.person: _spent(row[1:]) for row in rows}


def budget_of(connection: Connection, person: str) -> str | None:
    return sql(connection, "SELECT body FROM budgets WHERE person = :person", person=person).scalar()


def budgets(connection: Connection) -> dict[str, str]:
    return {row.person: row.body for row in sql(connection, "SELECT person, body FROM budgets")}


def set_budget(connection: Connection, person: str, body: str) -> None:
    statement = "INSERT INTO budgets VALUES (:person, :body) ON CONFLICT (person) DO UPDATE SET body = :body"
    sql(connection, statement, person=person, body=body)


def _spent(sums: Any) -> Spent:
    runs, input_tokens, output_tokens, cost = (each or 0 for each in sums)
    return Spent(int(runs), int(input_tokens), int(output_tokens), round(cost, 9))


def _spend(connection: Connection, person: str, spent: Spent) -> None:
    added = ", ".join(f"{column} = spending.{column} + :{column}" for column in Spent._fields)
    statement = f"""INSERT INTO spending VALUES (:person, :day, :runs, :input_tokens, :output_tokens, :cost)
        ON CONFLICT (person, day) DO UPDATE SET {added}"""
    sql(connection, statement, person=person, day=date.today().isoformat(), **spent._asdict())
