"""A board of 12 tiles on a real `dsstar serve`. Usage: python -m benchmarks.board [--rows N]

Each tile is asked for as a browser does, six at once. Replays are counted by the IDs of the runs that come back.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.service import Bench, median_ms, report

FILTER = 'rows = df[df["store_id"] == param("store", "S01")]\n'
TILES = {
    "total sales": 'result = rows["total_amount"].sum()',
    "number of transactions": "result = len(rows)",
    "average sale": 'result = rows["total_amount"].mean()',
    "median unit price": 'result = rows["unit_price"].median()',
    "number of customers": 'result = rows["customer_id"].nunique()',
    "sales by category": 'result = rows.groupby("category")["total_amount"].sum()',
    "quantity by category": 'result = rows.groupby("category")["quantity"].sum()',
    "sales by month": 'result = rows.groupby(rows["date"].dt.to_period("M"))["total_amount"].sum()',
    "sales by year and category": 'result = rows.groupby(["year", "category"])["total_amount"].sum().reset_index()',
    "ten customers with the most sales": 'result = rows.groupby("customer_id")["total_amount"].sum().nlargest(10)',
    "average quantity by discount rate": 'result = rows.groupby("discount_rate")["quantity"].mean()',
    "largest sale in each category": 'result = rows.groupby("category")["total_amount"].max()',
}
CONNECTIONS, VIEWERS = 6, 100


def make_board(bench):
    dataset = bench.with_file("/v1/datasets")()["id"]
    board = bench.call("POST", "/v1/boards", {"name": "Sales"})["id"]
    tiles = []
    for name, script in TILES.items():
        bench.model.script(FILTER + script)
        question = {"query": f"Give the {name} for store S01.", "dataset": dataset, "effort": "fast", "memory": False}
        run = bench.call("POST", "/v1/runs", question)
        analysis = bench.call("POST", "/v1/analyses", {"run": run["id"]})["id"]
        tile = bench.call("POST", f"/v1/boards/{board}/tiles", {"analysis": analysis})["id"]
        tiles.append(f"/v1/boards/{board}/tiles/{tile}/replay?brief=true")
    return tiles


def measure(bench, repeats):
    tiles, stores = make_board(bench), (f"S{number:02}" for number in itertools.count(2))

    def view(store, viewers=1):
        with ThreadPoolExecutor(CONNECTIONS if viewers == 1 else viewers) as pool:
            runs = list(pool.map(lambda tile: bench.call("GET", f"{tile}&param.store={store}"), tiles * viewers))
        assert all(run["parameters"] == {"store": store} for run in runs), [run["reasons"] for run in runs]
        assert all(check["passed"] for run in runs for check in run["checks"] if check["name"] != "saved"), runs
        return runs

    def timed(*arguments):
        cpu, started = sum(bench.cpu_seconds()), time.perf_counter()
        runs = view(*arguments)
        return runs, (time.perf_counter() - started) * 1000, (sum(bench.cpu_seconds()) - cpu) * 1000

    report("The first view, which reads and counts the data", f"{timed('S01')[1]:.0f} ms", "", None)
    script = FILTER.replace('param("store", "S01")', '"S02"') + TILES["total sales"]
    program = f"import pandas as pd\ndf = pd.read_csv({str(bench.csv)!r})\n{script}\nprint(result)"
    printed = []
    process = median_ms(lambda: printed.append(subprocess.check_output([sys.executable, "-c", program])), 3)
    report("A new Python process: read the CSV, compute one tile", f"{process:.0f} ms", "", None)

    views = [timed(next(stores)) for _ in range(repeats)]
    assert abs(views[0][0][0]["value"] - float(printed[0])) < 1e-3
    ms, cpu = (statistics.median(each[place] for each in views) for place in (1, 2))
    figure = f"{ms:.0f} ms, {ms / process:.2f} of that process"
    report("12 tiles after a changed filter", figure, "under 0.5", ms < process / 2)
    report("The processor time that they take", f"{cpu:.0f} ms", "", None)

    again, ms, _ = timed("S02")
    replays = len({run["id"] for run in again} - {run["id"] for run in views[0][0]})
    report("12 unchanged tiles", f"{ms:.0f} ms, {replays} replays", "no replay", replays == 0)
    runs, ms, _ = timed(next(stores), VIEWERS)
    replays = len({run["id"] for run in runs})
    figure = f"{ms:.0f} ms, {replays} replays"
    report(f"{VIEWERS} viewers at once, after a changed filter", figure, "12 replays", replays == len(TILES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=7, choices=range(1, 19), metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.rows)
        try:
            measure(bench, args.repeats)
        finally:
            bench.server.terminate()
            bench.model.close()


if __name__ == "__main__":
    main()
