"""How often every file that a question needs reaches the prompt, within a budget of real tokens.

    python benchmarks/lake_retrieval.py SUITE.jsonl

Each task of the suite has `question`, `files` and `needs`. No model is called; its tokenizer counts the tokens.
"""

import argparse
import asyncio
import json
import re
import tempfile
import time
from fnmatch import fnmatchcase
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from workbench.catalog.catalog import READER_PRELOAD, Catalog
from workbench.lake.lake import Lake
from workbench.lake.render import quote
from workbench.limits import MB, Limits
from workbench.sandbox.client import Sandbox

MODEL = "HuggingFaceTB/SmolLM3-3B"


def loosely(name: str) -> str:
    return re.sub(r"[^\w*/]|_", "", name.casefold().removesuffix(".csv"))


def files_meant(need: str, lake: Lake) -> set[str]:
    """A need is the end of a path or a pattern, with case and punctuation spelled freely."""
    return {file.name for file in lake.files if fnmatchcase(f"/{loosely(file.name)}", f"*/{loosely(need)}")}


async def measure(suite: Path, budgets: list[int], catalog: Catalog) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    tasks = [json.loads(line) for line in suite.read_text().splitlines() if line.strip()]
    lakes = {
        paths: Lake(await catalog.read([suite.parent / path for path in paths]))
        for paths in {tuple(task["files"]) for task in tasks}
    }
    for budget in budgets:
        reached, wholly, sizes, seconds = 0, 0, [], []
        for task in tasks:
            lake = lakes[tuple(task["files"])]
            start = time.perf_counter()
            told = lake.describe(task["question"], tokens=budget, memory_bytes=Limits().script_memory_mb * MB)
            seconds.append(time.perf_counter() - start)
            sizes.append(len(tokenizer.encode(told.text).ids))
            meant = {need: files_meant(need, lake) for need in task["needs"]}
            missed = [need for need, names in meant.items() if not names or not names <= set(told.files)]
            if missed or sizes[-1] > budget:
                print(f"  {task['id']}: {sizes[-1]} tokens, missed {missed}")
            else:
                reached += 1
                needed = [file for file in lake.files if any(file.name in names for names in meant.values())]
                tables = [table.name for file in needed if len(file.tables) > 1 for table in file.tables]
                wholly += all(f"load({quote(name)})" in told.text for name in tables)
        print(
            f"{budget} tokens: {reached} of {len(tasks)} questions ({reached / len(tasks):.0%}), "
            f"{wholly} with every table of those files; "
            f"{min(sizes)} to {max(sizes)} real tokens; median {sorted(seconds)[len(tasks) // 2] * 1000:.0f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--tokens", type=int, nargs="+", default=[2500, 8000])
    arguments = parser.parse_args()
    sandbox = Sandbox(READER_PRELOAD)
    try:
        with tempfile.TemporaryDirectory() as cache:
            asyncio.run(measure(arguments.suite, arguments.tokens, Catalog(Path(cache), sandbox, Limits())))
    finally:
        sandbox.close()


if __name__ == "__main__":
    main()
