"""The kinds of edge that every graph uses."""

from collections.abc import Callable
from typing import Any

from agent_framework import AgentExecutorRequest, Executor, WorkflowBuilder

from executors.node import Signal, Word


def on(*words: Word, attempt: str | None = None) -> Callable[[Any], bool]:
    return lambda message: isinstance(message, Signal) and message.word in words and attempt in (None, message.attempt)


def through(graph: WorkflowBuilder, source: Executor, role: Executor, target: Executor) -> None:
    """A request of `source` goes to the agent, and its reply to `target`."""
    graph.add_edge(source, role, condition=lambda message: isinstance(message, AgentExecutorRequest))
    graph.add_edge(role, target)


def through_or_past(graph: WorkflowBuilder, source: Executor, role: Executor, target: Executor) -> None:
    """The same, where `source` may also have no need of the agent."""
    through(graph, source, role, target)
    graph.add_edge(source, target, condition=on("next"))
