"""What a script is given, and what is made of its result."""

import asyncio
import json

import msgspec
import pandas as pd
import pytest

from app.data.workspaces import LOCAL
from workbench.sandbox.script import Assumption


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("result = df.groupby('region').units.sum()", {"East": 13, "North": 7, "West": 5}),
        ("result = df.nlargest(2, 'units')['product']", ["Pen", "Pad"]),
        ("result = df[['region', 'units']].tail(1)", [{"region": "West", "units": 1}]),
        (
            "result = df.groupby(['region', 'product']).units.sum().head(1)",
            [{"region": "East", "product": "Ink", "units": 3}],
        ),
        (
            "result = df.set_index('product').units.head(2)",
            [{"product": "Pen", "units": 10}, {"product": "Pen", "units": 4}],
        ),
        ("result = df.region.unique()", ["East", "West", "North"]),
        (
            "result = [np.nan, np.inf, pd.NaT, np.bool_(1), pd.Timestamp('2024-03-01')]",
            [None, None, None, True, "2024-03-01"],
        ),
        ("result = df.units.sum() * 10**17 > 0, 2**70", [True, 2**70]),
        ("print(df.units.sum())", 25),
        ("print('rows:', len(df))", "rows: 5"),
        ("df.units.max()", 10),
        ("result = len(df)\nraise SystemExit", 5),
        ("def f(): return len(df)\nif __name__ == '__main__': result = f()", 5),
        ("df.loc[0, 'units'] = 0\nresult = [df.units.sum(), load('sales').units.sum()]", [15, 25]),
        ("result = len(pd.read_csv('data/sales.csv')) + len(load('sales.csv'))", 10),
        ("result = sql('SELECT max(units) AS m FROM df')", [{"m": 10}]),
    ],
)
def test_results_become_json(execute, sales, code, value):
    execution = execute(code, sales)
    assert (execution.error, json.loads(execution.value)) == (None, value)


def test_a_chained_assignment_is_an_error_since_it_would_change_nothing(execute, sales):
    assert "ChainedAssignment" in str(execute("df['units'][0] = 1\nresult = 1", sales).error)


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        ("df['units'].fillna(\n  0, inplace=True)  # 欠損", "df['units'] = df['units'].fillna(0)  # 欠損"),
        ("x = stats.skew(df.units)", "from scipy import stats\nx = stats.skew(df.units)"),
        ("x = '値', df[['Region', 'UNITS']]", "x = '値', df[['region', 'units']]"),
        ("x = pd.read_csv('sales.csv')", "x = load('sales')"),
        ("x = pd.read_csv('prices.csv')", None),
        ("x = df['unit']", None),
        ("x = (len(df) / 3).round(2)", "x = round(len(df) / 3, 2)"),
        ("x = df[df['units'] == 1 | df['price'] > 2]", "x = df[((df['units'] == 1) | (df['price'] > 2))]"),
        ("x = df[df.units > 1].mean()['price']", "x = df[df.units > 1]['price'].mean()"),
    ],
)
def test_a_slip_is_mended_only_where_its_meaning_is_plain(execute, sales, slip, mended):
    assert execute(slip, sales).corrected == mended


def test_column_names_in_a_query_get_their_quotes(execute, tmp_path):
    (path := tmp_path / "t.csv").write_text("Shop Name,Weight (kg)\na,1\nb,2\n")
    code = (
        "result = sql(\"SELECT SUM(Weight_kg), MAX(Weight (kg)) FROM df WHERE 'Shop Name' > 'a' GROUP BY shop name\")"
    )
    assert list(json.loads(execute(execute(code, path).corrected, path).value)[0].values()) == [2, 2]


def test_the_libraries_work_inside(execute, sales):
    code = """
import scipy.stats, statsmodels.formula.api as smf, matplotlib.pyplot as plt
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import cross_val_score
cross_val_score(RandomForestRegressor(3, n_jobs=-1), df[['price']], df.units, cv=2, n_jobs=-1)
df.to_excel('out.xlsx'); df.to_parquet('out.parquet')
plt.plot(df.units); plt.savefig('saved.png'); plt.figure(); plt.scatter(df.price, df.units); plt.show()
result = [smf.ols('units ~ price', df).fit().params['price'], scipy.stats.linregress(df.price, df.units).slope]
"""
    execution = execute(code, sales)
    assert execution.error is None
    assert json.loads(execution.value) == pytest.approx([-36 / 44.7] * 2)
    names = [a.name for a in execution.artifacts]
    assert names == ["figure_2.data.csv", "figure_2.png", "out.parquet", "out.xlsx", "saved.data.csv", "saved.png"]


@pytest.mark.parametrize("style", ["", "plt.style.use('default')", "plt.rcParams['font.family'] = 'Meiryo'"])
def test_japanese_in_a_chart_has_its_glyphs(execute, sales, style):
    code = f"import warnings; warnings.filterwarnings('error', 'Glyph')\n{style}\nplt.bar(['東京'], [len(df)])"
    execution = execute(code + "\nplt.title('売上')", sales)
    assert (execution.error, len(execution.artifacts)) == (None, 2)


def test_a_group_is_one_table_with_a_column_for_its_files(execute, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    for month in (1, 2, 3):
        (folder / f"sales_{month}.csv").write_text(f"name,units\na,{month}\nb,0.5\n")
    execution = execute("result = load('sales_*').groupby('source_file').units.sum()", folder)
    assert json.loads(execution.value) == {"sales_1": 1.5, "sales_2": 2.5, "sales_3": 3.5}
    assert len(execution.used) == 3


def test_a_group_keeps_the_rows_of_a_part_whose_column_is_text(execute, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    for month, units in ((1, "1"), (2, "2"), (3, "about 3")):
        (folder / f"sales_{month}.csv").write_text(f"name,units\na,{units}\nb,5\n")
    execution = execute("result = load('sales_*').units", folder)
    assert json.loads(execution.value) == ["1", "5", "2", "5", "about 3", "5"]


def test_a_table_in_a_readme_does_not_take_df_away(execute, sales):
    (readme := sales.with_name("README.md")).write_text(
        "# Terms\n\n| Column | Meaning |\n|---|---|\n| units | pieces |\n"
    )
    assert execute("result = len(df)", sales, readme).value == "5"


@pytest.mark.parametrize(
    "code", ["result = document('terms.html').split()[-1]", "import os\nresult = os.listdir('data')"]
)
def test_a_documents_text_and_the_list_of_files_are_inputs_too(execute, tmp_path, code):
    (path := tmp_path / "terms.html").write_text("<html><body><p>Days to pay: <b>thirty</b></p></body></html>")
    execution = execute(code, path)
    assert execution.findings == [] and json.loads(execution.value) in ("thirty", ["terms.html"])


def test_a_script_sees_neither_its_inputs_neighbours_nor_another_runs_tables(execute, sales, warm_workspaces):
    (sales.parent / "private.txt").write_text("private")
    for code in (f"open({str(sales.parent / 'private.txt')!r})", f"os.listdir({str(warm_workspaces.folder(LOCAL))!r})"):
        assert "PermissionError" in str(execute(f"import os\n{code}", sales).error)


def test_a_large_table_is_joined_once_and_keeps_its_rows(execute, tmp_path, warm_workspaces):
    pd.DataFrame({"n": range(4_500_000)}).to_parquet(path := tmp_path / "large.parquet")
    code = "result = [df.n.is_monotonic_increasing, df.n.sum()]"
    assert [json.loads(execute(code, path).value) for _ in range(2)] == [[True, 4_500_000 * 4_499_999 // 2]] * 2
    assert len(list(warm_workspaces.folder(LOCAL).rglob("*.whole"))) == 1


def test_random_numbers_differ_between_scripts(execute, sales):
    assert len({execute("result = np.random.rand()", sales).value for _ in range(2)}) == 2


def test_an_assumption_comes_with_the_other_value_which_is_not_checked(execute, sales):
    code = """
other = df[df.region == 'east']
assume('Units, not money.', otherwise={'n': other.units.sum(), 'm': (df.region == 'west').sum()})
for n in range(99):
    assume(f'Number {n}')
result = df[df.units > 3].dropna().units.sum()"""
    execution = execute(code, sales)
    assert execution.assumptions[0] == Assumption("Units, not money.", '{"n":0,"m":0}')
    assert (len(execution.assumptions), execution.findings) == (5, [])
    assert list(map(str, execution.flow)) == ["Line 6: filter kept 3 of 5 rows.", "Line 6: dropna kept 3 of 3 rows."]
    assert execute(code + " + len(other)", sales).findings


@pytest.mark.parametrize(
    ("code", "seen"),
    [
        ("print(len(df))\ndf.units.max()", "5\n10"),
        ("print(1)\n1 / 0", "1\nLine 2: 1 / 0\nZeroDivisionError: division by zero"),
        ("x = 1", "It printed nothing."),
        ("print('x' * 5000)", "x" * 4000 + "\n… and 1,000 more characters. Print less."),
    ],
    ids=["expression", "error", "nothing", "long"],
)
def test_a_look_gives_what_a_snippet_shows(warm_workspaces, sales, code, seen):
    workspace = warm_workspaces.open([sales])
    assert asyncio.run(workspace.runner.look(workspace.source, code)) == seen


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("df.groupby('region').size().value_counts()", {"2": 2, "1": 1}),
        ("df.groupby('region').size().value_counts().sort_index() * 2", {"1": 2, "2": 4}),
        ("pd.Series({2023: len(df), 2024: 1})", {"2023": 5, "2024": 1}),
        ("pd.Series([len(df), 7], index=[1, 2]).nlargest(1)", {"2": 7}),
        ("df.groupby(np.array([0, 0, 1, 1, 1])).size()", {"0": 2, "1": 3}),
        ("df.groupby(df.units // 7).size().rename_axis(None)", {"0": 3, "1": 2}),
        ("pd.DataFrame({'n': {3: len(df)}})", [{"index": 3, "n": 5}]),
        ("pd.Series([len(df), 7]).sort_values(ascending=False)", [7, 5]),
        ("(df.units * 2).nlargest(2)", [20, 14]),
        ("pd.Series(list(df.units), index=df.index).nlargest(1)", [10]),
        ("df.groupby('region').size().value_counts().reset_index(drop=True).tail(1)", [1]),
        ("[df.groupby('region').size().value_counts().sum(), df.units[[2, 1]]]", [3, [3, 4]]),
    ],
)
def test_whole_numbers_are_labels_unless_they_number_rows(execute, sales, code, value):
    assert json.loads(execute(f"result = {code}", sales).value) == value


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("result = len(df)\nfor _ in range(250):\n    result = [result]", "nested more than 32"),
        ("result = {}\nresult['a'] = result", "contains itself"),
        ("result = len(df) ** 9999", "308 digits"),
        ("result = {len(df) ** 9999: 1}", "308 digits"),
        ("result = len(df)" + " + 1" * 400, "Split it"),
        (r"raise ValueError('a\ud800\0')", "a\ufffd\ufffd"),
        (r"result = {'\ud800': pd.Series(['\0', len(df)], name='\udfff')}", '{"\ufffd":["\ufffd",5]}'),
        (r"print('a\0', len(df))", "a\ufffd 5"),
        (r"cannot_answer('\ud800')", "\ufffd"),
        (r"assume('\ud800', '\0'); correct_premise('\0'); result = (df.region == 'x\0').sum()", "\ufffd"),
        ("result = '\ud800\0'", "\ufffd\ufffd"),
    ],
    ids=range(11),
)
def test_what_leaves_the_sandbox_can_be_stored(execute, sales, code, words):
    execution = execute(code, sales)
    stored = msgspec.json.encode(execution).decode()
    assert words in f"{execution.error} {execution.value} {stored}" and "u0000" not in stored
