"""The graph that builds a prediction model: wiring only. Agents plan, suggest and explain; fixed code does the rest."""

from agent_framework import Workflow

from executors import tabling, training
from executors.record import Question, Run
from executors.seams import Seams
from workbench.modeling.records import TrainingOptions
from workflows.run import run_analysis, run_graph
from workflows.wiring import Graph


def build(graph: Graph) -> Workflow:
    graph.begin(training.analyze_files)
    graph.chain(training.analyze_files, training.plan)
    graph.through_or_past(training.plan, "planner", training.seal_test_set)
    graph.on("insufficient", training.seal_test_set, tabling.build_table)
    graph.chain(tabling.build_table, training.seal_test_set, training.propose_features)
    graph.on("settled", training.seal_test_set, training.finalize)  # the goal asks for a forecast
    graph.through_or_past(training.propose_features, "engineer", training.try_features, optional=True)
    graph.chain(training.try_features, training.search_models, training.test_and_refit, training.write_report)
    graph.through_or_past(training.write_report, "writer", training.finalize, optional=True)
    return graph.build(training.finalize)


async def run_training(question: Question, options: TrainingOptions, seams: Seams, seconds: float | None = None) -> Run:
    """`seconds` bounds the whole run; the budget in `options` bounds only its fixed steps."""
    seams.analyse = lambda part, name: run_analysis(part, seams.within(name))
    graph = Graph("modeling", seams, training.Training(options, options.budget))
    run = await run_graph(graph, build(graph), question.model_copy(update={"query": training.title(options)}), seconds)
    run.kind = "model"
    return run
