"""From Shared State to the run: its answer, its checks, and the reasons where it is not verified."""

import msgspec

from executors import outcome
from executors.node import Output, Signal, Visit
from executors.policy import policy
from executors.record import Check, Fault, Run
from executors.requests import ask, shown
from executors.state import MAIN, Attempt, Trial
from prompts import replies
from prompts.answer import write_answer
from prompts.phrases import say
from workbench.checks.asked import read_question
from workbench.checks.fields import missing_fields, parse_fields
from workbench.checks.numbers import foreign_numbers
from workbench.checks.outputs import named_columns

OTHER_ANSWER_CHARS = 300


async def prepare_final_answer(visit: Visit) -> Output:
    trial = visit.attempt_of(visit.panel.leader).best
    if (
        trial is None
        or trial.execution.declined
        or outcome.formatted(visit.question.format, trial.execution) is not None
    ):
        return Signal()
    if visit.question.format or read_question(visit.question.asked).explanation:
        return ask(visit, "finalizer", result=shown(visit, trial))
    return Signal()


async def finalize(visit: Visit) -> Output:
    run = conclude(visit)
    visit.shown = {"status": run.status}
    return run


def conclude(visit: Visit, stop: tuple[Fault, str] | None = None) -> Run:
    """The run as the state stands. `stop` is the error that ended the graph, if one did."""
    main, leader = visit.attempt, visit.attempt_of(visit.panel.leader)
    run = Run(query=visit.question.query, status="failed", execution_path=main.path, notes=list(visit.briefing.notes))
    if not visit.seams.workspace.runner.confined:
        run.notes.append(say("unconfined", visit.japanese))
    run.notes += [say("own script", visit.japanese)] * (visit.question.script is not None)
    if stop:
        run.fault, run.reasons = stop[0], [stop[1]]
    elif leader.name == MAIN and main.trial.execution.error:
        execution = main.trial.execution
        run.fault = execution.fault
        run.reasons = [
            say("environment" if run.fault == "environment" else "error", visit.japanese, detail=execution.error)
        ]
    run.reasons += [main.stopped] if main.stopped and not visit.panel.confirmed and not visit.seams.small else []

    trial = leader.best
    if trial is None:
        run.plan, run.code = [step.text for step in main.steps], main.trial.code if main.trials else ""
        run.checks = [Check(name="script_ran", passed=False)]
        run.answer = say("no answer", visit.japanese, reason=stop[1] if stop else "")
        run.notes += map(visit.question.voice.say, visit.seams.workspace.source.notes([]))
        _warn_of_lacking(visit, run)
        return run

    run.plan, run.code = leader.best_plan, trial.code
    outcome.take_result(run, trial.execution, visit.question.voice)
    run.notes += [
        *map(visit.question.voice.say, visit.seams.workspace.source.notes(run.files)),
        *dict.fromkeys(leader.notes),
    ]
    if not stop:
        run.checks += _model_checks(visit, main, run)
        _word(visit, trial, run)
    else:
        run.answer = outcome.formatted(visit.question.format, trial.execution) or run.answer
    _warn_of_lacking(visit, run)
    outcome.settle(run)
    return run


def _warn_of_lacking(visit: Visit, run: Run) -> None:
    """The embedded model does not decline. It asks for the column that the question names, or takes another."""
    if not visit.seams.small or visit.panel.confirmed or not visit.briefing.complete:
        return
    attempts = [attempt for attempt in map(visit.attempt_of, visit.panel.started or [MAIN]) if attempt.trials]
    lacking = {name.replace("_", " ").casefold() for a in attempts for name in a.trials[-1].execution.lacking}
    # Another table may have it, or it may be one that the question wants made.
    described = (
        " ".join([visit.briefing.description, *named_columns(visit.question.asked)]).casefold().replace("_", " ")
    )
    if named := sorted(name for name in lacking if name in visit.question.asked.casefold() and name not in described):
        run.reasons.append(warning := say("lacking", visit.japanese, names=", ".join(map(repr, named))))
        run.answer = run.answer if visit.question.format else f"{warning}\n\n{run.answer}"


def _model_checks(visit: Visit, main: Attempt, run: Run) -> list[Check]:
    """The verifier and the independent scripts. A dissent goes into the answer or the notes."""
    panel, japanese, checks = visit.panel, visit.japanese, []
    alone = not policy(visit).most
    if not visit.seams.small:
        detail = say("rejected", japanese, detail=main.feedback) if main.verdict is False else ""
        if main.verdict is None and main.trial.clean:
            detail = say("unreadable", japanese)
        checks.append(Check(name="verifier", passed=bool(main.verdict), detail=detail))
        if alone or not main.verdict:
            return checks
    if alone:
        return [Check(name="agreement", passed=False, detail=say("unchecked", japanese))]

    detail = say("unconfirmed", japanese, agreeing=len(panel.agreeing), total=len(panel.started))
    if len(panel.agreeing) >= policy(visit).agreeing:
        detail = say("unsure", japanese)
    if panel.dissenting and (dissent := visit.attempt_of(panel.dissenting[0]).best):
        other = outcome.plain_answer(dissent.execution, japanese)
        if dissent.execution.value == "null" and (charts := msgspec.json.decode(dissent.execution.charts)):
            other = write_answer([series["y"][:10] for chart in charts for series in chart["series"][:3]], japanese)
        brief = f"{' '.join(other.split())[:OTHER_ANSWER_CHARS]} {panel.examination}"
        detail = say("dissent", japanese, other=brief)
        if panel.confirmed:
            run.notes.append(say("overruled", japanese, other=brief))
        else:
            run.answer += f"\n\n{say('other answer', japanese)}\n{other}"
    return [*checks, Check(name="agreement", passed=panel.confirmed, detail="" if panel.confirmed else detail)]


def _word(visit: Visit, trial: Trial, run: Run) -> None:
    """Put the answer in its format, or add the explanation. The finalizer may add no number of its own."""
    question = visit.question
    if trial.execution.declined or (visit.reply is None and not question.format):
        return
    text = outcome.formatted(question.format, trial.execution)
    if text is None:
        text = replies.prose(visit.reply or "")
        computed = (trial.execution.value, trial.execution.printed, trial.execution.charts, question.asked)
        if foreign_numbers(text, *computed, *parse_fields(question.format or "")):
            text = ""
    if question.format:
        met = bool(text) and not missing_fields(question.format, text or None)
        run.answer = text if met else run.answer
        run.checks.append(Check(name="format", passed=met, detail="" if met else say("format", visit.japanese)))
    elif text:
        run.answer, run.explanation = f"{text}\n\n{run.answer}", text
    else:
        run.notes.append(say("unexplained", visit.japanese))
