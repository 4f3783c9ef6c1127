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


def orders():
    """Three years of two shops' sales, which stop in the middle of December 2024."""
    random, days = np.random.default_rng(0), pd.date_range("2022-01-01", "2024-12-17")
    dates = days.repeat(random.poisson(8 + np.arange(len(days)) / 150 + 3 * np.sin(np.arange(len(days)) / 58.1)))
    shops = random.choice(["東京", "<img src=x onerror=alert(1)>"], len(dates))
    return pd.DataFrame({"date": dates, "shop": shops, "amount": random.gamma(4, 20, len(dates)).round(2)})
