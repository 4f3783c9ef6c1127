"""Takes the samples of deleted data out of the runs that were made on it.

A run keeps its request, plan, script, result, verdict and files, and the path and times of its trace. All else that it
was shown or told goes. The stored JSON is edited in place, so a large result is copied but never parsed.
"""

import asyncio
import contextlib
from pathlib import Path
from typing import Any

import msgspec

from app.service.runs import Runs
from app.service.shown import FINDING
from app.store import disk, purges
from app.store.errors import NotFound
from app.store.purges import Due
from workbench.messages.voice import Voice
from workbench.sandbox import artifacts


class _StoredRun(msgspec.Struct):
    query: str
    artifacts: list[dict[str, Any]]


async def purge(runs: Runs, dataset: str | None = None) -> None:
    """All that is due, on one data set or on any."""
    while due := await runs.database.read(purges.due, dataset):
        with runs.reserve.spent():
            for each in due:
                await _purge_run(runs, each)
            await runs.database.scrub()


async def _purge_run(runs: Runs, due: Due) -> None:
    database = runs.database
    if due.whole:
        with contextlib.suppress(NotFound):
            await runs.remove(due.owner, due.run)
    elif stored := await database.read(purges.forms, due.run):
        store = runs.files.artifacts(due.owner, due.run)
        bodies = {table: await asyncio.to_thread(without_samples, body, store) for table, body in stored.items()}
        await database.write(purges.replace, due.run, bodies)
        await database.write(purges.drop_reasons, due.run)
        await asyncio.to_thread(_remove_unlisted, bodies["results"], store)
    await database.write(purges.finish, due)


def without_samples(body: str, store: Path) -> str:
    fields = msgspec.json.decode(body, type=dict[str, msgspec.Raw])

    def field(name: str) -> Any:
        return msgspec.json.decode(fields.get(name, b"[]"))

    purged = Voice.of(field("query"), "http")("dataset-purged")
    changes: dict[str, Any] = {
        "trace": [event | {"input": {}, "output": {}} for event in field("trace")],
        "checks": [check | {"detail": ""} for check in field("checks")],
        "notes": [purged],
    }
    if field("reasons"):  # a doubt, a finding or a verifier's words may quote any cell or note
        changes["reasons"] = [purged]
    if field("status") == "failed":  # it has no result, only an error
        changes["answer"] = purged
    if field("kind") == "report":
        changes["artifacts"] = [_finding_without_samples(each, store) for each in field("artifacts")]
    return msgspec.json.encode(fields | changes).decode()


def _finding_without_samples(artifact: dict[str, Any], store: Path) -> dict[str, Any]:
    if not FINDING.fullmatch(artifact["name"]):
        return artifact
    try:
        body = (store / artifact["digest"]).read_text("utf-8")
        msgspec.json.decode(body, type=_StoredRun)
    except (FileNotFoundError, ValueError, msgspec.DecodeError):  # a script may have given a file of its own this name
        return artifact
    kept = artifacts.keep(artifact["name"], without_samples(body, store).encode(), store)
    disk.sync([store / kept.digest, store])
    return artifact | {"digest": kept.digest, "size": kept.size}


def _remove_unlisted(body: str, store: Path) -> None:
    """What checking scripts and abandoned attempts wrote."""
    listed = {each["digest"] for each in msgspec.json.decode(body, type=_StoredRun).artifacts}
    disk.remove(*(path for path in store.glob("*") if path.name not in listed))
