"""The graph that builds a prediction model: wiring only. Agents plan, suggest and explain; fixed code does the rest."""

from agent_framework import Workflow

from executors import training
from executors.record import Question, Run
from executors.seams import Seams
from workbench.modeling.records import TrainingOptions
from workflows.run import run_graph
from workflows.wiring import Graph


def build(graph: Graph) -> Workflow:
    graph.begin(training.analyze_files)
    graph.chain(training.analyze_files, training.plan)
    graph.through_or_past(training.plan, "planner", training.seal_test_set)
    graph.chain(training.seal_test_set, training.propose_features)
    graph.through_or_past(training.propose_features, "engineer", training.try_features, optional=True)
    graph.chain(training.try_features, training.search_models, training.test_and_refit, training.write_report)
    graph.through_or_past(training.write_report, "writer", training.finalize, optional=True)
    return graph.build(training.finalize)


async def run_training(wishes: TrainingOptions, seams: Seams, spent: float = 0, seconds: float | None = None) -> Run:
    """`spent` is the part of the budget that went into reading. `seconds` bounds the whole run, its calls included."""
    graph = Graph("modeling", seams, training.Training(wishes, wishes.budget - spent))
    run = await run_graph(graph, build(graph), Question(query=training.title(wishes)), seconds)
    run.kind = "model"
    return run
