"""Writes the example: seeded retail transactions. Usage: python examples/retail.py [FILE] [ROWS]"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

QUESTION = "各カテゴリの総売上高はいくらですか？また、最も売れているカテゴリを特定してください。"
QUESTION_IN_ENGLISH = "What are the total sales of each category? Also, identify the best-selling category."

# Each category's share of the transactions, and its typical price
CATEGORIES = {
    "Electronics": (0.15, 180),
    "Clothing": (0.15, 40),
    "Food": (0.14, 9),
    "Home": (0.13, 55),
    "Sports": (0.11, 48),
    "Beauty": (0.11, 22),
    "Books": (0.11, 16),
    "Toys": (0.10, 25),
}


def transactions(rows: int = 50_000, seed: int = 42) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    shares, prices = map(np.array, zip(*CATEGORIES.values(), strict=True))
    category = random.choice(len(CATEGORIES), rows, p=shares)
    date = pd.Timestamp("2023-01-01") + pd.to_timedelta(np.sort(random.integers(0, 731, rows)), unit="D")
    quantity = random.integers(1, 6, rows)
    unit_price = (prices[category] * random.lognormal(0, 0.35, rows)).round(2)
    discount_rate = random.choice([0, 0.05, 0.1, 0.2, 0.3], rows, p=[0.55, 0.15, 0.15, 0.1, 0.05])
    return pd.DataFrame(
        {
            "transaction_id": np.arange(1, rows + 1),
            "date": date,
            "store_id": np.array([f"S{n:02}" for n in range(1, 21)])[random.integers(0, 20, rows)],
            "customer_id": np.array([f"C{n:04}" for n in range(1, 5001)])[random.integers(0, 5000, rows)],
            "category": np.array(list(CATEGORIES))[category],
            "quantity": quantity,
            "unit_price": unit_price,
            "discount_rate": discount_rate,
            "total_amount": (quantity * unit_price * (1 - discount_rate)).round(2),
            "year": date.year,
            "month": date.month,
            "day_of_week": date.day_name(),
            "week": date.isocalendar()["week"].to_numpy(),
            "is_weekend": date.day_of_week >= 5,
        }
    )


if __name__ == "__main__":
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("retail.csv")
    transactions(*map(int, sys.argv[2:3])).to_csv(path, index=False)
