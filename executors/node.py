"""Joins plain functions to Agent Framework, as the executors of a graph."""

import copy
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from agent_framework import AgentExecutorRequest, AgentExecutorResponse, Executor, Message, WorkflowContext, handler

from executors.record import Question, Run
from executors.seams import Seams
from executors.state import PANEL, Attempt, Briefing, Look, Panel
from executors.strategy import Strategy
from prompts.prompt import Prompt
from workbench.limits import Limits
from workbench.messages import message
from workbench.messages.voice import Voice

Word = Literal["next", "broken", "sufficient", "insufficient", "stop", "settled"]
Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Signal:
    """A message between executors. It only picks an edge; the data is in Shared State."""

    word: Word = "next"


@dataclass(frozen=True)
class Reply:
    """What an agent sent back."""

    text: str
    looks: Sequence[Look] = ()
    truncated: bool = False  # it was cut off at the token limit
    failure: message.Message | None = None  # of the call, where the graph can go on without it
    details: Mapping[str, Any] = field(default_factory=dict)  # whatever else the model's client told


@dataclass(frozen=True)
class Finished:
    """A graph's output. The framework would copy it, and a run may be large."""

    outcome: Run | Attempt

    def __deepcopy__(self, memo: object) -> "Finished":
        return self


Output = Signal | Prompt | Run | Attempt
Context = WorkflowContext[Signal | AgentExecutorRequest, Finished]


@dataclass
class NodeContext:
    """What a node works with while it runs: its view of Shared State, the seams, and what it adds to the trace."""

    context: Context
    seams: Seams
    strategy: Strategy
    name: str  # of the attempt
    reply: Reply | None = None  # where an agent came before
    shown: dict[str, Any] = field(default_factory=dict)
    _kept: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def question(self) -> Question:
        question: Question = self.context.get_state("Question")
        return question

    @cached_property
    def voice(self) -> Voice:
        return self.question.voice

    @cached_property
    def limits(self) -> Limits:
        return self.strategy.bounded(self.seams.limits)

    @property
    def briefing(self) -> Briefing:
        return self.kept(Briefing)

    @property
    def panel(self) -> Panel:
        return self.kept(Panel)

    @property
    def attempt(self) -> Attempt:
        return self.attempt_of(self.name)

    def kept(self, kind: type[Kept]) -> Kept:
        """The state that goes by the name of this class. What a node changes in it is saved when the node ends."""
        return self._state(kind.__name__, kind)

    def attempt_of(self, name: str) -> Attempt:
        return self._state(f"attempt:{name}", lambda: Attempt(name))

    def start_check(self, **given: Any) -> None:
        """Start the next independent script. It is told the briefing and what is `given`, and nothing else."""
        name = f"check{len(self.panel.checks) + 1}"
        self.panel.checks.append(name)
        self.seams.branches.start(copy.deepcopy(self.briefing), Attempt(name, **given))

    async def await_checks(self) -> list[Attempt]:
        """All that have been started, once they have ended."""
        for name in self.panel.checks:
            self._kept[f"attempt:{name}"] = await self.seams.branches.result(name)
        return [self.attempt_of(name) for name in self.panel.checks]

    def save(self) -> None:
        for key, state in self._kept.items():
            self.context.set_state(key, state)

    def _state(self, key: str, new: Callable[[], Kept]) -> Kept:
        if key not in self._kept:
            self._kept[key] = self.context.get_state(key) or new()
        state: Kept = self._kept[key]
        return state


Work = Callable[[NodeContext], Awaitable[Output]]


class Node(Executor):
    """An executor that runs one function for one attempt."""

    def __init__(self, work: Work, seams: Seams, strategy: Strategy, attempt: str) -> None:
        super().__init__(work.__name__)
        self._work, self._seams, self._strategy, self.attempt = work, seams, strategy, attempt

    @handler
    async def on_signal(self, signal: Signal, context: Context) -> None:
        await self._run(NodeContext(context, self._seams, self._strategy, self.attempt))

    @handler
    async def on_reply(self, response: AgentExecutorResponse, context: Context) -> None:
        reply = _reply(response.agent_response.messages)
        await self._run(NodeContext(context, self._seams, self._strategy, self.attempt, reply))

    async def _run(self, ctx: NodeContext) -> None:
        end = self._seams.start_event(self.id, "executor", ctx.name)
        if ctx.name != PANEL:
            ctx.attempt.path.append(self.id)
        output = await self._work(ctx)
        ctx.save()
        if isinstance(output, Prompt):
            ctx.shown["asks"] = output.role
        end(input={"from": ctx.context.source_executor_ids[0]}, output=ctx.shown)
        if isinstance(output, Signal):
            await ctx.context.send_message(output)
        elif isinstance(output, Prompt):
            await ctx.context.send_message(AgentExecutorRequest(_messages(output)))
        else:
            await ctx.context.yield_output(Finished(output))


class Initialize(Executor):
    """The start: it puts the question in Shared State, with the `states` that the graph begins with."""

    def __init__(self, states: Sequence[object]) -> None:
        super().__init__("initialize")
        self._states = states
        self.context: Context | None = None  # the way to the state, if an error ends the graph

    @handler
    async def start(self, question: Question, context: Context) -> None:
        context.set_state("Question", question)
        for state in self._states:
            context.set_state(f"attempt:{state.name}" if isinstance(state, Attempt) else type(state).__name__, state)
        self.context = context
        await context.send_message(Signal())


def _messages(prompt: Prompt) -> list[Message]:
    steering = {"prefill": prompt.prefill, "stop": prompt.stop, "max_tokens": prompt.max_tokens}
    user = Message("user", [prompt.user], additional_properties={"steering": steering})
    return [Message("system", [prompt.system]), user]


def _reply(messages: Sequence[Message]) -> Reply:
    """Of all that an agent said, the last message is its reply. Those before it are its looks."""
    contents = [content for each in messages for content in each.contents]
    calls = [content for content in contents if content.type == "function_call"]
    results = [content for content in contents if content.type == "function_result"]
    looks = [
        Look(str((call.parse_arguments() or {}).get("code", "")), str(result.result))
        for call, result in zip(calls, results, strict=False)
        if not result.exception
    ]
    details = messages[-1].additional_properties
    return Reply(messages[-1].text, looks, details.get("truncated", False), details.get("failure"), details)
