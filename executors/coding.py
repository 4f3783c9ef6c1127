"""Writing, running and repairing scripts: the main attempt's, and each independent check's."""

from dataclasses import replace

from executors.node import Output, Signal, Visit
from executors.planning import steps
from executors.requests import ask, problem
from executors.state import Step, Trial
from prompts import replies, small
from prompts.phrases import say
from workbench.checks.review import checked
from workbench.messages.message import Message
from workbench.sandbox.script import Execution

NO_SCRIPT = Execution(error=Message("The model's reply held no Python script."), fault="script")
MOST_CORRECTIONS = 8
PREVIEW_CHARS = 2_000


async def generate_and_execute_code(visit: Visit) -> Output:
    attempt = visit.attempt
    attempt.trials = []
    if visit.question.script is not None:
        return Signal()
    before = attempt.steps[-2].trial if len(attempt.steps) > 1 else None
    remembered = visit.question.remembered
    return ask(visit, "coder", steps=steps(visit), base=before and before.code, remembered=remembered)


async def execute_generated_code(visit: Visit) -> Output:
    return Signal("broken") if await _try(visit) else Signal()


async def debug(visit: Visit) -> Output:
    last = visit.attempt.trials[-1]
    return ask(visit, "debugger", code=last.code, problem=problem(visit, last))


async def write_check(visit: Visit) -> Output:
    """The request holds nothing of another attempt: no plan, script, result or remembered script."""
    attempt = visit.attempt
    attempt.steps = attempt.steps or [Step(visit.question.asked)]
    last = attempt.trials[-1] if attempt.trials else None
    method = int(visit.name.removeprefix("check")) - 1
    return ask(visit, "checker", method=method, code=last and last.code, problem=last and problem(visit, last))


async def execute_check(visit: Visit) -> Output:
    return Signal("broken" if await _try(visit) else "next", visit.name)


async def _try(visit: Visit) -> bool:
    """Run the script in the reply. True if it should be repaired; the user's own never is."""
    attempt, own = visit.attempt, visit.question.script if visit.reply is None else None
    code = small.completed(replies.code(visit.reply or "")) if own is None else own
    if any(trial.code == code for trial in attempt.trials):
        visit.shown = {"code": code, "repeated": True}
        return False
    trial = await _run(visit, code, MOST_CORRECTIONS if own is None else 0)
    if visit.doubts:  # it is sure of a repair for no better reason than that it copies most of it
        trial = replace(trial, sureness=min(small.sureness(visit.doubts), 1 if attempt.trials else 2))
    execution = trial.execution
    attempt.trials.append(trial)
    attempt.steps[-1].trial = attempt.trial
    if visit.seams.small and (stated := small.stated_plan(code)):
        attempt.steps[-1].text = stated
    if not attempt.trial.execution.error:
        attempt.best, attempt.best_plan = attempt.trial, steps(visit)
    if trial.clean:
        changed = [f for earlier in attempt.trials for f in earlier.execution.findings if f.check == "filters"]
        attempt.notes += [say("filter changed", visit.japanese, detail=finding.message) for finding in changed]
    visit.shown = {"sureness": trial.sureness} if visit.doubts else {}
    visit.shown |= {
        "code": trial.code,
        "error": execution.error and str(execution.error),
        "value": execution.value[:PREVIEW_CHARS],
        "findings": [str(finding.message) for finding in execution.findings],
    }
    repairable = bool(execution.error) or any(finding.repairable for finding in execution.findings)
    # A missing library or a limit gets one try by another way; more would only repeat the wait.
    hard = sum(t.execution.fault in ("environment", "limit") for t in attempt.trials)
    tries = small.REPAIRS if visit.seams.small else visit.seams.limits.max_debug_tries
    return own is None and repairable and hard < 2 and len(attempt.trials) <= tries


async def _run(visit: Visit, code: str, corrections: int) -> Trial:
    if not code:
        return Trial(code, NO_SCRIPT)
    execution = await visit.seams.execute(visit.name, code, visit.question.asked)
    for _ in range(corrections):
        if not execution.corrected:
            break
        code = execution.corrected
        execution = await visit.seams.execute(visit.name, code, visit.question.asked)
    return Trial(
        code,
        checked(
            visit.question.asked, code, execution, visit.question.format, await visit.seams.workspace.source.lake()
        ),
    )
