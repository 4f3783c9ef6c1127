"""What `dsstar replay` does: replay, compare with the baseline, write the summaries, and print."""

import argparse
import asyncio
import json
from pathlib import Path
from typing import Any

from app.cli.inputs import RUN_FILE, reading_of
from app.cli.main import BAD_INPUT, DONE, FAILED, UNVERIFIED
from app.cli.outputs import Outputs
from app.cli.show import deliver
from app.cli.terminal import printable
from app.data.workspaces import Workspaces
from app.replay import expectations, summaries
from app.replay.baseline import Baseline, Result, differences, read_baseline
from app.replay.parameters import gathered
from app.replay.suite import Case, files_in, replay_all
from app.store import disk
from executors.record import Check
from workbench.address import paths_among
from workbench.errors import InputError
from workbench.messages.message import sentences
from workbench.messages.voice import Voice


def replay(args: argparse.Namespace, workspaces: Workspaces, outputs: Outputs) -> int:
    is_folder, files = args.analysis.is_dir(), {args.analysis.name: args.analysis}
    if is_folder:
        files = files_in(args.analysis, args.baseline, args.out, args.recipe, *paths_among(args.paths))
    outputs.protect(files.values())
    outputs.check(args.junit, args.markdown, args.baseline if args.update_baseline else None, folder=args.out)
    expectations.check_syntax(args.expect)
    baseline, workspace = _baseline(args), workspaces.open(args.paths)
    cases = asyncio.run(replay_all(files, workspace, reading_of(args), _parameters(args.param)))
    for case in cases:
        expectations.expect(case.run, args.expect)
    gone = [name for name in baseline.results if name not in files] if baseline and is_folder else []
    if baseline:
        _compare(cases, baseline, gone, args, outputs)
    # They are written whatever happened: CI shows them, and must not show the last good ones.
    if args.junit:
        outputs.write(args.junit, summaries.junit(cases, is_folder=is_folder))
    if args.markdown:
        outputs.write(args.markdown, summaries.markdown(cases, gone, is_folder=is_folder))
    if is_folder:
        return _deliver_all(cases, gone, workspace.runner.artifacts, args, outputs)
    [case] = cases
    if case.error:
        raise case.error
    case.run.notes += [case.run.voice("replay-summary-change", text=change) for change in case.changes or []]
    return deliver(case.run, workspace.runner.artifacts, args, outputs)


def _parameters(given: list[str]) -> dict[str, Any]:
    for each in given:
        if "=" not in each:
            raise InputError("cli-param-no-value", given=each)
    return gathered([(name.strip(), value) for name, _, value in (each.partition("=") for each in given)])


def _baseline(args: argparse.Namespace) -> Baseline | None:
    if args.baseline is None:
        if args.update_baseline or args.fail_on_change:
            raise InputError("cli-baseline-not-named")
        return None
    if args.update_baseline and not args.baseline.exists():
        return Baseline(version=1, results={})
    return read_baseline(args.baseline)


def _compare(
    cases: list[Case], baseline: Baseline, gone: list[str], args: argparse.Namespace, outputs: Outputs
) -> None:
    """A run that failed leaves its entry as it was."""
    results = {name: result for name, result in baseline.results.items() if name not in gone}
    for case in cases:
        run = case.run
        case.changes = differences(baseline.results.get(case.name), Result.of(run))
        if run.status == "failed":
            continue
        results[case.name] = Result.of(run)
        if args.fail_on_change:
            detail = run.voice("replay-summary-change", text=sentences(*case.changes)) if case.changes else ""
            run.checks.append(Check(name="baseline", passed=not detail, detail=detail))
            if detail:
                run.status, run.reasons = "failed", [*run.reasons, detail]
    if args.update_baseline:
        with outputs.writing(args.baseline) as place:
            disk.write_whole(place.resolve(), Baseline(version=1, results=dict(sorted(results.items()))).text())


def _deliver_all(cases: list[Case], gone: list[str], store: Path, args: argparse.Namespace, outputs: Outputs) -> int:
    for case in cases if args.out else []:
        for artifact in case.run.artifacts:
            outputs.copy(store / artifact.digest, args.out / case.name / "files" / artifact.name)
        outputs.write(args.out / case.name / RUN_FILE, f"{case.run.model_dump_json(indent=2)}\n")
    voice = summaries.voice_of(cases)
    if args.json:
        print(json.dumps([_document(case, voice) for case in cases], ensure_ascii=False, indent=2))
    else:
        for case in cases:
            print(printable(f"{case.run.status:<10} {case.name}"))
            changes = [said for said in map(voice.say, case.changes or []) if said not in "\n".join(case.run.reasons)]
            for line in dict.fromkeys([*case.run.reasons, *case.run.corrections, *changes]):
                print(printable(f"{'':<12} {line}"))
        closing = [voice("baseline-analysis-gone", name=name) for name in gone] + list(map(voice.say, outputs.notes))
        print(printable("\n".join([*closing, summaries.tally(cases)])))
    if any(case.error for case in cases):
        return BAD_INPUT
    statuses = {case.run.status for case in cases}
    return FAILED if "failed" in statuses else UNVERIFIED if "unverified" in statuses else DONE


def _document(case: Case, voice: Voice) -> dict[str, Any]:
    changes = None if case.changes is None else list(map(voice.say, case.changes))
    return {"analysis": case.name, "changes": changes, "run": case.run.model_dump(mode="json")}
