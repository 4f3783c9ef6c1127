"""What the reading of some tables settled, so that it can settle what later files leave open."""

from typing import Any

from workbench.catalog.schema import Table


def ways_of(parts: list[Table]) -> dict[str, Any]:
    """What these tables settled. A column that left it open, as whole numbers do, follows its neighbours."""
    steps = [(name, step) for part in parts for name, step in part.recipe.get("columns", {}).items()]
    ways = {name: "text" for name, step in steps if step.get("doubt")}
    for decision in ("date_order", "decimal"):
        settled: dict[str, set[str]] = {name: set() for name, step in steps if decision in step and name not in ways}
        for name, step in steps:
            if name in settled and decision in step and step.get("settled"):
                settled[name].add(step[decision])
        everywhere = set().union(*settled.values())
        ways |= {name: min(own or everywhere) for name, own in settled.items() if len(own or everywhere) == 1}
    return ways
