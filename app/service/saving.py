"""Makes saved analyses of runs and of files."""

from app.replay.relied import with_facts
from app.replay.saved import Saved
from app.service.permissions import Caller
from app.service.service import Service
from app.store import analyses, ids, runs
from app.store.analyses import Kept
from app.store.errors import Conflict, Forbidden, NotFound

NAME_CHARS = 200


async def save_run(
    service: Service, person: str, run: str, name: str | None = None, dataset: str | None = None
) -> tuple[Kept, bool]:
    """The person's analysis of this run, and whether it is new. Raises `Conflict` if its data set is gone."""
    saved, own = await of_run(service, person, run)
    if own and not dataset:
        try:
            await service.data.of_dataset(person, own)
        except NotFound:
            raise Conflict("saved-dataset-gone") from None
    return await save(service, person, saved, name, dataset or own, run)


async def save(
    service: Service, person: str, saved: Saved, name: str | None, dataset: str | None, run: str | None = None
) -> tuple[Kept, bool]:
    if dataset:
        await service.permissions.require(Caller(person), "dataset", dataset)
    usual = " ".join(saved.question.replace("\0", " ").split())[:NAME_CHARS]
    new = Kept(ids.new_id(), person, name or usual, dataset, saved.model_dump_json(), run)
    kept = await service.database.write(analyses.insert, new, rename=name is not None)
    return kept, kept.id == new.id


async def of_run(service: Service, person: str, run: str) -> tuple[Saved, str | None]:
    """With its data set, and with the facts of the run's own files, unless those have been deleted."""
    permit = await service.permissions.require(Caller(person), "run", run)
    if permit.result_only:
        raise Forbidden("sharing-data-not-shared")
    body, dataset = await service.database.read(runs.analysis, permit.owner, run)
    if body is None:
        raise Conflict("saved-no-answer")
    saved = Saved.model_validate_json(body)
    try:
        source = await service.data.of_run(permit.owner, run)
    except (Conflict, NotFound):
        return saved, dataset
    with service.data.workspace(permit.owner, source.model_copy(update={"reading": saved.reading}), run) as workspace:
        return await with_facts(saved, workspace), dataset
