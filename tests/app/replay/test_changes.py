"""Broken data must not verify, and data that is only new must."""

import io

import numpy as np
import pandas as pd
import pytest

PRODUCTS = pd.DataFrame({"sku": [f"P{n}" for n in range(30)], "category": ["Food", "Toys", "Tools"] * 10})
TOTAL = "result = float(df.loc[df['status'] == 'completed', 'amount'].sum())"
NOT_CANCELLED = "result = float(sql(\"select sum(amount) s from df where status <> 'cancelled'\").s[0])"
BY_REGION = "result = df.groupby('region')['amount'].sum()"
MONTHLY = "result = float(load('s_*')['amount'].sum())"
LISTED = "import glob\nresult = float(sum(pd.read_csv(name)['amount'].sum() for name in glob.glob('data/*.csv')))"
JOINED = """rows = load('orders').merge(load('lines'), on='order_id').merge(load('products'), on='sku')
result = rows.groupby(['region', 'category'])['quantity'].sum().reset_index()"""
CUSTOMERS = """rows = load('orders').merge(load('customers'), left_on='customer_id', right_on='id')
result = rows.groupby('segment')['amount'].sum()"""


def orders(*months, rows=300):
    def of(month):
        random = np.random.default_rng(month)
        columns = {
            "order_id": np.arange(rows) + month * 10_000,
            "day": pd.Timestamp(2024, month, 1) + pd.to_timedelta(np.sort(random.integers(0, 28, rows)), "D"),
            "customer_id": random.integers(1, 60, rows),
            "email": [f"person{n}@example.com" for n in random.integers(1, 60, rows)],
            "region": random.choice(["North", "South", "West"], rows),
            "status": random.choice(["completed", "cancelled", "refunded"], rows, p=[0.8, 0.1, 0.1]),
            "amount": random.lognormal(4, 1, rows).round(2),
        }
        return pd.DataFrame(columns)

    return pd.concat(map(of, months), ignore_index=True)


def shop(frame, products=PRODUCTS, keep=1.0):
    random = np.random.default_rng(len(frame))
    ids = np.repeat(frame["order_id"].to_numpy(), random.integers(1, 5, len(frame)))
    lines = {
        "order_id": ids,
        "sku": random.choice(PRODUCTS["sku"], len(ids)),
        "quantity": random.integers(1, 9, len(ids)),
    }
    return {"orders.csv": frame, "lines.csv": pd.DataFrame(lines)[: int(len(ids) * keep)], "products.csv": products}


def with_customers(frame, count=59):
    customers = pd.DataFrame({"id": range(1, count + 1), "segment": [f"S{n % 3}" for n in range(count)]})
    return {"orders.csv": frame, "customers.csv": customers}


def edited(frame, rows, column, change):
    frame = frame.copy()
    frame.loc[frame.index[rows], column] = frame[column][rows].map(change)
    return frame


def twice(frame, rows):
    return pd.concat([frame, frame[rows]])


def months(*numbers):
    return {f"s_{number:02}.csv": orders(number) for number in numbers}


def book(*numbers):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        for number in numbers:
            orders(number, rows=20).to_excel(writer, sheet_name=["Jan", "Feb"][number - 1], index=False)
    return {"book.xlsx": content.getvalue()}


def files(data):
    named = data if isinstance(data, dict) else {"orders.csv": data}
    return {name: each if isinstance(each, bytes) else each.to_csv(index=False) for name, each in named.items()}


QUARTER, MARCH = orders(1, 2, 3), slice(600, None)
KEYLESS = QUARTER.drop(columns="order_id")
COARSE = ["region", "status"]
COUNT = "result = int((df['status'] == 'completed').sum())"
YEAR = orders(*range(1, 13), rows=30)

BROKEN = {
    "repeated orders": (
        TOTAL,
        QUARTER,
        twice(QUARTER, slice(200)),
        "'order_id' identified a row, but now 200 of 1,100",
    ),
    "one repeated order": (TOTAL, QUARTER, twice(QUARTER, slice(1)), "now 1 of 901"),
    "repeated rows, no key": (TOTAL, KEYLESS, twice(KEYLESS, slice(0, None, 9)), "100 of 1,000 rows repeat"),
    "a small file twice": (TOTAL, KEYLESS[:4], twice(KEYLESS[:4], slice(4)), "4 of 8 rows repeat"),
    "a month twice": (MONTHLY, months(1, 2), months(1, 2) | {"s_03.csv": orders(2)}, "300 of 900"),
    "another case": (TOTAL, QUARTER, edited(QUARTER, MARCH, "status", str.title), "'Completed' for 'completed'"),
    "a grouped value": (BY_REGION, QUARTER, edited(QUARTER, MARCH, "region", str.upper), "In 'region', 300 rows"),
    "a letter less": (
        NOT_CANCELLED,
        QUARTER,
        edited(QUARTER, MARCH, "status", lambda s: s.replace("ll", "l")),
        "'canceled'",
    ),
    "another word": (
        TOTAL,
        QUARTER,
        edited(QUARTER, MARCH, "status", lambda status: status.replace("completed", "done")),
        "no row of 2024-03 has it",
    ),
    "lines cut short": (JOINED, shop(QUARTER), shop(QUARTER, keep=0.92), "of 900 rows of orders have no match"),
    "unknown products": (JOINED, shop(QUARTER), shop(QUARTER, PRODUCTS[:-1]), "no match by 'sku' in products"),
    "a product twice": (JOINED, shop(QUARTER), shop(QUARTER, twice(PRODUCTS, slice(1))), "'sku' identified a row"),
    "unknown customers": (CUSTOMERS, with_customers(QUARTER), with_customers(QUARTER, 50), "by 'customer_id'"),
    "half blank": (TOTAL, QUARTER, edited(QUARTER, slice(0, None, 2), "amount", lambda _: np.nan), "450 of 900"),
    "a blank month": (TOTAL, YEAR, edited(YEAR, slice(30, 55), "amount", lambda _: np.nan), "blank in 2024-02"),
    "cents": (TOTAL, QUARTER, edited(QUARTER, slice(None), "amount", lambda x: x * 100), "unit may have changed"),
    "a month in thousands": (TOTAL, QUARTER, edited(QUARTER, MARCH, "amount", lambda x: x / 1000), "in 2024-03"),
    "a missing month": (TOTAL, QUARTER, orders(1, 2, 4), "nothing for 2024-03"),
    "a missing file": (MONTHLY, months(1, 2), months(1, 2, 4), "nothing for 2024-03"),
    "an empty file": (MONTHLY, months(1, 2), months(1, 2) | {"s_03.csv": orders(3)[:0]}, "no rows in s_03"),
    "a further file": (TOTAL, months(1), months(1, 2), "does not read s_02"),
    "a further sheet": (TOTAL, book(1), book(1, 2), "does not read book/Feb"),
    "a further raw sheet": ("result = pd.read_excel('data/book.xlsx').amount.sum()", book(1), book(1, 2), "book/Feb"),
    "repeats in listed files": (LISTED, months(1, 2), {"s_03.csv": twice(orders(3), slice(50))}, "50 of 350"),
}


@pytest.mark.parametrize(("code", "old", "new", "cause"), BROKEN.values(), ids=BROKEN)
def test_broken_data_is_not_verified(replayed, code, old, new, cause):
    run = replayed(code, files(old), files(new))
    assert run.status == "unverified", run.reasons
    assert cause in " ".join(run.reasons)


NEW_PRODUCT = pd.concat([PRODUCTS, pd.DataFrame({"sku": ["P99"], "category": ["Books"]})])
ORDINARY = {
    "the same": (JOINED, shop(QUARTER), shop(QUARTER)),
    "more rows": (TOTAL, orders(1), YEAR),
    "many more rows": (TOTAL, KEYLESS[:5], KEYLESS),
    "a new month in place": (JOINED, shop(orders(1)), shop(orders(2))),
    "a new file in place": (TOTAL, months(1), months(2)),
    "a small file": (JOINED, shop(QUARTER), shop(orders(4, rows=6))),
    "three rows": (TOTAL, QUARTER, orders(4, rows=3)),
    "a new region": (BY_REGION, QUARTER, edited(QUARTER, slice(800, None), "region", lambda _: "Northwest")),
    "a region less": (BY_REGION, QUARTER, QUARTER[QUARTER["region"] != "West"]),
    "a new status": (TOTAL, QUARTER, edited(QUARTER, slice(880, None), "status", lambda _: "incomplete")),
    "a product not yet sold": (JOINED, shop(QUARTER), shop(QUARTER, NEW_PRODUCT)),
    "customers without orders": (CUSTOMERS, with_customers(QUARTER), with_customers(orders(4, rows=20), 80)),
    "a few more blanks": (TOTAL, QUARTER, edited(QUARTER, slice(0, None, 25), "amount", lambda _: np.nan)),
    "an unused column blank": (TOTAL, QUARTER, edited(QUARTER, MARCH, "region", lambda _: "")),
    "a very good month": (TOTAL, QUARTER, edited(QUARTER, MARCH, "amount", lambda x: x * 4)),
    "rows alike by chance": (COUNT, QUARTER[COARSE][:40], QUARTER[COARSE]),
    "fewer rows alike by chance": (COUNT, QUARTER[COARSE], QUARTER[COARSE][:40]),
    "repeats that the script drops": (f"df = df.drop_duplicates()\n{TOTAL}", QUARTER, twice(QUARTER, slice(200))),
    "a case that the script ignores": (
        "result = int((df['status'].str.lower() == 'completed').sum())",
        QUARTER,
        edited(QUARTER, MARCH, "status", str.title),
    ),
    "a group that grew": (MONTHLY, months(1, 2), months(1, 2, 3)),
    "a group that moved on": (MONTHLY, months(1, 2), months(2, 3)),
    "a part with a further column": (MONTHLY, months(1, 2), months(1, 2) | {"s_03.csv": orders(3).assign(note="x")}),
    "listed files that grew": (LISTED, months(1, 2), months(1, 2, 3)),
    "a month chosen among others": ("result = float(load('s_01').amount.sum())", months(1, 2), months(1, 2)),
    "an unrelated file": (TOTAL, QUARTER, {"orders.csv": QUARTER, "products.csv": PRODUCTS}),
}


@pytest.mark.parametrize(("code", "old", "new"), ORDINARY.values(), ids=ORDINARY)
def test_ordinary_new_data_is_verified(replayed, code, old, new):
    run = replayed(code, files(old), files(new))
    assert (run.status, run.reasons) == ("verified", [])
    assert "without facts" not in " ".join(run.notes)


def test_an_empty_table_is_not_verified(replayed):
    run = replayed("result = len(df)", files(QUARTER), files(QUARTER[:0]))
    assert "There are no rows in orders; the saved data had 900." in " ".join(run.reasons)


def test_the_saved_file_holds_no_cell(replayed, tmp_path):
    replayed("result = df.groupby(['email', 'region'])['amount'].sum().max()", files(QUARTER), files(QUARTER))
    text = (tmp_path / "saved.yaml").read_text()
    assert "order_id" in text
    assert [cell for cell in ("example.com", "North", str(QUARTER["amount"].max())) if cell in text] == []
