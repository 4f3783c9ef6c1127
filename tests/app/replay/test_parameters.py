"""`param`: its types, its checks, and that its values stay data."""

import asyncio
import datetime
import random
import re
import subprocess
import sys

import pytest

from app.replay.choices import with_choices
from app.replay.needs import save
from app.replay.parameters import Parameter, declared, settled
from app.replay.relied import with_facts
from app.replay.run import replay
from app.replay.saved import parse_saved
from app.runs.exports import program_of
from executors.record import Reading, Run
from tests.standin import python
from workbench.errors import InputError

ORDERS = """\
day,shop,units
2024-01-05,O'Brien,1
2024-02-06,New York,20
2024-02-07,東京,300
2024-03-08,New York,4000
"""


@pytest.fixture
def analysis(warm_workspaces, tmp_path):
    """Save `code`, by way of its file. What this returns replays it with parameters."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "orders.csv").write_text(ORDERS)

    def opened():
        return warm_workspaces.open([tmp_path / "data"])

    async def saving(code, query):
        workspace = opened()
        done = await workspace.runner.execute(workspace.source, code)
        assert not done.error, str(done.error)
        run = Run(query=query, status="verified", code=code, files=done.used, tables=done.loaded)
        run.parameters, run.value = done.parameters, 1
        text = (await with_facts(await save(run, workspace, Reading(), None), workspace)).text()
        return run, parse_saved(text.encode(), "saved")

    def analysis(code, query="How many units did New York sell?"):
        def replayed(**given):
            return asyncio.run(replay(saved, opened(), Reading(), "cli", given))

        replayed.run, replayed.saved = _, saved = asyncio.run(saving(code, query))
        replayed.opened = opened
        return replayed

    return analysis


def test_each_type_is_its_defaults(analysis):
    replayed = analysis("""\
shops = param("shops", ["New York"])
since = param("since", pd.Timestamp("2024-01-01"))
month = param("month", df["day"].max().to_period("M") - 1)
rows = df[df["shop"].isin(shops) & (df["day"] >= since) & (df["day"].dt.to_period("M") == month)]
result = rows["units"].sum() * param("factor", 1.0)""")
    parameters = asyncio.run(with_choices(replayed.saved, replayed.opened()))
    assert [(p.name, p.type, p.many, p.default, p.relative, p.column, p.choices) for p in parameters] == [
        ("shops", "text", True, ["New York"], False, "shop", ["New York", "O'Brien", "東京"]),
        ("since", "date", False, "2024-01-01", False, "day", None),
        ("month", "month", False, None, True, "day", ["2024-01", "2024-02", "2024-03"]),
        ("factor", "number", False, 1.0, False, None, None),
    ]
    run = replayed(shops="東京, New York", since="２０２４/2/7", factor="0.5")
    assert (run.status, run.value) == ("verified", 150)
    assert run.parameters == {"shops": ["東京", "New York"], "since": "2024-02-07", "month": "2024-02", "factor": 0.5}
    assert replayed(month="2024年3月").value == 4000
    assert "No row matches" in replayed(since="2030-01-01").answer
    misspelt = replayed(shops="new york")
    assert misspelt.status == "unverified" and "'New York'" in misspelt.reasons[0]
    assert "Osaka" in replayed(shops="東京,Osaka").corrections[0]

    folder = replayed.opened().source.places.local[0]
    (folder / "orders.csv").write_text(ORDERS + "2024-04-01,New York,5\n")
    assert replayed().parameters["month"] == "2024-03"
    (folder / "orders.csv").write_text("day,shop,units\n")
    with pytest.raises(InputError, match=r"orders\.csv has a header but no rows"):
        replayed()


@pytest.mark.parametrize(
    "total",
    [
        """sql("select coalesce(sum(units), 0) from df where shop = :shop", shop=shop).iloc[0, 0]""",
        """sql(f"select coalesce(sum(units), 0) from df where shop = '{shop}'").iloc[0, 0]""",
        """df.query("shop == '" + shop + "'")["units"].sum()""",
    ],
)
def test_a_value_is_never_code(analysis, total):
    replayed = analysis(f'shop = param("shop", "New York")\nresult = {total}')
    assert declared(replayed.saved)[0].column == "shop"
    assert replayed(shop="O'Brien").value == 1
    for text in ("x' OR '1'='1", "x' or shop != 'x"):
        run = replayed(shop=text)
        assert run.value == 0 and text in run.corrections[0]


def test_a_value_stays_data_when_it_is_cut_or_sought(analysis):
    replayed = analysis("""\
names = ", ".join(f"'{name}'" for name in param("shops", "New York").upper().split(";"))
listed = sql(f"select count(*) from df where upper(shop) in ({names})").iloc[0, 0]
rows = df[df["shop"].str.contains(param("part", "New")) & (df["units"] != param("units", 1))]
result = [listed, rows.loc[rows["units"].idxmax(), "units"]]""")
    assert asyncio.run(with_choices(replayed.saved, replayed.opened()))[2].choices == [1, 20, 300, 4000]
    assert replayed(shops="東京;New York", part="w Y").value == [3, 4000]
    for text in ("x') or ('ß'='ß", "東京;x') or 1=1 or ('a;b"):
        with pytest.raises(InputError, match="would be read as code"):
            replayed(shops=text)
    for part in (".*", "("):
        nothing = replayed(part=part)
        assert nothing.status == "failed" and nothing.answer.startswith("No row matches"), nothing.reasons


def test_a_default_that_is_gone_counts_only_where_it_is_used(analysis, tmp_path):
    orders = tmp_path / "data" / "orders.csv"
    orders.write_text("day,shop,units\n" + "".join(f"2024-03-09,New York,{units}\n" for units in range(1, 30)))
    replayed = analysis('result = df.loc[df["shop"] == param("shop", "New York"), "units"].sum()')
    orders.write_text(orders.read_text().replace("New York", "Boston"))
    assert (replayed().status, replayed(shop="Boston").status) == ("unverified", "verified")


def test_a_hidden_value_can_be_a_default(ask, model, tmp_path):
    rows = "".join(f"o'hara{number:02}@example.org,{number}\n" for number in range(40))
    (people := tmp_path / "people.csv").write_text(f"email,spend\n{rows}")

    def script(prompt):
        [standin] = re.findall(r"What did (\S+) spend", prompt.partition("# Question")[2])
        return python(f'who = param("email", "{standin}")\nresult = df.loc[df["email"] == who, "spend"].sum()')

    model.script(coder=script, checker=script)
    run = ask("What did o'hara07@example.org spend?", people)
    assert (run.status, run.value, run.parameters) == ("verified", 7, {"email": "o'hara07@example.org"})
    assert "hara" not in str(model.requests)


def test_a_value_outside_quotes_is_refused(analysis):
    replayed = analysis("""result = sql(f"select sum({param('of', 'units')}) from df").iloc[0, 0]""")
    with pytest.raises(InputError, match="would be read as code"):
        replayed(of="units * 2")


def test_an_exported_program_has_its_parameters(analysis, tmp_path):
    replayed = analysis("""\
shops = param("shops", ["O'Brien", "東京"])
rows = sql("select * from df where shop in :shops and day >= :day", shops=shops, day=pd.Timestamp(2024, 1, 1))
result = rows["units"].sum()""")
    (tmp_path / "program.py").write_text(asyncio.run(program_of(replayed.run, replayed.opened())).text())
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "301\n", done.stderr


def test_whatever_is_typed_is_read_or_refused():
    today, seeded = datetime.date(2024, 3, 1), random.Random(1)
    day, month = Parameter(name="p", type="date"), Parameter(name="p", type="month")
    assert settled([day], {"p": "today-30d"}, today) == {"p": "2024-01-31"}
    assert settled([month], {"p": "先月"}, today) == {"p": "2024-02"}
    with pytest.raises(InputError, match="takes one text"):
        settled([Parameter(name="p", type="text")], {"p": float("nan")})
    pieces = [
        "2024",
        "-",
        "/",
        "13",
        "02",
        "1e999",
        "nan",
        "[",
        "]",
        '"',
        ",",
        "\0",
        "today",
        "d",
        "１",
        ".",
        "T",
        "true",
    ]
    for _ in range(3_000):
        kind = seeded.choice(["text", "integer", "number", "boolean", "date", "month"])
        parameter = Parameter(name="p", type=kind, many=seeded.random() < 0.5)
        try:
            read = settled([parameter], {"p": "".join(seeded.choices(pieces, k=seeded.randint(0, 5)))})
        except InputError as error:
            assert "'p'" in str(error)
        else:
            assert settled([parameter], read) == read
