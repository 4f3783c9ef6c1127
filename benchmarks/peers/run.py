"""Runs another data agent on a task suite, on dsstar's embedded model. See README.md."""

import argparse
import asyncio
import json
import os
import random
import runpy
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from app.models.embedded import EmbeddedModel
from benchmarks.peers.environments import FOLDER, install
from benchmarks.peers.shim import Shim
from workbench.limits import Limits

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


def sample(suite, size, seed):
    tasks = [json.loads(line) for line in suite.read_text(encoding="utf-8").splitlines() if line.strip()]
    if size is not None and size < len(tasks):
        tasks = random.Random(seed).sample(tasks, size)
    return sorted(tasks, key=lambda task: (task["files"], task["id"]))


@asynccontextmanager
async def started(python, peer, url, task, root, log):
    """A new process of the peer with a copy of the task's files, which has done its imports and now begins."""
    with tempfile.TemporaryDirectory() as folder:
        names = [Path(file).name for file in task["files"]]
        for file, name in zip(task["files"], names, strict=True):
            (shutil.copytree if (root / file).is_dir() else shutil.copyfile)(root / file, Path(folder, name))
        job = {"question": task["question"], "format": task.get("format"), "files": names, "url": url}
        process = await asyncio.create_subprocess_exec(
            *[python, "-m", "peers.worker", peer, json.dumps(job)],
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
                raise SystemExit(f"{peer} did not start. See {log.name}.")
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


async def warm_up(start, shim):
    """Has the engine read the peer's fixed instructions, untimed, as it keeps ours on disk."""
    with tempfile.TemporaryDirectory() as root:
        Path(root, "warm.csv").write_text("a\n1\n")
        shim.begin(max_tokens=1)
        async with start({"question": "What is the sum of a?", "files": ["warm.csv"]}, Path(root)) as process:
            while not shim.usage["input_tokens"] and process.returncode is None:
                await asyncio.sleep(0.05)
        shim.cancel()


async def attempt(start, shim, task, root, seconds):
    shim.begin()
    outcome = {"value": None, "text": "", "answered": False, "error": None, "timed_out": False}
    async with start(task, root) as process:
        began = time.monotonic()
        try:
            line = await asyncio.wait_for(process.stdout.readline(), seconds)
            outcome |= json.loads(line) if line else {"error": "The process ended with no answer."}
        except TimeoutError:
            outcome["timed_out"] = True
        outcome["seconds"] = round(time.monotonic() - began, 2)
    shim.cancel()
    return outcome | shim.usage


def results(file):
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {result["id"]: result for result in map(json.loads, lines)}


async def run(options):
    is_right = runpy.run_path(str(options.scorer))["is_right"]
    tasks, done = sample(options.suite, options.sample, options.seed), results(options.out)
    if remaining := [task for task in tasks if task["id"] not in done]:
        python = install(options.envs.absolute() / options.peer, PEERS[options.peer] + LIBRARIES)
        options.out.parent.mkdir(parents=True, exist_ok=True)
        limits = Limits(model_timeout=float("inf"))  # --seconds is the only limit
        model = EmbeddedModel(options.model, limits, cache=options.envs / "prefixes", threads=options.threads)
        with (
            closing(model),
            options.out.open("a", encoding="utf-8") as out,
            options.out.with_suffix(".log").open("a") as log,
        ):
            await model.load()
            shim = Shim(model)
            async with shim.serving() as url:

                def start(task, root):
                    print(f"\n===== {task.get('id', 'warm-up')}", file=log, flush=True)
                    return started(python, options.peer, url, task, root, log)

                await warm_up(start, shim)
                for task in remaining:
                    if len(done) >= options.give_up and not any(result["answered"] for result in done.values()):
                        break
                    outcome = await attempt(start, shim, task, options.suite.parent, options.seconds)
                    text = outcome.pop("text")
                    right = outcome["value"] is not None and is_right(
                        task, text if task.get("format") else outcome["value"]
                    )
                    done[task["id"]] = {"id": task["id"], "right": bool(right), **outcome}
                    print(json.dumps(done[task["id"]]), file=out, flush=True)
                    print(f"{task['id']}: right={right} in {outcome['seconds']} s", file=sys.stderr)
    rows = [done[task["id"]] for task in tasks if task["id"] in done]
    totals = ("right", "answered", "timed_out", "seconds", "calls", "input_tokens", "output_tokens")
    summary = {name: round(sum(row[name] for row in rows), 1) for name in totals}
    silent = sum(row["answered"] and not row["right"] for row in rows)
    print(json.dumps({"peer": options.peer, "tasks": len(rows), **summary, "wrong_with_no_warning": silent}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--scorer", type=Path, required=True, help="a Python file with is_right(task, value)")
    parser.add_argument("--out", type=Path, required=True, help="JSON lines; tasks that it holds are not run again")
    parser.add_argument("--sample", type=int, help="how many tasks (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60, help="the time allowed for a task")
    parser.add_argument("--give-up", type=int, default=30, help="stop if so many first tasks all end with no answer")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM3-3B")
    parser.add_argument("--threads", type=int, help="of the engine (default: every core)")
    parser.add_argument("--envs", type=Path, default=FOLDER, help="where peers are installed")
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
