"""The graph that builds a prediction model: wiring only. Agents plan, suggest and explain; fixed code does the rest."""

from agent_framework import Workflow

from executors import training
from executors.record import Question, Run
from executors.seams import Seams
from workbench.messages.voice import Way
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


async def run_training(options: TrainingOptions, seams: Seams, seconds: float | None = None, way: Way = "cli") -> Run:
    """`seconds` bounds the whole run; the budget in `options` bounds only its fixed steps."""
    graph = Graph("modeling", seams, training.Training(options, options.budget))
    run = await run_graph(graph, build(graph), Question(query=training.title(options), way=way), seconds)
    run.kind = "model"
    return run
