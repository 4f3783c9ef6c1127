"""The package where its users run it: in a notebook, and on a machine that cannot run the engine."""

import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
from lxml import html
from nbclient import NotebookClient
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.app.service.conftest import KEYS

ROOT = Path(__file__).parents[4]
MARKUP = "<img src=x onerror=alert(1)> $1 and $2"
CHART = f"""\
assume("{MARKUP} is a region.", otherwise=0)
result = df.groupby("region")["units"].sum()
result.plot.bar(title="Units", xlabel="Region", ylabel="Units").set_xticks([])  # </pre><b>"""
AS_ON_WINDOWS = """\
import asyncio, json, socket, subprocess, sys, pandas, dsstar
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", *json.loads(sys.argv[2])]))
print(dsstar.Client(sys.argv[1]).ask("How many units?", pandas.read_csv("sales.csv")).value)
from dsstar.__main__ import main
sys.argv[1:] = ["ask", "How many units?", "sales.csv", "--server", sys.argv[1], "--out", "out", "--save", "a.yaml"]
assert main() == 0
import dsstar.engine
sys.platform = "win32"
sys.argv[1:] = ["describe", "sales.csv"]
assert main() == 2
dsstar.describe("sales.csv")
"""


def test_a_notebook_shows_progress_and_draws_the_result_with_text_as_text(hosted, tmp_path):
    hosted.script(CHART)
    cells = [
        f"import dsstar, pandas\nsales = pandas.DataFrame({{'region': ['East', '{MARKUP}'], 'units': [3, 4]}})",
        "dsstar.ask('Chart the units by region.', sales, effort='fast')",
        "print((await dsstar.describe_async(sales))['files'][0]['tables'][0]['rows'])",
    ]
    book, messages = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), []

    class Watching(NotebookClient):
        def process_message(self, message, cell, place):
            messages.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, cell, place)

    Watching(book, kernel_name="python3", resources={"metadata": {"path": tmp_path}}).execute()
    assert any(text.startswith("dsstar: ") and "being checked" in text for text in messages)
    drawn = html.fromstring(book.cells[1].outputs[-1]["data"]["text/html"])
    assert [cell.text for cell in drawn.iter("td")] == [MARKUP, "4", "East", "3"]
    assert [picture.get("src")[:22] for picture in drawn.iter("img")] == ["data:image/png;base64,"]
    assert drawn.find(".//span").text == "verified"
    assert drawn.find(".//details/pre").text == CHART
    assert drawn.find(".//li").text == f"{MARKUP} is a region. (otherwise: 0)"
    assert book.cells[2].outputs[0]["text"] == "2\n"


def test_the_client_needs_only_what_is_installed_on_windows_and_macos(team, environment, sales):
    required = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    left_out = {each.name for each in required if each.marker and not each.marker.evaluate({"sys_platform": "win32"})}
    left_out -= {"numpy"}  # pandas brings it
    by_module = packages_distributions()
    absent = [module for module, names in by_module.items() if left_out & set(map(canonicalize_name, names))]
    assert {"xgboost", "dbos"} <= set(absent)
    command = [sys.executable, "-c", AS_ON_WINDOWS, team.url, json.dumps(absent)]
    environment["DSSTAR_API_KEY"] = KEYS["alice"]
    done = subprocess.run(command, env=environment, cwd=sales.parent, capture_output=True, text=True)
    assert re.match(r"25\n25\n\nStatus: verified", done.stdout), done.stderr
    assert "Or use a server: `dsstar ask" in done.stderr
    assert "SettingsError: The engine's sandbox needs Linux" in done.stderr.splitlines()[-1]
