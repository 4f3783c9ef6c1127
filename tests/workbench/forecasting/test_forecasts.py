import numpy as np
import pandas as pd
import pytest

from workbench.errors import InputError
from workbench.forecasting.blending import blend
from workbench.forecasting.tables import forecast

MONTHS = pd.date_range("2020-01-01", periods=36, freq="MS")
DAYS = pd.date_range("2020-01-01", "2021-02-03")


def made(times, values=None, horizon=2, **options):
    values = np.ones(len(times)) if values is None else values
    return forecast(pd.DataFrame({"t": times, "y": values}), "t", "y", horizon, **options)


def said(found):
    return {each.code.removeprefix("forecast-") for each in (*found.account.remarks, *found.account.doubts)}


def sales(days=DAYS, rate=20):
    return days.repeat(np.random.default_rng(0).poisson(rate, len(days)))


@pytest.mark.parametrize(
    "frequency", ["30min", "h", "bh", "D", "B", "3D", "W-WED", "2W", "MS", "ME", "QS-FEB", "QE-JAN", "6MS", "YE-MAR"]
)
def test_a_forecast_goes_on_in_the_calendar_of_its_rows(frequency):
    times = pd.date_range("2001-01-01", periods=160 if frequency == "bh" else 50, freq=frequency)
    table = made(times[:-9], 100 + np.arange(len(times) - 9), 9).table
    assert list(table["t"]) == list(times[-9:])
    assert table["forecast"].tolist() == pytest.approx(100 + np.arange(len(times))[-9:], rel=0.01)


@pytest.mark.parametrize(
    ("frequency", "form"),
    [("M", "%Y-%m"), ("M", "%Y年%m月"), ("M", "%Y%m"), ("Q", "FY%y Q%q"), ("Q", "%Y年度第%q四半期"), ("Y", "%Y")],
)
def test_periods_keep_their_spelling(frequency, form):
    labels = list(pd.period_range("2001-01", periods=26, freq=frequency).strftime(form))
    labels = [int(label) for label in labels] if labels[0].isdigit() else labels
    assert made(labels[:-3][::-1], horizon=3).table["t"].tolist() == labels[-3:]


def test_a_month_by_its_name_is_read_unless_it_may_be_a_day():
    assert made(MONTHS.strftime("%b-%y")).table["t"][0] == pd.Timestamp("2023-01-01")
    with pytest.raises(InputError, match="does not hold dates"):
        made(DAYS[:90].strftime("%b-%d"))


def test_sales_are_added_up_and_a_period_that_is_not_whole_is_left_out():
    found = made(sales(DAYS[9:]), every="month")
    assert {"how", "begun-late", "unfinished"} <= said(found)
    assert found.table["t"].astype(str).tolist() == ["2021-02-01", "2021-03-01"]
    assert found.table["forecast"].tolist() == pytest.approx([20 * 28, 20 * 31], rel=0.03)
    assert "unfinished" not in said(made(sales(), every="month", until="2021-01"))
    for last, unfinished in (("2021-04-30", False), ("2021-07-30", False), ("2021-07-29", True)):  # the 31st is closed
        assert ("unfinished" in said(made(pd.bdate_range("2020-01-01", last), every="month"))) == unfinished

    stamps = sales() + pd.to_timedelta(np.random.default_rng(0).integers(9 * 3600, 20 * 3600, len(sales())), "s")
    assert made(stamps).table["t"][0] == pd.Timestamp("2021-02-04")
    assert made(stamps[stamps < "2021-02-03 13:00"]).table["t"][0] == pd.Timestamp("2021-02-03")


def test_a_gap_is_told_from_a_zero():
    random = np.random.default_rng(1)
    rare = made(sales(rate=0.5), horizon=14)
    assert "zeros" in said(rare) and rare.table["forecast"].mean() == pytest.approx(0.5, abs=0.15)
    assert (rare.table["lower"] == 0).all() and (rare.table["upper"] >= rare.table["forecast"]).all()
    assert made(sales(rate=0.5), gaps="missing").table["forecast"].min() > 0.9

    read = DAYS[random.random(len(DAYS)) > 0.2]
    readings = made(read, random.normal(20, 1, len(read)))
    assert "gaps" in said(readings) and readings.table["forecast"].tolist() == pytest.approx([20, 20], abs=1)

    lost = made(sales(DAYS[DAYS.month != 12]), every="month")
    assert "gaps" in said(lost) and "zeros" not in said(lost) and lost.table["lower"].min() > 480

    week = made(sales(DAYS[DAYS.day_name() != "Sunday"]), horizon=7).table
    assert week.loc[week["upper"] == 0, "t"].dt.day_name().tolist() == ["Sunday"]


def test_series_of_every_kind_are_forecast_together_as_they_are_alone():
    random = np.random.default_rng(2)
    series = {
        "constant": np.full(36, 7.0),
        "zero": np.zeros(36),
        "losses": random.normal(-50, 2, 36),
        "repeating": np.tile(np.arange(12.0) ** 2, 3),
        "ended": np.arange(30.0),
        None: random.normal(1e-9, 1e-10, 36),
        "new": np.ones(3),
    }
    parts = [pd.DataFrame({"t": MONTHS[: len(y)], "y": y, "k": name}) for name, y in series.items()]
    found = forecast(pd.concat(parts).sample(frac=1, random_state=0), "t", "y", 3, by="k")
    table = found.table
    assert list(table) == ["t", "forecast", "lower", "upper", "k"] and len(table) == 18
    assert ((table["lower"] <= table["forecast"]) & (table["forecast"] <= table["upper"])).all()
    own = {name: rows["forecast"].tolist() for name, rows in table.groupby("k")}
    assert (own["constant"], own["zero"], own["ended"]) == ([7] * 3, [0] * 3, pytest.approx([30, 31, 32], abs=0.01))
    assert own["repeating"] == pytest.approx([0, 1, 4], abs=0.01) and own["losses"] == pytest.approx([-50] * 3, abs=4)
    assert own["losses"] == pytest.approx(made(MONTHS, series["losses"], 3).table["forecast"].tolist())
    assert {"short-series", "ended-early"} <= said(found) and "Not forecast: new." in map(str, found.account.remarks)


def test_it_beats_last_year_and_its_intervals_and_its_own_account_hold():
    random, times = np.random.default_rng(3), pd.date_range("2015-01-01", periods=60, freq="MS")
    season = 1 + 0.3 * np.sin(np.arange(60) * np.pi / 6 + random.random((60, 1)) * 6)
    values = (100 + np.cumsum(random.normal(1, 1, (60, 60)), axis=1)) * season * random.normal(1, 0.04, (60, 60))
    rows = pd.DataFrame({"t": np.tile(times[:54], 60), "k": np.repeat(range(60), 54), "y": values[:, :54].ravel()})
    found, future = forecast(rows, "t", "y", 6, by="k"), values[:, 54:].ravel()
    error, naive = (np.abs(each - future).mean() for each in (found.table["forecast"], values[:, 42:48].ravel()))
    assert (
        error < 0.6 * naive
        and 0.72 < ((found.table["lower"] <= future) & (future <= found.table["upper"])).mean() < 0.9
    )
    figures = found.figures
    assert (figures["naive"], figures["back_tests"]) == ("year", 6)
    assert [figures["error"], figures["naive_error"]] == pytest.approx([error, naive], rel=0.2)


def test_a_back_test_sees_nothing_past_its_origin():
    values = np.random.default_rng(4).normal(100, 10, 60)
    values[[20, 41]] = np.nan
    before = blend([values], 12, 1, 6)
    origin = before.origins[0, 3]
    after = blend([np.concatenate([values[:origin], values[origin:] * 3])], 12, 1, 6)
    for name in ("mean", "lower", "upper"):
        one, other = getattr(before.tested, name)[0], getattr(after.tested, name)[0]
        assert np.allclose(one[:4], other[:4]) and not np.allclose(one[4:], other[4:])


def test_what_may_be_wrong_in_the_rows_is_a_doubt():
    def doubts(*arguments):
        return [each.code for each in made(*arguments).account.doubts]

    assert doubts(MONTHS, [np.nan, *[100] * 35]) == []
    assert doubts(MONTHS, [*[100] * 35, 30]) == ["forecast-last-is-low"]
    assert doubts(MONTHS, ["?", *["100"] * 35]) == ["forecast-unread"]
    assert doubts(MONTHS.append(pd.DatetimeIndex(["2202-01-01"]))) == ["forecast-strays"]


@pytest.mark.parametrize(
    ("times", "options", "words"),
    [
        (MONTHS[:5], {}, "at least 8 months, and the data has 5"),
        (MONTHS[:12], {"horizon": 12}, "shorten the horizon to 10"),
        (MONTHS[:1], {}, "too little history"),
        (MONTHS[:0], {}, "nothing to forecast"),
        (MONTHS, {"every": "day"}, "once a month"),
        (MONTHS, {"every": "monthly"}, "must be one of"),
        (MONTHS, {"horizon": 0}, "from 1 to"),
        (MONTHS, {"by": "shop"}, "exactly one column 'shop'"),
        (MONTHS, {"by": "t"}, "two roles"),
        (MONTHS, {"until": "spring"}, "2024-03-31"),
        (MONTHS, {"values": ["x"] * 36}, "does not hold numbers"),
        (MONTHS.strftime("%d/%m/%y"), {}, "does not hold dates"),
    ],
)
def test_a_refusal_names_its_cause(times, options, words):
    with pytest.raises(InputError, match=words):
        made(times, **options)


def test_a_one_off_is_not_carried_forward_but_a_season_is_even_from_its_second_year():
    values = np.random.default_rng(5).normal(100, 2, 36)
    values[[11, 23, 35]], values[26] = 400, 900
    found = made(MONTHS, values, 12)
    assert "spikes" in said(found) and found.table["forecast"].tolist() == pytest.approx([100] * 11 + [400], rel=0.08)

    wave = 100 + 30 * np.sin(np.arange(24) * np.pi / 6) + np.random.default_rng(5).normal(0, 2, 24)
    assert made(MONTHS[:18], wave[:18], 6).table["forecast"].tolist() == pytest.approx(wave[18:], abs=8)


@pytest.mark.parametrize(("period", "cycles", "length"), [(12, (12, 1), 14), (52, (1, 52.18), 60)])
def test_a_season_counts_before_it_has_come_round_twice(period, cycles, length):
    random, times = np.random.default_rng(0), np.arange(length + period // 2)
    noise = random.normal(100, 3, (40, len(times)))
    for size, most in ((30, 1.2), (0, 0.9)):
        values = noise + size * np.sin(2 * np.pi * (times / period + random.random((40, 1))))
        ahead, outcomes = blend(list(values[:, :length]), *cycles, period // 2).ahead, values[:, length:]
        assert (
            np.abs(ahead.mean - outcomes).mean() < most * np.abs(values[:, times[length:] - period] - outcomes).mean()
        )
    growing = blend([5.0 + 10 * times[:length]], *cycles, 3).ahead.mean[0]
    assert growing == pytest.approx(5 + 10 * times[length : length + 3], rel=0.03)
