"""The graph of a forecast that is asked for by its columns: one node, and no agent."""

from executors.forecasting import Forecasting, forecast
from executors.record import Question, Request, Run
from executors.seams import Seams
from workflows.run import run_graph
from workflows.wiring import Graph


async def run_forecast(request: Request, seams: Seams, seconds: float | None = None) -> Run:
    graph = Graph("forecasting", seams, Forecasting(request.forecast, request.voice))
    graph.begin(forecast)
    return await run_graph(graph, graph.build(forecast), Question(query=request.query, way=request.way), seconds)
