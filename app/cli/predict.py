"""`dsstar predict`: a model's predictions for the rows of a file."""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from app.cli.inputs import read_options
from app.cli.main import DONE
from app.cli.outputs import Outputs
from app.cli.terminal import printable, voice_of
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.modeling.predicting import Predicted, open_model, predictions
from workbench.modeling.records import Costs, Wanted


def main(args: argparse.Namespace, settings: Settings) -> int:
    files = {path.name: path for path in args.model.iterdir() if path.is_file()}
    model = open_model(files)
    own = [path for name, path in files.items() if not name.lower().endswith(".csv")]
    outputs = Outputs(settings, *args.paths, args.recipe, *own)
    outputs.check(args.out)
    wanted = Wanted("csv", args.reasons, Costs.of(args.miss_cost, args.false_alarm_cost))
    workspaces = Workspaces(settings)
    # Unlike a training's sandbox, this one imports only the libraries that this model needs.
    workspaces.trainers = workspaces.sandbox(("workbench.modeling.jobs",))

    async def predict() -> tuple[Predicted, Path]:
        workspace = workspaces.open(args.paths, read_options(args, settings))
        async with predictions(workspace, workspace.runner.trainers, model, args.table, wanted) as predicted:
            outputs.protect(predicted.read)
            return predicted, outputs.copy(predicted.path, args.out)

    try:
        workspaces.trainers.start()
        predicted, out = asyncio.run(predict())
    finally:
        workspaces.close()
        workspaces.trim()
    voice = model.voice_for(voice_of(args))
    doubts, notes = list(map(voice.say, predicted.doubts)), list(map(voice.say, predicted.notes + outputs.notes))
    if args.json:
        told = {"rows": predicted.rows, "out": str(out), "doubts": doubts, "notes": doubts + notes}
        print(json.dumps(told, ensure_ascii=False))
        return DONE
    for doubt in doubts:
        print(printable(voice("prediction-doubt", text=doubt)), file=sys.stderr)
    for note in notes:
        print(printable(voice("prediction-note", text=note)), file=sys.stderr)
    print(printable(voice("prediction-done", rows=predicted.rows, target=model.header.target, path=str(out))))
    return DONE
