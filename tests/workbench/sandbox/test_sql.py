"""`sql` gives what pandas gives, in the sandbox and in an exported program."""

import asyncio
import json
import shutil
import subprocess
import sys

import pytest

from workbench.export.program import export

TABLE = """\
at,india,shop,n
2024-01-01T01:00:00+09:00,2024-01-01T23:00:00+05:30,a,9007199254740993
2024-01-01T23:00:00+09:00,2024-01-02T01:00:00+05:30,b,2
2024-01-02T08:00:00+09:00,2024-01-02T02:00:00+05:30,b,4
"""
DAYS = """result = sql('select count(*) n from t group by "{}"::date order by min("{}")').n.tolist()"""
CASES = [
    ("df = df[df.shop == 'b']\nresult = sql('select sum(n) from df').iloc[0, 0]", 6),
    ("t = load('t').head(1)\nresult = len(sql('FROM T'))", 1),
    ("def f(rows):\n    return len(sql('from rows'))\nresult = [f(df), f(df.head(2))]", [3, 2]),
    ("def f():\n    df = load('t')[:1]\n    return [len(sql('from df')) for _ in 'a']\nresult = f()", [1]),
    ("def q(text):\n    return sql(text)\ndef f():\n    own = df[:2]\n    return len(q('from own'))\nresult = f()", 2),
    ("t = df.groupby('shop').n.max()\nm = t\nresult = [len(sql('from t')), sql('from m').shop.max()]", [3, "b"]),
    ("df['m'] = df['at'].dt.to_period('M')\nresult = sql('select max(m) from df').iloc[0, 0]", "2024-01"),
    ("result = sql('select sum(n) from t').iloc[0, 0]", 9007199254740999),
    ("result = sql('select sum(n) * 10000 from t').iloc[0, 0]", 90071992547409990000),
    ("result = sql('select sum(0.1) from t').iloc[0, 0]", 0.3),
    (DAYS.format("at", "at"), [2, 1]),
    (DAYS.format("india", "india"), [1, 2]),
    ("""result = sql('select min("at") from t').iloc[0, 0].isoformat()""", "2024-01-01T01:00:00+09:00"),
    ("""result = sql('select count(*) from t where india > "at"').iloc[0, 0]""", 2),
    ("def main():\n    return len(sql('from t'))\nif __name__ == '__main__':\n    main()", 3),
]


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "t.csv").write_text(TABLE)
    return path


@pytest.mark.parametrize(("code", "value"), CASES, ids=range(len(CASES)))
def test_a_query_sees_the_scripts_frames_and_reads_values_as_pandas_does(execute, table, code, value):
    execution = execute(code, table)
    assert (execution.error, execution.value, execution.findings) == (None, json.dumps(value).replace(" ", ""), [])


def test_days_in_two_zones_are_not_guessed(execute, table):
    assert "AT TIME ZONE" in str(execute("""sql('select day("at"), day(india) from t')""", table).error)


def test_an_exported_program_gives_the_same(warm_workspaces, table, tmp_path):
    code = "assume('All.', 1)\ncorrect_premise('No.')\nvalues = []\n"
    for case, _ in CASES[:-1]:
        code += f"{case}\nvalues.append(str(result))\ndf = t = load('t')\n"
    program = asyncio.run(export(warm_workspaces.open([table]), "Q", code + "result = values", ["t"], []))
    (tmp_path / "data").mkdir()
    shutil.copy(table, tmp_path / "data")
    done = subprocess.run([sys.executable, "-I", "-c", program.text()], cwd=tmp_path, capture_output=True, text=True)
    values = [str(value) for _, value in CASES[:-1]]
    assert done.stdout == f"Assumed: All.\nOtherwise: 1\nNo.\n{values}\n", done.stderr


@pytest.mark.parametrize(
    ("code", "value", "vetoed"),
    [
        ("df.n.sum()", "41", False),
        ("df.loc[df.sex == 'Total', 'n'].item()", "41", False),
        ("sql(\"select n from df where sex = 'Total'\").iloc[0, 0]", "41", False),
        ("len(load('people', totals=True).total_row.dropna())", "1", False),
        ("df.n.sum() - df[df.sex == 'Total'].n.sum()", "41", True),
        ("sql(\"select sum(n) - max(n) filter (sex = 'Total') from df\").iloc[0, 0]", "41", True),
    ],
)
def test_a_total_row_is_there_only_when_asked_for(execute, warm_workspaces, tmp_path, code, value, vetoed):
    (tmp_path / "data").mkdir()
    (path := tmp_path / "data/people.csv").write_text("sex,n\nMale,19\nFemale,22\nTotal,41\n")
    execution = execute(f"result = {code}", path)
    assert (execution.value, bool(execution.findings)) == (value, vetoed)
    program = asyncio.run(export(warm_workspaces.open([path]), "Q", f"result = {code}", ["people"], []))
    done = subprocess.run([sys.executable, "-I", "-c", program.text()], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{value}\n", done.stderr


def test_a_table_without_totals_is_exported_with_its_empty_column_for_them(warm_workspaces, sales):
    code = "result = load('sales', totals=True).total_row.count()"
    program = asyncio.run(export(warm_workspaces.open([sales]), "Q", code, ["sales"], []))
    done = subprocess.run([sys.executable, "-I", "-c", program.text()], cwd=sales.parent, capture_output=True)
    assert done.stdout == b"0\n"
