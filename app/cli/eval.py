"""`dsstar eval`: score the product on a task suite, or compare two results."""

import argparse
import asyncio
import hashlib
import json
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from app.analyst import Analyst
from app.benches import LOCAL, Benches
from app.cli.main import DONE
from app.cli.terminal import printable
from app.evaluation.harness import Harness
from app.evaluation.results import Results, compare, environment
from app.evaluation.scoring import load_scorer
from app.evaluation.suite import Task, choose, read_suite, suite_file
from app.evaluation.tables import comparison_text, summary_table
from app.models.choice import profile_of
from app.settings import Settings
from workbench.errors import InputError


def main(args: argparse.Namespace, settings: Settings) -> int:
    if bool(args.suite) == bool(args.compare):
        raise InputError("Give either a SUITE to run, or --compare BEFORE AFTER.")
    if args.compare:
        comparison = compare(*map(Results.read, args.compare))
        print(json.dumps(comparison, ensure_ascii=False) if args.json else printable(comparison_text(comparison)))
        return DONE
    if any(number is not None and number <= 0 for number in (args.jobs, args.sample, args.seconds)):
        raise InputError("--jobs, --sample and --seconds must be above 0.")

    suite = suite_file(args.suite)
    tasks = [task for task in read_suite(suite) if not args.files or set(task.files) & set(args.files)]
    if not tasks:
        raise InputError(f"No task of {suite} is on {', '.join(args.files)}. Spell --files as the suite does.")
    tasks = choose(tasks, args.sample, args.seed)
    results = Results(setup=_setup(args, suite), environment=environment(profile_of(settings).name))
    # Without --out, unfinished work is kept in the home folder, where the same command finds it again.
    identity = hashlib.sha256(results.model_dump_json().encode()).hexdigest()[:16]
    path = args.out or settings.home / "evaluations" / f"{identity}.json"
    if path.exists():
        kept = Results.read(path)
        if (kept.setup, kept.environment["model"]) != (results.setup, results.environment["model"]):
            raise InputError(f"{path} holds an evaluation with another suite, model or set-up. Name another --out.")
        results.tasks = [task for task in kept.tasks if task.stage != "environment"]
    asyncio.run(_evaluate(args, settings, suite, tasks, results, path))
    if not args.out:
        path.unlink()
    print(results.model_dump_json(indent=1) if args.json else summary_table({args.mode: results.summary}))
    return DONE


def _setup(args: argparse.Namespace, suite: Path) -> dict[str, Any]:
    return {
        "suite": f"{suite.resolve().parent.name}/{suite.name} {hashlib.sha256(suite.read_bytes()).hexdigest()[:12]}",
        "scorer": args.scorer and args.scorer.name,
        **{name: getattr(args, name) for name in ("mode", "effort", "seconds", "memory")},
    }


async def _evaluate(
    args: argparse.Namespace, settings: Settings, suite: Path, tasks: list[Task], results: Results, path: Path
) -> None:
    """Leaves in `results` just the chosen tasks, in order. The file also keeps any others that it held."""
    done = {task.id for task in results.tasks}
    waiting = [task for task in tasks if task.id not in done]
    queue, console = iter(waiting), Console(stderr=True, markup=False, highlight=False)
    analyst = Analyst(settings, Benches(settings, long_lived=True))
    memory = analyst.benches.folder(LOCAL) if args.memory else None
    harness = Harness(analyst, suite.parent, load_scorer(args.scorer), args.mode, args.effort, args.seconds, memory)

    async def work(progress: Progress) -> None:
        for task in queue:
            results.tasks.append(scored := await harness.score(task))
            results.write(path)
            verdict = "right" if scored.right else f"wrong ({scored.stage})"
            console.print(printable(f"{task.id}: {verdict}, {scored.status}, {scored.usage.seconds:.1f} s"))
            progress.advance(progress.task_ids[0])

    try:
        if waiting:
            analyst.benches.scripts.start()
            await analyst.prepare()
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress:
            progress.add_task("Tasks", total=len(tasks), completed=len(tasks) - len(waiting))
            await asyncio.gather(*(work(progress) for _ in range(args.jobs)))
    finally:
        await analyst.close()
    scored = {task.id: task for task in results.tasks}
    results.tasks = [scored[task.id] for task in tasks]
