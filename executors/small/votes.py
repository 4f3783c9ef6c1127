"""How the embedded model's answer is confirmed: its verdicts are no evidence, so independent scripts vote."""

import asyncio
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from executors.crosscheck import gives, sound_trials
from executors.node import NodeContext
from executors.small.wording import is_lookup
from executors.state import MAIN, Panel, Trial
from workbench.checks.asked import read_question
from workbench.messages.message import message

USUAL_SURPRISE = 1.5  # of a short script; each as much again halves its vote


@dataclass(frozen=True)
class Rules:
    agreeing: int  # scripts that must give the answer, the main one included
    most: int  # checking scripts in all
    lead: float  # by how many votes the answer must lead a dissent
    weighed: bool = False  # a script's vote is as sure as the model was of it; else each has one
    hoped: float = 1  # the vote that a further script may be hoped to have
    reach: int | None = None  # it gives up where so many further scripts could not settle it


# In a script of a line or two, doubt is about what the question means. In a longer one it is mostly about style.
FOR_LOOKUPS = {
    "standard": Rules(2, 3, lead=3, weighed=True, hoped=1.5, reach=1),
    "thorough": Rules(3, 4, lead=4, weighed=True),
}
FOR_THE_REST = {"standard": Rules(3, 3, lead=2), "thorough": Rules(4, 4, lead=3)}


def sureness(surprises: Sequence[tuple[str, float]]) -> float:
    """From 0 to 2, by how probable the model found the names and values in its code.

    Comments, punctuation and how a line begins are matters of style, and do not count.
    """
    line, total = "", 0.0
    for piece, surprise in surprises:
        if line.strip() and "#" not in line and re.search(r"[\w\ufffd]", piece):  # a piece may be part of a character
            total += surprise
        line = (line + piece).rpartition("\n")[2]
    return round(2 ** (1 - total / USUAL_SURPRISE), 2)


async def count(ctx: NodeContext) -> None:
    """The checks start only now, since the engine's time that they take would hold up the first answer."""
    question, briefing, panel = ctx.question, ctx.briefing, ctx.panel
    lookup = is_lookup(question.asked, question.format, briefing.description, briefing.outputs)
    rules = (FOR_LOOKUPS if lookup else FOR_THE_REST)[question.effort]
    own, several = question.script is not None, read_question(question.asked).several
    more, lacking = rules.agreeing - 1, rules.agreeing
    while more:
        for _ in range(more):
            ctx.start_check()
        checks = await ctx.await_checks()
        # Comparing long tables takes seconds, during which a server must go on serving.
        trials = await asyncio.to_thread(sound_trials, [ctx.attempt_of(MAIN), *checks])
        if own and MAIN not in trials:
            return  # the user's script gives the answer, whatever the others find
        lead = await asyncio.to_thread(tally, panel, trials, MAIN if own else None, several, rules.weighed)
        lacking = max(rules.agreeing - len(panel.agreeing), math.ceil((rules.lead - lead) / rules.hoped))
        more = _more(lacking, lead, min(rules.most - len(checks), rules.reach or rules.most))
        panel.failure = next((check.stopped for check in checks if check.stopped and not check.trials), None)
    panel.confirmed = lacking <= 0
    if not panel.confirmed and not panel.dissenting and len(panel.agreeing) >= rules.agreeing:
        panel.failure = message("run-unsure")


def tally(panel: Panel, trials: dict[str, Trial], leader: str | None, several: bool, weighed: bool) -> float:
    """Find the answer with the most support, the earliest in a tie, and the largest group against it.

    Returns the votes of the first, less those of the second.
    """
    if not trials:
        return 0

    def weight(names: list[str]) -> float:
        return sum(trials[name].vote if weighed else 1 for name in names)

    def is_part(name: str, whole: str) -> bool:
        table = whole == MAIN and trials[name].execution.value.startswith(("[{", "{"))
        return (several or table) and name not in support[whole]

    support = {name: [other for other in trials if gives(trials[other], trials[name])] for name in trials}
    # Every fuller answer confirms a partial one. That does not make it better, where the question has `several`
    # parts or the fuller one is the main script's table.
    partial = [name for name in trials if any(is_part(name, other) for other in support[name])]
    full = [name for name in trials if name not in partial] or list(trials)
    panel.leader = leader or max(full, key=lambda name: weight(support[name]))
    panel.agreeing = support[panel.leader]
    against = [name for name in trials if name not in panel.agreeing and panel.leader not in support[name]]
    groups = ([name, *(other for other in support[name] if other in against and other != name)] for name in against)
    panel.dissenting = max(groups, key=weight, default=[])
    return round(weight(panel.agreeing) - weight(panel.dissenting), 6)


def _more(lacking: int, lead: float, room: int) -> int:
    """The fewest further scripts that could confirm the leading answer; one, if that could still change the leader."""
    if lacking <= room:
        return max(0, lacking)
    return 1 if room and lead < room else 0
