"""`dsstar eval`: score the product on a task suite, or compare two results."""

import argparse
import asyncio
import contextlib
import hashlib
import json
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from app.cli.main import DONE
from app.cli.outputs import Outputs
from app.cli.terminal import printable, voice_of
from app.data.workspaces import Workspaces
from app.evaluation import tables
from app.evaluation.databases import suite_databases
from app.evaluation.harness import Harness
from app.evaluation.results import Results, Scored, compare, environment
from app.evaluation.science import layout
from app.evaluation.science.harness import ScienceHarness
from app.evaluation.science.judging import Judge
from app.evaluation.science.similarity import code_similarity
from app.evaluation.scoring import load_scorer
from app.evaluation.suite import choose, read_suite, suite_file, suite_name
from app.models.choice import choose_judge
from app.runs.analyst import Analyst
from app.settings import Settings
from workbench.errors import InputError

FOR_QUESTIONS = ("scorer", "memory")
FOR_PROGRAMS = ("knowledge", "best_of", "programs", "rubric", "encoder")


def main(args: argparse.Namespace, settings: Settings) -> int:
    if bool(args.suite) == bool(args.compare):
        raise InputError("eval-suite-or-compare")
    voice, comparison = voice_of(args), None
    outputs = Outputs(settings, args.scorer, args.programs, *(args.compare or []))
    outputs.check(args.out, args.report)
    if args.out and args.report and args.out.resolve() == args.report.resolve():
        raise InputError("cli-output-is-input", path=str(args.report))
    if args.compare:
        before, results = map(Results.read, args.compare)
        comparison = compare(before, results)
    else:
        results = asyncio.run(_evaluate(args, settings))
    if args.report:
        outputs.write(args.report, tables.page(results, comparison, voice))
    if args.json:
        print(json.dumps(comparison, ensure_ascii=False) if comparison else results.model_dump_json(indent=1))
    elif comparison:
        print(printable(tables.comparison_text(comparison, voice)))
    else:
        print(printable(tables.summary_table({results.label: results.summary}, voice)))
    return DONE


async def _evaluate(args: argparse.Namespace, settings: Settings) -> Results:
    if any(number is not None and number <= 0 for number in (args.jobs, args.sample, args.seconds, args.best_of)):
        raise InputError("eval-not-positive")
    table = layout.find_table(args.suite)
    suite = table or suite_file(args.suite)
    if unfit := [name for name in (FOR_QUESTIONS if table else FOR_PROGRAMS) if getattr(args, name)]:
        raise InputError(
            "eval-unfit-option", option=unfit[0].replace("_", "-"), suite="questions" if table else "programs"
        )
    every: Sequence[Any] = layout.read_tasks(table) if table else read_suite(suite)
    if not (tasks := [task for task in every if not args.files or _data_of(task) & set(args.files)]):
        raise InputError("eval-no-task-on-files", suite=str(suite), files=tuple(args.files))
    data = layout.root_of(table) / layout.DATASETS if table else suite.parent
    Outputs(settings, suite, *{data / name for task in every for name in task.files}).check(args.out, args.report)

    async with contextlib.AsyncExitStack() as stack:
        analyst = Analyst(settings, Workspaces(settings, long_lived=True))
        stack.push_async_callback(analyst.close)
        setup = {
            "suite": suite_name(suite),
            **{
                name: getattr(args, name)
                for name in ("mode", "effort", "seconds", *(FOR_PROGRAMS if table else FOR_QUESTIONS))
            },
        }
        setup = {name: value.name if isinstance(value, Path) else value for name, value in setup.items()}
        libraries = await analyst.workspaces.open([]).runner.libraries()
        facts = environment(analyst.model.profile.name) | {f"scripts' {name}": each for name, each in libraries.items()}
        score: Callable[[Any], Awaitable[Scored]]
        if table:
            setup["judge"] = settings.dsstar_judge_model
            score = _science(args, analyst, layout.root_of(table), stack).score
        else:
            names = (task.database for task in tasks if task.database)
            databases = stack.enter_context(suite_databases(names, suite.parent, settings))
            how = (args.mode, args.effort, args.seconds, args.memory, databases)
            score = Harness(analyst, suite.parent, load_scorer(args.scorer), *how).score
        results = Results(setup=setup, environment=facts)
        await _resume(args, analyst, choose(tasks, args.sample, args.seed), score, results)
    return results


def _data_of(task: Any) -> set[str | None]:
    return {*task.files, getattr(task, "database", None)}


def _science(
    args: argparse.Namespace, analyst: Analyst, root: Path, stack: contextlib.AsyncExitStack
) -> ScienceHarness:
    if args.programs and not args.programs.is_dir():
        raise InputError("eval-programs-not-a-folder", path=str(args.programs))
    if seeing := choose_judge(analyst.settings):
        stack.push_async_callback(seeing.close)
    return ScienceHarness(
        analyst,
        root,
        args.mode,
        args.effort,
        args.seconds,
        knowledge=args.knowledge,
        attempts=args.best_of or 1,
        given=args.programs,
        written=args.pred_programs,
        judge=Judge(seeing) if seeing else None,
        grader=Judge(seeing or analyst.model) if args.rubric else None,
        similarity=code_similarity(args.encoder) if args.encoder else None,
        voice=voice_of(args),
    )


async def _resume(
    args: argparse.Namespace,
    analyst: Analyst,
    tasks: list[Any],
    score: Callable[[Any], Awaitable[Scored]],
    results: Results,
) -> None:
    """Leaves in `results` just the chosen tasks, in order. The file also keeps any others that it held."""
    # Without --out, unfinished work is kept in the home folder, where the same command finds it again.
    identity = hashlib.sha256(results.model_dump_json().encode()).hexdigest()[:16]
    path = args.out or analyst.settings.home / "evaluations" / f"{identity}.json"
    results.resume(path)
    voice = voice_of(args)
    done = {task.id for task in results.tasks}
    waiting = [task for task in tasks if task.id not in done]
    queue, console = iter(waiting), Console(stderr=True, markup=False, highlight=False)

    async def work(progress: Progress) -> None:
        for task in queue:
            results.tasks.append(scored := await score(task))
            results.write(path)
            seconds = f"{scored.usage.seconds:.1f}"
            line = voice("eval-task-done", id=task.id, verdict=scored.verdict, status=scored.status, seconds=seconds)
            console.print(printable(line))
            progress.advance(progress.task_ids[0])

    if waiting and not args.programs:
        analyst.workspaces.scripts.start()
        await analyst.prepare()
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as progress:
        progress.add_task(voice("eval-figure-tasks"), total=len(tasks), completed=len(tasks) - len(waiting))
        await asyncio.gather(*(work(progress) for _ in range(args.jobs)))
    results.tasks = results.of(task.id for task in tasks).tasks
    if not args.out:
        path.unlink()
