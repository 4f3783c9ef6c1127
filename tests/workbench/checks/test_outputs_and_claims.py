import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.checks.outputs import named_columns, named_outputs
from workbench.text.spreadsheets import sheets_of


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ('Save the result to "pred_results/my fit.h5ad".', ["pred_results/my fit.h5ad"]),
        ("Write the table to out/a.csv and the figure to b.png.", ["out/a.csv", "b.png"]),
        ("結果を集計.csvに保存してください", ["集計.csv"]),
        ("図を「売上のグラフ.png」として出力して", ["売上のグラフ.png"]),
        ("How many stores are in sales.csv?", []),
        ("Which rows of the export are in other.csv", []),
        ("Save the rows in sales.csv as clean.csv", ["clean.csv"]),
        ("Save it to /etc/a.csv, to ../b.csv and to data/c.csv", ["a.csv", "b.csv", "c.csv"]),
        ("How many users create an account in 'mail.com'?", []),
        ("Which rows are late? Clean them and save them to Sales.csv and b.png", ["Sales.csv", "b.png"]),
        ("Save the totals as a CSV file (totals.csv)", ["totals.csv"]),
        ("sales.csvで月別に集計して出力して", []),
    ],
)
def test_named_outputs(question, names):
    assert named_outputs(question, ["sales.csv"]) == names


def test_named_columns():
    assert named_columns('Use the column "x". Save it to "a.csv", with the columns "p" (in %), and "q".') == ["p", "q"]
    assert named_columns('Which rows have the column "x" empty?') == []


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(
        st.sampled_from(["save as ", '"', "/", "..", ".", "a", ".csv", "に保存", " ", "\0", "data"]), max_size=12
    ).map("".join)
)
def test_an_output_stays_in_the_scripts_folder(question):
    assert not any(name.startswith(("/", "data/")) or ".." in name.split("/") for name in named_outputs(question))


JSON = st.recursive(
    st.none() | st.integers() | st.text("ab", max_size=1),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=1), inner, max_size=3),
)


@settings(derandomize=True, max_examples=300)
@given(JSON)
def test_any_result_makes_tables_whose_rows_fit_their_columns(value):
    sheets = sheets_of(value, {})
    assert all(len(row) == len(sheet.columns) for sheet in sheets for row in sheet.rows)
    assert bool(sheets) == (isinstance(value, list | dict) and bool(value))
