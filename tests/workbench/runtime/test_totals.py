"""A script that asks for a total row gets it, and no other script does."""

import pyarrow as pa
import pytest

from workbench.runtime.totals import with_totals

TEXT = pa.large_string()
ROWS = pa.table({"line": pa.array(["Bread", "Cake", "Flour"], TEXT), "Sum": [820, 315, 240]})
LABELS = pa.array(["Total", "Net profit"], TEXT)


@pytest.fixture
def path(tmp_path):
    totals = pa.table({"line": LABELS, "Sum": [1135, 895], "_at": [2, 3], "total_row": LABELS})
    with pa.ipc.new_file(tmp_path / "totals", totals.schema) as writer:
        writer.write_table(totals)
    return str(tmp_path / "totals")


@pytest.mark.parametrize(
    ("code", "added"),
    [
        ("df[df.line == 'Net profit']", ["Net profit"]),
        ("df[df.line.str.lower().isin(['total', 'cake'])]", ["Total"]),
        ("df.set_index('line').loc['Net profit', 'Sum']", ["Net profit"]),
        ("df[df.line.str.contains('net', case=False)]", ["Net profit"]),
        ("wanted = 'Total'\ndf[df.line == wanted]", ["Total"]),
        ("def get(x): return df[df.line == x]\nget('Total')", ["Total"]),
        ("sql(\"select * from df where line = 'Total'\")", ["Total"]),
        ("sql(\"select * from df where line ilike 'net%'\")", ["Net profit"]),
        ("df.query('line == \"Total\"')", ["Total"]),
        ("print('Total', df.Sum.sum())\nresult = {'Total': 1}", []),
        ("df[df.line != 'Total'].Sum.sum()", []),
        ("df[~df.line.str.contains('Total')]", []),
        ("sql(\"select * from df where line != 'Total' and line not in ('Net profit')\")", []),
        ("df['Total'] = df.Sum * 2\ndf['Total'].sum()", []),
        ("df.groupby('line').agg(total=('Sum', 'sum'))['total']", []),
        ("df[df.line.str.contains('o')]", []),
    ],
)
def test_the_rows_that_a_script_gets(path, code, added):
    lines = with_totals(ROWS, path, code)["line"].to_pylist()
    assert [line for line in lines if line in LABELS.to_pylist()] == added


def test_all_rows_in_their_order(path):
    table = with_totals(ROWS, path, "", every=True).to_pydict()
    assert (table["Sum"], table["total_row"]) == ([820, 315, 1135, 240, 895], [None, None, "Total", None, "Net profit"])
