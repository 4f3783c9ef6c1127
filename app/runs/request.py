"""What may be asked, and what a request takes over from an earlier one."""

from collections.abc import Iterator
from typing import Any

import msgspec

from app.runs.budget import Budget
from app.settings import Settings
from executors.forecasts import options_of, table_of
from executors.record import Parent, Reading, Request, Run
from workbench.errors import InputError
from workbench.lake.lake import Lake
from workbench.limits import Limits
from workbench.messages.message import Message, message
from workbench.modeling import client
from workbench.modeling.records import TrainingOptions
from workbench.runner.workspace import Workspace

INHERITED = {"effort", "knowledge", "memory", "max_seconds", "max_tokens", "max_cost"}


async def check_request(request: Request, workspace: Workspace, settings: Settings) -> Lake:
    """The request's data, as it was read. Raises `InputError` for all that can be refused without a model."""
    Budget.within(settings, request.max_seconds, request.max_tokens, request.max_cost)
    if not is_text("".join([*request.hide_columns, *request.show_columns])):
        raise InputError("request-not-text", part=message("request-part", part="column"))
    check_question(request, settings.limits)
    if request.forecast:
        options_of(request.forecast).check()
        lake = await workspace.source.lake()
        table_of(lake, options_of(request.forecast), request.forecast.get("table"))
        return lake
    if request.kind != "model":
        return await workspace.source.lake()
    options = training_options(request)
    client.check_options(options, settings.limits)
    lake = await workspace.source.lake()
    client.source_of(lake, options, settings.limits)
    return lake


def check_question(request: Request, limits: Limits) -> None:
    if not request.query.strip():
        raise InputError("request-empty-question")
    if request.script is not None and not request.script.strip():
        raise InputError("request-empty-script")
    for part, text, most in (
        ("question", request.asked, limits.max_question_chars),
        ("script", request.script or "", limits.max_knowledge_chars),
        ("format", request.format or "", limits.max_question_chars),
        ("knowledge", request.knowledge or "", limits.max_knowledge_chars),
    ):
        if len(text) > most:
            raise InputError("request-too-long", part=message("request-part", part=part), most=most)
        if not is_text(text):
            raise InputError("request-not-text", part=message("request-part", part=part))


def is_text(text: str) -> bool:
    """Whether it can be stored: it has no NUL and no lone surrogate."""
    return "\0" not in text and text == text.encode(errors="replace").decode()


def training_options(request: Request) -> TrainingOptions:
    return msgspec.convert(request.training, TrainingOptions)


def needs_model(request: Request) -> bool:
    return training_options(request).llm if request.kind == "model" else not request.forecast


def request_of(run: Run) -> Request:
    """A run from before requests were stored gives the part that it names itself."""
    return run.request or Request(
        kind=run.kind, query=run.query, effort=run.effort, knowledge=run.knowledge, dataset=run.dataset
    )


def can_follow(run: Run, script: str | None) -> bool:
    """A follow-up starts from an answer, unless it brings a script of its own."""
    return run.kind == "analysis" and (run.status in ("verified", "unverified") or script is not None)


def following(run: Run, request: Request) -> Request:
    """`request` as a follow-up of `run`, whose request fills in what this one leaves unset."""
    before = request_of(run)
    # A format fits one question, so it holds only where that is asked again, as with an edited script.
    inherited = INHERITED | {"format"} if request.query == run.query else INHERITED
    changes: dict[str, Any] = {name: getattr(before, name) for name in inherited - request.model_fields_set}
    changes["parent"] = Parent.of(run)
    changes["parent"].version = before.version if before.dataset == request.dataset else None
    changes["reading"] = request.reading.over(reading_kept(before, request))
    changes["hide_columns"] = _marked(before.hide_columns, request.hide_columns, request.show_columns)
    changes["show_columns"] = _marked(before.show_columns, request.show_columns, request.hide_columns)
    return request.model_copy(update=changes)


def reading_kept(before: Request, request: Request) -> Reading:
    """The caller's earlier word on the files, except where the data set has been given another since."""
    if request.dataset is None:
        return before.whole_reading
    then = before.dataset_reading if before.dataset == request.dataset else Reading()
    corrected = [name for name, word in request.dataset_reading if word and word != getattr(then, name)]
    return before.reading.model_copy(update=dict.fromkeys(corrected))


def notes_on(request: Request) -> Iterator[Message]:
    if request.parent and request.parent.version and request.version not in (None, request.parent.version):
        yield message("request-other-version", version=str(request.version), before=str(request.parent.version))


def _marked(before: list[str], added: list[str], lifted: list[str]) -> list[str]:
    return list(dict.fromkeys([*(name for name in before if name not in lifted), *added]))
