"""Runs in the database. A run of any kind is a job while it is unfinished, and a result afterwards."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, cast

from pydantic import BaseModel, Field

from app.store import conversations, ids, sharing
from app.store.database import Connection, sql
from app.store.errors import NotFound
from executors.record import Effort, Event, Request, Run, RunKind, Status, Usage
from workbench.messages.voice import Voice

UNFINISHED = ["queued", "running"]


class RunSummary(BaseModel):
    id: str
    kind: RunKind
    query: str
    status: Status
    effort: Effort
    dataset: str | None
    conversation: str = Field(description="The ID of the first run of its conversation")
    created: datetime
    seconds: float


@dataclass(frozen=True)
class NewRun:
    id: str
    owner: str
    kind: str
    dataset: str | None
    query: str
    effort: str
    idempotency_key: str | None
    fingerprint: str | None
    source: str  # JSON
    job: str  # JSON, which only the worker for its kind reads
    conversation: str | None = None  # that it goes on with
    version: int | None = None  # of the data set


@dataclass(frozen=True)
class Lease:
    """A worker's right to a run, and all that earlier workers left. It ends when another worker begins the run."""

    run: str
    number: int
    owner: str
    kind: RunKind
    query: str
    dataset: str | None
    seconds: float
    job: str
    steps: dict[str, str]
    events: list[str]


class _Job(BaseModel):
    request: Request | None = None  # a job of version 1 has none


class State(NamedTuple):
    status: str  # "deleted" where there is no such run
    lease: int = 0
    events: int = 0

    @property
    def ended(self) -> bool:
        return self.status not in UNFINISHED


def request_of(job: str | None) -> Request | None:
    return _Job.model_validate_json(job).request if job else None


def voice_of(run: Run) -> Voice:
    return run.request.voice if run.request else Voice.of(run.query, "http")


def insert(connection: Connection, run: NewRun) -> bool:
    """False if it is there already, as after a commit whose answer was lost."""
    conversation = run.conversation or run.id
    inserted = sql(
        connection,
        """INSERT INTO runs (
            id, owner, kind, status, dataset, query, effort, idempotency_key, fingerprint, source, conversation
        ) VALUES (
            :id, :owner, :kind, 'queued', :dataset, :query, :effort, :idempotency_key, :fingerprint, :source,
            :conversation
        ) ON CONFLICT (id) DO NOTHING""",
        **vars(run) | {"conversation": conversation},
    ).rowcount
    if inserted:
        sql(connection, "INSERT INTO jobs VALUES (:run, :body)", run=run.id, body=run.job)
        conversations.add(connection, conversation, run.id, run.owner)
    return bool(inserted)


def with_key(connection: Connection, owner: str, key: str) -> tuple[str, str] | None:
    """The ID and the fingerprint of the run that has this idempotency key."""
    statement = "SELECT id, fingerprint FROM runs WHERE owner = :owner AND idempotency_key = :key"
    row = sql(connection, statement, owner=owner, key=key).first()
    return (row.id, row.fingerprint) if row else None


def unfinished(connection: Connection, dataset: str | None = None) -> dict[str, tuple[str, str | None]]:
    """The owner and data set of each, by its ID: of everyone's on this data set, or of all."""
    rows = sql(connection, "SELECT id, owner, dataset FROM runs WHERE id IN (SELECT run FROM jobs)")
    return {row.id: (row.owner, row.dataset) for row in rows if dataset in (None, row.dataset)}


def count_unfinished(connection: Connection, owner: str) -> int:
    statement = "SELECT count(*) FROM runs WHERE owner = :owner AND status IN ('queued', 'running')"
    return int(sql(connection, statement, owner=owner).scalar_one())


def begin(connection: Connection, run: str) -> Lease | None:
    """Take the run, unless it has ended."""
    row = sql(
        connection,
        """UPDATE runs SET status = 'running', lease = lease + 1 WHERE id = :run AND status IN ('queued', 'running')
        RETURNING lease, owner, kind, query, dataset, seconds, (SELECT body FROM jobs WHERE run = :run) AS job""",
        run=run,
    ).first()
    if row is None:
        return None
    steps, events = {}, []
    if row.lease > 1:
        stored = sql(connection, "SELECT name, body FROM steps WHERE run = :run", run=run)
        steps, events = {step.name: step.body for step in stored}, _events(connection, run)
    return Lease(run, row.lease, row.owner, row.kind, row.query, row.dataset, row.seconds, row.job, steps, events)


def record(connection: Connection, lease: Lease, seconds: float, events: dict[int, str], steps: dict[str, str]) -> bool:
    """Store events, by their numbers, and the outcomes of calls. False, with nothing stored, if the lease has ended."""
    held = sql(
        connection,
        """UPDATE runs SET seconds = :seconds, events = CASE WHEN events < :last THEN :last ELSE events END
        WHERE id = :run AND lease = :lease AND status = 'running'""",
        run=lease.run,
        lease=lease.number,
        seconds=seconds,
        last=max(events, default=0),
    ).rowcount
    for table, bodies in (("steps", steps), ("events", events)):
        if held and bodies:
            # One statement, since each costs a trip to the database.
            rows = ", ".join(f"(:run, :key{place}, :body{place})" for place in range(len(bodies)))
            values: dict[str, Any] = {f"key{place}": key for place, key in enumerate(bodies)}
            values |= {f"body{place}": body for place, body in enumerate(bodies.values())}
            sql(connection, f"INSERT INTO {table} VALUES {rows} ON CONFLICT DO NOTHING", run=lease.run, **values)
    return bool(held)


def finish(connection: Connection, lease: Lease, run: Run, body: str, analysis: str | None, brief: str | None) -> bool:
    """Store the run, whose JSON is `body`. False if the lease has ended."""
    held = sql(
        connection,
        """UPDATE runs SET status = :status, seconds = :seconds, events = :events
        WHERE id = :run AND lease = :lease AND status IN ('running', :status)""",
        run=lease.run,
        lease=lease.number,
        status=run.status,
        seconds=run.usage.seconds,
        events=len(run.trace),
    ).rowcount
    if held:
        _keep_result(connection, lease.run, body, analysis)
    if held and brief:
        sql(connection, "INSERT INTO briefs VALUES (:run, :body) ON CONFLICT DO NOTHING", run=lease.run, body=brief)
    return bool(held)


def cancel(connection: Connection, owner: str, run: str) -> None:
    """End the run with the trace that it has. One that has ended stays as it is."""
    statement = """UPDATE runs SET status = 'cancelled'
        WHERE id = :run AND owner = :owner AND status IN ('queued', 'running')"""
    if ids.is_id(run) and sql(connection, statement, run=run, owner=owner).rowcount:
        cancelled = _so_far(connection, _row(connection, owner, run), _events(connection, run))
        cancelled.reasons = [voice_of(cancelled)("service-run-cancelled")]
        _keep_result(connection, run, cancelled.model_dump_json(), None)


def delete(connection: Connection, owner: str, run: str) -> None:
    statement = "DELETE FROM runs WHERE id = :run AND owner = :owner RETURNING conversation"
    if deleted := sql(connection, statement, run=run, owner=owner).first():
        sharing.forget(connection, "run", run)
        conversations.run_deleted(connection, deleted.conversation or run)
        for table in ("jobs", "steps", "events", "results", "briefs"):
            sql(connection, f"DELETE FROM {table} WHERE run = :run", run=run)


def summary(connection: Connection, owner: str, run: str) -> RunSummary:
    return _summary(_row(connection, owner, run))


def source(connection: Connection, owner: str, run: str) -> str | None:
    return cast(str | None, _row(connection, owner, run).source)


def read(connection: Connection, owner: str, run: str, *, brief: bool = False) -> str:
    """The run as JSON: its result, or what it has done so far. A large result has a `brief` form too."""
    if brief and (body := _brief(connection, owner, run)):
        return body
    # In this order, since finishing replaces the events by the result.
    events = _events(connection, run) if ids.is_id(run) else []
    row = _row(connection, owner, run, "body")
    return str(row.body) if row.body else _so_far(connection, row, events).model_dump_json()


def result_bytes(connection: Connection, run: str) -> bytes:
    """A finished run's JSON, undecoded: as text, a large one would take several times its size."""
    body = "convert_to(body, 'UTF8')" if connection.dialect.name == "postgresql" else "CAST(body AS BLOB)"
    if (found := sql(connection, f"SELECT {body} FROM results WHERE run = :run", run=run).scalar()) is None:
        raise NotFound("missing-run")
    return bytes(found)


def progress(connection: Connection, owner: str, run: str, after: int, brief: bool) -> tuple[list[str], str | None]:
    """The events after the first `after` while the run is unfinished; then its result, whose trace has them all."""
    events = _events(connection, run, after) if ids.is_id(run) else []
    return events, (brief and _brief(connection, owner, run)) or _row(connection, owner, run, "body").body


def analysis(connection: Connection, owner: str, run: str) -> tuple[str | None, str | None]:
    """The run as a saved analysis, if it has an answer; and its data set."""
    row = _row(connection, owner, run, "analysis")
    return row.analysis, row.dataset


def page(
    connection: Connection, /, owner: str, before: str | None, limit: int, **filters: str | None
) -> list[RunSummary]:
    """The newest first. An index serves each filter, so the cost does not grow with the number of runs."""
    wanted = {"id < :before": before} | {f"{column} = :{column}": value for column, value in filters.items()}
    conditions = " AND ".join(["owner = :owner", *(condition for condition, value in wanted.items() if value)])
    statement = f"SELECT * FROM runs WHERE {conditions} ORDER BY id DESC LIMIT :limit"
    rows = sql(connection, statement, owner=owner, before=before, limit=limit, **filters)
    return [_summary(row) for row in rows]


def of_conversation(connection: Connection, conversation: str) -> list[tuple[str, RunSummary]]:
    """Each with its owner, the oldest first."""
    rows = sql(connection, "SELECT * FROM runs WHERE conversation = :id ORDER BY id", id=conversation)
    return [(row.owner, _summary(row)) for row in rows]


def states(connection: Connection, runs: list[str]) -> dict[str, State]:
    rows = sql(connection, "SELECT id, status, lease, events FROM runs WHERE id IN :runs", runs=runs).all()
    return dict.fromkeys(runs, State("deleted")) | {row[0]: State(*row[1:]) for row in rows}


def _row(connection: Connection, owner: str, run: str, result: str = "run") -> Any:
    """The run's row, with one column of its result."""
    statement = f"""SELECT runs.*, results.{result} FROM runs LEFT JOIN results ON results.run = id
        WHERE id = :run AND owner = :owner"""
    row = sql(connection, statement, run=run, owner=owner).first() if ids.is_id(run) else None
    if row is None:
        raise NotFound("missing-run")
    return row


def _brief(connection: Connection, owner: str, run: str) -> str | None:
    statement = "SELECT body FROM briefs JOIN runs ON id = run WHERE run = :run AND owner = :owner"
    return sql(connection, statement, run=run, owner=owner).scalar() if ids.is_id(run) else None


def _summary(row: Any) -> RunSummary:
    return RunSummary(**{**row._mapping, "created": ids.created(row.id), "conversation": row.conversation or row.id})


def _events(connection: Connection, run: str, after: int = 0) -> list[str]:
    statement = "SELECT body FROM events WHERE run = :run AND number > :after ORDER BY number"
    return list(sql(connection, statement, run=run, after=after).scalars())


def _so_far(connection: Connection, row: Any, events: list[str]) -> Run:
    trace = [Event.model_validate_json(event) for event in events]
    calls = [event for event in trace if event.kind == "agent"]
    run = Run(
        id=row.id,
        kind=row.kind,
        dataset=row.dataset,
        query=row.query,
        status=row.status,
        effort=row.effort,
        execution_path=[event.node for event in trace if event.kind == "executor" and event.attempt == "main"],
        trace=trace,
        usage=Usage(
            calls=len(calls),
            input_tokens=sum(call.input_tokens for call in calls),
            output_tokens=sum(call.output_tokens for call in calls),
            cached_tokens=sum(call.cached_tokens for call in calls),
            seconds=row.seconds,
        ),
    )
    if request := request_of(sql(connection, "SELECT body FROM jobs WHERE run = :run", run=row.id).scalar()):
        run.name_request(request)
    return run


def _keep_result(connection: Connection, run: str, body: str, analysis: str | None) -> None:
    statement = "INSERT INTO results VALUES (:run, :analysis, :body) ON CONFLICT DO NOTHING"
    sql(connection, statement, run=run, analysis=analysis, body=body)
    for table in ("jobs", "steps", "events"):
        sql(connection, f"DELETE FROM {table} WHERE run = :run", run=run)
