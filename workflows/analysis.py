"""The DS-STAR graph: wiring only. Agents are the paper's roles; every other node is fixed code."""

from agent_framework import Workflow

from executors.analysis import analyze_files, process_analysis
from executors.coding import debug, execute_check, execute_generated_code, generate_and_execute_code, write_check
from executors.crosscheck import cross_check
from executors.finishing import finalize, prepare_final_answer
from executors.planning import plan, process_plan, process_routing, route
from executors.state import PANEL
from executors.verification import process_verification, verify
from workflows.wiring import Graph


def build(graph: Graph) -> Workflow:
    graph.node(cross_check, PANEL)
    graph.begin(analyze_files)
    graph.through(analyze_files, "analyzer", analyze_files, optional=True)
    graph.chain(analyze_files, process_analysis, plan)
    graph.through_or_past(plan, "planner", process_plan, looks=True)
    graph.chain(process_plan, generate_and_execute_code)
    graph.through_or_past(generate_and_execute_code, "coder", execute_generated_code)
    graph.on("broken", execute_generated_code, debug)
    graph.through(debug, "debugger", execute_generated_code)
    graph.chain(execute_generated_code, verify)
    graph.through_or_past(verify, "verifier", process_verification, looks=True)
    graph.on("insufficient", process_verification, route)
    graph.through_or_past(route, "router", process_routing)
    graph.chain(process_routing, plan)
    graph.on(("sufficient", "stop"), process_verification, cross_check)
    graph.through(cross_check, "examiner", cross_check, optional=True)
    graph.chain(cross_check, prepare_final_answer)
    graph.through_or_past(prepare_final_answer, "finalizer", finalize, optional=True)
    return graph.build(finalize)


def build_check(graph: Graph) -> Workflow:
    """One independent script. `plan` and `cross_check` start these, and `cross_check` waits for them."""
    graph.begin(write_check)
    graph.through(write_check, "checker", execute_check, optional=True, looks=True)
    graph.on("broken", execute_check, write_check)
    return graph.build(execute_check)
