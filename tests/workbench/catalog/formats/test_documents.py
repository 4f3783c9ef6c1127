import io
import zipfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.catalog.formats.spans import Span, spanned_grid
from workbench.limits import Limits

FEES = [{"Plan": "Basic", "Fee": 10}, {"Plan": "Pro", "Fee": 25}]


def text(file):
    return Path(file.text_path).read_text()


def test_html_gives_data_tables_and_text(read, rows):
    file = read(
        "page.html",
        """<script>var hidden</script><table><tr><td><h2>Prices</h2><p>Net of <b>tax</b>.</p>
        <table><caption>Per month</caption><tr><th>Plan<th>Fee
        <tr><td>Basic<td><span style="display: none">0010</span>10<sup><a href="#n1">1</a></sup>
        <tr><td>Pro<td>25</table></td><td>side</td></tr><tr><td>foot</td></tr></table>""",
    )
    assert rows(file) == {"1": FEES}
    assert file.tables[0].context == ["Per month", "Prices"]
    assert text(file).startswith("## Prices\nNet of tax.\n[table 1] Per month\nPlan | Fee\nBasic | 10\n")


def test_html_spans(read, rows):
    file = read(
        "page.html",
        """<table><tr><th rowspan=2>Region<th rowspan=2>Shop<th colspan=2>Sales<tr><th>Spring<th>Autumn
        <tr><td rowspan=2>North<td>A<td>1<td>2<tr><td>B<td>3<td>4<tr><td>South<td>C<td>5<td>6</table>""",
    )
    [table] = rows(file).values()
    assert [list(row.values()) for row in table] == [["North", "A", 1, 2], ["North", "B", 3, 4], ["South", "C", 5, 6]]
    assert list(table[0]) == ["Region", "Shop", "Sales Spring", "Sales Autumn"]


def test_html_that_would_explode_or_be_cut_short_is_refused(read_all):
    spans = "<table><tr>" + "<td rowspan=9999 colspan=1000>x" * 50 + "<tr><td>y" * 9999
    files = read_all({"spans.html": spans, "deep.html": "<div>" * 5000 + "end"})
    assert "DSSTAR_MAX_SPANNED_CELLS" in files["spans.html"].error
    assert "cannot be parsed" in files["deep.html"].error


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), max_size=4), max_size=5))
def test_every_cell_keeps_its_row_and_order_whatever_the_spans(sizes):
    cells = [[Span(f"{top}-{left}", *size) for left, size in enumerate(row)] for top, row in enumerate(sizes)]
    grid = spanned_grid(cells, "", [], Limits())
    assert [[cell for cell in row if cell] for row in grid.rows] == [[cell.text for cell in row] for row in cells]


def test_markdown_stays_whole_and_gives_its_tables(read, rows):
    source = (
        "# Fees\n\n| Plan | Fee |\n|---|--:|\n| **Basic** | 10 |\n| Pro | 25 |\n\n```\n| a | b |\n|-|-|\n|1|2|\n```"
    )
    file = read("rules.md", source)
    assert (rows(file), text(file)) == ({"1": FEES}, source)


def test_word(read_all, rows):
    def paragraph(words):
        return f"<w:p><w:r><w:t>{words}</w:t></w:r></w:p>"

    lines = (["Plan", "Fee"], ["Basic", 10], ["Pro", 25])
    table = "".join(f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in line)}</w:tr>" for line in lines)
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body>{paragraph('料金の規定')}<w:tbl>{table}</w:tbl></w:body></w:document>",
        )
    files = read_all({"rules.docx": package.getvalue(), "fake.docx": "words"})
    assert rows(files["rules.docx"]) == {"1": FEES}
    assert text(files["rules.docx"]).startswith("料金の規定\n")
    assert "not a Word document" in files["fake.docx"].error


def test_text_is_a_document_unless_it_is_a_table(read_all, rows):
    files = read_all(
        {
            "memo.txt": "売上は税抜きの金額です。\r\n返品は除きます。".encode("cp932"),
            "letter.txt": "Hello, Ann.\nThanks, and goodbye.\nYours, Bob\n",
            "export.txt": "Plan\tFee\r\nBasic\t10\r\nPro\t25\r\n".encode("utf-16"),
            "model.xyz": b"\0\1",
        }
    )
    assert text(files["memo.txt"]) == "売上は税抜きの金額です。\n返品は除きます。"
    assert rows(files["letter.txt"]) == {}
    assert rows(files["export.txt"]) == {None: FEES}
    assert (files["model.xyz"].kind, files["model.xyz"].error) == ("unknown", None)


def test_logs_become_tables(read_all, rows):
    files = read_all(
        {
            "app.log": "2024-03-01 10:00:00,120 INFO an ERROR was expected\n"
            "2024-03-01 10:00:01,500 - db.pool - ERROR - lost\n  at line 3\n2024-03-01 10:00:02,000 done\n",
            "jobs.txt": "2024-03-01 10:00:00,120 INFO started\n" * 5,
            "web.log": '10.0.0.1 - - [01/Mar/2024:10:00:00 +0000] "GET /a?b=1 HTTP/1.1" 404 12 "-" "curl, 8"\n' * 2,
        }
    )
    entries = rows(files["app.log"])[None]
    assert [(entry["source"], entry["level"], entry["message"]) for entry in entries] == [
        (None, "INFO", "an ERROR was expected"),
        ("db.pool", "ERROR", "lost\n  at line 3"),
        (None, None, "done"),
    ]
    assert [entry["level"] for entry in rows(files["jobs.txt"])[None]] == ["INFO"] * 5
    assert entries[1]["time"].microsecond == 500_000
    assert [(hit["path"], hit["status"]) for hit in rows(files["web.log"])[None]] == [("/a?b=1", 404)] * 2


def test_a_log_line_in_another_layout_is_a_doubt_but_a_stack_trace_is_not(read):
    log = "2024-03-14 09:00:00 ERROR failed\n" * 4 + "Traceback (most recent call last):\n  at 09:00:00\n"
    assert read("a.log", log + "\x1b[31m2024-03-14 09:00:00 ERROR\x1b[0m again\n").doubts == []
    assert "line 7." in read("b.log", log + "14/03/2024 09:00:01 ERROR failed\n").doubts[0]


def test_a_hidden_row_of_a_page_is_a_doubt(read):
    page = "<table><tr><th>k<th>n<tr><td>a<td>1<tr style='display: none'><td>b<td>900</table>"
    assert "row 3." in read("a.html", page).doubts[0]
