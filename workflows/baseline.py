"""The baselines of an evaluation: one call and one script, with errors fed back or not."""

from agent_framework import Workflow

from executors.baseline import debug, finalize, run_script, write_script
from workflows.wiring import Graph


def build(graph: Graph, *, self_debug: bool) -> Workflow:
    graph.begin(write_script)
    graph.through(write_script, "coder", run_script)
    if self_debug:
        graph.on("broken", run_script, debug)
        graph.through(debug, "debugger", run_script)
    graph.on("next" if self_debug else ("next", "broken"), run_script, finalize)
    return graph.build(finalize)
