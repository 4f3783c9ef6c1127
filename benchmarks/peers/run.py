"""Runs another data agent on a task suite, on a hosted model or on dsstar's embedded one. See README.md."""

import argparse
import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from app.evaluation.results import Results, Scored, environment
from app.evaluation.scoring import load_scorer
from app.evaluation.suite import Task, choose, read_suite, suite_name
from app.evaluation.waits import longest_chain
from benchmarks.peers import models
from benchmarks.peers.environments import FOLDER, install
from benchmarks.peers.shim import Shim

LIBRARIES = ["pandas", "numpy", "scipy", "scikit-learn", "statsmodels", "openpyxl", "pyarrow", "lxml"]
PEERS = {
    "smolagents": ["smolagents[openai]==1.26.0"],
    "pandasai": ["pandasai==3.0.0", "pandasai-litellm==0.0.1"],
    "magentic": ["agent-framework-orchestrations==1.4.2", "agent-framework-openai==1.18.2"],
}
# No telemetry and no downloads; and no variable of the caller, since peers run generated code unconfined.
QUIET = {
    "DO_NOT_TRACK": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "HF_HUB_OFFLINE": "1",
    "MPLBACKEND": "Agg",
    "PYTHONUTF8": "1",
}


@asynccontextmanager
async def started(python, options, url, task, root):
    """A new process of the peer with a copy of the task's files, which has done its imports and now begins."""
    log_path = options.out.with_suffix(".logs") / f"{quote(task.id, safe='')}.log"
    with tempfile.TemporaryDirectory() as folder, log_path.open("w") as log:
        names = [Path(file).name for file in task.files]
        for file, name in zip(task.files, names, strict=True):
            copy = shutil.copytree if (root / file).is_dir() else shutil.copyfile
            copy(root / file, Path(folder, name))
        job = {"question": task.question, "format": task.format, "files": names, "url": url, "small": not options.url}
        process = await asyncio.create_subprocess_exec(
            *[python, "-m", "peers.worker", options.peer, json.dumps(job)],
            cwd=folder,
            env={**QUIET, "HOME": folder, "PATH": os.defpath, "PYTHONPATH": str(Path(__file__).resolve().parents[1])},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            limit=2**28,
            start_new_session=True,
        )
        try:
            if await process.stdout.readline() != b"ready\n":
                raise SystemExit(f"{options.peer} did not start. See {log.name}.")
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


async def warm_up(python, options, shim):
    """Has the engine read the peer's fixed instructions, untimed, as it keeps ours on disk."""
    task = Task(id="warm-up", question="What is the sum of a?", files=["warm.csv"], type="number", answer=1)
    with tempfile.TemporaryDirectory() as root, shim.meter(max_tokens=1) as meter:
        Path(root, "warm.csv").write_text("a\n1\n")
        async with started(python, options, meter.url, task, Path(root)) as process:
            while not meter.times and process.returncode is None:
                await asyncio.sleep(0.05)


async def attempt(python, options, shim, task):
    with shim.meter() as meter:
        async with started(python, options, meter.url, task, options.suite.parent) as process:
            began = time.monotonic()
            try:
                line = await asyncio.wait_for(process.stdout.readline(), options.seconds)
                outcome = json.loads(line) if line else {"error": "The process ended with no answer."}
            except TimeoutError:
                outcome = {"error": "It ran out of time."}
            meter.usage.seconds = round(time.monotonic() - began, 2)
    given = outcome.get("text" if task.format else "value")
    right = given is not None and bool(load_scorer(options.scorer)(task.model_dump(), given))
    waits = longest_chain(meter.times)
    return Scored(
        id=task.id,
        question=task.question,
        expected=task.answer,
        given=given,
        right=right,
        status="failed" if given is None else "unverified",
        ran=given is not None,
        stage="environment" if meter.refusal and given is None else None,
        reasons=[outcome["error"]] if "error" in outcome else [],
        code="",
        usage=meter.usage,
        warned=not outcome.get("answered"),
        waits_to_answer=waits,
        waits_to_verdict=waits,
    )


async def run(options):
    tasks = choose(read_suite(options.suite), options.sample, options.seed)
    setup = {"suite": suite_name(options.suite), "mode": options.peer, "seconds": options.seconds}
    results = Results(setup=setup, environment=environment(options.model) | {"peer": " ".join(PEERS[options.peer])})
    results.resume(options.out)
    done = {task.id for task in results.tasks}
    if waiting := [task for task in tasks if task.id not in done]:
        await work_through(waiting, results, options)
    print(json.dumps(results.of(task.id for task in tasks).summary, indent=1))


async def work_through(tasks, results, options):
    python = install(options.envs.absolute() / options.peer, PEERS[options.peer] + LIBRARIES)
    options.out.with_suffix(".logs").mkdir(parents=True, exist_ok=True)
    if options.url:
        model = models.hosted(options.url, options.model, options.peer)
    else:
        model = models.embedded(options.model, options.envs / "prefixes", options.threads)
    queue = iter(tasks)

    async def work(shim):
        for task in queue:
            if len(results.tasks) >= options.give_up and all(scored.warned for scored in results.tasks):
                return
            results.tasks.append(scored := await attempt(python, options, shim, task))
            results.write(options.out)
            print(f"{task.id}: right={scored.right}, {scored.usage.calls} calls", *scored.reasons, file=sys.stderr)

    async with model as complete, Shim(complete).serving() as shim:
        if not options.url:
            await warm_up(python, options, shim)
        await asyncio.gather(*(work(shim) for _ in range(options.jobs)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--out", type=Path, required=True, help="the results; tasks that it holds are not run again")
    parser.add_argument("--url", help="of a Chat Completions server, up to /v1 (default: the embedded model)")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM3-3B")
    parser.add_argument("--scorer", type=Path, help="a Python file with is_right(task, value)")
    parser.add_argument("--jobs", type=int, default=1, help="tasks at once")
    parser.add_argument("--sample", type=int, help="how many tasks (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, help="the time allowed for a task")
    parser.add_argument("--give-up", type=int, default=30, help="stop if so many first tasks all end with no answer")
    parser.add_argument("--threads", type=int, help="of the embedded model (default: every core)")
    parser.add_argument("--envs", type=Path, default=FOLDER, help="where peers are installed")
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
