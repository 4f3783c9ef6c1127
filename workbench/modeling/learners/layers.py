"""A stack of dense layers as plain arrays. The baseline, the linear models and the network are all one of these."""

import io
from dataclasses import dataclass

import numpy as np

from workbench.modeling.frames import Floats


@dataclass
class Layers:
    weights: list[Floats]
    biases: list[Floats]
    classes: int
    rounds: int = 1

    def predict(self, x: Floats, threads: int = 1) -> Floats:
        signal: Floats = x.astype(float)  # in 32 bits, a sum would depend on the rows beside it
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            signal = (np.maximum(signal, 0) if depth else signal) @ weights + biases
        if not self.classes:
            return signal
        scores = np.hstack([np.zeros_like(signal), signal]) if signal.shape[1] == 1 else signal
        powers = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=1, keepdims=True))

    def dump(self) -> bytes:
        np.savez(content := io.BytesIO(), *self.weights, *self.biases)
        return content.getvalue()


def load(content: bytes, classes: int) -> Layers:
    arrays = list(np.load(io.BytesIO(content), allow_pickle=False).values())
    return Layers(arrays[: len(arrays) // 2], arrays[len(arrays) // 2 :], classes)
