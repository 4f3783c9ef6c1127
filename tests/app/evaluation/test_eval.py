import json

import pytest

from app.evaluation.results import interval
from app.evaluation.scoring import is_right
from app.evaluation.waits import longest_chain
from tests.standin import python

SCRIPTS = {
    "right": "result = df.units.sum()",
    "processing": "result = df.units.max()",
    "formatting": "result = {'units': df.units.sum()}",
    "loading": "result = len(pd.read_csv('elsewhere.csv'))",
    "modelling": "from scipy import stats\nresult = stats.skew(df.units)",
    "environment": "import no_such_library",
}


def by_question(prompt):
    return python(next(code for name, code in SCRIPTS.items() if f"Units, {name}?" in prompt))


@pytest.fixture
def suite(sales, model):
    model.script(coder=by_question, checker=by_question, debugger=by_question)
    tasks = [
        {"id": name, "question": f"Units, {name}?", "files": ["sales.csv"], "type": "number", "answer": "25.00"}
        for name in SCRIPTS
    ]
    (path := sales.with_name("tasks.jsonl")).write_text("\n".join(map(json.dumps, tasks)))
    return path


def test_a_suite_is_scored_resumed_and_compared(dsstar, model, suite):
    results = json.loads(dsstar("eval", suite, "--json", "--out", "a.json", DSSTAR_INPUT_PRICE="2").stdout)
    summary = results["summary"]
    assert {task["id"]: task["stage"] or "right" for task in results["tasks"]} == {name: name for name in SCRIPTS}
    assert (summary["right"], summary["verified"], summary["wrong_among_verified"]) == (1, 4, 0.75)
    assert summary["cost"] == pytest.approx(len(model.requests) * 100 * 2 / 1e6)
    assert results["environment"]["model"] == "stand-in" and not any("25.00" in p for _, p in model.requests)

    model.script("result = df.units.sum()")
    table = dsstar("eval", suite, "--out", "a.json").stdout
    assert model.calls["coder"] == 1 and "33.3%" in table  # only the environment's failure is tried again
    assert dsstar("eval", suite, "--out", "a.json", "--effort", "fast").returncode == 2

    dsstar("eval", suite, "--out", "b.json", "--mode", "direct")
    comparison = json.loads(dsstar("eval", "--compare", "a.json", "b.json", "--json").stdout)
    assert comparison["differences"] == {"mode": ["dsstar", "direct"]}
    assert (comparison["gained"], comparison["lost"]) == (["formatting", "loading", "modelling", "processing"], [])
    assert comparison["p_value"] == 0.125
    assert "4 gained, 0 lost" in dsstar("eval", "--compare", "a.json", "b.json").stdout


@pytest.mark.parametrize(("mode", "calls"), [("direct", {"coder": 6}), ("self-debug", {"coder": 6, "debugger": 2})])
def test_the_baselines_calls(dsstar, model, suite, mode, calls):
    summary = json.loads(dsstar("eval", suite, "--json", "--mode", mode).stdout)["summary"]
    assert (model.calls, summary["verified"], summary["valid_execution_rate"]) == (calls, 0, 0.6667)


def test_waits_and_assumptions_are_counted(dsstar, model, suite):
    script = "assume('The largest order', otherwise=df.units.sum())\nresult = df.units.max()"
    model.script(script, planner=f"Take the largest.\n{python(script)}")
    model.latency = 0.5
    results = json.loads(dsstar("eval", suite, "--json", "--sample", 1).stdout)
    [task], summary = results["tasks"], results["summary"]
    assert (task["waits_to_answer"], task["waits_to_verdict"], task["usage"]["calls"]) == (1, 2, 3)
    assert task["assumptions"] == [{"text": "The largest order", "otherwise": 25}]
    assert (summary["right"], summary["verified"], summary["right_otherwise"], summary["silently_wrong"]) == (
        0,
        1,
        1,
        0,
    )


def test_calls_at_the_same_time_are_one_wait():
    assert longest_chain([(0, 5), (0, 1), (1, 2), (5, 6), (5.5, 7)]) == 3


def test_results_of_the_first_release_are_compared_in_either_language(dsstar, tmp_path):
    task = {"id": "a", "question": "?", "expected": 1, "given": 2, "right": False, "status": "verified", "ran": True}
    task |= {"stage": "processing", "reasons": [], "code": "", "usage": {"calls": 4}, "program": None}
    old = {"version": 1, "setup": {"suite": "s 0", "mode": "dsstar"}, "environment": {"model": "m"}, "tasks": [task]}
    (tmp_path / "old.json").write_text(json.dumps(old))
    summary = json.loads(dsstar("eval", "--compare", "old.json", "old.json", "--json").stdout)["before"]
    assert (summary["silently_wrong"], summary["waits_to_answer"]) == (1, None)
    assert "正答率" in dsstar("eval", "--compare", "old.json", "old.json", LC_ALL="ja_JP.UTF-8").stdout


def test_memory_is_off_unless_asked(dsstar, model, suite):
    for options, remembers in (([], False), (["--memory"], True)):
        model.script("result = df.units.sum()")
        dsstar("eval", suite, *options)
        assert ("verified script" in model.prompts("coder")[-1]) is remembers


def test_a_task_ends_at_the_time_allowed(dsstar, model, suite):
    model.latency = 60
    [task] = json.loads(dsstar("eval", suite, "--json", "--sample", 1, "--seconds", 0.5).stdout)["tasks"]
    assert task["status"] == "failed" and "time limit" in task["reasons"][0]


def test_a_broken_line_is_named(dsstar, suite):
    suite.write_text(suite.read_text() + '\n{"id": "x"}')
    done = dsstar("eval", suite)
    assert done.returncode == 2 and "line 7" in done.stderr and "question" in done.stderr


@pytest.mark.parametrize(
    ("kind", "answer", "right", "wrong"),
    [
        ("boolean", "False", "no", 0),
        ("number", "3.14", 3.149, 3.16),
        ("category", "Blue", ["blue"], "Blues"),
        ("list[number]", "[2, 1]", [1.0, 2], [1, 2, 2]),
        ("list[category]", "[a b, c]", ["c", "A B"], ["c"]),
        ("fields", {"m": "1.50"}, "@m[1.5] @n[2]", "@n[1.5]"),
        ("numeric_approximate", 200, 201.9, 202.1),
    ],
)
def test_what_is_right(kind, answer, right, wrong):
    task = {"type": kind, "answer": answer}
    assert (is_right(task, right), is_right(task, wrong), is_right(task, None)) == (True, False, False)


def test_the_interval_is_wilsons():
    assert interval(8, 10) == [0.4902, 0.9433] and interval(0, 10) == [0, 0.2775]
