"""The graph as the embedded model goes through it, with the stand-in playing that model."""

import pytest
from agent_framework import chat_middleware

from app.models.hosted import HostedModel
from executors.small.strategy import Small
from tests.standin import python
from tests.workflows.test_analysis import END, ROUND, START, TOTAL
from workflows import wiring

WRONG = python("result = df['units'].max()")


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(wiring, "Hosted", Small)


@pytest.fixture
def doubting(monkeypatch):
    """Gives each line of a reply the doubt that it names, as in `# 0.5`."""
    middleware = HostedModel.middleware

    @chat_middleware
    async def with_doubts(context, call_next):
        await call_next()
        [message], pieces = context.result.messages, []
        for line in message.text.splitlines(keepends=True):
            pieces += [[line[:2], 0], [line[2:], float(line.partition("# ")[2] or 0)]]
        message.additional_properties["surprises"] = pieces

    monkeypatch.setattr(HostedModel, "middleware", lambda self, role: [with_doubts, *middleware(self, role)])


@pytest.mark.parametrize(
    ("doubt", "status", "calls"), [(0.5, "verified", 2), (1.5, "verified", 3), (3, "unverified", 2)]
)
def test_agreement_counts_as_far_as_the_model_was_sure(ask, model, sales, doubting, doubt, status, calls):
    model.script(f"# 30\n{TOTAL}  # {doubt}")
    run = ask("How many units?", sales)
    assert (run.status, run.value, run.usage.calls) == (status, 25, calls)
    assert any("unsure" in reason for reason in run.reasons) == (status == "unverified")


def test_of_two_answers_the_surer_is_given_and_both_are_shown(ask, model, sales, doubting):
    model.script(coder=python("result = df['units'].max()  # 4"), checker=python(f"{TOTAL}  # 0.1"))
    run = ask("How many units?", sales)
    assert (run.status, run.value, run.usage.calls) == ("verified", 25, 3)
    model.script(coder=python("result = df['units'].max()  # 9"), checker=python(f"{TOTAL}  # 1.2"))
    run = ask("How many units?", sales)
    assert (run.status, run.value) == ("unverified", 25) and "10" in run.answer


def test_doubt_in_a_longer_script_does_not_count(ask, model, sales, doubting):
    model.script("result = {'units': df.units.sum(), 'rows': len(df)}  # 9")
    run = ask("How many units? How many rows?", sales)
    assert (run.status, run.usage.calls) == ("verified", 3)


def test_three_scripts_verify_and_the_path_is_the_same(ask, model, sales):
    model.script(f"# Plan: sum 'units'\n{TOTAL}")
    run = ask("How many units?", sales)
    assert (run.status, run.value, run.plan) == ("verified", 25, ["sum 'units'"])
    assert (model.calls, run.execution_path) == ({"coder": 1, "checker": 2}, START + ROUND + END)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("result = df.groupby('region').units.sum().idxmax().lower()", "East"),
        ("result = df.groupby('region').units.sum().idxmax().name", "East"),
        ("result = df[df['units'] > 9].any()", True),
        ('result = sql("""SELECT max(units) FROM df"""', 10),
        ("result = sql(\"\"\"SELECT SUM('units') FROM df WHERE 'region' = 'East' AND price < 2\"\"\"", 10),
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
    run = ask("How many units?\nCount them all.", sales)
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
    other = python("result = df.price.mean()")
    model.script("result = df['salary'].mean()", coder=other, debugger=other)
    run = ask("What is the average salary?", sales)
    assert run.status == "unverified" and run.answer.startswith("The data may not be able to answer")


def test_a_part_of_the_main_table_does_not_replace_it(ask, model, sales):
    table = "result = df.groupby('region', as_index=False).agg(units=('units', 'sum'), mean=('price', 'mean'))"
    model.script(table, checker=python(f"{table}[['region', 'units']]"))
    assert list(ask("Show units and mean price.", sales).value[0]) == ["region", "units", "mean"]


def test_the_first_answer_comes_before_any_check_starts(ask, model, sales):
    model.script(TOTAL)
    trace = ask("How many units?", sales).trace
    first = next(place for place, event in enumerate(trace) if event.output.get("answer") == "25")
    assert {event.attempt for event in trace[:first]} == {"main"} and model.tools["coder"] == model.tools[
        "checker"
    ] == []
