"""What every graph is wired with."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from agent_framework import AgentExecutorRequest, Executor, Workflow, WorkflowBuilder

from executors.agents import agent
from executors.hosted import Hosted
from executors.node import Initialize, Node, Signal, Word, Work
from executors.seams import Seams
from executors.small.strategy import Small
from executors.state import MAIN
from executors.strategy import Strategy


class Graph:
    """A graph for one run: executors hold locks and sessions, so runs cannot share them. Its nodes are functions."""

    def __init__(self, name: str, seams: Seams, *states: object, attempt: str = MAIN) -> None:
        self.seams, self.start = seams, Initialize(states)
        self.strategy: Strategy = Small() if seams.model.profile.small else Hosted()
        self._name, self._attempt = name, attempt
        self._nodes: dict[Work, Node] = {}
        self._edges: list[tuple[Executor, Executor, Callable[[Any], bool] | None]] = []

    def node(self, work: Work, attempt: str | None = None) -> Node:
        if work not in self._nodes:
            self._nodes[work] = Node(work, self.seams, self.strategy, attempt or self._attempt)
        return self._nodes[work]

    def begin(self, first: Work) -> None:
        self._edges.append((self.start, self.node(first), None))

    def chain(self, *works: Work) -> None:
        for source, target in pairwise(works):
            self.on("next", source, target)

    def on(self, words: Word | tuple[Word, ...], source: Work, target: Work) -> None:
        wanted = (words,) if isinstance(words, str) else words
        self._edges.append((self.node(source), self.node(target), lambda m: isinstance(m, Signal) and m.word in wanted))

    def through(self, source: Work, role: str, target: Work, *, optional: bool = False, looks: bool = False) -> None:
        """A prompt of `source` goes to the agent, and its reply to `target`."""
        looks = looks and self.strategy.bounded(self.seams.limits).max_looks > 0
        asked = agent(role, self.seams, self.node(source).attempt, optional=optional, looks=looks)
        self._edges.append((self.node(source), asked, lambda message: isinstance(message, AgentExecutorRequest)))
        self._edges.append((asked, self.node(target), None))

    def through_or_past(self, source: Work, role: str, target: Work, **kind: bool) -> None:
        """The same, where `source` may also have no need of the agent."""
        self.through(source, role, target, **kind)
        self.chain(source, target)

    def build(self, last: Work) -> Workflow:
        builder = WorkflowBuilder(
            start_executor=self.start, name=self._name, output_from=[self.node(last)], max_iterations=self._supersteps()
        )
        for source, target, condition in self._edges:
            builder.add_edge(source, target, condition=condition)
        return builder.build()

    def _supersteps(self) -> int:
        """More than the longest run of any graph takes, so that only our own limits end one."""
        limits = self.seams.limits
        one_round = 12 + 3 * (limits.max_debug_tries + 2)
        return 50 + 8 * limits.max_analyzed_files + 4 * limits.max_report_rounds + one_round * limits.max_rounds
