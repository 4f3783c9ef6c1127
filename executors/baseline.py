"""The nodes of the baselines: the catalog's description and a plain prompt, with no plan, check or example."""

import msgspec

from executors.analysis import take_stock
from executors.budget import description_tokens
from executors.node import Output, Signal, Visit
from executors.outcome import listed
from executors.record import Run
from executors.requests import ask
from executors.state import Trial
from prompts import replies
from workbench.checks.fields import fill

MOST_SCRIPTS = 10


async def write_script(visit: Visit) -> Output:
    seams = visit.seams
    tokens = description_tokens(seams.model.profile, seams.limits)
    visit.briefing.description = (await seams.describe(visit.question.asked, tokens)).text
    await take_stock(visit)
    last = visit.attempt.trials[-1] if visit.attempt.trials else None
    request = ask(visit, "baseline", code=last and last.code, problem=last and _problem(last))
    return request.model_copy(update={"role": "debugger" if last else "coder"})


async def run_script(visit: Visit) -> Output:
    trials, code = visit.attempt.trials, replies.code(visit.reply or "")
    if any(trial.code == code for trial in trials):
        return Signal()
    trials.append(Trial(code, await visit.seams.execute(visit.name, code, visit.question.asked)))
    return Signal("broken" if _problem(trials[-1]) and len(trials) < MOST_SCRIPTS else "next")


def _problem(trial: Trial) -> str | None:
    """What Python itself would tell: its error, or that the file is not there."""
    unwritten = (
        str(f.message) for f in trial.execution.findings if f.check == "outputs" and "not written" in str(f.message)
    )
    return str(trial.execution.error or "") or next(unwritten, None)


async def finalize(visit: Visit) -> Output:
    question, trial = visit.question, visit.attempt.trials[-1]
    execution = trial.execution
    run = Run(query=question.query, status="unverified", code=trial.code, execution_path=visit.attempt.path)
    if execution.error or not trial.code:
        run.status, run.fault, run.reasons = "failed", execution.fault, [str(execution.error or "There was no script.")]
    else:
        run.value, run.files = msgspec.json.decode(execution.value), execution.used
        run.tables, run.artifacts = execution.loaded, listed(execution.artifacts)
        run.answer = (question.format and fill(question.format, run.value)) or str(run.value)
    return run
