"""Prints the analysis graph as Mermaid, for the docs. Usage: python -m workflows.picture [EFFORT]"""

import re
import sys
from types import SimpleNamespace
from typing import cast

from agent_framework import AgentExecutor, WorkflowViz

from executors.node import Initialize
from executors.record import Effort
from executors.seams import Seams
from workbench.limits import Limits
from workflows.analysis import build


def picture(effort: Effort) -> str:
    """The graph of a hosted model, with its agents rounded."""
    seams = cast(Seams, SimpleNamespace(small=False, limits=Limits()))  # all that wiring asks of them
    graph = build(Initialize(seams), seams, effort)
    text = WorkflowViz(graph).to_mermaid().replace(". conditional .", ".")
    for name, node in graph.executors.items():
        if isinstance(node, AgentExecutor):
            text = re.sub(rf'\b{name}\["{name}"\]', f'{name}(["{name}"])', text)
    return text


if __name__ == "__main__":
    print(picture(cast(Effort, sys.argv[1]) if len(sys.argv) > 1 else "standard"))
