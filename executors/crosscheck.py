"""Comparing independent attempts, and looking into their disagreements."""

import asyncio
import math

from executors.node import Output, Signal, Visit
from executors.policy import Policy, policy
from executors.requests import ask, shown
from executors.state import MAIN, Attempt, Panel, Trial
from prompts import replies
from workbench.checks.agreement import confirms
from workbench.checks.asked import read_question

# Such a finding is about the value itself, so it also counts against a script that gave the value unwatched.
CONTAGIOUS = ("filters", "joins", "types", "direction")


async def cross_check(visit: Visit) -> Output:
    """Wait for every attempt that has started. Then settle, start more, or call the examiner."""
    panel, rules = visit.panel, policy(visit)
    if visit.reply is not None:
        chosen, panel.examination = replies.examination(visit.reply)
        panel.confirmed = chosen is not None and _examined(panel)[chosen] == panel.leader
        return _settle(visit)
    assert visit.signal
    panel.started = panel.started or [MAIN, *rules.first]
    panel.finished.append(visit.signal.attempt)
    if waiting := [name for name in panel.started if name not in panel.finished]:
        visit.shown = {"waiting": waiting}
        return []

    attempts = {name: visit.attempt_of(name) for name in panel.started}
    if not (visit.seams.small or attempts[MAIN].verdict):
        return _settle(visit)  # no agreement makes up for the verifier's no
    # Comparing long tables takes seconds, during which a server must go on serving.
    votes, own = await asyncio.to_thread(_votes, attempts), visit.question.script is not None
    if own and MAIN not in votes:
        return _settle(visit)  # the user's script gives the answer, whatever the others find
    several = read_question(visit.question.asked).several
    await asyncio.to_thread(tally, panel, votes, MAIN if own else None, several=several, weighed=rules.weighed)
    if more := _more(panel, rules):
        panel.started += more
        visit.shown = {"agreeing": panel.agreeing, "dissenting": panel.dissenting, "starting": more}
        return [Signal("branch", name) for name in more]
    enough = _lacking(panel, rules) <= 0
    if enough and panel.dissenting and rules.lead is None:
        answers = [{"code": votes[name].code, "result": shown(visit, votes[name])} for name in _examined(panel)]
        return ask(visit, "examiner", answers=answers)
    panel.confirmed = enough
    return _settle(visit, votes)


def tally(
    panel: Panel, votes: dict[str, Trial], leader: str | None = None, *, several: bool = False, weighed: bool = False
) -> None:
    """Find the answer with the most support, the earliest in a tie, and the largest group against it."""
    if not votes:
        return

    def weight(names: list[str]) -> float:
        return sum(votes[name].sureness if weighed else 1 for name in names)

    support = {name: [other for other in votes if _confirms(votes[other], votes[name])] for name in votes}
    # Every fuller answer confirms a partial one. For a question of `several` parts, that does not make it better.
    partial = [name for name in votes if several and any(name not in support[other] for other in support[name])]
    full = [name for name in votes if name not in partial] or list(votes)
    panel.leader = leader or max(full, key=lambda name: weight(support[name]))
    panel.agreeing = support[panel.leader]
    against = [name for name in votes if name not in panel.agreeing and panel.leader not in support[name]]
    groups = ([name, *(other for other in support[name] if other in against and other != name)] for name in against)
    panel.dissenting = max(groups, key=weight, default=[])
    panel.lead = round(weight(panel.agreeing) - weight(panel.dissenting), 6)


def _votes(attempts: dict[str, Attempt]) -> dict[str, Trial]:
    trials = {name: attempt.best for name, attempt in attempts.items() if attempt.best}
    faulted = [trial for trial in trials.values() if any(f.check in CONTAGIOUS for f in trial.execution.findings)]
    return {
        name: trial
        for name, trial in trials.items()
        if trial.clean and not any(_confirms(other, trial) for other in faulted)
    }


def _confirms(other: Trial, claim: Trial) -> bool:
    return other is claim or confirms(other.execution, other.code, claim.execution, claim.code)


def _lacking(panel: Panel, rules: Policy) -> int:
    """How many more scripts of the usual sureness would have to give the leading answer."""
    return max(rules.agreeing - len(panel.agreeing), math.ceil((rules.lead or 1) - panel.lead))


def _more(panel: Panel, rules: Policy) -> list[str]:
    """The fewest further scripts that could confirm the leading answer; one, if that could still change the leader."""
    unused = [name for name in rules.branches if name not in panel.started][: rules.reach]
    lacking = _lacking(panel, rules)
    if lacking <= len(unused):
        return unused[: max(0, lacking)]
    return unused[:1] if panel.lead < len(unused) else []


def _examined(panel: Panel) -> list[str]:
    """The two answers, in an order that does not tell the examiner which one leads."""
    return sorted([panel.leader, panel.dissenting[0]], key=panel.started.index)


def _settle(visit: Visit, votes: dict[str, Trial] | None = None) -> Signal:
    panel = visit.panel
    if not panel.confirmed and not visit.seams.small and panel.leader != MAIN:
        # Only the main answer has passed the verifier, so it stands unless another is confirmed.
        votes = votes or _votes({name: visit.attempt_of(name) for name in panel.started})
        tally(panel, votes, MAIN if MAIN in votes else None)
    visit.shown = {"agreeing": panel.agreeing, "dissenting": panel.dissenting, "confirmed": panel.confirmed}
    return Signal("settled")
