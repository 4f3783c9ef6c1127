"""Questions whose answer is a file, and charts."""

import subprocess
import sys

import pytest

from tests.standin import python

TOTALS = "result = df.groupby('region', as_index=False)['units'].sum()"
QUESTION = 'Sum the units by region. Save them to "out/totals.csv", with the columns "region" and "units".'
WRITE = "\nresult.to_csv('out/totals.csv', index=False)"


def test_a_named_file_is_verified_by_what_it_holds(ask, model, sales):
    model.script(coder=python(TOTALS + WRITE), checker=python(f"{TOTALS}.iloc[::-1]{WRITE}\nresult = 'done'"))
    run = ask(QUESTION, sales)
    assert (run.status, [artifact.name for artifact in run.artifacts]) == ("verified", ["out/totals.csv"])
    model.script(coder=python(TOTALS + WRITE), checker=python(TOTALS + WRITE.replace("result", "result.head(2)")))
    assert ask(QUESTION, sales).status == "unverified"


@pytest.mark.parametrize(
    ("name", "code", "other"),
    [
        ("a.png", "plt.bar(['E', 'W'], df['units'][:2])", "plt.bar(['W', 'E'], df['units'][:2])"),
        ("a.png", "plt.scatter(df['price'], df['units'])", "plt.scatter(df['price'][::-1], df['units'])"),
        ("a.csv", "df.to_csv('a.csv')\nresult = df['units'].sum()", "df.to_csv('a.csv')\nresult = df['units'].prod()"),
    ],
)
def test_labels_and_stated_figures_must_agree_too(ask, model, sales, name, code, other):
    for checker, status in ((code, "verified"), (other, "unverified")):
        model.script(coder=python(code), checker=python(checker))
        assert ask(f"Save it as {name}", sales).status == status


def test_a_course_in_time_keeps_its_dates(ask, model, sales):
    model.script("df['units'].set_axis(pd.date_range('2024-01-01', periods=5, freq='MS')).plot()")
    assert ask("Plot it", sales).charts[0]["series"][0]["x"][:2] == ["2024-01", "2024-02"]


def test_fixed_code_adds_the_saving_that_a_script_left_out(ask, model, sales):
    model.script("result = df.groupby('region')['units'].sum()")
    run = ask(QUESTION, sales)
    assert run.status == "verified" and run.code.endswith("to_csv('out/totals.csv', index=True)")


@pytest.mark.parametrize(
    ("name", "code", "problem"),
    [
        ("a.csv", "df.to_csv('b.csv')", "was not written"),
        ("a.csv", "open('a.csv', 'w').write(''[:len(df)])", "is empty"),
        ("a.csv", "df.head(0).to_csv('a.csv')", "holds no data"),
        ("a.json", "open('a.json', 'w').write(str(df.shape))", "does not open"),
        ("a.png", "open('a.png', 'w').write(df.to_csv())", "does not open"),
        ("a.png", "df.plot()\nplt.close()\nplt.savefig('a.png')", "blank"),
        ("a.xlsx", "df.to_csv('a.xlsx')", "does not open"),
    ],
)
def test_a_file_that_is_missing_empty_broken_or_blank_is_never_verified(ask, model, sales, name, code, problem):
    model.script(code, debugger=python(code))
    run = ask(f"Save the sales as {name}", sales, effort="fast", limits={"max_rounds": 1})
    assert run.status == "unverified" and problem in " ".join(run.reasons) and problem in model.prompts("debugger")[0]


def test_a_chart_comes_with_its_data_by_label(ask, model, sales, tmp_path):
    model.script(
        "result = df.groupby('region')['units'].sum()\nresult.plot()\nresult.plot(ax=plt.subplots()[1], title='地域')"
    )
    run = ask("地域別のグラフ", sales)
    assert run.status == "verified" and [a.name for a in run.artifacts] == ["figure_1.data.csv", "figure_1.png"]
    [data] = tmp_path.glob(f"home/**/{run.artifacts[0].digest}")
    assert (
        data.read_text("utf-8-sig").splitlines()[:2] == ["series,region,y", "units,East,13"]
        and run.charts[0]["title"] == "地域"
    )


def test_scripts_can_have_another_environment(dsstar, model, sales, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "lab"], check=True)
    [packages] = (tmp_path / "lab").glob("lib/*/site-packages")
    (packages / "molecules-1.2.dist-info").mkdir()
    (packages / "molecules-1.2.dist-info/METADATA").write_text("Name: molecules\nVersion: 1.2\n")
    (packages / "molecules.py").write_text("WEIGHT = 2")
    (packages / "native.so").write_bytes(b"built for another processor" * 9)

    def ask(code, **settings):
        model.script(code, debugger=python(code))
        return dsstar("ask", "How heavy?", sales, "--json", "--no-memory", **settings).stdout

    code = "import molecules\nresult = molecules.WEIGHT * len(df)"
    assert '"value": 10' in ask(code, DSSTAR_SCRIPT_PYTHON="lab") and "molecules 1.2" in model.prompts("coder")[0]
    assert '"fault": "environment"' in ask(code)
    unfit = ask("import native", DSSTAR_SCRIPT_PYTHON="lab")
    assert '"fault": "environment"' in unfit and "no working build" in unfit
    assert "DSSTAR_SCRIPT_PYTHON" in ask(code, DSSTAR_SCRIPT_PYTHON="/bin/false")
