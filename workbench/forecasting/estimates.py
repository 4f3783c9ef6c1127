"""What every model returns. Arrays hold many series of one length, with time as the last axis."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
TINY = 1e-12
FLATTENING = 1.5  # of Akaike's weights, which take a model to be true


class Estimate(NamedTuple):
    mean: Floats  # by series and step ahead
    deviation: Floats  # of the error that the model expects there


def akaike_weights(scores: Floats) -> Floats:
    """Over the first axis. Averaging a model over its parameters forecasts better than taking the best ones."""
    weights = np.exp((scores.min(axis=0) - scores) / (2 * FLATTENING))
    return np.asarray(weights / weights.sum(axis=0))
