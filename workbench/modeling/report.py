"""What came of a training: in sentences, as JSON, and as one HTML file. Fixed code writes every number."""

import functools
from dataclasses import dataclass
from typing import Any

import msgspec

from workbench.modeling.records import Feature, Plan, Search, Survey, Test
from workbench.modeling.wording import METRICS, candidate_name, figure, say
from workbench.pages import render_page
from workbench.pages.plots import plot

NAMED_COLUMNS = 3
MOST_LEFT_OUT = 30  # that are named in notes


@dataclass
class Results:
    survey: Survey
    features: list[Feature]
    search: Search
    test: Test
    japanese: bool

    @property
    def useful(self) -> bool:
        """Whether it beats the baseline on the test rows and on the folds. Noise can pass one of them by luck."""
        return self.test.beats_baseline and self.search.promising

    @property
    def summary(self) -> list[str]:
        plan, japanese, test = self.survey.plan, self.japanese, self.test
        facts: dict[str, object] = {"metric": METRICS[plan.metric], "rows": plan.test_rows, "target": plan.target}
        if score := test.scores.get(plan.metric):
            facts |= {name: figure(number) for name, number in msgspec.structs.asdict(score).items()}
            facts |= {"baseline": figure(test.baseline), "name": candidate_name(self.search.chosen, japanese)}
        leading = [each for each in test.importance[:NAMED_COLUMNS] if each.loss > test.importance[0].loss / 10 > 0]
        return [
            say("score" if score else "unscored", japanese, **facts),
            say("better" if self.useful else "no better", japanese),
            *[say("leans", japanese, names=", ".join(each.column for each in leading))] * bool(self.useful and leading),
            say("refitted", japanese, rows=plan.rows),
        ]

    @property
    def notes(self) -> list[str]:
        survey, search, japanese = self.survey, self.search, self.japanese
        shuffled = len(self.test.importance)
        untried = ("、" if japanese else "; ").join(candidate_name(name, japanese) for name in search.untried)
        return [
            *survey.notes,
            *[say("sampled", japanese, rows=search.rows)] * (search.rows < survey.plan.rows - survey.plan.test_rows),
            *[say("untried", japanese, names=untried)] * bool(untried),
            *[say("unshuffled", japanese, count=shuffled)] * (0 < shuffled < len(survey.inputs)),
            *[say("tilted", japanese)] * bool(search.recipe.tilt),
        ]

    @property
    def omissions(self) -> list[str]:
        left_out = self.survey.left_out[:MOST_LEFT_OUT]
        return [say("left out", self.japanese, name=each.column, detail=each.detail) for each in left_out]

    def document(self) -> dict[str, Any]:
        """A training's `value`."""
        survey, search, test = self.survey, self.search, self.test
        found: dict[str, object] = {"inputs": survey.inputs, "left_out": survey.left_out, "features": self.features}
        found |= {"chosen": search.chosen, "leaderboard": search.leaderboard, "trials": search.trials}
        scored = {"test": test.scores, "baseline": test.baseline, "beats_baseline": self.useful}
        plan = msgspec.structs.asdict(survey.plan)
        return dict(msgspec.to_builtins(plan | found | scored | {"importance": test.importance}))


def plan_lines(plan: Plan, japanese: bool) -> list[str]:
    facts = msgspec.structs.asdict(plan) | {
        "task": say(f"task {plan.task}", japanese),
        "metric": METRICS[plan.metric],
        "split": say(f"split {plan.split}", japanese, by=plan.by),
    }
    return [say(f"plan {part}", japanese, **facts, reason=reason) for part, reason in plan.reasons.items()]


def page(results: Results, title: str, prose: str, notes: list[str]) -> str:
    return render_page(
        "model",
        japanese=results.japanese,
        results=results,
        title=title,
        prose=prose,
        notes=notes,
        plan_lines=plan_lines(results.survey.plan, results.japanese),
        metrics=METRICS,
        figure=figure,
        plot=plot,
        named=functools.partial(candidate_name, japanese=results.japanese),
    )
