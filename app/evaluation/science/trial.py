"""Runs one program and scores its output, each confined. The program can read the data sets, and nothing else there."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from app.evaluation.science.judging import Judge
from app.evaluation.science.layout import DATASETS, ScienceTask
from workbench.messages.message import Message, message, sentences, verbatim
from workbench.runner.local import LocalRunner
from workbench.sandbox import artifacts
from workbench.sandbox.client import Budget

PROGRAM_SECONDS = 900  # the benchmark's own limit
MOST_FIGURES = 20  # that one scoring script has judged


@dataclass
class Verdict:
    ran: bool  # to its end, and wrote its output
    success: bool | None  # None where it was not scored
    log: Message
    unwritten: bool = False  # it ended without its output
    environment: bool = False  # the fault is a library's, not the program's


async def try_program(
    runner: LocalRunner, root: Path, task: ScienceTask, program: Path, judge: Judge | None
) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="dsstar-") as scratch:
        work, scoring, store = (Path(scratch, name) for name in ("work", "scoring", "store"))
        (work / "benchmark").mkdir(parents=True)
        (work / DATASETS).symlink_to(root / DATASETS)
        (work / task.output_fname).parent.mkdir(parents=True, exist_ok=True)
        # A copy, so that its own folder, which may be that of the gold programs, stays closed.
        copy = shutil.copyfile(program, Path(scratch, program.name))
        ran = await _call(runner, "run_program", str(copy), [copy, root / DATASETS], work)
        # A task that could not pass must not fail either.
        judged = b"score_figure" in (root / "benchmark/eval_programs" / task.eval_script_name).read_bytes()
        failed = None if judged and judge is None else False
        if "error" in ran:
            return Verdict(False, failed, ran["error"], environment=ran["environment"])
        if not (work / task.output_fname).exists():
            return Verdict(False, failed, message("eval-not-written", name=task.output_fname), unwritten=True)

        # Only its results go on. Anything else could stand in for a gold result, or for a module that scoring imports.
        (scoring / "benchmark").mkdir(parents=True)
        results = os.path.dirname(task.output_fname)
        for made in artifacts.collect(work, store):
            if made.name == task.output_fname or (
                results and made.name.startswith(f"{results}/") and not made.name.endswith((".py", ".pyc", ".so"))
            ):
                (scoring / made.name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(store / made.digest, scoring / made.name)
        reads = [root / "benchmark" / name for name in ("datasets", "eval_programs", "gold_programs")]
        for folder in reads:
            (scoring / "benchmark" / folder.name).symlink_to(folder)
        verdicts: list[tuple[list[str], float]] = []
        while True:
            scored = await _call(
                runner, "run_eval", {"script": task.eval_script_name, "verdicts": verdicts}, reads, scoring
            )
            if "pictures" not in scored:
                break
            if judge is None or len(verdicts) == MOST_FIGURES:
                return Verdict(True, None, message("eval-no-judge"))
            if (verdict := await judge.figures(*scored["pictures"])) is None:
                return Verdict(True, None, message("eval-no-score"), environment=True)
            verdicts.append(verdict)
    if "error" in scored:
        unscored = scored["environment"]
        log = message("eval-scoring-failed", problem=scored["error"])
        return Verdict(True, None if unscored else False, log, environment=unscored)
    return Verdict(True, scored["success"], verbatim(scored["log"]))


async def _call(runner: LocalRunner, job: str, payload: Any, reads: list[Path], folder: Path) -> dict[str, Any]:
    limits, sandbox = runner.limits, runner.lean or runner.sandbox  # the lean one does not restyle figures
    budget = Budget(
        PROGRAM_SECONDS, limits.script_memory_mb, limits.script_disk_mb, limits.script_files, limits.script_output_mb
    )
    async with runner.turns:
        outcome = await sandbox.call(
            f"workbench.runtime.programs:{job}", payload, reads=reads, folder=folder, budget=budget
        )
    if outcome.fault:
        return {"error": outcome.message, "environment": outcome.is_for_another_processor}
    if "error" not in outcome.value:
        return dict(outcome.value)
    problem = msgspec.convert(outcome.value["environment"], Message | None)
    return {"error": sentences(verbatim(outcome.value["error"]), problem), "environment": bool(problem)}
