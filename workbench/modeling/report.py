"""What came of a training: as messages, as JSON, and as one HTML file. Fixed code writes every number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from workbench.messages.message import Message, message, sentences
from workbench.messages.voice import Voice
from workbench.modeling.plain import figure, percent, sentences_on
from workbench.modeling.records import Feature, Plan, Search, Survey, Test
from workbench.pages import render_page
from workbench.pages.plots import plot

NAMED_COLUMNS = 3
MOST_LEFT_OUT = 30  # that are named in notes
METRICS = {
    "roc_auc": "ROC-AUC",
    "pr_auc": "PR-AUC",
    "log_loss": "log loss",
    "f1_macro": "macro F1",
    "f1_weighted": "weighted F1",
    "accuracy": "accuracy",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
}


@dataclass
class Results:
    survey: Survey
    features: list[Feature]
    search: Search
    test: Test
    doubts: list[Message] = field(default_factory=list)  # the reader's

    @property
    def beats_baseline(self) -> bool:
        """On the test rows and on the folds. Noise can pass one of them by luck."""
        return self.test.beats_baseline and self.search.promising

    @property
    def faults(self) -> dict[str, Message | None]:
        """For each check, why the model fails it. One that has learnt nothing is not asked how well it is fitted."""
        faults = {"beats_baseline": None if self.beats_baseline else self._no_better()}
        if self.beats_baseline:
            faults["fitted"] = None if self.test.fitted else message("training-unfitted")
            faults["predictions"] = None if self.test.decides else self._undecided()
        return faults | {"inputs_whole": sentences(*self.doubts) if self.doubts else None}

    @property
    def summary(self) -> list[Message]:
        importance = self.test.importance
        lines = [self._score()]
        if faults := [fault for fault in self.faults.values() if fault]:
            lines += faults
        else:
            lines.append(message("training-better"))
            if leading := [each for each in importance[:NAMED_COLUMNS] if each.loss > importance[0].loss / 10 > 0]:
                lines.append(message("training-leans", names=tuple(each.column for each in leading)))
        saved = "training-refitted" if self.test.refitted else "training-not-refitted"
        return [*lines, message(saved, rows=self.survey.plan.rows)]

    @property
    def plain(self) -> dict[str, list[Message]]:
        """Apart from the summary, which a language model is told, since these quote values of the data."""
        return sentences_on(self.survey.plan, self.test, is_sound=self.beats_baseline)

    @property
    def notes(self) -> list[Message]:
        survey, search = self.survey, self.search
        notes = list(survey.notes)
        if search.rows < survey.plan.rows - survey.plan.test_rows:
            notes.append(message("training-sampled", rows=search.rows))
        if search.untried:
            families = dict.fromkeys(name.partition(", ")[0] for name in search.untried)
            notes.append(message("training-untried", count=len(search.untried), names=tuple(map(candidate, families))))
        if 0 < len(self.test.importance) < len(survey.inputs):
            notes.append(message("training-unshuffled", count=len(self.test.importance)))
        if search.recipe.tilt and not self.test.decisions:
            notes.append(message("training-tilted"))
        return notes

    @property
    def omissions(self) -> list[Message]:
        left_out = self.survey.left_out[:MOST_LEFT_OUT]
        return [message("training-left-out", name=each.column, detail=each.detail) for each in left_out]

    def document(self, voice: Voice) -> dict[str, Any]:
        """A training's `value`, in which each reason is a sentence."""
        survey, search, test = self.survey, self.search, self.test
        document = msgspec.structs.asdict(survey.plan) | {
            "reasons": {part: voice.say(reason) for part, reason in survey.plan.reasons.items()},
            "inputs": survey.inputs,
            "left_out": [msgspec.structs.replace(each, detail=voice.say(each.detail)) for each in survey.left_out],
            "features": [msgspec.structs.replace(each, detail=voice.say(each.detail)) for each in self.features],
            "chosen": search.chosen,
            "leaderboard": search.leaderboard,
            "trials": search.trials,
            "test": test.scores,
            "baseline": test.baseline,
            "beats_baseline": self.beats_baseline,
            "importance": test.importance,
            "summary": list(map(voice.say, self.summary)),
            "plain": {subject: list(map(voice.say, said)) for subject, said in self.plain.items()},
            "lift": test.lift,
            "effects": test.effects,
            "decisions": test.decisions,
        }
        return dict(msgspec.to_builtins(document))

    def _score(self) -> Message:
        plan = self.survey.plan
        if not (score := self.test.scores.get(plan.metric)):
            return message("training-unscored", metric=METRICS[plan.metric])
        return message(
            "training-score",
            rows=plan.test_rows,
            name=candidate(self.search.chosen),
            target=plan.target,
            metric=METRICS[plan.metric],
            value=figure(score.value),
            low=figure(score.low),
            high=figure(score.high),
            baseline=figure(self.test.baseline),
        )

    def _no_better(self) -> Message:
        is_hurried = len(self.search.untried) > len(self.search.leaderboard)
        return sentences(message("training-no-better"), message("training-hurried") if is_hurried else None)

    def _undecided(self) -> Message:
        plan = self.survey.plan
        named = dict(zip(plan.classes, map(sum, zip(*self.test.confusion, strict=True)), strict=True))
        usual = max(named, key=lambda name: named[name])
        fault = message("training-one-class", name=usual, share=f"{named[usual] / plan.test_rows:.1%}")
        has_remedy = self.test.fitted and plan.metric != "f1_macro"
        return sentences(fault, message("training-favour-rare") if has_remedy else None)


def plan_lines(plan: Plan) -> list[Message]:
    reasons, task = plan.reasons, message(f"training-task-{plan.task}")
    return [
        message("training-plan-target", target=plan.target, reason=reasons["target"]),
        message("training-plan-task", task=task, reason=reasons["task"]),
        message("training-plan-metric", metric=METRICS[plan.metric], reason=reasons["metric"]),
        message(
            "training-plan-split",
            split=message(f"training-split-{plan.split}", by=plan.by or ""),
            test_rows=plan.test_rows,
            rows=plan.rows,
            folds=plan.folds,
            reason=reasons["split"],
        ),
    ]


def page(
    results: Results, voice: Voice, title: str, prose: str, notes: list[Message], assumed: Sequence[Message] = ()
) -> str:
    return render_page(
        "model",
        voice,
        results=results,
        document=results.document(voice),
        title=title,
        prose=prose,
        assumed=list(assumed),
        notes=notes,
        plan_lines=plan_lines(results.survey.plan),
        metrics=METRICS,
        figure=figure,
        percent=percent,
        plot=plot,
        chart_words=lambda kind: [voice(f"scorecard-chart-{kind}{part}") for part in ("", "-x", "-y", "-caption")],
        candidate=candidate,
    )


def candidate(name: str) -> Message:
    """Its stored name is a family and its variants, as in `LightGBM, shallow, tuned`."""
    family, *variants = (message(f"training-candidate-{part.lower().replace(' ', '-')}") for part in name.split(", "))
    return message("training-with-variant", name=family, variant=tuple(variants)) if variants else family
