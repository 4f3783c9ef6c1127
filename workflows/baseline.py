"""The baselines of an evaluation: one call and one script, with errors fed back or not."""

from agent_framework import Workflow, WorkflowBuilder

from executors import baseline
from executors.node import Initialize, Node, agent
from executors.seams import Seams
from workflows.wiring import on


def build(start: Initialize, seams: Seams, *, self_debug: bool) -> Workflow:
    write, run = Node(baseline.write_script, seams), Node(baseline.run_script, seams)
    coder, finalize = agent("coder", seams), Node(baseline.finalize, seams)
    graph = WorkflowBuilder(start_executor=start, name="baseline", output_from=[finalize])
    graph.add_chain([start, write, coder, run])
    graph.add_edge(run, finalize, condition=on("next") if self_debug else None)
    if self_debug:
        graph.add_edge(run, write, condition=on("broken"))
    return graph.build()
