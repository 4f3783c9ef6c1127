"""A model's results in sentences for someone who must act on them. Fixed code writes them all."""

import math

from workbench.messages.message import Message, message
from workbench.modeling.records import Effect, Plan, Test


def sentences_on(plan: Plan, test: Test, *, is_sound: bool) -> dict[str, list[Message]]:
    """By subject. A model that is not `sound` has learnt nothing to tell the effects of."""
    return {
        "score": _meaning(plan, test),
        "lift": _lift(plan, test) if is_sound else [],
        "effects": [_effect(plan, each) for each in test.effects] if is_sound else [],
        "threshold": _threshold(plan, test),
    }


def figure(number: float | None, beside: float | None = None) -> str:
    """A score with as many digits as mean something; or with as many decimals as the score `beside` it."""
    if number is None:
        return "—"
    size = abs(beside or number) or 1
    decimals = 3 if 0.01 <= size < 10 else max(0, 3 - math.floor(math.log10(size)))
    return f"{number:z,.{decimals}f}"


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    return f"{share:.0%}" if 0.05 <= share <= 0.95 or share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def _meaning(plan: Plan, test: Test) -> list[Message]:
    if plan.metric not in test.scores or test.baseline is None:
        return []
    score, baseline = test.scores[plan.metric].value, test.baseline
    if not plan.classes:
        if plan.metric == "r2":
            return [message("plain-r2", share=percent(max(score, 0)), target=plan.target)]
        usual = figure(test.scores["mae"].value if "mae" in test.scores else None)
        if plan.metric == "mae":
            return [message("plain-mae", usual=usual, baseline=figure(baseline))]
        return [message("plain-rmse", usual=usual, score=figure(score), baseline=figure(baseline))]
    if plan.metric == "log_loss":
        score, baseline = math.exp(-score), math.exp(-baseline)
    values = {"score": percent(score), "baseline": percent(baseline), "name": plan.classes[plan.positive]}
    code = {
        "roc_auc": "plain-roc-auc" if plan.task == "binary" else "plain-roc-auc-classes",
        "pr_auc": "plain-pr-auc" if plan.task == "binary" else "plain-pr-auc-classes",
        "log_loss": "plain-log-loss",
        "accuracy": "plain-accuracy",
    }.get(plan.metric, "plain-f1")
    return [message(code, target=plan.target, **values)]


def _lift(plan: Plan, test: Test) -> list[Message]:
    if not test.lift:
        return []
    tenth, third = percent(test.lift[0]), percent(test.lift[2])
    if not plan.classes:
        return [message("plain-lift-total", tenth=tenth, third=third, target=plan.target)]
    name, times = plan.classes[plan.positive], f"{10 * test.lift[0]:.1f}"
    return [message("plain-lift", tenth=tenth, third=third, times=times, target=plan.target, name=name)]


def _effect(plan: Plan, effect: Effect) -> Message:
    (first, at_first), (second, at_second) = effect.points
    shown = percent if plan.classes else figure
    outcome = (
        message("plain-chance", target=plan.target, name=plan.classes[effect.output])
        if plan.classes
        else message("plain-amount", target=plan.target)
    )
    return message(
        f"plain-effect-{effect.shape}",
        column=effect.column,
        outcome=outcome,
        first=first,
        second=second,
        at_first=shown(at_first),
        at_second=shown(at_second),
    )


def _threshold(plan: Plan, test: Test) -> list[Message]:
    if not (found := test.decisions):
        return []
    costs = {
        name: figure(getattr(found, name), 1000) for name in ("cost", "cost_at_half", "cost_of_none", "cost_of_all")
    }
    shares = {name: percent(getattr(found, name)) for name in ("threshold", "flagged", "caught")}
    said = [message("plain-threshold", name=plan.classes[plan.positive], **shares, **costs)]
    if found.cost >= min(found.cost_of_none, found.cost_of_all):
        said.append(message("plain-threshold-no-gain"))
    return said
