import pytest

from workbench.catalog.schema import Column
from workbench.errors import InputError
from workbench.modeling import goals
from workbench.modeling.records import TrainingOptions

COLUMNS = {
    "month": Column("month", "text", 0, frequent=["2024-01", "2024-02"]),
    "shop_id": Column("shop_id", "number", 0, distinct=4),
    "customer": Column("customer", "text", 0, distinct=900),
    "sales": Column("sales", "number", 0),
    "net_sales": Column("net_sales", "number", 0),
    "left": Column("left", "number", 0, distinct=2),
}


def read(goal, columns=COLUMNS):
    [target] = goals.named(goal, columns)
    found = goals.forecast_in(TrainingOptions(target, goal), columns)
    return found and (target, found["horizon"], found["every"], found["how"], *found["by"])


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("Forecast net sales for the next month", ("net_sales", 1, "month", "sum")),
        ("Predict average sales for each shop, six weeks ahead", ("sales", 6, "week", "mean", "shop_id")),
        ("Forecast monthly sales for the next 2 quarters", ("sales", 6, "month", "sum")),
        ("今後３ヶ月のsalesを予測して", ("sales", 3, "month", "sum")),
        ("Predict sales for each customer next quarter", None),
        ("Which shops will have high sales next year?", None),
        ("Forecast left for the next 3 months", None),
        ("Forecast sales", None),
    ],
)
def test_a_goal_asks_for_a_forecast_or_for_a_model(goal, expected):
    assert read(goal) == expected


def test_what_a_goal_leaves_open_is_refused():
    dates = {name: Column(name, "date", 0) for name in ("ordered", "shipped")}
    for goal, columns, words in (
        ("Forecast sales for the next few weeks", COLUMNS, "--horizon"),
        ("Forecast sales by country for the next 3 weeks", COLUMNS, "dsstar forecast"),
        ("Forecast sales for the next 3 weeks", COLUMNS | dates, "'ordered', 'shipped'"),
        ("Forecast sales for the next 3 weeks", {"sales": COLUMNS["sales"]}, "no column of dates"),
    ):
        with pytest.raises(InputError, match=words):
            read(goal, columns)
