"""Prints the analysis graph and that of a check as Mermaid, for the docs. Usage: python -m workflows.picture"""

import re
from types import SimpleNamespace
from typing import cast

from agent_framework import AgentExecutor, Workflow, WorkflowViz

from executors.model import NoModel
from executors.seams import Seams
from workbench.limits import Limits
from workflows.analysis import build, build_check
from workflows.wiring import Graph


def picture() -> str:
    wired = SimpleNamespace(  # all that wiring asks of the seams
        model=NoModel(), limits=Limits(), runner=SimpleNamespace(show_values=True), budget=(), mask=None
    )
    main, check = (_drawn(wire(Graph("dsstar", cast(Seams, wired)))) for wire in (build, build_check))
    branch = [line for line in check.splitlines()[1:] if "initialize" not in line]
    return "\n".join([main, *branch, "  plan -.-> write_check;", "  execute_check -.-> cross_check;"])


def _drawn(workflow: Workflow) -> str:
    """With its agents rounded."""
    text = WorkflowViz(workflow).to_mermaid().replace(". conditional .", ".")
    for name, node in workflow.executors.items():
        if isinstance(node, AgentExecutor):
            text = re.sub(rf'\b{name}\["{name}"\]', f'{name}(["{name}"])', text)
    return text


if __name__ == "__main__":
    print(picture())
