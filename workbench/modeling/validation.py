"""Cross-validation: candidates on the same folds, on all cores, within a deadline."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from workbench.limits import cores
from workbench.modeling.fitting import Material
from workbench.modeling.frames import Floats, Rows
from workbench.modeling.metrics import Scorer
from workbench.modeling.problem import Problem
from workbench.modeling.records import Candidate
from workbench.modeling.splits import Splitter


@dataclass
class Tried:
    candidate: Candidate
    output: Floats  # for each scored row, from the fold that did not learn it
    rounds: float | None  # None if a fit ran out of time; this and the next two are means over the folds
    fit_seconds: float  # for one training row, on one core
    predict_seconds: float  # for one row
    seconds: float  # in all


class Folds:
    def __init__(self, problem: Problem, rows: Rows, frame: pd.DataFrame, count: int, seed: int) -> None:
        """`frame` holds the derived inputs of `rows`."""
        y, keys, plan = problem.y[rows], problem.splitter.keys[rows], problem.plan
        pairs = Splitter(plan.split, keys).folds(np.arange(len(rows)), count, seed)
        self._materials = [
            Material(frame.take(train), y[train], len(plan.classes), Splitter(plan.split, keys[train]), seed + number)
            for number, (train, _) in enumerate(pairs)
        ]
        self._scored = [frame.take(scored) for _, scored in pairs]
        self.count, self.scorer = len(pairs), Scorer(plan)
        self.y = np.concatenate([y[scored] for _, scored in pairs])
        self.fold = np.concatenate([np.full(len(scored), number) for number, (_, scored) in enumerate(pairs)])

    def run(self, candidates: Sequence[Candidate], deadline: float, each: float, least: int = 0) -> list[Tried]:
        """Those that finish every fold. One fit gets `each` seconds. The first `least` begin however late it is."""
        threads = max(1, cores() // (self.count * len(candidates)))

        def fit(place: int, number: int) -> tuple[Floats, float, float, float, float] | None:
            started, candidate, material = time.monotonic(), candidates[place], self._materials[number]
            if started > deadline and place >= least:
                return None
            ends = started + each if place < least else min(deadline, started + each)
            fitted = material.fit(candidate, ends, threads)
            learnt = time.monotonic()
            output = fitted.predict(material.encoder.matrix(self._scored[number], candidate.view), threads)
            ended = time.monotonic()
            costs = (learnt - started) * threads / len(material.y), (ended - learnt) * threads / len(output)
            return output, fitted.learnt.rounds if learnt <= ends else np.nan, *costs, ended - started

        with ThreadPoolExecutor(cores()) as pool:
            futures = [[pool.submit(fit, place, n) for n in range(self.count)] for place in range(len(candidates))]
        tried = []
        for candidate, fits in zip(candidates, futures, strict=True):
            done = [outcome for future in fits if (outcome := future.result())]
            if len(done) == self.count and np.isfinite(output := np.vstack([each[0] for each in done])).all():
                rounds, fit_seconds, predict_seconds, seconds = np.mean([each[1:] for each in done], axis=0).tolist()
                rounds = None if np.isnan(rounds) else rounds
                tried.append(Tried(candidate, output, rounds, fit_seconds, predict_seconds, seconds * self.count))
        return tried

    def score(self, output: Floats, scorer: Scorer | None = None) -> tuple[float | None, float | None]:
        """The mean of the folds' scores, and half of its 95% interval.

        Folds share training rows, so their spread understates the error. This has Nadeau and Bengio's correction.
        """
        scorer = scorer or self.scorer
        scores = np.array([scorer(self.y[self.fold == n], output[self.fold == n]) for n in range(self.count)])
        count = len(scores := scores[np.isfinite(scores)])
        if count < 2:
            return float(scores[0]) if count else None, None
        error = stats.t.ppf(0.975, count - 1) * scores.std(ddof=1) * np.sqrt(1 / count + 1 / (count - 1))
        return float(scores.mean()), float(error)

    def loss(self, output: Floats) -> float:
        return float(self.scorer.losses(self.y, output).mean())

    def gains(self, before: Floats, after: Floats, errors: float) -> bool:
        """Whether `after` loses less on the same rows, by so many standard errors, and the metric agrees."""
        gain = self.scorer.losses(self.y, before) - self.scorer.losses(self.y, after)
        worse = self.scorer.merit(self.y, after) < self.scorer.merit(self.y, before)
        return bool(gain.mean() > errors * gain.std() / np.sqrt(len(gain))) and not worse
