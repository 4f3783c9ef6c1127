"""Joins plain functions and the model seam to Agent Framework: as executors, and as agents."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from agent_framework import (
    Agent,
    AgentExecutor,
    AgentExecutorRequest,
    AgentExecutorResponse,
    BaseChatClient,
    ChatResponse,
    Executor,
    FunctionInvocationLayer,
    InMemoryHistoryProvider,
    Message,
    WorkflowContext,
    handler,
)

from executors.model import ModelReply, ModelRequest, Turn
from executors.record import Event, Question, Run
from executors.seams import Seams
from executors.state import MAIN, PANEL, Attempt, Briefing, Panel
from workbench.errors import ModelError
from workbench.messages.language import is_japanese

Word = Literal["next", "branch", "broken", "sufficient", "insufficient", "stop", "settled"]
Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Signal:
    """A message between executors. It only picks an edge; the data is in Shared State."""

    word: Word = "next"
    attempt: str = MAIN


Output = Signal | ModelRequest | Run | list[Signal]
Context = WorkflowContext[Signal | AgentExecutorRequest, Run]


@dataclass
class Visit:
    """One visit to a node: its view of Shared State, and what it adds to the trace."""

    context: Context
    seams: Seams
    name: str  # of the attempt
    signal: Signal | None = None
    reply: str | None = None  # where an agent came before
    doubts: Sequence[tuple[str, float]] = ()  # of that reply, where the model tells them
    shown: dict[str, Any] = field(default_factory=dict)
    _kept: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def question(self) -> Question:
        question: Question = self.context.get_state("question")
        return question

    @cached_property
    def japanese(self) -> bool:
        return is_japanese(self.question.asked)

    @cached_property
    def briefing(self) -> Briefing:
        return self.context.get_state("briefing") or Briefing()

    @cached_property
    def attempt(self) -> Attempt:
        return self.attempt_of(self.name)

    @cached_property
    def panel(self) -> Panel:
        return self.context.get_state("panel") or Panel()

    def kept(self, kind: type[Kept]) -> Kept:
        """The state of a graph that has only the main attempt, such as a training. It is saved with the visit."""
        if kind.__name__ not in self._kept:
            self._kept[kind.__name__] = self.context.get_state(kind.__name__)
        state: Kept = self._kept[kind.__name__]
        return state

    def attempt_of(self, name: str) -> Attempt:
        """A copy: only `attempt` is saved."""
        return self.context.get_state(f"attempt:{name}") or Attempt(name)

    def save(self) -> None:
        """Write back the keys that this attempt owns."""
        if self.name == PANEL:
            self.context.set_state("panel", self.panel)
            return
        self.context.set_state(f"attempt:{self.name}", self.attempt)
        if self.name == MAIN:
            for key, state in {"briefing": self.briefing, **self._kept}.items():
                self.context.set_state(key, state)


class Node(Executor):
    """An executor that runs one function for one attempt."""

    def __init__(self, work: Callable[[Visit], Awaitable[Output]], seams: Seams, attempt: str = MAIN) -> None:
        super().__init__(_identity(work.__name__, attempt))
        self._work, self._seams, self._attempt = work, seams, attempt

    @handler
    async def on_signal(self, signal: Signal, context: Context) -> None:
        await self._visit(Visit(context, self._seams, self._attempt, signal=signal))

    @handler
    async def on_reply(self, response: AgentExecutorResponse, context: Context) -> None:
        (reply,) = response.agent_response.messages
        doubts = reply.additional_properties["doubts"]
        await self._visit(Visit(context, self._seams, self._attempt, reply=reply.text, doubts=doubts))

    async def _visit(self, visit: Visit) -> None:
        clock, node = self._seams.start_clock(), self._work.__name__
        if visit.name != PANEL:
            visit.attempt.path.append(node)
        output = await self._work(visit)
        visit.save()
        started, seconds = clock()
        if isinstance(output, ModelRequest):
            visit.shown["asks"] = output.role
        came = {"from": visit.context.source_executor_ids[0]}
        self._seams.record(
            Event(
                node=node,
                kind="executor",
                attempt=visit.name,
                started=started,
                seconds=seconds,
                input=came,
                output=visit.shown,
            )
        )
        if isinstance(output, Run):
            await visit.context.yield_output(output)
        elif isinstance(output, ModelRequest):
            messages = [Message(turn.role, [turn.content]) for turn in output.messages]
            messages[-1].additional_properties["steering"] = output.model_dump(exclude={"messages"})
            await visit.context.send_message(AgentExecutorRequest(messages))
        else:
            for signal in output if isinstance(output, list) else [output]:
                await visit.context.send_message(signal)


class Initialize(Executor):
    """The start: it puts the question in Shared State, and each of `states` under the name of its class."""

    def __init__(self, seams: Seams, *states: object) -> None:
        super().__init__("initialize")
        self._seams, self._states = seams, states
        self.visit: Visit | None = None  # the runner's view of the state, if an error ends the graph

    @handler
    async def start(self, question: Question, context: Context) -> None:
        context.set_state("question", question)
        for state in self._states:
            context.set_state(type(state).__name__, state)
        self.visit = Visit(context, self._seams, MAIN)
        await context.send_message(Signal())


def agent(role: str, seams: Seams, attempt: str = MAIN, *, optional: bool = False) -> AgentExecutor:
    """An agent node with no chat history. If the model fails an `optional` one, its reply is empty."""
    no_history = InMemoryHistoryProvider(store_inputs=False, store_outputs=False)
    client = _SeamClient(seams, attempt, optional)
    return AgentExecutor(Agent(client, name=role, context_providers=[no_history]), id=_identity(role, attempt))


def _identity(node: str, attempt: str) -> str:
    return node if attempt in (MAIN, PANEL) else f"{node}_{attempt.removeprefix('check')}"


class _SeamClient(FunctionInvocationLayer[Any], BaseChatClient[Any]):
    def __init__(self, seams: Seams, attempt: str, optional: bool) -> None:
        super().__init__()
        self._seams, self._attempt, self._optional = seams, attempt, optional

    async def _inner_get_response(
        self, *, messages: Sequence[Message], stream: bool, options: Mapping[str, Any], **kwargs: Any
    ) -> ChatResponse:
        turns = [Turn.model_validate({"role": message.role, "content": message.text}) for message in messages]
        request = ModelRequest(messages=turns, **messages[-1].additional_properties["steering"])
        clock = self._seams.start_clock()
        try:
            reply = await self._seams.complete(self._attempt, request)
            output = {"reply": reply.text}
        except ModelError as error:
            if not self._optional:
                raise
            reply, output = ModelReply(text=""), {"error": str(error)}
        started, seconds = clock()
        tokens = reply.model_dump(include={"input_tokens", "output_tokens", "cached_tokens"})
        # The file descriptions before the question are the same in every request; `process_analysis` shows them.
        asked = {"prompt": turns[-1].content.rpartition("\n# Question\n")[2]}
        self._seams.record(
            Event(
                node=request.role,
                kind="agent",
                attempt=self._attempt,
                started=started,
                seconds=seconds,
                input=asked,
                output=output,
                **tokens,
            )
        )
        message = Message("assistant", [reply.text], additional_properties={"doubts": reply.doubts})
        return ChatResponse(messages=[message])
