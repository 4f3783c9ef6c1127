"""The families of models. Each module has `fit(settings, lesson)` and `load(content)`, and is imported when needed."""

import importlib
import time
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from workbench.modeling.frames import Floats

FAMILIES = {
    "baseline": "npz",
    "linear": "npz",
    "network": "npz",
    "kernel": "npz",
    "forest": "skops",
    "histogram": "skops",
    "light": "txt",
    "extreme": "ubj",
}  # with the endings of their files
BOOSTERS = ("light", "extreme")  # these stop at a deadline with a model that is worth having
MOST_ROUNDS = 3_000
LEAST_GAIN = 1e-5  # in the loss; classes that can be told apart would else be boosted for ever


@dataclass
class Lesson:
    """All that a learner is given. It never holds a row that will be scored."""

    x: Floats
    y: Floats  # a number has a mean of 0 and a deviation of 1
    classes: int
    categorical: list[int]
    stopping: tuple[Floats, Floats] | None  # rows that tell when to stop; None where `rounds` does
    rounds: int
    deadline: float
    threads: int
    seed: int

    @property
    def late(self) -> bool:
        return time.monotonic() > self.deadline


class Learnt(Protocol):
    rounds: int

    def predict(self, x: Floats, threads: int) -> Floats:
        """A column of numbers, or one of probabilities for each class."""
        ...

    def dump(self) -> bytes: ...


def fit(family: str, settings: dict[str, Any], lesson: Lesson) -> Learnt:
    learnt: Learnt = importlib.import_module(f"{__name__}.{family}").fit(settings, lesson)
    return learnt


def load(family: str, content: bytes, classes: int) -> Learnt:
    if family not in FAMILIES:
        raise ValueError(f"unknown family {family!r}")
    learnt: Learnt = importlib.import_module(f"{__name__}.{family}").load(content, classes)
    return learnt


def stops_early(family: str) -> bool:
    return family in (*BOOSTERS, "histogram", "network")


def patience(learning_rate: float) -> int:
    """Rounds without a gain, after which a booster stops."""
    return int(np.clip(2.5 / learning_rate, 20, 100))


def as_matrix(output: Any, classes: int) -> Floats:
    """A library's predictions, which for two classes are those of the second alone."""
    matrix = np.asarray(output, float).reshape(len(output), -1)
    return np.hstack([1 - matrix, matrix]) if classes == 2 and matrix.shape[1] == 1 else matrix
