"""A script on the warm fork server, beside a new Python process that reads the CSV.

Usage: python -m benchmarks.script_speed [ROWS ...]
"""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from app.data.workspaces import Workspaces
from app.settings import Settings
from examples.retail import transactions

SCRIPT = "totals = df.groupby('category')['total_amount'].sum()\nresult = totals.idxmax()"


async def measure(workspaces, path, repeats):
    program = f"import pandas as pd\ndf = pd.read_csv({str(path)!r})\n{SCRIPT}\nprint(result)"
    workspace = workspaces.open([path])
    await workspace.runner.execute(workspace.source, SCRIPT)
    new, warm = [], []
    for _ in range(repeats):
        started = time.perf_counter()
        printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
        new.append(time.perf_counter() - started)
        started = time.perf_counter()
        execution = await workspace.runner.execute(workspace.source, SCRIPT)
        warm.append(time.perf_counter() - started)
        assert execution.value == f'"{printed.strip()}"', execution
    return statistics.median(new), statistics.median(warm)


async def main(sizes):
    with tempfile.TemporaryDirectory() as folder:
        workspaces = Workspaces(Settings(dsstar_home=Path(folder, "home")), long_lived=True)
        try:
            for rows in sizes:
                transactions(rows).to_csv(path := Path(folder, f"retail{rows}.csv"), index=False)
                new, warm = await measure(workspaces, path, repeats=9 if rows < 1e6 else 3)
                print(f"{rows:>9,} rows: new process {new * 1e3:.0f} ms, warm {warm * 1e3:.0f} ms, {new / warm:.1f}x")
        finally:
            workspaces.close()


if __name__ == "__main__":
    asyncio.run(main([int(rows) for rows in sys.argv[1:]] or [50_000, 5_000_000]))
