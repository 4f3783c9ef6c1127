import asyncio
import json
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest

from app.replay import summaries
from app.replay.run import replay
from app.replay.saved import Saved, parse_saved
from app.replay.suite import Case
from executors.record import Check, Reading, Run
from tests.conftest import SALES
from workbench.errors import InputError
from workbench.text.spreadsheets import as_rows, csv_text

UNITS = "result = int(df['units'].sum())"


STORES = "store,city\n1,Kyoto\n2,Osaka\n"
JOIN = "result = int(load('orders').merge(load('stores'), on='store').query('city == \"Kyoto\"')['units'].sum())"
MONTHS = {"s_01.csv": "k,units\na,1\n", "s_02.csv": "k,units\na,2\n"}
GLOB = "import glob\nresult = int(sum(pd.read_csv(name)['units'].sum() for name in glob.glob('data/*.csv')))"
FITTING = {
    "another name": (UNITS, {"jan.csv": SALES}, {"feb.csv": "units,region,new\n4,East,x\n"}, 4),
    "another format": (UNITS, {"jan.csv": SALES}, {"feb.json": '[{"units": 6, "region": "East"}]'}, 6),
    "further files": (UNITS, {"jan.csv": SALES}, {"feb.csv": SALES, "stores.csv": STORES}, 25),
    "by sql": ("result = int(sql('select sum(units) u from jan').u[0])", {"jan.csv": SALES}, {"feb.csv": SALES}, 25),
    "a raw file": ("result = len(pd.read_csv('data/jan.csv').units)", {"jan.csv": SALES}, {"feb.csv": "units\n1\n"}, 1),
    "a document": ("result = len(open('data/a.txt').read())", {"a.txt": "Some words."}, {"b.txt": "More."}, 5),
    "listed files": (GLOB, MONTHS, {"x.csv": "k,units\na,5\n", "y.csv": "k,units\na,6\n"}, 11),
    "two tables": (
        JOIN,
        {"orders.csv": "store,units\n1,5\n2,7\n", "stores.csv": STORES},
        {"a.csv": STORES, "b.csv": "store,units\n1,8\n2,1\n"},
        8,
    ),
    "a group that grew": (
        "result = int(load('s_*')['units'].sum())",
        MONTHS,
        {f"t_{n}.csv": f"k,units\na,{n}\n" for n in (3, 4, 5)},
        12,
    ),
    "a group of one": ("result = int(load('s_*')['units'].sum())", MONTHS, {"s_09.csv": "k,units\na,9\n"}, 9),
    "day first": (
        "result = int(df['d'].dt.month[0])",
        {"a.csv": "d,n\n25/01/2024,1\n"},
        {"b.csv": "d,n\n03/04/2024,1\n"},
        4,
    ),
    "month first": (
        "result = int(df['d'].dt.month[0])",
        {"a.csv": "d,n\n01/25/2024,1\n"},
        {"b.csv": "d,n\n03/04/2024,1\n"},
        3,
    ),
    "decimal comma": (
        "result = float(df['x'][0])",
        {"a.csv": "k;x\na;1,5\nb;2,25\n"},
        {"b.csv": "k;x\na;1,250\nb;2,125\n"},
        1.25,
    ),
    "grouping point": (
        "result = float(df['x'][0])",
        {"a.csv": "k\tx\na\t1.200,5\nb\t2,5\n"},
        {"b.csv": "k\tx\na\t1.250\nb\t2.125\n"},
        1250,
    ),
    "codes": ("result = df['zip'][0]", {"a.csv": "zip,n\n01234,1\n"}, {"b.csv": "zip,n\n98765,1\n"}, "98765"),
    "encoding": (
        "result = df['k'][0]",
        {"a.csv": "k,n\n東京都の売上高と販売数量,1\n".encode("cp932")},
        {"b.csv": "k,n\nｱ,1\n".encode("cp932")},
        "ｱ",
    ),
}


@pytest.mark.parametrize(("code", "old", "new", "value"), FITTING.values(), ids=FITTING)
def test_new_data_that_fits(replayed, code, old, new, value):
    run = replayed(code, old, new)
    assert (run.status, run.value, run.usage.calls) == ("verified", value, 0), run.reasons
    assert set(run.files) <= set(new)


UNFIT = {
    "missing": (UNITS, {"a.csv": SALES}, {"b.csv": "region,unit\nEast,1\n"}, r"no column 'units' \(it has 'unit'\)"),
    "retyped": (UNITS, {"a.csv": SALES}, {"b.csv": "region,units\nEast,many\n"}, "'units' is text, but was number"),
    "raw": ("result = len(pd.read_csv('data/a.csv').units)", {"a.csv": SALES}, {"b.csv": "region\nEast\n"}, "'units'"),
    "listed": (GLOB, MONTHS, {"x.csv": "k,units\na,5\n", "y.csv": "k,count\na,6\n"}, "y.csv has no column 'units'"),
    "whole table": ("result = len(df.dropna())", {"a.csv": SALES}, {"b.csv": "region,units\nEast,1\n"}, "'price'"),
    "computed name": (
        "result = int(df['un' + 'its'][df.price > 0].sum())",
        {"a.csv": SALES},
        {"b.csv": "price\n1\n"},
        "'units'",
    ),
    "currency": ("result = float(df['x'].sum())", {"a.csv": "k,x\na,$5\n"}, {"b.csv": "k,x\na,€5\n"}, "'x' is in €"),
    "a table gone": (
        JOIN,
        {"orders.csv": "store,units\n1,5\n", "stores.csv": STORES},
        {"b.csv": "store,units\n1,8\n"},
        "'city'",
    ),
    "two candidates": (UNITS, {"jan.csv": SALES}, {"feb.csv": SALES, "mar.csv": SALES}, "could be any of feb, mar"),
    "one of a group": (
        "result = int(load('s_*')['units'].sum())",
        MONTHS,
        {**MONTHS, "s_03.csv": "k,count\na,3\n"},
        "s_03.csv has no column 'units'",
    ),
    "never settled": (
        "result = int(df['d'].dt.month[0])",
        {"a.csv": "d,n\n2024-01-25,1\n"},
        {"b.csv": "d,n\n03/04/05,1\n"},
        "'d' is ambiguous",
    ),
}


@pytest.mark.parametrize(("code", "old", "new", "cause"), UNFIT.values(), ids=UNFIT)
def test_new_data_that_does_not_fit_is_named(replayed, code, old, new, cause):
    with pytest.raises(InputError, match=cause):
        replayed(code, old, new)


def test_sheets_are_told_apart(replayed, tmp_path):
    def workbook(**sheets):
        with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
            for name, units in sheets.items():
                pd.DataFrame({"k": ["a"], "units": [units]}).to_excel(writer, sheet_name=name, index=False)
        return (tmp_path / "book.xlsx").read_bytes()

    code = "result = int(load('jan/actual').units[0] - load('jan/budget').units[0])"
    assert (
        replayed(code, {"jan.xlsx": workbook(actual=5, budget=3)}, {"feb.xlsx": workbook(budget=1, actual=9)}).value
        == 8
    )


def test_the_fixed_checks_run_again(replayed):
    code = "result = int(df[df['region'] == 'East']['units'].sum())"
    run = replayed(code, {"a.csv": SALES}, {"b.csv": SALES.replace("East", "east")})
    assert (run.status, [check.name for check in run.checks if not check.passed]) == ("unverified", ["filters"])


def test_a_suspicion_is_not_raised_again(replayed):
    code = "result = df.sort_values('units')['product'].iloc[0]"
    run = replayed(code, {"a.csv": SALES}, {"b.csv": SALES}, query="Which product sold the most units?")
    assert run.status == "verified"


@pytest.mark.parametrize(("least", "status"), [(5, "unverified"), (50, "verified")])
def test_an_empty_result_verifies_only_if_it_was_empty_when_saved(replayed, least, status):
    code = f"result = df.loc[df['units'] > {least}, 'product'].tolist()"
    run = replayed(code, {"a.csv": SALES}, {"b.csv": "region,product,units,price\nEast,Pen,1,1.5\n"})
    assert (run.value, run.status) == ([], status)


def test_a_recipe_is_kept_and_used_again(dsstar, model, tmp_path):
    recipe = {"version": 1, "tables": [{"rows": [{"role": "note", "labels": ["North"]}]}]}
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    (tmp_path / "jan.csv").write_text(SALES)
    (tmp_path / "feb.csv").write_text(f"{SALES}East,Pad,2,3.0\n")
    model.script(UNITS)
    assert dsstar("ask", "How many units?", "jan.csv", "--recipe", "recipe.json", "--save", "u.yaml").returncode == 0
    assert json.loads(dsstar("replay", "u.yaml", "feb.csv", "--json").stdout)["value"] == 20


def test_an_unverified_analysis_stays_so_and_keeps_its_format(replayed):
    run = replayed(UNITS, {"a.csv": SALES}, {"b.csv": SALES}, status="unverified", format="@units[n]")
    assert (run.status, run.answer) == ("unverified", "@units[25]")


def test_a_replay_is_confined(replayed, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    run = replayed(
        f"result = len(df) > 1 or open('{tmp_path}/private.txt').read()", {"a.csv": SALES}, {"b.csv": SALES[:43]}
    )
    assert (run.status, "Permission" in run.reasons[0]) == ("failed", True), run


@pytest.mark.parametrize("as_json", [False, True])
def test_the_file_gives_back_the_script_line_by_line(as_json):
    script = 'text = """売上\n  yes: no"""\nif text:\n    result = 1'
    saved = Saved(version=1, question="yes", status="verified", plan=["1: a"], script=script, inputs=[])
    text = saved.text(as_json=as_json)
    assert parse_saved(text.encode(), "saved") == saved
    assert ("売上" in text, "\\n" in text) == (True, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"region,units\n", "not a saved analysis"),
        (b"\xff\xfe", "cannot be read"),
        (b"version: 3\n", "Upgrade dsstar"),
        (b"version: 1\n", "question: Field required"),
        (b"a: &a [1]\nversion: *a\n", "cannot be read"),
        (b"version: !!python/name:os.getcwd ''\n", "cannot be read"),
        (
            b"version: 1\ninputs: [{use: file, kind: csv, file: ../up}]\n",
            "plain path",
        ),
    ],
)
def test_a_file_that_is_no_saved_analysis_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_saved(content, "saved")


def test_text_stays_text_in_every_summary():
    text = "<b>&\x1b | ![x](http://a.b)\n# =1"
    check = Check(name=text, passed=False, detail=text)
    run = Run(query=text, status="failed", value=[{text: text}], checks=[check], reasons=[text])
    assert ElementTree.fromstring(summaries.junit([Case("a", run)])).find(".//failure").text == text.replace(
        "\x1b", "�"
    )
    escaped = r"&lt;b&gt;&amp;� \| \!\[x\](http\://a.b) \# =1"
    assert summaries.markdown([Case("a", run)]).count(escaped) == 5
    assert csv_text(as_rows({"=a": -1, "b": " @c", "d": None})) == "name,value\r\n'=a,-1\r\nb,' @c\r\nd,\r\n"


def test_the_command_is_a_gate_that_loads_no_model(dsstar, model, sales, environment, tmp_path):
    model.script(UNITS)
    assert dsstar("ask", "How many units?", sales, "--save", sales).returncode == 2
    assert dsstar("ask", "How many units?", sales, "--save", "units.json").returncode == 0
    model.script()
    (tmp_path / "unfit.csv").write_text("region\nEast\n")
    for data, expectation, status, failures in [
        (sales, "value > 30", 1, ["expect value > 30"]),
        (sales, "value['a']", 1, ["expect value['a']"]),
        ("unfit.csv", "True", 2, ["inputs"]),
    ]:
        done = dsstar("replay", "units.json", data, "--expect", expectation, "--junit", "out/junit.xml")
        failed = ElementTree.parse(tmp_path / "out/junit.xml").findall(".//failure/..")
        assert (done.returncode, [case.get("name") for case in failed]) == (status, failures)
    command = [sys.executable, "-P", "-X", "importtime", "-m", "app.cli.main", "replay", "units.json", sales, "--json"]
    done = subprocess.run(
        [*command, "--expect", "value == 25"], env=environment, cwd=tmp_path, capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, json.loads(done.stdout)["value"], model.requests) == (0, 25, [])
    assert imported & {"yaml", "agent_framework", "openai", "dbos", "sqlalchemy", "llama_cpp", "pandas"} == {"yaml"}


def test_version_one_gives_its_value_or_says_what_is_now_read_otherwise(warm_workspaces, tmp_path):
    def replayed(code, columns, rows):
        needed = {"use": "table", "table": "a", "file": "a.csv", "kind": "csv", "columns": columns}
        saved = Saved(version=1, question="What is it?", status="verified", plan=[], script=code, inputs=[needed])
        (tmp_path / "a.csv").write_text(rows)
        return asyncio.run(replay(saved, warm_workspaces.open([tmp_path / "a.csv"]), Reading(), "cli"))

    run = replayed("result = int((df['paid'] == 't').sum())", {"paid": "text"}, "paid,n\nt,1\nf,5\nt,2\n")
    assert (run.status, run.value) == ("verified", 2)
    run = replayed(
        "result = str(df['until'].max())", {"until": "date"}, "until,n\n2024-01-31,1\n9999-12-31,5\n2024-03-01,2\n"
    )
    assert (run.status, "now read otherwise" in " ".join(run.reasons)) == ("unverified", True)
