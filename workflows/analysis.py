"""The DS-STAR graph: wiring only. Agents are the paper's roles; every other node is fixed code."""

import functools

from agent_framework import Workflow, WorkflowBuilder

from executors import analysis, coding, crosscheck, finishing, planning, verification
from executors.node import Initialize, Node, agent
from executors.policy import possible
from executors.record import Effort
from executors.seams import Seams
from executors.state import PANEL
from workflows import wiring
from workflows.wiring import on


def build(start: Initialize, seams: Seams, effort: Effort) -> Workflow:
    """A graph for one run: executors hold locks and sessions, so runs cannot share them."""
    analyze_files, process_analysis = Node(analysis.analyze_files, seams), Node(analysis.process_analysis, seams)
    plan, process_plan = Node(planning.plan, seams), Node(planning.process_plan, seams)
    generate, execute = Node(coding.generate_and_execute_code, seams), Node(coding.execute_generated_code, seams)
    debug = Node(coding.debug, seams)
    verify, process_verification = Node(verification.verify, seams), Node(verification.process_verification, seams)
    route, process_routing = Node(planning.route, seams), Node(planning.process_routing, seams)
    prepare, finalize = Node(finishing.prepare_final_answer, seams), Node(finishing.finalize, seams)

    policies = possible(effort, seams.small)
    branches = max((rules.branches for rules in policies), key=len)
    graph = WorkflowBuilder(
        start_executor=start, name="dsstar", output_from=[finalize], max_iterations=_supersteps(seams, len(branches))
    )

    through = functools.partial(wiring.through, graph)
    through_or_past = functools.partial(wiring.through_or_past, graph)
    graph.add_edge(start, analyze_files)
    through(analyze_files, agent("analyzer", seams), analyze_files)
    graph.add_edge(analyze_files, process_analysis, condition=on("next"))
    graph.add_edge(process_analysis, plan)

    through_or_past(plan, agent("planner", seams), process_plan)
    graph.add_edge(process_plan, generate, condition=on("next"))
    through_or_past(generate, agent("coder", seams), execute)
    graph.add_edge(execute, debug, condition=on("broken"))
    through(debug, agent("debugger", seams), execute)
    graph.add_edge(execute, verify, condition=on("next"))

    through_or_past(verify, agent("verifier", seams), process_verification)
    graph.add_edge(process_verification, route, condition=on("insufficient"))
    through(route, agent("router", seams), process_routing)
    graph.add_edge(process_routing, plan)

    cross_check = Node(crosscheck.cross_check, seams, PANEL)
    graph.add_edge(process_verification, cross_check if branches else prepare, condition=on("sufficient", "stop"))
    for name in branches:
        write_check, execute_check = Node(coding.write_check, seams, name), Node(coding.execute_check, seams, name)
        for at_once in sorted({name in rules.first for rules in policies}):
            graph.add_edge(process_plan if at_once else cross_check, write_check, condition=on("branch", attempt=name))
        through(write_check, agent("checker", seams, name, optional=True), execute_check)
        graph.add_edge(execute_check, write_check, condition=on("broken"))
        graph.add_edge(execute_check, cross_check, condition=on("next"))
    if branches:
        through(cross_check, agent("examiner", seams, PANEL, optional=True), cross_check)
        graph.add_edge(cross_check, prepare, condition=on("settled"))

    through_or_past(prepare, agent("finalizer", seams, optional=True), finalize)
    return graph.build()


def _supersteps(seams: Seams, branches: int) -> int:
    """More than the longest run takes, so that only our own limits end one."""
    limits = seams.limits
    one_round = 12 + 3 * (limits.max_debug_tries + 2)
    return 20 + 4 * limits.max_analyzed_files + one_round * (limits.max_rounds + branches)
