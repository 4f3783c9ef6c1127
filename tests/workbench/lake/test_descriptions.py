"""What a model is told of real files, so that it need not look."""

import asyncio

import pandas as pd
import pytest


@pytest.fixture
def told(warm_workspaces, tmp_path):
    def told(files, question="", **options):
        for name, content in files.items():
            if name.endswith(".parquet"):
                content.to_parquet(tmp_path / name)
            else:
                (tmp_path / name).write_text(content if isinstance(content, str) else content.to_csv(index=False))
        lake = asyncio.run(warm_workspaces.open([tmp_path]).source.lake())
        return lake.describe(question, tokens=2500, memory_bytes=2**30, **options).text

    return told


TOWNS = pd.DataFrame([(f"S{state}", f"Town {n}", n * 7) for state in range(4) for n in range(10)])
TOWNS.columns = ["state", "town", "people"]


def test_what_identifies_a_row(told):
    assert told({"towns.csv": TOWNS}).startswith("df: 40 rows, one per 'state' + 'town',")
    assert told({"towns.csv": pd.concat([TOWNS, TOWNS[:3]])}).startswith("df: 43 rows, 3 of them exact repeats,")


def test_a_small_table_is_shown_whole_but_not_tersely_or_without_values(told):
    files = {"rates.csv": "plan,fee\nbasic,1.5\nplus,\npro,20\nteam,7\n"}
    lines = ["'plan': text, row by row 'basic', 'plus', 'pro', 'team'", "'fee': number, row by row 1.5, None, 20, 7"]
    assert told(files).splitlines()[1:] == lines
    assert told(files, values=False).splitlines()[1:] == ["'plan': text", "'fee': number, 1 missing"]
    assert told(files, terse=True).splitlines() == [
        "df: 4 rows",
        "'plan': text, one of 'basic', 'plus', 'pro', 'team'",
        "'fee': number, 1 missing, 1.5 to 20",
    ]


def test_marks_and_empty_lists_are_counted(told):
    wind = ["calm"] * 9 + [f"{n} to {n + 1}" for n in range(31)]
    text = told({"days.parquet": TOWNS.assign(wind=wind, tags=[["a", "b"], []] * 20)})
    assert "'calm' in 9 rows" in text
    assert "'tags': list of text (each cell is a numpy array), 20 empty" in text


def test_doubts_are_told_and_harmless_conversions_are_not(told):
    text = told({"days.csv": 'day,amount\n01/02/2024,"1,200.50"\n03/04/2024,"2,300.25"\n'})
    assert "Doubts: Ambiguous dates" in text
    assert "Thousands" not in text


def test_joins_are_found_by_values_and_not_by_names_alone(told):
    numbers = range(40)
    orders = {
        "id": numbers,
        "CustomerID": [n % 20 + 1 for n in numbers],
        "ship_to": ["no", "pe", "ml", "zz"] * 10,
        "batch_code": [f"A{n}" for n in numbers],
        "units": [n % 9 + 1 for n in numbers],
    }
    files = {
        "orders.csv": pd.DataFrame(orders),
        "customers.csv": pd.DataFrame({"id": range(1, 31), "batch_code": [f"B{n}" for n in range(30)]}),
        "lands.csv": "iso,size\nNO,3.5\nPE,12.8\nML,12.4\nFR,6.4\n",
    }
    assert sorted(told(files).partition("Likely join keys:\n")[2].splitlines()) == [
        "\"orders\"['CustomerID'] (100% of its values match) = \"customers\"['id'] (unique)",
        "\"orders\"['ship_to'] (75% of its values match) = \"lands\"['iso'] (unique)",
    ]


def test_a_group_tells_its_titles_its_name_in_sql_and_what_its_parts_lack(told):
    rows = TOWNS.to_csv(index=False)
    files = {"t_1.csv": f"Spring count\n\n{rows}", "t_2.csv": f"Autumn count\n\n{rows}A,B,1\n", "t_3.csv": "a,b\n1,2\n"}
    text = told(files)
    assert "* stands for 1 (Spring count), 2 (Autumn count)." in text
    assert "sql('… FROM \"t_*\"')" in text
    assert 'Not in it, but may belong: load("t_3")' in text


def test_a_file_that_the_readme_names_is_missed(told):
    text = told({"towns.csv": TOWNS, "README.md": "# Data\nSee towns.csv and `rivers.csv`, then save *.csv files."})
    assert "It names files that are not here: rivers.csv\n" in text


def test_a_wide_table_has_in_full_only_the_columns_near_the_question(told):
    wide = TOWNS.assign(**{f"{first}{second}_rate": 1.5 for first in "abcdefgh" for second in "abcdefgh"}, rainfall=2.5)
    text = told({"wide.csv": wide}, "How much rainfall?")
    assert "'rainfall': number, always 2.5" in text
    assert ("'hh_rate'" in text, "'hh_rate':" in text) == (True, False)
