"""Shared State. Each key has one writer, so parallel branches never collide.

| Key | Holds | Written by |
|---|---|---|
| `Question` | The request | `initialize` |
| `Briefing` | What every role is told | the main attempt |
| `attempt:<name>` | `Attempt` | that attempt; a check's is handed to `cross_check` when it ends |
| `Panel` | The comparison of attempts | `cross_check` |
"""

from dataclasses import dataclass, field

from executors.record import Definition
from workbench.messages.message import Message
from workbench.sandbox.script import Assumption, Execution

MAIN = "main"
PANEL = "panel"


@dataclass
class Briefing:
    """What every role is told before its own task."""

    description: str = ""
    complete: bool = True  # every file is in the description
    knowledge: str = ""
    definitions: list[Definition] = field(default_factory=list)  # the team's, as many as fit
    unheeded: int = 0  # definitions that may bear on the question, and did not fit
    facts: list[str] = field(default_factory=list)  # that earlier questions' looks found about this data
    outputs: list[str] = field(default_factory=list)  # the files that the question asks for by name
    libraries: dict[str, str] = field(default_factory=dict)  # with their versions, where scripts have another Python
    analyses: dict[str, str] = field(default_factory=dict)  # the analyzer's descriptions, by file name
    studied: int = 0  # how many of the strategy's studies of the files are done
    notes: list[Message] = field(default_factory=list)


@dataclass(frozen=True)
class Look:
    """A snippet that an agent ran to see the data."""

    code: str
    printed: str


@dataclass(frozen=True)
class Trial:
    """A script, and what came of it."""

    code: str
    execution: Execution
    suspicions: tuple[Message, ...] = ()  # of the fixed checks, for the verifier to judge
    vote: float = 1

    def __deepcopy__(self, memo: object) -> "Trial":
        return self  # never changed once made

    @property
    def faults(self) -> list[Message]:
        """What another script could put right. A doubt about the inputs is not among them."""
        if self.execution.error:
            return [self.execution.error]
        return [finding.message for finding in self.execution.findings if finding.repairable]


@dataclass
class Step:
    text: str
    trial: Trial | None = None  # of the whole plan up to this step; dropping the step drops it too


@dataclass
class Draft:
    """A step that an agent gave before it was asked for, so that the agents who would be asked are passed by."""

    step: str
    code: str


@dataclass
class Attempt:
    name: str
    steps: list[Step] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)  # this round's script, then its repairs
    best: Trial | None = None  # the answer so far
    best_plan: list[str] = field(default_factory=list)
    iteration: int = 0
    verdict: bool | None = None  # the verifier's, on this round; None where it gave none
    feedback: str = ""
    applied: list[int] | None = None  # the definitions, counted from 1, that the verifier says bear on the question
    route: int | None = None  # the first step to drop; one past the last adds a step
    draft: Draft | None = None
    printed: str = ""  # by a script whose step was dropped
    facts: list[str] = field(default_factory=list)  # that looks have found, its own and those it was told of
    reading: str = ""  # of the question, where a check is to take a given one
    setbacks: int = 0  # rounds in a row that got no verdict
    stopped: Message | None = None  # why it ended early
    notes: list[Message] = field(default_factory=list)
    path: list[str] = field(default_factory=list)

    @property
    def trial(self) -> Trial:
        """This round's best script: the last of those that ran with the fewest findings."""
        return min(reversed(self.trials), key=lambda t: (bool(t.execution.error), len(t.execution.findings)))

    @property
    def plan(self) -> list[str]:
        return [step.text for step in self.steps]


@dataclass
class Panel:
    """The comparison of attempts."""

    checks: list[str] = field(default_factory=list)  # that have been started
    leader: str = MAIN  # whose answer the run gives
    agreeing: list[str] = field(default_factory=list)  # the leader among them
    dissenting: list[str] = field(default_factory=list)  # with another answer
    narrower: list[str] = field(default_factory=list)  # with the leader's rows, and only some of its columns
    confirmed: bool = False
    examination: str = ""  # why they differ
    readings: list[Assumption] = field(default_factory=list)  # that only the comparison brought out
    sides: dict[str, list[str]] = field(default_factory=dict)  # by such a text: the reading taken, and the other
    failure: Message | None = None  # of a call that it needed
    notes: list[Message] = field(default_factory=list)
