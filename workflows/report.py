"""The graph that writes a report (DS-STAR+): wiring only. Each of its questions is a run of the analysis graph."""

from agent_framework import Workflow

from executors import reporting, summarizing
from executors.analysis import analyze_files, process_analysis
from executors.record import Question, Run
from executors.seams import Seams
from workflows.run import run_analysis, run_graph
from workflows.wiring import Graph


def build(graph: Graph) -> Workflow:
    graph.begin(analyze_files)
    graph.through(analyze_files, "analyzer", analyze_files, optional=True)
    graph.chain(analyze_files, process_analysis, reporting.split_question)
    graph.through(reporting.split_question, "splitter", reporting.process_questions)
    graph.chain(reporting.process_questions, reporting.answer_questions, reporting.review)
    graph.through(reporting.review, "reviewer", reporting.process_questions, optional=True)
    graph.on("settled", reporting.process_questions, summarizing.write_report)
    graph.on("settled", reporting.review, summarizing.write_report)
    graph.through(summarizing.write_report, "writer", summarizing.fill_claims, optional=True)
    graph.through_or_past(summarizing.fill_claims, "verifier", summarizing.check_claims, optional=True)
    graph.on("broken", summarizing.check_claims, summarizing.write_report)
    graph.on("settled", summarizing.write_report, summarizing.finalize)
    graph.chain(summarizing.check_claims, summarizing.finalize)
    return graph.build(summarizing.finalize)


async def run_report(question: Question, seams: Seams, seconds: float | None = None) -> Run:
    seams.analyse = lambda part, name: run_analysis(part, seams.within(name))
    graph = Graph("report", seams)
    run = await run_graph(graph, build(graph), question, seconds)
    run.kind = "report"
    return run
