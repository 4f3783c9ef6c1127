"""The candidates. They differ as much as they can, and those that most often win come first."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from workbench.modeling.frames import Floats
from workbench.modeling.records import Candidate, Plan

BASELINE, LIGHTGBM, XGBOOST, LINEAR = "baseline", "LightGBM", "XGBoost", "linear"
ALWAYS = 2  # the first so many are tried however short the budget


def portfolio(plan: Plan, y: Floats) -> list[Candidate]:
    classes, absolute = len(plan.classes), plan.metric == "mae"
    # A large table or many classes make each round dear, so there are fewer and larger ones.
    rate = float(np.clip(0.04 * np.sqrt(len(y) * (classes if classes > 2 else 1) / 4_000), 0.04, 0.12))
    leaves = int(np.clip(np.sqrt(len(y)) / 3, 8, 96))

    def light(name: str, view: Any, **settings: Any) -> Candidate:
        usual = {"learning_rate": rate, "num_leaves": leaves, "min_data_in_leaf": 10, "lambda_l2": 1.0}
        usual |= {"feature_fraction": 0.6, "bagging_fraction": 0.8, "min_data_per_group": 20, "cat_smooth": 20}
        return Candidate(
            name, "light", view, usual | ({"objective": "huber", "alpha": 0.2} if absolute else {}) | settings
        )

    def forest(name: str, *, extra: bool, features: float, leaf: int) -> Candidate:
        return Candidate(name, "forest", "encoded", {"extra": extra, "features": features, "leaf": leaf, "trees": 120})

    def extreme(name: str, **settings: Any) -> Candidate:
        return Candidate(name, "extreme", "encoded", {"eta": rate, "subsample": 0.8} | settings)

    def network(name: str, view: Any, alpha: float) -> Candidate:
        return Candidate(name, "network", view, {"layers": [128, 64], "alpha": alpha, "rate": 0.003})

    def kernel(name: str, view: Any, *, waves: bool, mixing: float) -> Candidate:
        return Candidate(name, "kernel", view, {"waves": waves, "mixing": mixing})

    def logged(candidate: Candidate) -> Candidate:
        """Prices and counts mostly grow by factors, so a sum of effects suits their logarithm."""
        skewed = not classes and y.min() >= 0 and np.mean((y - y.mean()) ** 3) > y.std() ** 3
        return replace(candidate, name=f"{candidate.name}, log target", log=True) if skewed else candidate

    randomised = {"extra_trees": True, "learning_rate": 1.5 * rate, "feature_fraction": 0.9, "min_data_in_leaf": 4}
    candidates = [
        Candidate(BASELINE, "baseline", "dense", {"median": absolute}),
        light(LIGHTGBM, "native"),
        Candidate(LINEAR, "linear", "dense", {"C": 1.0}),
        Candidate("linear, light penalty", "linear", "dense", {"C": 50.0}) if classes else None,
        logged(Candidate("linear with splines", "linear", "curves", {"C": 0.3})),
        extreme(XGBOOST, max_depth=6, colsample_bynode=0.5),
        logged(kernel("kernel with splines", "curves", waves=False, mixing=0.8)),
        # Waves know nothing of what lies beyond the rows that they saw, as the future does.
        logged(kernel("kernel, smooth", "dense", waves=True, mixing=0.8)) if plan.split != "time" else None,
        logged(network("neural network with splines", "curves", 0.01)),
        forest("extra trees", extra=True, features=0.5, leaf=1),
        kernel("kernel", "dense", waves=False, mixing=0.5),
        logged(light("LightGBM, random splits", "encoded", **randomised)),
        Candidate("histogram boosting", "histogram", "encoded"),
        forest("random forest", extra=False, features=0.33, leaf=2),
        network("neural network, heavy penalty", "dense", 0.3),
        logged(light("LightGBM, shallow", "encoded", num_leaves=5, learning_rate=2 * rate, min_data_in_leaf=5)),
        extreme("XGBoost, deep", max_depth=9, colsample_bynode=0.3, min_child_weight=0.3, **{"lambda": 5}),
        network("neural network with splines, heavy penalty", "curves", 0.5),
        logged(network("neural network", "dense", 0.01)),
    ]
    # A kernel's probabilities are calibrated on its own rows. On few, it is sure where it should not be.
    # On many, it would win on the search's sample, and then gain less than the others from the rest.
    suits_kernels = (not classes or len(y) >= 250) and plan.rows <= 25_000
    return [each for each in candidates if each and (each.family != "kernel" or suits_kernels)]
