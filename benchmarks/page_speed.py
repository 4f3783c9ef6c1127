"""How soon the dashboard shows a finished run of 100 rows, and of 100,000. Usage: python -m benchmarks.page_speed"""

import os
import shutil
import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

from examples.retail import transactions
from tests.servers import Server
from tests.standin import StandIn


def milliseconds(page, action, selector):
    started = time.perf_counter()
    action()
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector, polling=1)
    return 1000 * (time.perf_counter() - started)


def main():
    model = StandIn()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        settings = {"OPENAI_MODEL": "stand-in", "OPENAI_BASE_URL": model.url, "DSSTAR_HOME": f"{folder}/home"}
        server = Server(os.environ | settings, folder)
        try:
            caller, page = (
                server.caller(),
                playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(),
            )
            dataset = caller.upload(("retail.csv", transactions(100_000).to_csv(index=False).encode())).json()["id"]
            for rows in (100, 100_000):
                model.script(f"result = df[['date', 'store_id', 'category', 'quantity', 'total_amount']].head({rows})")
                run = caller.ask("List the transactions.", dataset=dataset).json()
                page.goto(f"{server.url}/#/runs/{run['id']}")
                shown = statistics.median(milliseconds(page, page.reload, ".answer td") for _ in range(15))
                sorting = milliseconds(page, page.get_by_role("button", name="total_amount").click, "[aria-sort]")
                took = run["usage"]["seconds"]
                print(f"{rows:,} rows: run {took:.2f} s, shown in {shown:.0f} ms, sorted in {sorting:.0f} ms")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
