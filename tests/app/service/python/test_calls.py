"""The calls of `dsstar` and of `dsstar.Client`, on a real engine process and a real server."""

import asyncio
import dataclasses
import datetime
import decimal
import json
import os
import pickle
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import psutil
import psycopg
import pyarrow as pa
import pytest
from agent_framework import Agent
from agent_framework.openai import OpenAIChatCompletionClient

import dsstar
from app.data.workspaces import Workspaces
from app.settings import Settings
from executors.record import Run
from tests.app.service.conftest import KEYS, UNITS
from tests.conftest import SALES
from tests.servers import free_port, until
from tests.standin import StandIn
from tests.tables import customers

QUESTION = "How many units were sold?"
BY_REGION = """\
least = param("least", 0)
result = df[df["units"] >= least].groupby("region")["units"].sum()
result.plot.bar(title="Units", xlabel="Region", ylabel="Units")"""


@pytest.fixture(params=["engine", "server"])
def way(request):
    """What has the calls, and its model."""
    if request.param == "engine":
        return dsstar, request.getfixturevalue("hosted")
    team = request.getfixturevalue("team")
    return dsstar.Client(team.url, KEYS["alice"]), team.model


def engines():
    return [child for child in psutil.Process().children() if "app.engine.process" in " ".join(child.cmdline())]


def test_an_answer_is_followed_up_saved_and_replayed(way, sales, tmp_path):
    calls, model = way
    model.script(BY_REGION)
    events, frame = [], pd.read_csv(sales)
    first = calls.ask("Units by region?", frame, progress=lambda event: events.append(threading.current_thread()))
    assert (first.status, first.value) == ("verified", {"East": 13, "North": 7, "West": 5})
    assert events == [threading.current_thread()] * len(first.trace)
    assert first.frame.to_dict("list") == {"region": ["East", "North", "West"], "units": [13, 7, 5]}
    assert set(dsstar.Result.__annotations__) <= set(Run.model_fields) == set(first.to_dict())
    assert first.read("figure_1.png") in [path.read_bytes() for path in first.download(tmp_path / "out")]
    assert "groupby" in first.export("program")
    copied = pickle.loads(pickled := pickle.dumps(first))
    assert (copied.to_dict(), copied._repr_html_()) == (first.to_dict(), first._repr_html_())
    assert KEYS["alice"].encode() not in pickled
    with pytest.raises(dsstar.InputError, match="as `parent`"):
        copied.follow_up("And in all?")
    assert calls.replay(copied, frame).value == first.value

    model.script(UNITS)
    frame.loc[0, "units"] = 1_000
    assert calls.ask(QUESTION, frame, effort="fast").value == 1_015
    later = first.follow_up("And in all?")
    assert (later.value, later.earlier, later.parent) == (25, ["Units by region?"], first.id)
    with pytest.raises(dsstar.DSStarError, match="not a table"):
        later.frame  # noqa: B018

    model.script()
    for name in ("units.yaml", "units.yaml", "units.json"):
        saved = first.save(tmp_path / name)
    with pytest.raises(dsstar.InputError, match="would be lost"):
        first.save(sales)
    again = calls.replay(saved, {"data": frame}, {"least": np.int64(5)})
    assert (again.value, again.parameters) == ({"East": 1_000, "North": 7}, {"least": 5})
    assert again.read("figure_1.png").startswith(b"\x89PNG")
    with pytest.raises(dsstar.InputError, match="Only an answer"):
        again.export("program")
    assert calls.replay(first, parameters={"least": 8}).value == {"East": 10}
    with pytest.raises(dsstar.InputError, match="lest"):
        calls.replay(saved, frame, {"lest": 5})
    with pytest.raises(dsstar.InputError, match="units"):
        calls.replay(str(saved), frame.drop(columns="units"))
    assert (model.requests, sales.read_text()) == ([], SALES)


def test_errors_name_their_cause(way, sales):
    calls, model = way
    for error, cause, call in [
        (dsstar.InputError, "nothing.csv does not exist", lambda: calls.ask(QUESTION, "nothing.csv")),
        (dsstar.InputError, "が見つかりません", lambda: calls.ask("合計はいくつ？", "nothing.csv")),
        (dsstar.InputError, "question is empty", lambda: calls.ask(" ", sales)),
        (dsstar.InputError, "ndarray is not data", lambda: calls.ask(QUESTION, np.ones(3))),
        (dsstar.InputError, "has no columns", lambda: calls.ask(QUESTION, pd.DataFrame())),
        (dsstar.InputError, "effort", lambda: calls.ask(QUESTION, sales, effort="most")),
        (dsstar.InputError, "max_seconds", lambda: calls.ask(QUESTION, sales, max_seconds=-1)),
        (dsstar.InputError, "dataset|data set", lambda: calls.ask(QUESTION, dataset="other")),
        (dsstar.InputError, "pathlib.Path", lambda: calls.ask(QUESTION, sales, knowledge=str(sales))),
        (dsstar.InputError, "read before", lambda: calls.ask(QUESTION, pa.table({"a": [1]})[:0].to_reader())),
        (TypeError, "no option `efort`", lambda: calls.ask(QUESTION, sales, efort="fast")),
        (TypeError, "question comes first", lambda: calls.ask(sales, QUESTION)),
    ]:
        with pytest.raises(error, match=cause):
            call()
    model.script(UNITS, planner=401, checker=401)
    with pytest.raises(dsstar.SettingsError, match="OPENAI_API_KEY") as raised:
        calls.ask(QUESTION, sales)
    assert raised.value.result.status == "failed"
    model.script(UNITS, checker="```python\nresult = int(df['units'].max())\n```", examiner="Neither")
    assert "unverified: " in str(calls.ask(QUESTION, sales))


def test_an_interrupt_or_a_cancelled_task_stops_the_run(way, sales, hold):
    calls, model = way
    model.script(UNITS, planner=(planner := hold("Compute it.")))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Thread(target=lambda: (planner.wait(), os.kill(os.getpid(), signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        calls.ask(QUESTION, sales, effort="fast")

    async def cancel_one_of_two():
        model.replies["planner"] = lambda prompt: second(prompt) if "Stop" in prompt else "Compute it."
        stopped = asyncio.create_task(calls.ask_async("Stop: how many units?", sales, effort="fast"))
        await asyncio.to_thread(second.wait)
        stopped.cancel()
        await asyncio.wait([stopped])
        planner.released.set()
        second.released.set()
        return stopped.cancelled(), (await calls.ask_async(QUESTION, sales, effort="fast")).value

    second, warm = hold("Compute it."), engines()
    assert asyncio.run(cancel_one_of_two()) == (True, 25)
    assert (model.calls["planner"], model.calls["coder"], engines()) == (3, 1, warm)


def test_a_model_is_trained_and_predicts(way, tmp_path):
    calls, _ = way
    known = customers()
    known["left"] = known["left"] == known["left"][0]
    trained = calls.train(known, target="left", budget=1, llm=False)
    new = known.drop(columns="left").head(3).set_axis(pd.Index(list("xyz"), name="who"))
    predicted = trained.predict(new)
    assert set(predicted["prediction"]) <= set(known["left"])
    pd.testing.assert_frame_equal(predicted[new.columns], new)
    folder = trained.save(tmp_path / "model")
    again = calls.predict(folder if calls is dsstar else trained.id, pl.from_pandas(new))
    assert again["prediction"].tolist() == predicted["prediction"].tolist()


def test_a_forecast_has_dates(way):
    months = pd.period_range("2021-01", periods=36, freq="M", name="month")
    sold = pd.Series(100 + np.arange(36) * 10.0, months, name="sold")
    frame = way[0].forecast(sold, time="month", target="sold", horizon=2).frame
    assert (list(frame), frame["month"].astype(str).str[:7].tolist()) == (
        ["month", "forecast", "lower", "upper"],
        ["2024-01", "2024-02"],
    )
    assert (frame["forecast"].tolist(), frame["month"].dtype.kind) == (pytest.approx([460, 470], rel=0.05), "M")


def test_an_address_is_asked_about_and_leaves_no_password_or_connection(hosted, postgres):
    address = postgres.new_database()
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute("CREATE TABLE sales AS SELECT generate_series(1, 4) AS units")
        hosted.script("result = int(query('SELECT sum(units) FROM sales').iloc[0, 0])")
        result = dsstar.ask(QUESTION, address, effort="fast")
        connection.execute("INSERT INTO sales VALUES (5)")
        assert (result.value, dsstar.replay(result).value, bool(result.as_of)) == (10, 15, True)
        assert "pg-password" not in f"{result.to_dict()} {result.finished} {result.export('analysis')}"
        others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        until(lambda: connection.execute(others).fetchone() == (0,))


def test_a_report_is_written(hosted, sales, tmp_path):
    hosted.script(UNITS, splitter="1. How many units?", writer="- [1] Units were sold.", reviewer="None")
    report = dsstar.report("What drives our sales?", sales)
    assert "Units were sold." in (report.save(tmp_path / "report") / "report.md").read_text()


def test_frames_arrive_with_their_types_and_stay_unchanged(hosted, sales):
    days = pd.to_datetime(["2024-01-31", "2024-02-29"])
    columns = [
        ("code", ["10", "20"]),
        ("country", ["NA", "JP"]),
        ("order_date", [20240101, 20240102]),
        (2024, [1.5, np.nan]),
        (("a", "b"), pd.array([1, None], "Int64")),
        ("twice", [True, False]),
        ("twice", pd.Categorical(["x", None])),
        ("zoned", days.tz_localize("Asia/Tokyo")),
        ("month", days.to_period("M")),
        ("band", pd.cut([1, 9], [0, 5, 10])),
        ("mixed", [1, "one"]),
        ("size", pd.Categorical(["L", "S"], ["S", "M", "L"], ordered=True)),
        ("id", pd.array([2**60 + 1, None], "Int64")),
        ("tick", days.as_unit("ns").tz_localize("UTC") + pd.Timedelta(1)),
        ("ticks", [[pd.Timedelta(1)], []]),
    ]
    frame = pd.DataFrame({place: cells for place, (_, cells) in enumerate(columns)})
    frame = frame.set_axis(pd.Index([name for name, _ in columns]), axis=1).set_axis(days.rename("day"))
    before = frame.copy()
    polars = pl.DataFrame({"kind": pl.Series(["7", "8"], dtype=pl.Categorical), "day": [datetime.date(2024, 1, 2)] * 2})
    arrow = pa.table({"price": [decimal.Decimal("1.25")], "名前": ["007"]})
    given = {
        "../odd": frame,
        "polars": polars.lazy(),
        "arrow": arrow,
        "sold": sales,
        "sorted": frame[["code"]].reset_index(drop=True)[::-1],
        "counts": pd.Series([5, 5, 7]).value_counts(),
        "array": pa.chunked_array([[1]]),
    }
    tables = {table["name"]: table for file in dsstar.describe(given)["files"] for table in file["tables"]}
    read = {name: ", ".join(f"{c['name']}: {c['type']}" for c in table["columns"]) for name, table in tables.items()}
    assert read == {
        "_._odd": "day: date, code: text, country: text, order_date: number, 2024: number, a / b: number, "
        "twice: boolean, twice_2: text, zoned: date, month: date, band: text, mixed: text, size: text, "
        "id: number, tick: date, ticks: list",
        "polars": "kind: text, day: date",
        "arrow": "price: number, 名前: text",
        "sold": "region: text, product: text, units: number, price: number",
        "sorted": "code: text",
        "counts": "index: number, count: number",
        "array": "value: number",
    }
    hosted.script("result = [int(df['id'].max()), df['tick'][0].nanosecond]")
    result = dsstar.ask("Show the ID and the tick.", frame.set_axis([7, 3]), effort="fast")
    assert result.value == [2**60 + 1, 1]
    for told in (" ".join(result.notes), hosted.prompts("planner")[0]):
        assert [lost for lost in ("as text in mixed", "greatest: S, L.", "index is whole") if lost not in told] == []
    pd.testing.assert_frame_equal(frame, before)


def test_tables_come_back_with_the_types_that_the_script_had(hosted, sales):
    script = """\
days = pd.date_range("2024-03-30", periods=5, tz="Europe/Paris")
wide = df.assign(
    zoned=days, day=days.date, naive=days.tz_localize(None), month=days.tz_localize(None).to_period("M"),
    span=days - days[0], size=pd.Categorical(["L", "S", "S", "L", None], ["S", "L"], ordered=True),
    whole=df["units"].astype("Int64").where(df["units"] > 1), code=df["units"].astype(str), big=df["units"] > 3,
)
result = {
    "wide": wide, "none": wide[:0][["units", "naive"]], "records": wide[["naive", "units"]].to_dict("records"),
    "by day": wide.groupby("naive")["price"].sum(), "by size": wide.groupby("big")["units"].sum(),
    "by two": wide.groupby(["region", "units"])["price"].sum(),
    "with gaps": wide.groupby(df["region"].where(wide["big"]), dropna=False)["units"].sum(),
}"""
    hosted.script(script)
    frames, names = dsstar.ask("Show the tables.", sales, effort="fast").frames, {"pd": pd, "df": pd.read_csv(sales)}
    exec(script, names)
    assert frames.keys() == names["result"].keys()
    for name, made in names["result"].items():
        expected = made.reset_index() if isinstance(made, pd.Series) else pd.DataFrame(made)
        pd.testing.assert_frame_equal(frames[name], expected, obj=name)


def test_an_agent_of_the_framework_asks_through_the_tool(hosted, sales):
    hosted.script("result = {f'row {n}': int(df['units'].sum()) + n for n in range(5_000)}")

    def reply(prompt):
        if '"status"' in prompt:
            return "Done."
        call = {"name": "ask_data", "arguments": json.dumps({"question": "List the running units."})}
        message = {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]}
        return {"message": message, "finish_reason": "tool_calls"}

    own = StandIn()
    own.replies["agent"] = reply
    client = OpenAIChatCompletionClient(
        model="own", base_url=own.url, api_key="none", default_headers={"X-DSStar-Role": "agent"}
    )
    agent = Agent(client, tools=[dsstar.as_tool(pd.read_csv(sales), description="Our sales.")])
    assert asyncio.run(agent.run("How are sales?")).text == "Done."
    own.close()
    told = json.loads((prompt := own.prompts("agent")[1])[prompt.index("{") :])
    assert (told["status"], told["truncated"], len(prompt) < 20_000) == ("verified", True, True)
    assert (told["tables"][0]["rows"][0], told["tables"][0]["total_rows"]) == (["row 0", 25], 5_000)


def test_a_client_sends_no_hidden_file_or_address_and_uses_the_servers_data(team, tmp_path):
    client = dsstar.Client(team.url, KEYS["bob"])
    (folder := tmp_path / "data").mkdir()
    (folder / "sales.csv").write_text(SALES)
    (folder / ".env").write_text("SECRET=1")
    (tmp_path / "outside.csv").write_text(SALES)
    (folder / "link.csv").symlink_to(tmp_path / "outside.csv")
    assert [file["name"] for file in client.describe(folder)["files"]] == ["sales.csv"]
    assert ".env, link.csv" in client.ask(QUESTION, folder).notes[-1]
    assert client.replay(client.ask(QUESTION, dataset="shared")).value == 25
    with team.caller(KEYS["bob"]) as bob:
        assert [bob.get(f"/v1/{kept}").json()["items"][1:] for kept in ("datasets", "analyses")] == [[], []]
    with pytest.raises(dsstar.InputError, match="DSSTAR_DATABASES"):
        client.ask(QUESTION, "postgresql://me:secret@127.0.0.1/shop")
    with pytest.raises(dsstar.SettingsError, match="refused the key"):
        dsstar.Client(team.url, "wrong").ask(QUESTION, folder)
    with pytest.raises(dsstar.SettingsError, match="cannot be reached"):
        dsstar.Client(f"http://127.0.0.1:{free_port()}").ask(QUESTION, folder)


def test_the_engine_listens_nowhere_and_is_replaced_when_it_dies_or_the_settings_change(hosted, sales, monkeypatch):
    dsstar.describe(pd.read_csv(sales))
    [engine] = engines()
    assert [each for each in engine.net_connections("all") if each.laddr and not each.raddr] == []
    assert Path(engine.cmdline()[-1]).stat().st_mode & 0o777 == 0o700
    children = engine.children()
    engine.kill()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in [engine, *children]))
    assert dsstar.describe(sales)["files"][0]["tables"][0]["rows"] == 5
    monkeypatch.setenv("DSSTAR_MAX_ROUNDS", "none")
    with pytest.raises(dsstar.SettingsError, match="DSSTAR_MAX_ROUNDS"):
        dsstar.describe(sales)


def test_a_process_that_goes_on_can_trim_its_cache(sales, tmp_path):
    settings = Settings(_env_file=None, dsstar_home=tmp_path / "home")
    settings.limits = dataclasses.replace(settings.limits, cache_mb=0)
    workspaces = Workspaces(settings)
    for _ in range(2):
        cache = workspaces.open([sales]).runner.artifacts.parent
        (cache / "table").write_text("rows")
        workspaces.trim()
        assert not cache.exists()
    workspaces.close()
