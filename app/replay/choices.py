"""The values that each parameter's column has, for a person to choose from."""

import json

import msgspec

from app.replay.matching import Matching, whole
from app.replay.parameters import Parameter, declared
from app.replay.saved import Saved
from workbench.lake.lake import Lake
from workbench.runner.local import loadables
from workbench.runner.workspace import Workspace


async def with_choices(saved: Saved, workspace: Workspace) -> list[Parameter]:
    """Raises `InputError` where the data does not fit. A bound or a day has none."""
    matching = Matching(saved.inputs, await workspace.source.lake())
    parameters = declared(saved)
    for each in parameters:
        if each.column and (each.type in ("text", "month") or each.many or (each.exact and each.type == "integer")):
            each.choices = await _values(workspace, matching, each.column, each.type)
    return parameters


async def _values(workspace: Workspace, matching: Matching, column: str, kind: str) -> list[object] | None:
    source, lake = workspace.source, Lake([])
    having = (parts for parts in matching.parts.values() if any(c.name == column for c in whole(parts).columns))
    lake.tables = {str(place): parts for place, parts in enumerate(having)}
    if not lake.tables or not all(parts[0][1].is_at_hand for parts in lake.tables.values()):
        return None
    payload = [msgspec.to_builtins(loadables(lake)), column, kind, source.limits.max_choices]
    subject = f"choices {json.dumps(payload)}"  # a table's path tells its content
    if (known := source.learnt.get(subject)) is None:
        known = json.dumps(await workspace.runner.call(source, "workbench.runtime.choices:choices", payload))
        if not any(parts[0][1].remote for parts in lake.tables.values()):  # which has no path
            source.learnt.put(subject, known)
    values: list[object] | None = json.loads(known)
    return values
