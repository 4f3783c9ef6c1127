"""How the back-tests went, beside simply repeating the past."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.forecasting.blending import Blend
from workbench.forecasting.estimates import Floats
from workbench.forecasting.models import MODELS
from workbench.messages.message import Message, message, sentences


def accuracy_of(series: Sequence[Floats], blend: Blend, lags: dict[str, int]) -> tuple[dict[str, Any], Message]:
    """The figures, and the same in words. The naive forecast takes the longest of `lags` that most tests allow."""
    outcomes, tested = blend.outcomes, blend.tested
    known = ~np.isnan(outcomes)
    weights = dict(zip(MODELS, blend.weights.mean(axis=0).round(3).tolist(), strict=True))
    for naive, lag in (lags | {"period": 1}).items():
        repeated = _repeated(series, blend, lag)
        if (both := known & ~np.isnan(repeated)).sum() >= known.sum() / 2 or naive == "period":
            break
    if not both.any():
        return {"weights": weights}, message("forecast-untested")
    error, naive_error = (float(np.abs(each - outcomes)[both].mean()) for each in (tested.mean, repeated))
    size = float(np.abs(outcomes[both]).mean())
    slack = 1e-9 * size
    coverage = float(((tested.lower - slack <= outcomes) & (outcomes <= tested.upper + slack))[known].mean())
    tests = int(known.any(axis=2).sum(axis=1).max())
    figures = {"error": error, "naive_error": naive_error, "naive": naive, "mean_outcome": size}
    figures |= {"coverage": coverage, "back_tests": tests, "weights": weights}
    shown = {name: _shown(each, size) for name, each in (("error", error), ("other", naive_error))}
    return figures, sentences(
        message("forecast-accuracy", tests=tests, naive=naive, **shown),
        message("forecast-no-better") if error > naive_error + slack else None,
        message("forecast-coverage", share=f"{coverage:.0%}"),
    )


def _repeated(series: Sequence[Floats], blend: Blend, lag: int) -> Floats:
    places = blend.origins[..., None] - lag + np.arange(blend.outcomes.shape[2]) % lag
    found = [values[np.maximum(own, 0)] for values, own in zip(series, places, strict=True)]
    return np.where(places >= 0, found, np.nan)


def _shown(error: float, size: float) -> Message:
    amount = f"{error:,.0f}" if error >= 100 else f"{error if error > 1e-9 * size else 0:.3g}"
    return message("forecast-error", amount=amount, share=f"{error / size if size else 0:.1%}")
