"""`ask`, `describe` and `doctor`, as real processes."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from examples import retail
from tests.workflows.test_analysis import END, ROUND, START, TOTAL


def test_ask_shows_each_step_then_the_answer_plan_and_path(dsstar, model, sales):
    model.script(TOTAL, planner="Sum the units.\x1b[2J")
    done = dsstar("ask", "How many units?", sales)
    path = "\n".join(f"{n:>3}. {node}" for n, node in enumerate(START + ROUND + END, 1))
    assert done.stdout == f"25\n\nStatus: verified\n\nPlan:\n  1. Sum the units.�[2J\n\nExecution path:\n{path}\n"
    assert done.returncode == 0 and "[coder]" in done.stderr and "\x1b" not in done.stderr


def test_the_example_in_japanese(dsstar, model, tmp_path):
    (table := retail.transactions()).to_csv(tmp_path / "retail.csv", index=False)
    model.script("s = df.groupby('category').total_amount.sum()\nresult = {'総売上高': s, '一位': s.idxmax()}")
    run = json.loads(dsstar("ask", retail.QUESTION, "retail.csv", "--json").stdout)
    totals = table.groupby("category").total_amount.sum().to_dict()
    assert (len(table), len(totals), run["status"]) == (50_000, 8, "verified")
    assert run["value"] == {"総売上高": pytest.approx(totals), "一位": "Electronics"}


def test_out_gets_the_run_and_its_files_and_knowledge_reaches_the_model(dsstar, model, sales, tmp_path):
    (tmp_path / "terms.md").write_bytes("数量とは units のことです。".encode("cp932"))
    model.script("df.head(1).to_csv('first.csv', index=False)\n" + TOTAL, verifier="No")
    done = dsstar("ask", "Units?", sales, "--out", "out", "--knowledge", "terms.md", DSSTAR_MAX_ROUNDS="1")
    assert done.returncode == 3 and "数量とは units" in model.prompts("planner")[0]
    assert (tmp_path / "out/first.csv").read_text() == "region,product,units,price\nEast,Pen,10,1.5\n"
    assert json.loads((tmp_path / "out/run.json").read_text())["value"] == 25


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["Units?", "nowhere.csv"], {}, "nowhere.csv"),
        (["  ", "sales.csv"], {}, "question is empty"),
        (["Units?", "sales.csv", "--knowledge", "nowhere.md"], {}, "nowhere.md"),
        (["Units?", "sales.csv"], {"DSSTAR_MAX_ROUNDS": "many"}, "DSSTAR_MAX_ROUNDS"),
        (["Units?", "sales.csv"], {"AZURE_OPENAI_MODEL": "other"}, "Both"),
        (["Units?", "sales.csv"], {"OPENAI_API_KEY": "wrong"}, "OPENAI_API_KEY"),
    ],
)
def test_bad_input_or_settings_is_exit_2_with_the_cause(dsstar, model, sales, arguments, settings, cause):
    model.script(planner=401)
    done = dsstar("ask", *arguments, "--json", **settings)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr
    assert cause in json.dumps(json.loads(done.stdout))


def test_a_model_that_hangs_is_exit_1(dsstar, model, sales):
    model.latency = 60
    done = dsstar("ask", "Units?", sales, DSSTAR_MODEL_TIMEOUT="0.5")
    assert done.returncode == 1 and "DSSTAR_MODEL_TIMEOUT" in done.stderr


def test_a_run_says_when_the_sandbox_is_off_and_ignores_the_users_own_modules(dsstar, model, sales, tmp_path):
    for name in ("pandas.py", "workbench.py"):
        (tmp_path / name).write_text("raise SystemExit('imported')")
    model.script(TOTAL)
    run = json.loads(dsstar("ask", "Units?", sales, "--json", DSSTAR_SANDBOX="off").stdout)
    assert run["value"] == 25 and "DSSTAR_SANDBOX=off" in run["notes"][0]


def test_describe_exports_clean_tables_and_never_over_an_input(dsstar, sales, tmp_path):
    pd.read_csv(sales).head(2).to_parquet(tmp_path / "sales.parquet")
    before = (tmp_path / "sales.parquet").read_bytes()
    files = json.loads(dsstar("describe", sales, "sales.parquet", "--json", "--export", ".").stdout)["files"]
    [table] = files[0]["tables"]
    assert [(c["name"], c["type"], c["nulls"]) for c in table["columns"][1:3]] == [
        ("product", "text", 0),
        ("units", "number", 0),
    ]
    assert pd.read_parquet(table["export"]).equals(pd.read_csv(sales))
    assert (tmp_path / "sales.parquet").read_bytes() == before


def test_describe_prompt_is_what_the_model_is_told(dsstar, model, sales):
    model.script(TOTAL)
    dsstar("ask", "Units?", sales)
    told = dsstar("describe", sales, "--prompt").stdout
    assert "'East'" in told and told.strip() in model.prompts("planner")[0]
    assert "East" not in dsstar("describe", sales, "--prompt", DSSTAR_SHOW_VALUES="false").stdout


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["--help"], ["pydantic", "asyncio"]),
        (["describe", "sales.csv"], ["agent_framework", "pandas", "pyarrow", "dbos"]),
    ],
)
def test_light_commands_import_nothing_heavy(environment, sales, arguments, unloaded):
    command = [sys.executable, "-X", "importtime", "-m", "app.cli.main", *arguments]
    done = subprocess.run(command, env=environment, cwd=sales.parent, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported and imported.isdisjoint(unloaded)


def test_doctor_tries_each_part_and_names_the_one_that_fails(dsstar, model):
    model.script(doctor=401)
    done = dsstar("doctor", "--json", OPENAI_API_KEY="wrong")
    checks = {check["name"]: check["passed"] for check in json.loads(done.stdout)["checks"]}
    assert checks == {"model": False, "sandbox": True, "libraries": True, "fonts": True, "store": True}
    assert done.returncode == 1 and "OPENAI_API_KEY" in done.stdout
