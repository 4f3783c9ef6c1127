"""Describing the files: the catalog for every format that it knows, the analyzer agent for the rest."""

import msgspec

from executors import budget
from executors.node import Output, Signal, Visit
from executors.requests import ask, worded
from executors.state import Step, Trial
from prompts import glossary, replies, small
from prompts.phrases import say
from workbench.catalog.schema import File
from workbench.checks.outputs import named_outputs
from workbench.lake.lake import Description, Lake
from workbench.lake.passages import Passages
from workbench.text.tokens import clip, estimate

ANALYSES_SHARE = 0.3  # of the description's tokens, where the analyzer has written any
# Told of many tables, the embedded model takes the columns of one for another's. So it picks one, and is told of few.
CROWD, CROWD_SHARE, CHOSEN_SHARE = 20, 0.45, 0.25


async def analyze_files(visit: Visit) -> Output:
    briefing, workspace = visit.briefing, visit.seams.workspace
    lake = await workspace.source.lake()
    files = {file.name: file for file in lake.files}
    code = error = ""
    if visit.reply is None:
        visit.shown = {"files": len(files), "tables": sum(len(file.tables) for file in lake.files)}
        # What the analyzer's script prints is cell values, so it does not run where those are kept from the model.
        if workspace.runner.show_values and any(file.kind == "unknown" for file in lake.files):
            relevant = [files[name] for name in (await _described(visit, "")).files]
            unknown = [file.name for file in relevant if file.kind == "unknown" and not file.error]
            briefing.unknown = unknown[: visit.seams.limits.max_analyzed_files]
    elif briefing.unknown:
        code = replies.code(visit.reply)
        error = await _take_analysis(visit, files[briefing.unknown[0]], code)
    else:
        return _spell_out(visit, lake, visit.reply)
    while briefing.unknown and (kept := workspace.source.learnt.get(_identity(files[briefing.unknown[0]]))):
        briefing.analyses[briefing.unknown.pop(0)] = kept
    if not briefing.unknown:
        return _spell_out(visit, lake, None)
    file = files[briefing.unknown[0]]
    await describe(visit)
    return ask(visit, "analyzer", path=repr(f"data/{file.name}"), size=file.size, code=code, error=error)


async def _take_analysis(visit: Visit, file: File, code: str) -> str:
    """Run the analyzer's script. Returns its error if the analyzer gets a second try."""
    briefing = visit.briefing
    execution = await visit.seams.execute(visit.name, code)
    error = str(execution.error or "") or ("" if execution.value != "null" else "It printed nothing.")
    visit.shown = {"file": file.name, "code": code, "error": error}
    briefing.retried = bool(error) and not briefing.retried
    if briefing.retried:
        return error
    if error:
        briefing.notes.append(f"{file.name}: its format is unknown, and the analyzer could not describe it.")
    else:
        text = execution.printed or str(msgspec.json.decode(execution.value))
        briefing.analyses[file.name] = f"{text}\nIt was read by:\n```python\n{code}\n```"
        visit.seams.workspace.source.learnt.put(_identity(file), briefing.analyses[file.name])
    del briefing.unknown[0]
    return ""


def _spell_out(visit: Visit, lake: Lake, reply: str | None) -> Output:
    """For the embedded model, one call for each table that has abbreviated column names, then never again."""
    if not visit.seams.small or lake.main_table is None:
        return Signal()
    columns = [column.name for column in lake.tables[lake.main_table][0][1].columns]
    if short := glossary.abbreviated(columns):
        wording, workspace = small.glossary_wording(lake.main_table, columns, short), visit.seams.workspace
        identity = f"{visit.seams.model.profile.name} {wording.task}"
        if reply is not None:
            workspace.source.learnt.put(identity, reply)
        elif (reply := workspace.source.learnt.get(identity)) is None:
            return worded("analyzer", wording, wording.task)
        visit.briefing.glossary = glossary.meanings(reply, short)
    return Signal()


def _identity(file: File) -> str:
    return f"{file.digest} {file.name}"


async def process_analysis(visit: Visit) -> Output:
    briefing, question = visit.briefing, visit.question
    await describe(visit)
    await take_stock(visit)
    briefing.knowledge = (question.knowledge or "").strip()
    if estimate(briefing.knowledge) > (tokens := budget.knowledge_tokens(visit.seams.model.profile)):
        briefing.knowledge = Passages(briefing.knowledge).excerpt(question.asked, tokens)
        briefing.notes.append(say("knowledge cut", visit.japanese))
    if question.parent and question.script is None:
        # Its script is run again, since the data may have changed and the planner goes on from its result.
        code = question.parent.code
        trial = Trial(code, await visit.seams.execute(visit.name, code))
        *before, last = question.parent.plan or question.parent.queries
        visit.attempt.steps = [*map(Step, before), Step(last, trial)]
    visit.shown = {"description": briefing.description, "complete": briefing.complete}
    return Signal()


async def take_stock(visit: Visit) -> None:
    """Which files are asked for, and which libraries there are to make them with."""
    workspace = visit.seams.workspace
    visit.briefing.outputs = named_outputs(
        visit.question.asked, (file.name for file in (await workspace.source.lake()).files)
    )
    visit.briefing.libraries = await workspace.runner.libraries()


async def describe(visit: Visit, focus: str = "") -> None:
    """Write the description. Where not all files fit, `focus` brings in those that later text points to."""
    briefing = visit.briefing
    described = await _described(visit, focus)
    each = int(_tokens(visit) * ANALYSES_SHARE) // max(1, len(briefing.analyses))
    analyses = [f"data/{name} holds:\n{clip(text, each)}" for name, text in briefing.analyses.items()]
    briefing.description, briefing.complete = (
        "\n\n".join([glossary.annotate(described.text, briefing.glossary), *analyses]),
        described.complete,
    )


async def _described(visit: Visit, focus: str) -> Description:
    tokens = int(_tokens(visit) * (1 - ANALYSES_SHARE)) if visit.briefing.analyses else _tokens(visit)
    if visit.seams.small and await is_crowded(visit):
        tokens = int(tokens * (CHOSEN_SHARE if focus else CROWD_SHARE))
    return await visit.seams.describe(visit.question.asked, tokens, focus, terse=visit.seams.small)


async def is_crowded(visit: Visit) -> bool:
    """Alike files that load as one table count as one."""
    return (await visit.seams.workspace.source.lake()).breadth > CROWD


def _tokens(visit: Visit) -> int:
    return budget.description_tokens(visit.seams.model.profile, visit.seams.limits)
