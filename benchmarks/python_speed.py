"""The Python interface's speed, beside what it is compared with. Usage: python -m benchmarks.python_speed

Imports are timed in new processes. Questions go to a scripted model that answers at once, at the default effort, so
their time is all dsstar's. The HTTP runs are on a data set that was uploaded before.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import dsstar
from examples.retail import QUESTION_IN_ENGLISH, transactions
from tests.servers import Server
from tests.standin import StandIn

SCRIPT = 'result = df.groupby("category")["total_amount"].sum()'
IMPORTS = ("import pandas", "import dsstar", "from dsstar import ask")


def import_seconds(statement):
    program = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    return float(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)


def seconds(ask, truth):
    start = time.perf_counter()
    run = ask()
    taken = time.perf_counter() - start
    assert run["status"] == "verified", run["reasons"]
    assert all(abs(run["value"][name] - total) < 1e-6 * total for name, total in truth.items())
    return taken


def questions(folder, rows, repeats):
    frame, model = transactions(rows), StandIn()
    truth = frame.groupby("category")["total_amount"].sum().to_dict()
    model.script(SCRIPT)
    for name in [name for name in os.environ if name.startswith(("DSSTAR_", "AZURE_"))]:
        del os.environ[name]
    os.environ.update(OPENAI_MODEL="stand-in", OPENAI_BASE_URL=model.url, DSSTAR_HOME=f"{folder}/home")

    def in_python():
        return dsstar.ask(QUESTION_IN_ENGLISH, frame, memory=False, progress=False).to_dict()

    print(f"The first question on {rows:,} rows, with the engine's start: {seconds(in_python, truth):.2f} s")
    frame.to_parquet(file := folder / "retail.parquet")
    server = Server(dict(os.environ), folder)
    try:
        caller = server.caller()
        dataset = caller.upload(file).json()["id"]

        def over_http():
            return caller.ask(QUESTION_IN_ENGLISH, dataset=dataset, memory=False).json()

        seconds(over_http, truth)
        time.sleep(5)  # until both have their libraries ready
        pairs = [(seconds(in_python, truth), seconds(over_http, truth)) for _ in range(repeats)]
    finally:
        server.kill()
        dsstar.close()
    python, http = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"A further question: {python * 1000:.0f} ms on the frame, {http * 1000:.0f} ms over HTTP ({python / http:.2f})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=15)
    args = parser.parse_args()
    times = {each: statistics.median(import_seconds(each) for _ in range(7)) for each in IMPORTS}
    for statement, taken in times.items():
        print(f"{statement}: {taken * 1000:.1f} ms ({taken / times['import pandas']:.3f} of pandas)")
    with tempfile.TemporaryDirectory() as folder:
        questions(Path(folder), args.rows, args.repeats)


if __name__ == "__main__":
    main()
