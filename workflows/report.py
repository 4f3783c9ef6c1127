"""The graph that writes a report (DS-STAR+): wiring only. Each of its questions is a run of the analysis graph."""

from agent_framework import Workflow, WorkflowBuilder

from executors import analysis, reporting
from executors.node import Initialize, Node, agent
from executors.record import Question, Run
from executors.seams import Seams
from workflows.run import run_analysis, run_graph
from workflows.wiring import on, through


def build(start: Initialize, seams: Seams) -> Workflow:
    analyze_files, process_analysis = Node(analysis.analyze_files, seams), Node(analysis.process_analysis, seams)
    split, process_questions = Node(reporting.split_question, seams), Node(reporting.process_questions, seams)
    answer, review = Node(reporting.answer_questions, seams), Node(reporting.review, seams)
    write, check = Node(reporting.write_report, seams), Node(reporting.check_claims, seams)
    finalize = Node(reporting.finalize, seams)

    steps = 30 + 4 * seams.limits.max_analyzed_files + 4 * seams.limits.max_report_rounds
    graph = WorkflowBuilder(start_executor=start, name="report", output_from=[finalize], max_iterations=steps)
    graph.add_edge(start, analyze_files)
    through(graph, analyze_files, agent("analyzer", seams), analyze_files)
    graph.add_edge(analyze_files, process_analysis, condition=on("next"))
    graph.add_edge(process_analysis, split)
    through(graph, split, agent("splitter", seams), process_questions)
    graph.add_edge(process_questions, answer, condition=on("next"))
    graph.add_edge(answer, review)
    through(graph, review, agent("reviewer", seams, optional=True), process_questions)
    graph.add_edge(process_questions, write, condition=on("settled"))
    graph.add_edge(review, write, condition=on("settled"))
    through(graph, write, agent("writer", seams, optional=True), check)
    graph.add_edge(check, write, condition=on("broken"))
    graph.add_edge(check, finalize, condition=on("next"))
    return graph.build()


async def run_report(question: Question, seams: Seams, seconds: float | None = None) -> Run:
    seams.analyse = lambda part, name: run_analysis(part, seams.within(name))
    start = Initialize(seams, reporting.Reporting())
    run = await run_graph(build(start, seams), start, question, seams, seconds)
    run.kind = "report"
    return run
