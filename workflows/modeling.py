"""The graph that builds a prediction model: wiring only. Agents plan, suggest and explain; fixed code does the rest."""

from agent_framework import Workflow, WorkflowBuilder

from executors import training
from executors.node import Initialize, Node, agent
from executors.record import Question, Run
from executors.seams import Seams
from workbench.modeling.records import TrainingOptions
from workflows.run import run_graph
from workflows.wiring import through_or_past


def build(start: Initialize, seams: Seams) -> Workflow:
    analyze_files, plan = Node(training.analyze_files, seams), Node(training.plan, seams)
    seal, propose = Node(training.seal_test_set, seams), Node(training.propose_features, seams)
    try_features, search = Node(training.try_features, seams), Node(training.search_models, seams)
    test, write = Node(training.test_and_refit, seams), Node(training.write_report, seams)
    finalize = Node(training.finalize, seams)

    graph = WorkflowBuilder(start_executor=start, name="modeling", output_from=[finalize])
    graph.add_chain([start, analyze_files, plan])
    through_or_past(graph, plan, agent("planner", seams), seal)
    graph.add_edge(seal, propose)
    through_or_past(graph, propose, agent("engineer", seams, optional=True), try_features)
    graph.add_chain([try_features, search, test, write])
    through_or_past(graph, write, agent("writer", seams, optional=True), finalize)
    return graph.build()


async def run_training(wishes: TrainingOptions, seams: Seams, spent: float = 0, seconds: float | None = None) -> Run:
    """`spent` is the part of the budget that went into reading. `seconds` bounds the whole run, its calls included."""
    start = Initialize(seams, training.Training(wishes, wishes.budget - spent))
    run = await run_graph(build(start, seams), start, Question(query=training.title(wishes)), seams, seconds)
    run.kind = "model"
    return run
