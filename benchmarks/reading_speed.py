"""Time and memory of `dsstar describe` beside pandas, on generated files.

    python benchmarks/reading_speed.py [--scale 0.1] [--only csv workbook lake huge]

Each figure is of one new process from start to end. Memory is the peak of the proportional set size of that process
and all its descendants together, so a page that a fork shares counts once. It needs 12 GB of temporary disk space.
"""

import argparse
import contextlib
import json
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import openpyxl
import pandas as pd

MB = 10**6
PANDAS_CSV = "import sys, pandas\nfor path in sys.argv[1:]: pandas.read_csv(path).describe(include='all')"
PANDAS_EXCEL = "import sys, pandas; pandas.read_excel(sys.argv[1])"


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def orders(rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    quantity, price = random.integers(1, 20, rows), random.uniform(1, 500, rows).round(2)
    return pd.DataFrame(
        {
            "date": pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 1000, rows), "D"),
            "customer": np.char.add("C", random.integers(0, 100_000, rows).astype(str)),
            "store": random.integers(1, 200, rows),
            "category": random.choice(["Books", "Clothing", "Electronics", "Food", "Garden", "Sports", "Toys"], rows),
            "quantity": quantity,
            "price": price,
            "amount": (quantity * price).round(2),
            "returned": random.random(rows) < 0.05,
            "remark": random.choice(["", "gift wrapped", "left at the front desk", "second attempt"], rows),
        }
    )


def write_csv(path: Path, size: float) -> int:
    """Writes about `size` bytes, each row with an ID of its own, and returns the number of rows."""
    header, *lines = orders(100_000, 0).to_csv(index=False).splitlines()
    block = "".join(f"@{number:05},{line}\n" for number, line in enumerate(lines)).encode()
    blocks = max(1, round(size / len(block)))
    with path.open("wb") as file:
        file.write(f"id,{header}\n".encode())
        for number in range(blocks):
            file.write(block.replace(b"@", b"%d" % (number + 1)))
    return blocks * len(lines)


def family(pid: int) -> Iterator[int]:
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from family(int(child))


def resident(pid: int) -> int:
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))


def measure(*arguments: object, home: Path | None = None) -> tuple[Cost, bytes]:
    with tempfile.TemporaryFile() as output:
        environment = os.environ | ({"DSSTAR_HOME": str(home)} if home else {})
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([sys.executable, "-P", *map(str, arguments)], stdout=output, env=environment)
        ended = os.pidfd_open(process.pid)
        while not select.select([ended], [], [], 0.1)[0]:
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # a process has just ended
                peak = max(peak, sum(map(resident, family(process.pid))))
        cost = Cost(time.perf_counter() - start, peak / MB)
        os.close(ended)
        if process.wait():
            raise SystemExit(f"Exit status {process.returncode} from {str(arguments)[:200]}")
        output.seek(0)
        return cost, output.read()


def describe(path: Path, rows: int) -> Cost:
    cost, printed = measure("-m", "app.cli.main", "describe", path, "--json", home=path.parent / "home")
    found = sum(table["rows"] for file in json.loads(printed)["files"] for table in file["tables"])
    if found != rows:
        raise SystemExit(f"Read {found:,} rows of {rows:,} from {path}")
    return cost


def large_csv(folder: Path, scale: float) -> Iterator[str]:
    path = folder / "orders.csv"
    ours = describe(path, write_csv(path, 500 * MB * scale))
    theirs, _ = measure("-c", PANDAS_CSV, path)
    yield f"CSV of {path.stat().st_size / MB:,.0f} MB: dsstar {ours}; pandas {theirs}"
    yield f"  {theirs.seconds / ours.seconds:.1f}x as fast (goal 2x)"
    yield f"  {ours.megabytes / theirs.megabytes:.2f} of the memory (goal 0.33)"


def workbook(folder: Path, scale: float) -> Iterator[str]:
    path, frame = folder / "orders.xlsx", orders(int(200_000 * scale), 1)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("orders")
    for row in [list(frame.columns), *frame.itertuples(index=False)]:
        sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)
    ours, (theirs, _) = describe(path, len(frame)), measure("-c", PANDAS_EXCEL, path)
    yield f"Workbook of {len(frame):,} rows: dsstar {ours}; pandas {theirs}"
    yield f"  {theirs.seconds / ours.seconds:.1f}x as fast (goal 5x)"


def lake(folder: Path, scale: float) -> Iterator[str]:
    paths = [folder / "lake" / f"orders_{number}.csv" for number in range(int(1_600 * scale))]
    paths[0].parent.mkdir()
    for seed, path in enumerate(paths):
        orders(100, seed).to_csv(path, index=False)
    first, second = (describe(folder / "lake", 100 * len(paths)) for _ in range(2))
    theirs, _ = measure("-c", PANDAS_CSV, *paths)
    yield f"{len(paths):,} files of 100 rows: dsstar {first}, then {second}; pandas {theirs}"
    yield f"  {theirs.seconds / first.seconds:.1f}x as fast (goal 1x)"
    yield f"  {theirs.seconds / second.seconds:.1f}x as fast the second time (goal 5x)"


def huge_csv(folder: Path, scale: float) -> Iterator[str]:
    path = folder / "orders.csv"
    ours = describe(path, write_csv(path, 5_000 * MB * scale))
    yield f"CSV of {path.stat().st_size / MB:,.0f} MB: dsstar {ours} (goal 2,000 MB)"


CASES: dict[str, Callable[[Path, float], Iterator[str]]] = {
    "csv": large_csv,
    "workbook": workbook,
    "lake": lake,
    "huge": huge_csv,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="shrinks every input, for a quick look")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            for line in CASES[name](Path(folder), options.scale):
                print(line, flush=True)


if __name__ == "__main__":
    main()
