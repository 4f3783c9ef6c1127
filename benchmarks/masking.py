"""What masking hides in a folder of data, and what it costs.

python -m benchmarks.masking FOLDER...   lists each column that is taken for private, and each value that is hidden
                                         in a file's description and in a printout of 200 of its rows
python -m benchmarks.masking             times the search of a million rows, and the patterns on repetitive text
"""

import asyncio
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.errors import InputError
from workbench.privacy.cells import described
from workbench.privacy.columns import classify
from workbench.privacy.mask import Mask
from workbench.privacy.patterns import cut_short, matches
from workbench.privacy.policy import Policy, kinds_named
from workbench.privacy.search import search
from workbench.privacy.spans import Searched, layers

REPEATED = [
    "a",
    "1",
    "1 ",
    "1.",
    "1-",
    "0",
    "+1",
    "(0",
    "a@",
    "a.",
    "a@a.",
    "a'",
    "://a:",
    "pwd:",
    "pwd='",
    "sk-",
    "...",
    "a...",
    "\\",
    "'",
]
REPEATED += ["eyJ", "tel 1", "AB12", "AB12 ", "1234 ", "Bearer a", "abcd:", "-----BEGIN PRIVATE KEY-----", " "]


async def survey(folders, workspaces):
    counts = Counter()
    for path in sorted(path for folder in folders for path in folder.rglob("*.*") if path.is_file()):
        workspace = workspaces.open([path])
        try:
            lake = await workspace.source.lake()
        except InputError:
            continue
        tables = [table for file in lake.files for table in file.tables]
        texts = [lake.describe("", tokens=8000, values=True, memory_bytes=2**30).text]
        for table in tables:
            rows = pa.ipc.open_file(pa.memory_map(table.path)).read_all().slice(0, 200)
            texts.append(rows.to_pandas().to_csv(sep="\t"))
        mask = Mask(workspace, Policy(), b"key")
        sent = "\n".join(await mask.hide(texts))
        hidden = {name: mask.standins.value(name) for name in re.findall(r"[A-Z]+_[a-z]{6}", sent)}
        hidden = {name: value for name, value in hidden.items() if value}
        private = {column.name: column.kind for column in classify(lake.files, Policy()).private}
        counts.update(files=1, columns=sum(len(table.columns) for table in tables), private_columns=len(private))
        counts.update(characters=sum(map(len, texts)), hidden_values=len(hidden))
        if private or hidden:
            print(path.name, private, len(hidden), list(hidden.items())[:6])
    print(dict(counts))


def cost(folder):
    numbers = np.random.default_rng(0).integers(10**9, 10**10, 1_000_000)
    columns = {"number": numbers, "email": [f"customer.{n}@example.com" for n in numbers]}
    table = pa.table(columns | {"name": [f"Name {n}" for n in numbers]})
    with pa.ipc.new_file(folder / "table", table.schema) as file:
        file.write(table)
    text = table.slice(0, 400).to_pandas().to_string()
    for name in table.column_names:
        payload = msgspec.to_builtins({"text": text, "columns": [Searched(name, "hidden", [str(folder / "table")])]})
        began = time.process_time()
        hits = len(search(payload))
        print(f"{name}: {hits} found in {len(text):,} characters, {time.process_time() - began:.2f} s of CPU")
    for size in (50_000, 200_000):
        seconds = {}
        for piece in REPEATED:
            began = time.process_time()
            text = piece * (size // len(piece))
            list(matches(text, kinds_named("all")))
            list(cut_short(text))
            list(described(text, []))
            layers(text)
            seconds[piece] = time.process_time() - began
        slowest = max(seconds, key=seconds.get)
        print(f"{size:,} characters: at most {seconds[slowest]:.2f} s of CPU, for {slowest!r}")


def main():
    with tempfile.TemporaryDirectory() as home:
        if len(sys.argv) == 1:
            return cost(Path(home))
        workspaces = Workspaces(Settings(_env_file=None, dsstar_home=home))
        try:
            asyncio.run(survey(map(Path, sys.argv[1:]), workspaces))
        finally:
            workspaces.close()


if __name__ == "__main__":
    main()
