"""Shared State. Each key has one writer, so parallel branches never collide.

| Key | Holds | Written by |
|---|---|---|
| `question` | `Question` | `initialize` |
| `briefing` | `Briefing` | the main attempt |
| `attempt:<name>` | `Attempt` | that attempt |
| `panel` | `Panel` | the nodes that compare attempts |
"""

from dataclasses import dataclass, field

from workbench.sandbox.script import Execution

MAIN = "main"
PANEL = "panel"


@dataclass
class Briefing:
    """What every role is told before its own task."""

    description: str = ""
    complete: bool = True  # every file is in the description
    knowledge: str = ""
    outputs: list[str] = field(default_factory=list)  # the files that the question asks for by name
    libraries: dict[str, str] = field(default_factory=dict)  # with their versions, where scripts have another Python
    analyses: dict[str, str] = field(default_factory=dict)  # the analyzer's descriptions, by file name
    glossary: dict[str, str] = field(default_factory=dict)  # abbreviated column names, spelt out
    unknown: list[str] = field(default_factory=list)  # files that wait for the analyzer
    retried: bool = False  # the first of `unknown` has had its second try
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    """A script, and what came of it."""

    code: str
    execution: Execution
    sureness: float = 1  # the embedded model's, of the script: from 0 to 2, where 1 is usual

    def __deepcopy__(self, memo: object) -> "Trial":
        return self  # never changed once made

    @property
    def clean(self) -> bool:
        return not self.execution.error and not self.execution.findings


@dataclass
class Step:
    text: str
    trial: Trial | None = None  # of the whole plan up to this step; dropping the step drops it too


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
    router_action: str = ""
    setbacks: int = 0  # rounds in a row that got no verdict
    stopped: str = ""  # why the rounds ended early
    notes: list[str] = field(default_factory=list)
    path: list[str] = field(default_factory=list)

    @property
    def trial(self) -> Trial:
        """This round's best script: the last of those that ran with the fewest findings."""
        return min(reversed(self.trials), key=lambda t: (bool(t.execution.error), len(t.execution.findings)))


@dataclass
class Panel:
    """The comparison of attempts."""

    started: list[str] = field(default_factory=list)
    finished: list[str] = field(default_factory=list)
    leader: str = MAIN  # whose answer the run gives
    agreeing: list[str] = field(default_factory=list)  # the leader among them
    dissenting: list[str] = field(default_factory=list)  # the largest group with another answer
    lead: float = 0  # the votes of the agreeing, less those of the dissenting
    examination: str = ""
    confirmed: bool = False
