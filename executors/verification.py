"""Deciding whether the plan is enough. The fixed checks come first, and can say no without the verifier."""

from executors.node import Output, Signal, Visit
from executors.planning import steps
from executors.requests import ask, problem, shown
from prompts import replies
from prompts.phrases import say
from workbench.text.tokens import clip

FEEDBACK_TOKENS = 300
MOST_SETBACKS = 3


async def verify(visit: Visit) -> Output:
    trial = visit.attempt.trial
    if not trial.clean or visit.seams.small:
        return Signal()
    return ask(visit, "verifier", steps=steps(visit), code=trial.code, result=shown(visit, trial))


async def process_verification(visit: Visit) -> Output:
    attempt, trial = visit.attempt, visit.attempt.trial
    if visit.reply is None:
        attempt.verdict, attempt.feedback = None, problem(visit, trial)
    else:
        attempt.verdict, reason = replies.verdict(visit.reply)
        attempt.feedback = clip(reason, FEEDBACK_TOKENS) or "The result does not answer the question yet."
    visit.shown = {"sufficient": attempt.verdict, "reason": "" if attempt.verdict else attempt.feedback}
    if attempt.verdict:
        return Signal("sufficient")
    if attempt.iteration >= visit.seams.limits.max_rounds:
        attempt.stopped = say("round limit", visit.japanese, rounds=attempt.iteration)
        return Signal("stop")
    attempt.setbacks = attempt.setbacks + 1 if attempt.verdict is None else 0
    hopeless = trial.execution.fault in ("environment", "limit") or any(
        not finding.repairable for finding in trial.execution.findings
    )
    # The embedded model gains more from fresh, independent scripts than from another round on this one.
    final = hopeless or visit.seams.small or visit.question.script is not None
    return Signal("stop" if final or attempt.setbacks >= MOST_SETBACKS else "insufficient")
