"""Growing the plan one step at a time, and cutting it back."""

from executors.analysis import describe, is_crowded
from executors.node import Output, Signal, Visit
from executors.policy import policy
from executors.requests import ask, shown
from executors.state import Step
from prompts import replies
from workbench.text.tokens import clip

STEP_TOKENS = 400


async def plan(visit: Visit) -> Output:
    attempt = visit.attempt
    attempt.iteration += 1
    visit.shown = {"round": attempt.iteration}
    if visit.question.script is not None or (visit.seams.small and not await is_crowded(visit)):
        return Signal()  # the small model's coder states the plan; its planner only picks among many tables
    if attempt.feedback and not visit.briefing.complete:
        await describe(visit, _focus(visit))
    last = attempt.steps[-1].trial if attempt.steps else None
    return ask(visit, "planner", steps=steps(visit), result=last and shown(visit, last), feedback=attempt.feedback)


async def process_plan(visit: Visit) -> Output:
    attempt = visit.attempt
    attempt.steps.append(Step(clip(replies.step(visit.reply or ""), STEP_TOKENS) or visit.question.query))
    visit.shown = {"plan": steps(visit)}
    if visit.reply and not visit.briefing.complete:
        await describe(visit, _focus(visit))
    return [Signal(), *(Signal("branch", name) for name in policy(visit).first if attempt.iteration == 1)]


async def route(visit: Visit) -> Output:
    attempt = visit.attempt
    return ask(visit, "router", steps=steps(visit), result=shown(visit, attempt.trial), feedback=attempt.feedback)


async def process_routing(visit: Visit) -> Output:
    attempt = visit.attempt
    wrong = replies.wrong_step(visit.reply or "", len(attempt.steps))
    attempt.router_action = f"Step {wrong}" if wrong else "Add Step"
    visit.shown = {"action": attempt.router_action, "dropped": steps(visit)[wrong - 1 :] if wrong else []}
    if wrong:
        del attempt.steps[wrong - 1 :]
    return Signal()


def steps(visit: Visit) -> list[str]:
    return [step.text for step in visit.attempt.steps]


def _focus(visit: Visit) -> str:
    return "\n".join([*steps(visit), visit.attempt.feedback])
