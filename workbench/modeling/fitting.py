"""Fits a candidate to some rows: their statistics, the target's scale, and the learner."""

import threading
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from msgspec import Struct

from workbench.modeling import learners
from workbench.modeling.encoding import Encoder
from workbench.modeling.frames import Floats
from workbench.modeling.learners import Learnt, Lesson
from workbench.modeling.records import Candidate
from workbench.modeling.splits import STOPPING_SHARE, Splitter

MOST_STOPPING_ROWS = 20_000


class Scale(Struct):
    """From a number as it is learnt back to the target's own units."""

    center: float = 0
    spread: float = 1
    ceiling: float | None = None  # of a logarithm; set where that is what was learnt

    def restore(self, output: Floats) -> Floats:
        output = output * self.spread + self.center
        return output if self.ceiling is None else np.expm1(np.minimum(output, self.ceiling))


@dataclass
class Fitted:
    learnt: Learnt
    scale: Scale

    def predict(self, x: Floats, threads: int = 1) -> Floats:
        return self.scale.restore(self.learnt.predict(x, threads))


@dataclass
class Material:
    """Training rows, and all that is computed from them. No other row is within its reach."""

    frame: pd.DataFrame
    y: Floats
    classes: int
    splitter: Splitter  # over these rows
    seed: int
    encoder: Encoder = field(init=False)
    _matrices: dict[str, Floats] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.encoder = Encoder.fit(self.frame, self.y, self.classes)

    def fit(self, candidate: Candidate, deadline: float, threads: int, rounds: int | None = None) -> Fitted:
        """With no `rounds`, a learner that can stop early does so on a slice of these rows, which it does not learn."""
        with self._lock:
            if candidate.view not in self._matrices:
                self._matrices[candidate.view] = self.encoder.matrix(self.frame, candidate.view, self.y, self.classes)
        x, y, scale, stopping = self._matrices[candidate.view], self.y, Scale(), None
        if not self.classes:
            y = np.log1p(np.maximum(y, 0)) if candidate.log else y
            # One odd row, raised to a power, would outweigh all other errors. Only the future may pass what was seen.
            ceiling = float(y.max()) + (self.splitter.split == "time")
            scale = Scale(float(y.mean()), float(y.std()) or 1, ceiling if candidate.log else None)
            y = (y - scale.center) / scale.spread
        if rounds is None and learners.stops_early(candidate.family):
            share = min(STOPPING_SHARE, MOST_STOPPING_ROWS / len(y))
            rest, aside = self.splitter.cut(np.arange(len(y)), share, self.seed)
            if len(rest) < len(y) / 2:  # one time or group holds most rows
                rest, aside = Splitter("random", np.zeros(len(y))).cut(np.arange(len(y)), share, self.seed)
            aside = np.random.default_rng(self.seed).permutation(aside)
            x, y, stopping = x[rest], y[rest], (x[aside], y[aside])
        categorical, rounds = self.encoder.categorical(candidate.view), rounds or learners.MOST_ROUNDS
        lesson = Lesson(
            x, y, self.classes, categorical, stopping, rounds, deadline, threads, self.seed + candidate.seed
        )
        return Fitted(learners.fit(candidate.family, candidate.settings, lesson), scale)
