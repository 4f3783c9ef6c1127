import asyncio
import json
import subprocess
import sys

import pytest

from app.runs.memory import Memory
from app.store.ids import new_id
from executors.record import Question, Run
from workbench.errors import InputError
from workbench.limits import Limits


@pytest.fixture
def lake(warm_workspaces, sales):
    return lambda: asyncio.run(warm_workspaces.open([sales]).source.lake())


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path / "memory", Limits(remembered_scripts=5, max_knowledge_chars=60, max_notes=3))


def remember(memory, lake, *queries, status="verified"):
    for query in queries:
        memory.remember(
            Run(id=new_id(), query=query, status=status, code="…", tables=["sales"], files=["sales.csv"]), lake
        )


def recalled(memory, lake, query):
    return [each.query for each in memory.recall(Question(query=query), lake)[0].remembered]


def test_at_most_two_related_verified_scripts_are_recalled(memory, lake):
    read = lake()
    remember(memory, read, "Revenue by region?", "Total revenue by product?", "Revenue in May?", "地域別の売上高は？")
    remember(memory, read, "Total revenue by region?", status="unverified")
    assert recalled(memory, read, "What is the total revenue by region?") == [
        "Revenue by region?",
        "Total revenue by product?",
    ]
    assert recalled(memory, read, "売上高が最も高い地域は？") == ["地域別の売上高は？"]
    assert recalled(memory, read, "How many rows are there?") == []


@pytest.mark.parametrize(
    ("table", "fits"),
    [
        ("region,product,units,price,new\nEast,Pen,1,1.5,x\n", True),
        ("region,product,count,price\nEast,Pen,1,1.5\n", False),
        ("region,product,units,price\nEast,Pen,many,1.5\n", False),
    ],
)
def test_a_script_is_recalled_only_while_its_table_has_its_columns(memory, lake, sales, table, fits):
    remember(memory, lake(), "Units by region?")
    sales.write_text(table)
    assert bool(recalled(memory, lake(), "Units by region?")) == fits


def test_only_the_latest_scripts_stay_and_every_note(memory, lake):
    memory.add_note("A rule.")
    remember(memory, lake(), *"abcdefe")
    assert [entry.text for entry in memory.entries()] == ["A rule.", *"bcdfe"]


def test_notes_join_the_knowledge_and_the_nearest_win_when_it_is_full(memory, lake):
    for note in ("Pads are sold only in the North.", "Revenue is units times price.", "Revenue is units times price."):
        memory.add_note(note)
    question, said = memory.recall(Question(query="What is the revenue?", knowledge="Use yen."), lake())
    assert (question.knowledge, len(said), len(memory.entries())) == ("Use yen.\n\nRevenue is units times price.", 1, 2)
    with pytest.raises(InputError, match="empty"):
        memory.add_note(" ")


def test_the_commands_know_a_data_set_by_its_resolved_paths(dsstar, sales, tmp_path, model, environment):
    (tmp_path / "link.csv").symlink_to(sales)
    note = dsstar("memory", "add", "返品は数えない。", "link.csv").stdout.strip()
    model.script("result = int(df['units'].sum())")
    command = [
        sys.executable,
        "-P",
        "-X",
        "importtime",
        "-m",
        "app.cli.main",
        "ask",
        "販売数の合計は？",
        sales,
        "--json",
    ]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout)["notes"] == [f"メモリ: メモ {note} を使いました: 返品は数えない。"]
    assert not {"dbos", "sqlalchemy", "fastapi"} & {
        line.rpartition("|")[2].strip() for line in done.stderr.splitlines()
    }
    left = json.loads(dsstar("memory", "delete", note, "sales.csv", "--json").stdout)["items"]
    assert [(entry["kind"], entry["text"]) for entry in left] == [("script", "販売数の合計は？")]
    assert dsstar("memory", "delete", note, "sales.csv").returncode == 2
    assert dsstar("memory", "add", "A rule.", "missing.csv").returncode == 2
