"""Time and memory of `dsstar describe` beside pandas, on generated files.

    python benchmarks/reading_speed.py [--scale 0.1] [--only csv wide workbook lake huge]

Each figure is of one new process with all its descendants, from start to end; for `dsstar ask`, to its first request
to a stand-in model. Memory is the peak of their proportional set size, so a page that a fork shares counts once. It
needs 12 GB of temporary disk space.
"""

import argparse
import contextlib
import json
import os
import select
import signal
import socket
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
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:,.0f} MB"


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


def cpu_seconds(pid: int) -> float:
    """Of the process, and of those of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def peak_until(pid: int, descriptors: list[int]) -> float:
    """The most megabytes that the process and its descendants hold before one of `descriptors` can be read."""
    peak = 0
    while not select.select(descriptors, [], [], 0.1)[0]:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # a process has just ended
            peak = max(peak, sum(map(resident, family(pid))))
    return peak / MB


def measure(*arguments: object, home: Path | None = None) -> tuple[Cost, bytes]:
    with tempfile.TemporaryFile() as output:
        environment = os.environ | ({"DSSTAR_HOME": str(home)} if home else {})
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-P", *map(str, arguments)], stdout=output, env=environment)
        ended = os.pidfd_open(process.pid)
        peak = peak_until(process.pid, [ended])
        cost = Cost(time.perf_counter() - start, cpu_seconds(process.pid), peak)
        os.close(ended)
        if process.wait():
            raise SystemExit(f"Exit status {process.returncode} from {str(arguments)[:200]}")
        output.seek(0)
        return cost, output.read()


def ask(path: Path) -> Cost:
    """Until the model is first called, with nothing cached. The model is a port that listens and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as model, tempfile.TemporaryDirectory(dir=path.parent) as home:
        address = f"http://127.0.0.1:{model.getsockname()[1]}/v1"
        environment = os.environ | {"DSSTAR_HOME": home, "OPENAI_MODEL": "stand-in", "OPENAI_BASE_URL": address}
        command = [sys.executable, "-P", "-m", "app.cli.main", "ask", "How many rows are there?", str(path)]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment) as process:
            ended = os.pidfd_open(process.pid)
            peak = peak_until(process.pid, [ended, model.fileno()])
            os.close(ended)
            if process.poll() is not None:
                raise SystemExit(f"No model was called: {process.communicate()[1].decode()}")
            with model.accept()[0] as connection:
                connection.recv(1)
                cost = Cost(time.perf_counter() - start, sum(map(cpu_seconds, family(process.pid))), peak)
                process.send_signal(signal.SIGINT)
                process.communicate()
    return cost


def describe(path: Path, rows: int) -> Cost:
    cost, printed = measure("-m", "app.cli.main", "describe", path, "--json", home=path.parent / "home")
    found = sum(table["rows"] for file in json.loads(printed)["files"] for table in file["tables"])
    if found != rows:
        raise SystemExit(f"Read {found:,} rows of {rows:,} from {path}")
    return cost


def large_csv(folder: Path, scale: float) -> Iterator[str]:
    path = folder / "orders.csv"
    ours = describe(path, write_csv(path, 500 * MB * scale))
    asked, (theirs, _) = ask(path), measure("-c", PANDAS_CSV, path)
    yield f"CSV of {path.stat().st_size / MB:,.0f} MB: dsstar {ours}; pandas {theirs}"
    yield f"  {theirs.seconds / ours.seconds:.1f}x as fast"
    yield f"  {ours.megabytes / theirs.megabytes:.2f} of the memory (goal 0.33)"
    yield f"  ask, to its first model call: {asked}; {theirs.seconds / asked.seconds:.1f}x as fast (goal 2x)"


def wide_csv(folder: Path, scale: float) -> Iterator[str]:
    path, random, columns = folder / "wide.csv", np.random.default_rng(0), int(12_000 * scale)
    for rows in (20, 300):
        numbers = random.normal(10, 5, (rows, columns)).round(3)
        words = random.choice(["north", "south", "east", "west"], (rows, columns))
        for kind, cells in ("numbers", numbers), ("words", words):
            pd.DataFrame(cells).add_prefix("probe_").to_csv(path, index=False)
            ours, (theirs, _) = describe(path, rows), measure("-c", PANDAS_CSV, path)
            yield f"{columns:,} columns of {rows} {kind}: dsstar {ours}; ask {ask(path)}; pandas {theirs}"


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
    "wide": wide_csv,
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
