"""Schedules, their firings and their alerts in the database. Each goes with what it hangs on."""

from typing import NamedTuple

from app.store import ids
from app.store.database import Connection, sql
from app.store.errors import NotFound

_SCHEDULES = "SELECT id, owner, analysis, body, due, seen, turn, alerted FROM schedules"
_ALERTS = "SELECT alerts.id, firing, target, alerts.body, tries, alerts.due, outcome FROM alerts"


class Row(NamedTuple):
    id: str
    owner: str
    analysis: str
    body: str  # JSON: what was set
    due: float | None  # the next time of its cron
    seen: str | None  # the version of the data, if it is watched
    turn: int
    alerted: str  # JSON: how things stood at its last firing


class Alert(NamedTuple):
    id: str
    firing: str
    target: str
    body: str  # JSON
    tries: int
    due: float | None  # of the next try, if there is to be one
    outcome: str  # of the last


def insert(connection: Connection, row: Row) -> None:
    statement = """INSERT INTO schedules (id, owner, analysis, body, due, seen, turn, alerted)
        VALUES (:id, :owner, :analysis, :body, :due, :seen, :turn, :alerted) ON CONFLICT DO NOTHING"""
    sql(connection, statement, **row._asdict())


def advance(connection: Connection, row: Row) -> bool:
    """Store the row, unless another has changed it since it was read. Of several servers, one gets True."""
    statement = """UPDATE schedules SET body = :body, due = :due, seen = :seen, alerted = :alerted, turn = :turn + 1
        WHERE id = :id AND turn = :turn"""
    return sql(connection, statement, **row._asdict()).rowcount == 1


def find(connection: Connection, schedule: str, analysis: str | None = None, *, locked: bool = False) -> Row:
    """`locked`: nobody else changes it until this transaction ends."""
    if locked and ids.is_id(schedule):
        sql(connection, "UPDATE schedules SET turn = turn WHERE id = :id", id=schedule)
    row = sql(connection, f"{_SCHEDULES} WHERE id = :id", id=schedule).first() if ids.is_id(schedule) else None
    if row is None or analysis not in (None, row.analysis):
        raise NotFound("schedule-missing")
    return Row(*row)


def of_analysis(connection: Connection, analysis: str) -> list[Row]:
    statement = f"{_SCHEDULES} WHERE analysis = :analysis ORDER BY id DESC"
    return [Row(*row) for row in sql(connection, statement, analysis=analysis)]


def count(connection: Connection, owner: str) -> int:
    return int(sql(connection, "SELECT count(*) FROM schedules WHERE owner = :owner", owner=owner).scalar_one())


def due(connection: Connection, now: float) -> list[Row]:
    return [Row(*row) for row in sql(connection, f"{_SCHEDULES} WHERE due <= :now", now=now)]


def watching(connection: Connection) -> list[Row]:
    return [Row(*row) for row in sql(connection, f"{_SCHEDULES} WHERE seen IS NOT NULL")]


def delete(connection: Connection, schedule: str) -> None:
    sql(connection, "DELETE FROM schedules WHERE id = :id", id=schedule)


def add_firing(connection: Connection, firing: str, schedule: str, body: str, most: int) -> None:
    """The history keeps the `most` newest."""
    statement = "INSERT INTO firings (id, schedule, body) VALUES (:id, :schedule, :body)"
    sql(connection, statement, id=firing, schedule=schedule, body=body)
    statement = """DELETE FROM firings WHERE schedule = :schedule
        AND id <= (SELECT id FROM firings WHERE schedule = :schedule ORDER BY id DESC LIMIT 1 OFFSET :most)"""
    sql(connection, statement, schedule=schedule, most=most)


def firing(connection: Connection, firing: str) -> tuple[str, str]:
    """Its schedule's ID, and its body."""
    row = sql(connection, "SELECT schedule, body FROM firings WHERE id = :id", id=firing).first()
    if row is None:
        raise NotFound("schedule-missing")
    return row.schedule, row.body


def end_firing(connection: Connection, firing: str, body: str, dataset: str | None, number: int | None) -> bool:
    """It will go with the version of an upload that it ran on. False if both are gone for that already."""
    statement = "SELECT id FROM versions WHERE dataset = :dataset AND number = :number"
    version = sql(connection, statement, dataset=dataset, number=number).scalar() if number else None
    if number and version is None:
        sql(connection, "DELETE FROM firings WHERE id = :id", id=firing)
        return False
    statement = "UPDATE firings SET body = :body, version = :version WHERE id = :id"
    sql(connection, statement, id=firing, body=body, version=version)
    return True


def firings(connection: Connection, schedule: str, before: str | None, limit: int) -> list[str]:
    """Their bodies, the newest first."""
    statement = f"""SELECT body FROM firings WHERE schedule = :schedule {"AND id < :before" if before else ""}
        ORDER BY id DESC LIMIT :limit"""
    return list(sql(connection, statement, schedule=schedule, before=before, limit=limit).scalars())


def add_alert(connection: Connection, firing: str, target: str, body: str, now: float) -> None:
    statement = "INSERT INTO alerts (id, firing, target, body, due) VALUES (:id, :firing, :target, :body, :now)"
    sql(connection, statement, id=ids.new_id(), firing=firing, target=target, body=body, now=now)


def alerts_of(connection: Connection, firings: list[str]) -> list[Alert]:
    statement = f"{_ALERTS} WHERE firing IN :ids ORDER BY id"
    return [Alert(*row) for row in sql(connection, statement, ids=firings)] if firings else []


def alerts_due(connection: Connection, now: float) -> list[Alert]:
    """Of each schedule and target only the oldest, so that a recovery never overtakes its alert."""
    statement = f"""{_ALERTS} WHERE due <= :now AND id IN (
        SELECT min(waiting.id) FROM alerts waiting JOIN firings ON firings.id = waiting.firing
        WHERE waiting.due IS NOT NULL GROUP BY schedule, waiting.target)"""
    return [Alert(*row) for row in sql(connection, statement, now=now)]


def take_alert(connection: Connection, alert: Alert, until: float) -> bool:
    """Count a try. Of several servers, one gets True; if that one dies, the alert is due again at `until`."""
    statement = "UPDATE alerts SET tries = :tries + 1, due = :until WHERE id = :id AND tries = :tries AND due = :due"
    return sql(connection, statement, id=alert.id, tries=alert.tries, due=alert.due, until=until).rowcount == 1


def end_try(connection: Connection, alert: str, outcome: str, again: float | None) -> None:
    statement = "UPDATE alerts SET outcome = :outcome, due = :again WHERE id = :id"
    sql(connection, statement, id=alert, outcome=outcome, again=again)
