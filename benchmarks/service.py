"""The service's speed, against a real `dsstar serve` and a scripted model. Usage: python -m benchmarks.service

Each figure stands beside what it is compared with, from the same run. The default effort is used throughout: four model
calls and two scripts. Writes are synced to disk, as always.
"""

import argparse
import http.client
import itertools
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from app.store.database import SQLITE_FILE
from app.store.ids import new_id
from examples.retail import QUESTION_IN_ENGLISH, transactions
from tests.servers import Server
from tests.standin import StandIn

SCRIPT = 'result = df.groupby("category")["total_amount"].sum()'
PARTS = ("single", "crowd", "memory", "listing")


class Bench:
    def __init__(self, folder, rows):
        self.csv = folder / "retail.csv"
        frame = transactions(rows)
        frame.to_csv(self.csv, index=False)
        self.truth = frame.groupby("category")["total_amount"].sum().to_dict()
        self.model = StandIn()
        self.model.script(SCRIPT)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("DSSTAR_", "AZURE_"))}
        environment |= {"OPENAI_MODEL": "stand-in", "OPENAI_BASE_URL": self.model.url, "DSSTAR_HOME": f"{folder}/home"}
        self.server = Server(environment, folder)
        self.process = psutil.Process(self.server.process.pid)

    def call(self, method, address, body=None, kind="application/json"):
        """With the plainest client, since it shares the cores with the server."""
        connection = http.client.HTTPConnection(self.server.url.removeprefix("http://"), timeout=600)
        connection.request(
            method, address, json.dumps(body) if isinstance(body, dict) else body, {"Content-Type": kind}
        )
        response = connection.getresponse()
        answer = json.loads(response.read())
        connection.close()
        assert response.status < 300, answer
        return answer

    def with_file(self, address, **fields):
        start = '--edge\r\nContent-Disposition: form-data; name="'
        head = "".join(f'{start}{name}"\r\n\r\n{text}\r\n' for name, text in fields.items())
        head += f'{start}files"; filename="retail.csv"\r\n\r\n'
        body = b"".join([head.encode(), self.csv.read_bytes(), b"\r\n--edge--\r\n"])
        return lambda: self.call("POST", address, body, "multipart/form-data; boundary=edge")

    def right(self, run):
        assert run["status"] == "verified", run["reasons"]
        assert all(abs(run["value"][name] - total) < 1e-6 * total for name, total in self.truth.items())
        return run

    def ask(self, number=0):
        query = f"{QUESTION_IN_ENGLISH} ({number})"
        run = self.right(self.call("POST", "/v1/runs", {"query": query, "dataset": self.dataset}))
        assert run["query"] == query
        return run

    def cpu_seconds(self):
        """Of the server itself, and of its fork servers with their scripts."""
        own, below = self.process.cpu_times(), [child.cpu_times() for child in self.process.children()]
        return own.user + own.system, sum(sum(times[:4]) for times in below)


def median_ms(work, repeats):
    work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def report(what, figure, target, met):
    print(f"{what:<58}{figure:<34}{target:<22}{'' if met is None else 'met' if met else 'MISSED'}", flush=True)


def single(bench, args):
    program = f"import pandas as pd\ndf = pd.read_csv({str(bench.csv)!r})\n{SCRIPT}\nprint(result)"
    process = median_ms(lambda: subprocess.run([sys.executable, "-c", program], check=True, capture_output=True), 5)
    report("A new Python process: read the CSV, run the script", f"{process:.0f} ms", "", None)
    upload = bench.with_file("/v1/runs", query=QUESTION_IN_ENGLISH)
    bench.model.script(f"param('turn', 0)\n{SCRIPT}")  # so that no replay comes from the cache
    analysis = bench.call("POST", "/v1/analyses", {"run": bench.ask()["id"]})["id"]
    bench.model.script(SCRIPT)
    replays = (f"/v1/analyses/{analysis}/replay?param.turn={turn}" for turn in itertools.count())
    for what, work, most in (
        ("A whole run, uploading a file seen before", lambda: bench.right(upload()), 0.5),
        ("A whole durable run on a data set", bench.ask, 1),
        ("A replay over HTTP", lambda: bench.right(bench.call("GET", next(replays))), 0.2),
    ):
        ms = median_ms(work, args.repeats)
        report(what, f"{ms:.0f} ms, {ms / process:.2f} of that process", f"at most {most}", ms <= most * process)


def crowd(bench, args):
    bench.model.latency = 1
    alone = median_ms(bench.ask, 1) / 1000
    pings, over = [], threading.Event()

    def ping():
        while not over.wait(0.1):
            started = time.perf_counter()
            bench.call("GET", "/healthz")
            pings.append((time.perf_counter() - started) * 1000)

    with ThreadPoolExecutor(args.at_once + 1) as pool:
        before, started = bench.cpu_seconds(), time.perf_counter()
        pinging = pool.submit(ping)
        try:
            list(pool.map(bench.ask, range(args.at_once)))
        finally:
            over.set()
        seconds = time.perf_counter() - started
        pinging.result()
    server, scripts = ((b - a) / args.at_once * 1000 for a, b in zip(before, bench.cpu_seconds(), strict=True))
    bench.model.latency = 0
    report("One run alone, with 1 s a model call", f"{alone:.1f} s", "", None)
    figure = f"{seconds:.1f} s, {seconds / alone:.1f} times one"
    report(f"{args.at_once} at once, all right", figure, "at most 5 times", seconds <= 5 * alone)
    report("  CPU a run", f"{server:.0f} ms server, {scripts:.0f} ms scripts", "", None)
    report("  /healthz meanwhile", f"median {statistics.median(pings):.0f} ms, worst {max(pings):.0f} ms", "", None)


def memory(bench, args):
    sizes, tenth = [], args.runs // 10
    with ThreadPoolExecutor(4) as pool:
        for part in range(10):
            for _ in pool.map(bench.ask, range(part * tenth, (part + 1) * tenth)):
                bench.model.requests.clear()
            sizes.append(sum(each.memory_info().rss for each in (bench.process, *bench.process.children())) / 2**20)
    figure = f"{sizes[0]:.0f}, {sizes[4]:.0f}, {sizes[-1]:.0f} MB"
    report(
        f"Memory after {tenth}, {5 * tenth} and {10 * tenth} runs", figure, "within 5%", sizes[-1] <= 1.05 * sizes[0]
    )


def listing(bench, args):
    """The further runs are copies of a real one's row, since making 100,000 would take hours."""
    run, times = bench.ask()["id"], []
    with sqlite3.connect(bench.server.home / SQLITE_FILE, timeout=60) as database:
        for stored in (1_000, args.stored):
            [[count]] = database.execute("SELECT count(*) FROM runs")
            copy = """INSERT INTO runs (id, owner, kind, status, dataset, query, effort)
                SELECT ?, owner, kind, status, dataset, query, effort FROM runs WHERE id = ?"""
            database.executemany(copy, ((new_id(), run) for _ in range(stored - count)))
            database.commit()
            addresses = ("/v1/runs", f"/v1/runs?cursor={run}", "/v1/runs?status=failed")
            ms = median_ms(lambda all=addresses: [bench.call("GET", address) for address in all], 5 * args.repeats) / 3
            times.append((max(stored, count), ms))
    (few, quick), (many, slow) = times
    report(
        f"Listing, with {few:,} and {many:,} stored runs",
        f"{quick:.1f} and {slow:.1f} ms",
        "within 25%",
        slow <= 1.25 * quick,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--at-once", type=int, default=200)
    parser.add_argument("--runs", type=int, default=2_000)
    parser.add_argument("--stored", type=int, default=100_000)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory(prefix="dsstar-benchmark-") as folder:
        bench = Bench(Path(folder), args.rows)
        try:
            bench.dataset = bench.with_file("/v1/datasets")()["id"]
            # Listing comes before the 2,000 runs would make its smaller store too large.
            for part in (single, crowd, listing, memory):
                if part.__name__ in (args.parts or PARTS):
                    part(bench, args)
        finally:
            bench.server.terminate()
            bench.model.close()


if __name__ == "__main__":
    main()
