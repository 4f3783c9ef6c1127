"""False alarms of the fixed checks on sound scripts, and the share of faulty scripts that they catch.

    python benchmarks/fixed_checks.py

The cases are in fixed_checks_cases/, model-written and model-labelled: a question after "? ", then its script. A sound
case has a second script after "--", which must agree with the first. The checks were tuned on these cases.
"""

import asyncio
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.checks.comparison import compare
from workbench.checks.review import checked
from workbench.runner.workspace import Workspace

CASES = Path(__file__).with_name("fixed_checks_cases")
OUTCOMES = ("veto", "differ", "suspicion", "pass")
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


async def outcome(workspace: Workspace, question: str, scripts: list[str]) -> tuple[str, str]:
    """The gravest thing that fixed code has against the scripts, as one of `OUTCOMES`, and in words."""
    lake = await workspace.source.lake()
    runs = [await workspace.runner.execute(workspace.source, code, question) for code in scripts]
    runs = [checked(question, code, run, None, lake) for code, run in zip(scripts, runs, strict=True)]
    if error := next((run.error for run in runs if run.error), None):
        raise RuntimeError(f"{question}\n{error}")
    findings = sorted((finding for run in runs for finding in run.findings), key=lambda finding: finding.suspicion)
    if findings and not findings[0].suspicion:
        return "veto", str(findings[0].message)
    if len(runs) > 1 and (compared := compare(runs[0], scripts[0], runs[1], scripts[1])).verdict == "differ":
        return "differ", str(compared.differences)
    return ("suspicion", str(findings[0].message)) if findings else ("pass", "")


async def measure(workspace: Workspace, kind: str) -> None:
    counts: Counter[str] = Counter()
    for case in (CASES / f"{kind}.txt").read_text().strip().split("\n\n"):
        question, scripts = case.removeprefix("? ").split("\n", 1)
        found, words = await outcome(workspace, question, [LOAD + code for code in scripts.split("\n--\n")])
        counts[found] += 1
        if (found == "pass") == (kind == "faulty"):
            print(f"  {found}: {question} {words}")
    print(f"Of {counts.total()} {kind} cases:", ", ".join(f"{name} {counts[name]}" for name in OUTCOMES))


async def main(folder: Path) -> None:
    (shop := folder / "shop").mkdir()
    make_shop(shop)
    workspaces = Workspaces(Settings(dsstar_home=folder / "home"), long_lived=True)
    try:
        workspace = workspaces.open([shop])
        await measure(workspace, "sound")
        await measure(workspace, "faulty")
    finally:
        workspaces.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
