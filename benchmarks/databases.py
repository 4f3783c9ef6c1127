"""What dsstar adds to PostgreSQL's own time and memory: `python benchmarks/databases.py`."""

import argparse
import asyncio
import json
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import pandas as pd
import psycopg
import sqlalchemy

from app.data.workspaces import Workspaces
from app.evaluation.databases import temporary_postgres
from app.settings import Settings
from workbench.address import Address

LOADED_ROWS, TABLES = 1_000_000, 2_000
SALES = """
    CREATE UNLOGGED TABLE sales AS SELECT n AS id, (ARRAY['East', 'West', 'North'])[1 + n % 3] AS region,
        (n % 9973 / 100.0)::numeric(8, 2) AS amount, n % 7 AS units, DATE '2020-01-01' + n % 1500 AS day
    FROM generate_series(1, {rows}) n
"""
AGGREGATE = "SELECT region, sum(units) AS units FROM {table} WHERE region <> 'North' GROUP BY 1 ORDER BY 1"
PEAK = "import resource\nresult = [int({}), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024]"


async def seconds(work: Callable[[], Awaitable[Any]]) -> float:
    started = time.perf_counter()
    await work()
    return time.perf_counter() - started


async def measure(socket: str, workspaces: Workspaces, rows: int, repeats: int) -> None:
    url = f"postgresql://postgres@/postgres?host={socket}"

    async def script(expression: str) -> list[int]:
        """As in a replay: it connects, reads the catalogue, and runs the script with its checks."""
        workspace = workspaces.open([Address(url)])
        execution = await workspace.runner.execute(workspace.source, PEAK.format(expression))
        workspace.source.close()
        assert not execution.error, str(execution.error)
        return list(json.loads(execution.value))

    def aggregate(table: str) -> Awaitable[list[int]]:
        return script(f"query({AGGREGATE.format(table=table)!r})['units'].sum()")

    async def psql() -> str:
        command = ["psql", url, "-XAtc", AGGREGATE.format(table="sales")]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    peaks = []
    for table in ("part", "sales"):
        total, child = await aggregate(table)
        peaks.append(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} + {child} MB")
    assert total == sum(int(line.split("|")[1]) for line in (await psql()).split())
    pairs = [(await seconds(lambda: aggregate("sales")), await seconds(psql)) for _ in range(repeats)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"Aggregate of {rows:,} rows: {ours:.3f} s; psql {theirs:.3f} s; {1000 * (ours - theirs):+.0f} ms")
    print(f"Peak memory of host + script: {peaks[0]} on {LOADED_ROWS:,} rows, {peaks[1]} on {rows:,}")

    engine = sqlalchemy.create_engine(url.replace("postgresql", "postgresql+psycopg", 1))

    async def read_sql() -> None:
        assert len(pd.read_sql("SELECT * FROM part", engine)) == LOADED_ROWS

    assert (await script("load('part').size"))[0] == 5 * LOADED_ROWS
    pairs = [(await seconds(lambda: script("load('part').size")), await seconds(read_sql)) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"load() of {LOADED_ROWS:,} rows: {ours:.2f} s; pandas.read_sql {theirs:.2f} s; {theirs / ours:.1f}x")

    async def describe() -> None:
        source = workspaces.open([Address(url)]).source
        await source.study("What is the total of measure_1234?")
        told = (await source.lake()).describe("What is the total of measure_1234?", tokens=2_500, memory_bytes=2**30)
        source.close()
        assert "Table t1234" in told.text

    with psycopg.connect(url, autocommit=True) as connection:
        columns = "id int PRIMARY KEY, name text, day date, a int, b int, c numeric, d text"
        for number in range(TABLES):
            connection.execute(f"CREATE UNLOGGED TABLE t{number} ({columns}, measure_{number} int)".encode())
    print(f"Description of {TABLES:,} tables: {await seconds(describe):.2f} s, then {await seconds(describe):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--repeats", type=int, default=7)
    args = parser.parse_args()
    with temporary_postgres() as socket, tempfile.TemporaryDirectory() as home:
        with psycopg.connect(host=socket, user="postgres", autocommit=True) as connection:
            connection.execute(SALES.format(rows=args.rows).encode())
            connection.execute(f"CREATE UNLOGGED TABLE part AS SELECT * FROM sales LIMIT {LOADED_ROWS}".encode())
            connection.execute("VACUUM ANALYZE sales, part")
        workspaces = Workspaces(Settings(_env_file=None, dsstar_home=Path(home)))
        try:
            asyncio.run(measure(socket, workspaces, args.rows, args.repeats))
        finally:
            workspaces.close()


if __name__ == "__main__":
    main()
