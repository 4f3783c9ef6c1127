"""What `ask --out` writes runs without dsstar, and gives the same value."""

import json
import subprocess
import sys

import nbclient
import nbformat
import pytest

# Any import of one of our packages fails.
WITHOUT_US = "import runpy, sys; sys.modules.update(dict.fromkeys(['app', 'workbench', 'executors', 'prompts']))"
WITHOUT_US += "; runpy.run_path('program.py')"
REPORT = (
    '売上報告\n\n地域,売上,日付\n東,"1,200円",2024/1/5\n西,▲300円,2024/2/6\n北,50円,2024/2/7\n合計,950円,\n'.encode(
        "cp932"
    )
)


def run_program(folder):
    return subprocess.run([sys.executable, "-I", "-c", WITHOUT_US], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("content", "code", "value", "plainly"),
    [
        (b"day;n\n13.01.2024;1,5\n02.03.2024;2\n", "result = df.loc[df['day'].dt.month == 3, 'n'].sum()", 2.0, True),
        (b"Title\n\ncode,n\n007,1\n008,2\n", """result = sql("SELECT max(code) FROM df").iloc[0, 0]""", "008", True),
        (REPORT, "load('t.csv').query('日付.dt.month == 2')['売上'].sum()", -250, False),
    ],
)
def test_the_program_needs_nothing_of_ours(dsstar, model, tmp_path, content, code, value, plainly):
    (tmp_path / "t.csv").write_bytes(content)
    model.script(code)
    assert (
        json.loads(dsstar("ask", "coding: nonsense\nWhat is it?", "t.csv", "--out", "out", "--json").stdout)["value"]
        == value
    )
    done = run_program(tmp_path / "out")
    assert done.stdout == f"{value}\n", done.stderr
    assert ("pd.read_csv" in (tmp_path / "out/program.py").read_text()) == plainly
    if not plainly:  # it carries the clean table, so it must not pass that off as another file's
        (tmp_path / "out/data/t.csv").write_bytes(content.replace(b"300", b"400"))
        assert "has changed" in run_program(tmp_path / "out").stderr


def test_the_notebook_runs_from_top_to_bottom_and_a_follow_up_has_its_parent(dsstar, model, sales, tmp_path):
    model.script("result = df.groupby('region')['units'].sum().to_dict()")
    dsstar("ask", "Units by region?", sales, "--out", "first")
    model.script("totals = df.groupby('region')['units'].sum()\ntotals.plot.bar()\nresult = totals.to_dict()")
    run = json.loads(dsstar("ask", "as a <b>chart</b>", sales, "--parent", "first", "--out", "out", "--json").stdout)
    assert run["earlier"] == ["Units by region?"] and len(run["plan"]) == 2

    book = nbformat.read(tmp_path / "out/notebook.ipynb", 4)
    nbformat.validate(book)
    nbclient.execute(book, cwd=tmp_path / "out")
    assert book.cells[-1].outputs[0].data["text/plain"] == str(run["value"]) and "<b>" not in book.cells[0].source
    assert any("image/png" in output.get("data", {}) for output in book.cells[-2].outputs)
    (tmp_path / "out/figure_1.png").unlink()
    assert run_program(tmp_path / "out").returncode == 0 and (tmp_path / "out/figure_1.png").exists()


def test_no_file_of_the_user_is_replaced_or_doubled(dsstar, model, sales, tmp_path):
    model.script("result = len(df)")
    (tmp_path / "out/data").mkdir(parents=True)
    (tmp_path / "out/data/sales.csv").write_text("mine")
    assert "was not copied" in dsstar("ask", "How many rows?", sales, "--out", "out").stdout
    assert (tmp_path / "out/data/sales.csv").read_text() == "mine"
    before = sales.read_text()
    model.script("result = df.head(2)")
    dsstar("ask", "Save the first rows as sales.csv", "sales.csv", "--out", ".")
    assert sales.read_text() == before and len((tmp_path / "sales.new.csv").read_text().splitlines()) == 3
    model.script("result = len(df)")
    (tmp_path / "lake").mkdir()
    sales.rename(tmp_path / "lake/sales.csv")
    dsstar("ask", "How many rows?", "lake", "--out", "lake/out")
    assert not (tmp_path / "lake/out/data").exists()
