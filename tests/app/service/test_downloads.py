"""What is downloaded works where it lands."""

import base64
import io
import re
import subprocess
import sys
from datetime import datetime

import openpyxl
from markdown_it import MarkdownIt

from tests.standin import python


def test_a_report_as_markdown_carries_its_charts_and_its_citations_lead_somewhere(team, alice, sales):
    scripts = {"region": "df.groupby('region')['units'].sum()", "square": "pd.DataFrame({'n': range(100)}) ** 2"}

    def script(prompt):
        return python(
            next(f"result = {code}" for word, code in scripts.items() if word in prompt.rpartition("# Question")[2])
        )

    team.model.script(
        splitter="1. What are the units of each region, see [x](runs/9/run.json)?\n2. What is each square?",
        reviewer="None",
        coder=script,
        checker=script,
        writer="- [1] East sold the most, 13 units.",
    )
    run = alice.upload(sales, to="/v1/reports", query="How is business, in 9 ways?").json()
    page = MarkdownIt().render(alice.get(f"/v1/reports/{run['id']}?format=md").text)
    links, pictures = re.findall(r'href="(.*?)"', page), re.findall(r'src="data:image/png;base64,(.*?)"', page)
    assert links == ["#finding-1", "#finding-2"] and re.findall(r'<a id="(.*?)"', page) == ["finding-1", "finding-2"]
    assert page.count("<img") == len(pictures) == 1 and base64.b64decode(pictures[0]).startswith(b"\x89PNG")
    assert "41 of 100 rows are shown" in page


def test_excel_gets_real_dates(team, alice):
    team.model.script("result = df")
    table = "day,at,code\n2024-03-01,2024-03-01 09:30:00,2024-13-01x\n2024-03-02,2024-03-02 00:00:00,=1+1\n"
    run = alice.ask("Show all rows.", ("days.csv", table)).json()
    page = openpyxl.load_workbook(io.BytesIO(alice.get(f"/v1/runs/{run['id']}/tables/0?format=xlsx").content)).active
    assert list(page.values)[1:] == [
        (datetime(2024, 3, 1), datetime(2024, 3, 1, 9, 30), "2024-13-01x"),
        (datetime(2024, 3, 2), datetime(2024, 3, 2), "=1+1"),
    ]


def test_a_program_runs_beside_its_file_or_says_what_it_needs(team, alice, sales, tmp_path):
    def run_program(folder):
        return subprocess.run(
            [sys.executable, "-I", tmp_path / "program.py"], cwd=folder, capture_output=True, text=True
        )

    def download():
        run = alice.ask("How many units were sold?", sales).json()
        (tmp_path / "program.py").write_text(alice.get(f"/v1/runs/{run['id']}/program").text)

    download()
    assert run_program("/").stdout == "25\n"
    team.model.script("result = int(pd.read_csv('data/sales.csv')['units'].sum())")
    download()
    assert (
        run_program(tmp_path).stderr
        == f"This program needs sales.csv. Put that in {tmp_path}/data, and run it again.\n"
    )
