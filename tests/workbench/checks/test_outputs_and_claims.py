import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts import reporting
from workbench.checks.claims import unsupported
from workbench.checks.outputs import named_columns, named_outputs
from workbench.text.spreadsheets import Sheet, sheets_of

STORES = [Sheet("", ["store", "sales"], [["S01", 1234.56], ["S02", 98000], ["東京", 7]])]
STORES += [Sheet("", ["", ""], [["2024-01", 50], ["2024-02", 40]]), Sheet("", ["", ""], [[2022, 30], [2023, 20]])]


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


@pytest.mark.parametrize(
    ("claim", "stands"),
    [
        ("S02 has the highest sales, 98,000, and S01 has 1,235.", True),
        ("S02 leads with 98k.", True),
        ("東京が最も低く、7 です。", True),
        ("S02 has the highest sales, 98,000, and 東京 the lowest, 7. S01 sold at least 1,234.56.", True),
        ("S02 has the highest sales, 7, and 東京 the lowest, 98,000.", False),
        ("東京 has the highest sales and S02 the lowest.", False),
        ("S01 sold the most, followed by S02.", False),
        ("東京 sold 7 million.", False),
        ("Sales peaked in February 2024.", False),
        ("2023 was the best year.", False),
        ("2022 was the best year, and sales peaked in January 2024.", True),
        ("S01 sold 98,000.", False),
        ("S01 has 98,000 and S02 has 1,234.56.", False),
        ("S01 has the highest sales.", False),
        ("S02 has 98.8% of sales.", False),
        ("S02 は S01 の数十倍です。", False),
        ("Sales fell from 30 in 2022 to 20 in 2023.", True),
        ("Sales rose from 30 in 2022 to 20 in 2023.", False),
        ("In February 2024, sales increased to 40.", False),
        ("Sales did not rise in 2023.", True),
        ("Sales dropped after 2022.", True),
        ("Sales grew after 2022.", False),
        ("Sales are growing.", False),
        ("Sales fell in 2023 and rose in February 2024.", False),
        ("2023年の売上は減少しました。", True),
        ("2024年2月の売上は増加しました。", False),
        ("S02 sold more than S01.", True),
        ("S01 has higher sales than S02.", False),
        ("S01 sold less than S02, but more than 東京.", True),
        ("東京は S01 より少ないです。", True),
        ("東京は S01 を上回りました。", False),
    ],
)
def test_a_claim_stands_only_on_its_result(claim, stands):
    assert (unsupported(claim, STORES) is None) == stands


def test_a_correlation_keeps_its_sign():
    assert unsupported("Price and units are negatively correlated (0.45).", [], "-0.4512") is None
    assert unsupported("Price and units have a positive correlation of 0.45.", [], "-0.4512")
    assert unsupported("価格と数量には負の相関があります。", [], "0.4512")


def test_a_growth_that_slows_is_still_a_rise():
    growth = [Sheet("", ["year", "growth"], [[2022, 9], [2023, 4]])]
    assert unsupported("Sales rose by 4% in 2023.", growth) is None


@settings(derandomize=True, max_examples=200)
@given(st.text("-[]12,. a。\n#?", max_size=40))
def test_any_reply_gives_claims_and_questions_of_one_line(reply):
    assert all(
        text and "\n" not in text for text in [*reporting.questions(reply), *(c for c, _ in reporting.claims(reply))]
    )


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
