"""The examples of the README, the Japanese quick start and docs/python.md, run as they stand."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.app.service.conftest import KEYS, UNITS
from tests.servers import require

ROOT = Path(__file__).parents[4]
FIRST_PAGES = ["README.md", "docs/quickstart.ja.md"]


def blocks(page, language, start=""):
    found = re.findall(rf"```{language}\n({start}.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def beside_the_data(hosted, sales, monkeypatch):
    monkeypatch.chdir(sales.parent)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    hosted.script(UNITS)


def shell(script):
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", FIRST_PAGES)
def test_python(page, capsys):
    exec(*blocks(page, "python"), {})
    assert capsys.readouterr().out == "verified 25\n"


def test_the_python_page(hosted, team, monkeypatch):
    first, served, agent = blocks("docs/python.md", "python")
    hosted.script("result = df.groupby('region')['units'].sum()")
    exec(first, names := {})
    assert names["table"]["units"].tolist() == list(names["again"].value.values()) == [13, 7, 5]
    for name, value in {"DSSTAR_URL": team.url, "DSSTAR_API_KEY": KEYS["alice"], "OPENAI_API_KEY": "none"}.items():
        monkeypatch.setenv(name, value)
    exec(served + agent, names)
    assert (names["result"].value, names["analyst"].name) == (25, "ask_data")


@pytest.mark.parametrize("page", FIRST_PAGES)
def test_http(page, team):
    """The shared server has another port, and wants a key."""
    require(shutil.which("curl"), "curl")
    [command] = blocks(page, "sh", "curl ")
    command = command.replace("http://127.0.0.1:8000", f"--oauth2-bearer {KEYS['alice']} {team.url}")
    assert json.loads(shell(command))["value"] == 25


def test_mcp(sales):
    [settings] = {block for page in FIRST_PAGES for block in blocks(page, "json")}
    server = json.loads(settings.replace("/path/to", str(sales.parent)))["mcpServers"]["dsstar"]

    async def ask():
        async with Client(StdioServerParameters(**server, env=dict(os.environ))) as client:
            return await client.call_tool("ask", {"question": "How many units were sold?"})

    assert asyncio.run(ask()).structured_content["value"] == 25


def test_the_japanese_commands():
    assert len(re.findall("^25$", shell(*blocks(FIRST_PAGES[1], "sh", "dsstar ")), re.MULTILINE)) == 2
