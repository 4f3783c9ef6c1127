"""The nodes of the baselines: the catalog's description and a plain prompt, with no plan, check or example."""

import msgspec

from executors.budget import description_tokens
from executors.node import Output, Signal, Visit
from executors.record import Run
from executors.requests import ask
from executors.state import Trial
from prompts import replies
from workbench.checks.fields import fill

MOST_SCRIPTS = 10


async def write_script(visit: Visit) -> Output:
    seams = visit.seams
    tokens = description_tokens(seams.model.profile, seams.limits)
    visit.briefing.description = (await seams.workspace.describe(visit.question.query, tokens)).text
    last = visit.attempt.trials[-1] if visit.attempt.trials else None
    request = ask(visit, "baseline", code=last and last.code, problem=last and last.execution.error)
    return request.model_copy(update={"role": "debugger" if last else "coder"})


async def run_script(visit: Visit) -> Output:
    trials, code = visit.attempt.trials, replies.code(visit.reply or "")
    if any(trial.code == code for trial in trials):
        return Signal()
    trials.append(Trial(code, await visit.seams.execute(visit.name, code)))
    return Signal("broken" if trials[-1].execution.error and len(trials) < MOST_SCRIPTS else "next")


async def finalize(visit: Visit) -> Output:
    question, trial = visit.question, visit.attempt.trials[-1]
    execution = trial.execution
    run = Run(query=question.query, status="unverified", code=trial.code, execution_path=visit.attempt.path)
    if execution.error or not trial.code:
        run.status, run.fault, run.reasons = "failed", execution.fault, [execution.error or "There was no script."]
    else:
        run.value, run.files = msgspec.json.decode(execution.value), execution.used
        run.answer = (question.format and fill(question.format, run.value)) or str(run.value)
    return run
