"""False alarms of the fixed checks on sound scripts, and the share of faulty scripts that they catch.

    python benchmarks/fixed_checks.py

The cases are in fixed_checks_cases/, model-written and model-labelled: a question after "? ", then its script. A sound
case has a second script after "--", which must confirm the first. The checks were tuned on these cases.
"""

import asyncio
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from app.data.workspaces import Workspaces
from app.settings import Settings
from executors.outcome import checked
from workbench.checks.agreement import confirms
from workbench.runner.workspace import Workspace

CASES = Path(__file__).with_name("fixed_checks_cases")
LOAD = 'o, c, p, t = map(load, ["orders", "customers", "products", "tags"])\n'


def make_shop(folder: Path) -> None:
    """Orders, their customers and products, and a document of rules. Ten customers have no order."""
    random = np.random.default_rng(0)
    ids = [f"C{n:02}" for n in range(40)]
    customers = {"customer_id": ids, "region": ["East", "West", "North", "関西"] * 10, "age": range(20, 60)}
    products = {
        "product": ["Pen", "Ink", "Desk", "Chair", "Lamp", "Sofa"],
        "category": ["Stationery"] * 2 + ["Furniture"] * 4,
        "price": [1.5, 8, 120, 60, 25, 400],
    }
    orders = {
        "order_id": range(1, 601),
        "date": pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 731, 600), "D"),
        "customer_id": random.choice(ids[:30], 600),
        "product": random.choice(["Pen", "Ink", "Desk", "Chair", "Lamp"], 600),
        "status": random.choice(["Shipped", "Cancelled", "Returned"], 600, p=[0.8, 0.1, 0.1]),
        "units": random.integers(1, 10, 600),
        "amount": random.gamma(2, 60, 600).round(2),
    }
    tags = {"product": ["Pen", "Pen", "Ink", "Desk", "Desk", "Chair", "Lamp"], "tag": list("ABABCCA")}
    for name, columns in {"customers": customers, "products": products, "orders": orders, "tags": tags}.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
    (folder / "rules.md").write_text("# Fees\nThe fee is 2% of the amount for Furniture and 5% for Stationery.\n")


async def objection(workspace: Workspace, question: str, scripts: list[str]) -> str | None:
    """What would keep the first script's answer from being verified."""
    runs = [checked(question, code, await workspace.runner.execute(workspace.source, code), None) for code in scripts]
    for run in runs:
        if run.error:
            raise RuntimeError(f"{question}\n{run.error}")
        if run.findings:
            return run.findings[0].message
    return None if len(runs) == 1 or confirms(runs[1], scripts[1], runs[0], scripts[0]) else "The scripts disagree."


async def measure(workspace: Workspace, kind: str, title: str) -> None:
    cases = (CASES / f"{kind}.txt").read_text().strip().split("\n\n")
    raised = 0
    for case in cases:
        question, scripts = case.removeprefix("? ").split("\n", 1)
        problem = await objection(workspace, question, (LOAD + scripts).split("\n--\n"))
        raised += problem is not None
        if (problem is None) == (kind == "faulty"):
            print(f"  {question} {problem or 'Missed: ' + scripts.splitlines()[-1]}")
    print(f"{title}: {raised} of {len(cases)} ({raised / len(cases):.0%})")


async def main(folder: Path) -> None:
    (shop := folder / "shop").mkdir()
    make_shop(shop)
    workspaces = Workspaces(Settings(dsstar_home=folder / "home"), long_lived=True)
    try:
        workspace = workspaces.open([shop])
        await measure(workspace, "sound", "False alarms on sound pairs of scripts")
        await measure(workspace, "faulty", "Faulty scripts caught")
    finally:
        workspaces.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
