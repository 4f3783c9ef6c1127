"""The start of the analysis graph, run ahead of a question: wiring only."""

from executors.analysis import analyze_files, process_analysis
from executors.record import Question
from executors.seams import Seams
from executors.small.ahead import finalize, read_description
from workbench.messages.language import Language
from workflows.run import run_graph
from workflows.wiring import Graph

STAND_INS = {"en": "How many?", "ja": "いくつですか？"}  # for the question; the examples differ by its language


async def read_ahead(seams: Seams, language: Language) -> None:
    graph = Graph("ahead", seams)
    graph.begin(analyze_files)
    graph.through(analyze_files, "analyzer", analyze_files, optional=True)
    graph.chain(analyze_files, process_analysis, read_description)
    graph.through(read_description, "coder", finalize)
    await run_graph(graph, graph.build(finalize), Question(query=STAND_INS[language], memory=False), None)
