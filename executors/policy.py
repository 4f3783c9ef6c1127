"""How many independent scripts each effort level asks for."""

from dataclasses import dataclass

from executors.node import Visit
from executors.record import Effort
from prompts import small


@dataclass(frozen=True)
class Policy:
    agreeing: int  # scripts that must give the answer, the main one included
    most: int  # checking scripts in all
    # By how many votes the answer must lead a dissent. With None, the examiner must find the dissent's fault.
    lead: float | None = None
    weighed: bool = False  # a script's vote is as sure as the model was of it; else each has one
    reach: int | None = None  # it gives up where so many further scripts could not settle it

    @property
    def branches(self) -> list[str]:
        return [f"check{number}" for number in range(1, self.most + 1)]

    @property
    def first(self) -> list[str]:
        """The branches that start beside the main script. The others start only if these do not confirm it."""
        return self.branches[: self.agreeing - 1]


ALONE = Policy(1, 0)
HOSTED = {"fast": ALONE, "standard": Policy(2, 2), "thorough": Policy(3, 4)}
EMBEDDED = {"fast": ALONE, "standard": Policy(3, 3, lead=2), "thorough": Policy(4, 4, lead=3)}
# In a script of a line or two, doubt is about what the question means. In a longer one it is mostly about style.
LOOKUPS = {
    "fast": ALONE,
    "standard": Policy(2, 3, lead=2.6, weighed=True, reach=1),
    "thorough": Policy(3, 4, lead=4, weighed=True),
}


def possible(effort: Effort, embedded: bool) -> list[Policy]:
    """Those that a run may come to follow, before its files are read."""
    return [EMBEDDED[effort], LOOKUPS[effort]] if embedded else [HOSTED[effort]]


def policy(visit: Visit) -> Policy:
    question, briefing = visit.question, visit.briefing
    if not visit.seams.small:
        return HOSTED[question.effort]
    lookup = small.is_lookup(question.asked, question.format, briefing.description, briefing.outputs)
    return (LOOKUPS if lookup else EMBEDDED)[question.effort]
