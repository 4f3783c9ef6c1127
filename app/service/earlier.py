"""A stored run, with the request from which a follow-up or a second try starts."""

import contextlib
import json

from app.runs.request import request_of
from app.service.data import DataVersion
from app.store import datasets, runs
from app.store.database import Connection
from app.store.errors import NotFound
from executors.record import Parent, Reading, Request, Run


def read_earlier(connection: Connection, owner: str, run_id: str) -> Run:
    run = _brief(connection, owner, run_id)
    pieced = run.request is None
    request = run.request = run.request or _pieced_together(connection, owner, run)
    lacks_version = request.dataset is not None and request.version is None
    if (pieced or lacks_version) and (stored := runs.source(connection, owner, run_id)):
        source = DataVersion.model_validate_json(stored)
        with contextlib.suppress(NotFound):
            _find_version(datasets.versions(connection, owner, run.dataset or ""), source, run_id, request)
        own = {name: word for name, word in source.reading if word != getattr(request.dataset_reading, name)}
        request.reading, request.files = Reading(**own), source.names
    return run


def _pieced_together(connection: Connection, owner: str, run: Run) -> Request:
    """For a run from before requests were stored: what its result and its saved analysis tell."""
    request = request_of(run)
    if analysis := runs.analysis(connection, owner, run.id)[0]:
        request.format = json.loads(analysis)["format"]
    nodes = {event.node for event in run.trace}
    if "execute_generated_code" in nodes and "coder" not in nodes:
        request.script = run.code or None
    if run.parent:
        request.parent = Parent(id=run.parent, queries=run.earlier or [run.query], plan=[], code="")
        with contextlib.suppress(NotFound):
            request.parent = Parent.of(_brief(connection, owner, run.parent))
    return request


def _find_version(versions: list[datasets.Version], source: DataVersion, run_id: str, request: Request) -> None:
    """The newest with the run's files that was there before it. IDs sort by time."""
    for version in versions:
        files = DataVersion.model_validate_json(version.source)
        if version.id < run_id and files.digest == source.digest:
            request.version, request.dataset_reading = version.number, files.reading


def _brief(connection: Connection, owner: str, run_id: str) -> Run:
    return Run.model_validate_json(runs.read(connection, owner, run_id, brief=True))
