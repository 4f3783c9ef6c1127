"""`dsstar forecast`: from rows in time to a file of forecasts, and its chart."""

import argparse
import asyncio
import dataclasses
from typing import TYPE_CHECKING

from app.cli.inputs import request_from
from app.cli.local import local_workspaces, perform_here
from app.cli.main import BAD_INPUT, DONE, FAILED
from app.cli.outputs import Outputs
from app.cli.show import keep_analysis
from app.cli.terminal import complain, locale_language, printable
from app.settings import Settings
from executors.forecasts import title
from executors.record import Request, Run
from workbench.address import paths_among
from workbench.errors import InputError
from workbench.forecasting.options import FORECAST_FILE, ForecastOptions

if TYPE_CHECKING:
    from app.data.workspaces import Workspaces


def main(args: argparse.Namespace, settings: Settings) -> int:
    names = [*(field.name for field in dataclasses.fields(ForecastOptions)), "table", "language"]
    asked = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if locale_language() == "ja":
        asked.setdefault("language", "ja")
    if args.out.suffix.lower() in (".png", ".xlsx", ".xls", ".parquet"):
        raise InputError("forecast-not-csv", path=str(args.out))
    outputs = Outputs(settings, *args.paths, args.recipe)
    outputs.check(args.out, args.save)
    args.hide_columns = args.show_columns = []  # no model is told anything
    request = request_from(args, query=title(asked), forecast=asked, memory=False)
    with local_workspaces(settings) as workspaces:
        run, files = asyncio.run(_forecast(request, args, settings, workspaces, outputs))
    if args.json:
        print(run.model_dump_json(indent=2))
    if run.fault:
        complain(printable(" ".join(run.reasons)))
        return BAD_INPUT if run.fault in ("input", "settings") else FAILED
    if not args.json:
        print(printable(_text(run, files)))
    return DONE


async def _forecast(
    request: Request, args: argparse.Namespace, settings: Settings, workspaces: "Workspaces", outputs: Outputs
) -> tuple[Run, list[str]]:
    """The run, and the files that were written."""
    run, workspace = await perform_here(request, args, settings, workspaces)
    if run.fault:
        return run, []
    outputs.protect(path / name for path in paths_among(args.paths) for name in run.files)
    stored = {artifact.name: workspace.runner.artifacts / artifact.digest for artifact in run.artifacts}
    written = [outputs.copy(stored[FORECAST_FILE], args.out)]
    if written[0].is_file():  # and not a pipe
        written.append(outputs.copy(stored[run.forecasts[0]["chart"]], args.out.with_suffix(".png")))
    if args.save:
        from app.replay.needs import save
        from app.replay.relied import with_facts

        saved = await save(run, workspace, request.whole_reading, None)
        keep_analysis(saved and await with_facts(saved, workspace), run, args.save, outputs)
    run.notes += map(run.voice.say, outputs.notes)
    return run, list(map(str, written))


def _text(run: Run, files: list[str]) -> str:
    voice, [made] = run.voice, run.forecasts
    table = run.answer.partition("\n\n")[0]
    lines = [
        *made["remarks"],
        *(voice("prediction-doubt", text=reason) for reason in run.reasons),
        *(voice("prediction-note", text=note) for note in run.notes),
    ]
    return "\n\n".join([table, "\n".join(lines), voice("forecast-written", paths=tuple(files))])
