"""The graph as the embedded model goes through it, with the stand-in playing that model."""

import pytest

from executors.seams import Seams
from tests.standin import python
from tests.workflows.test_analysis import END, ROUND, START, TOTAL

WRONG = python("result = df['units'].max()")


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(Seams, "small", True)


def test_three_scripts_verify_and_the_path_is_the_same(ask, model, sales):
    model.script(f"# Plan: sum 'units'\n{TOTAL}")
    run = ask("How many units?", sales)
    assert (run.status, run.value, run.plan) == ("verified", 25, ["sum 'units'"])
    assert (model.calls, run.execution_path) == ({"coder": 1, "checker": 2}, START + ROUND + END)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("result = df.groupby('region').units.sum().idxmax().lower()", "East"),
        ("result = df[df['units'] > 9].any()", True),
        ('result = sql("""SELECT max(units) FROM df"""', 10),
    ],
)
def test_its_tics_are_mended(ask, model, sales, code, value):
    model.script(code)
    assert ask("Tell me.", sales, effort="fast").value == value


def test_fast_is_never_verified(ask, model, sales):
    model.script(TOTAL)
    run = ask("How many units?", sales, effort="fast")
    assert (run.status, run.value, run.usage.calls) == ("unverified", 25, 1)


@pytest.mark.parametrize(
    ("checks", "status"), [([python(TOTAL)], "verified"), ([python(TOTAL)] * 2 + [WRONG], "unverified")]
)
def test_a_dissent_brings_a_fourth_script(ask, model, sales, checks, status):
    model.script(coder=WRONG, checker=checks)
    run = ask("How many units?", sales)
    assert (run.status, run.usage.calls) == (status, 4)
    assert run.value == (25 if status == "verified" else 10)


def test_a_fault_counts_against_the_scripts_that_gave_the_same_value(ask, model, sales):
    wrong = python("result = (df.region == 'east').sum()")
    model.script(coder=wrong, debugger=wrong, checker=python("result = sum(r == 'east' for r in df.region)"))
    assert ask("How many rows are east?", sales).status == "unverified"


def test_abbreviations_are_spelt_out_once(ask, model, tmp_path):
    (path := tmp_path / "ward.csv").write_text("ward,BP,HR\na,120,60\nb,130,70\n")
    for calls in (1, 0):
        model.script("result = df.HR.max()", analyzer="BP: Blood Pressure\nHR: Heart Rate (per minute)")
        assert ask("The top pulse?", path).value == 70
        assert model.calls["analyzer"] == calls and "'HR' (heart rate): " in model.prompts("coder")[0]


def test_a_column_that_the_question_names_and_the_data_lacks_is_said(ask, model, sales):
    model.script("result = df['salary'].mean()", coder=python("result = df.price.mean()"))
    run = ask("What is the average salary?", sales)
    assert run.status == "unverified" and run.answer.startswith("The data may not be able to answer")
