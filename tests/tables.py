"""Seeded tables to learn from."""

import numpy as np
import pandas as pd


def customers(rows=400, seed=0):
    """Who leaves depends on `months` and `plan`. `fee` has gaps, and `shoe` means nothing."""
    random = np.random.default_rng(seed)
    months, plan = random.integers(1, 60, rows), random.choice(["basic", "plus", "家族"], rows)
    fee = np.where(random.random(rows) < 0.1, np.nan, random.normal(30, 8, rows).round(2))
    risk = (25 - months) / 8 + 1.5 * (plan == "basic") + random.logistic(size=rows)
    left = np.where(risk > 0, "yes", "no")
    return pd.DataFrame(
        {"months": months, "plan": plan, "fee": fee, "shoe": random.normal(size=rows).round(4), "left": left}
    )
