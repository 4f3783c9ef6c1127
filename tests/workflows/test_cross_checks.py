"""Efforts `standard` and `thorough`: independent scripts, and what becomes of their disagreements."""

import threading

import openpyxl

from tests.standin import python
from tests.workflows.test_analysis import END, ROUND, START, TOTAL

IN_SQL = python("result = sql('SELECT sum(units) AS total FROM sales')")
WRONG = python("result = df['units'].max()")


def test_standard_is_the_default_and_takes_four_calls(ask, model, sales):
    model.script(TOTAL, planner="A secret plan.", checker=IN_SQL)
    run = ask("How many units?", sales, remembered=[{"query": "Earlier?", "code": "earlier = 1"}])
    assert (run.status, run.effort, run.value, run.usage.calls) == ("verified", "standard", 25, 4)
    assert run.execution_path == START + ROUND + END
    assert {event.attempt for event in run.trace} == {"main", "check1", "panel"}
    [prompt] = model.prompts("checker")
    assert not any(seen in prompt for seen in ("secret plan", TOTAL, "earlier = 1"))
    assert "earlier = 1" in model.prompts("coder")[0]


def test_the_second_script_is_written_while_the_first_is(ask, model, sales):
    both = threading.Barrier(2, timeout=20)
    model.script(coder=lambda _: (both.wait(), python(TOTAL))[1], checker=lambda _: (both.wait(), IN_SQL)[1])
    assert ask("How many units?", sales, limits={"model_retries": 0}).status == "verified"


def test_a_disagreement_that_stays_shows_both_answers(ask, model, sales):
    model.script(TOTAL, checker=WRONG, examiner="It can be read both ways.\nVerdict: neither")
    run = ask("How many units?", sales)
    assert (run.status, run.value, model.calls["examiner"]) == ("unverified", 25, 1)
    assert run.answer == "25\n\nAnother script gave a different answer:\n10"
    assert run.reasons == ["Independent scripts disagree. Another gave: 10 (It can be read both ways.)"]


def test_a_majority_is_not_enough_without_the_examiner(ask, model, sales):
    model.script(TOTAL, checker=[WRONG, IN_SQL])
    assert ask("How many units?", sales).status == "unverified"


def test_a_faulty_check_is_overruled(ask, model, sales):
    model.script(TOTAL, checker=[WRONG, IN_SQL], examiner="B takes the largest.\nVerdict: A")
    run = ask("How many units?", sales)
    assert (run.status, run.value) == ("verified", 25) and "overruled: 10" in run.notes[-1]


def test_a_faulty_main_script_is_replaced(ask, model, sales):
    model.script(coder=WRONG, checker=[python(TOTAL), IN_SQL], examiner="A takes the largest.\nVerdict: B")
    run = ask("How many units?", sales)
    assert (run.status, run.value, run.code) == ("verified", 25, TOTAL)


def test_a_broken_check_is_repaired_in_its_own_branch(ask, model, sales):
    model.script(TOTAL, checker=[python("result = df.nothing"), IN_SQL])
    run = ask("How many units?", sales)
    assert (run.status, run.execution_path) == ("verified", START + ROUND + END)


def test_without_a_second_script_nothing_is_verified(ask, model, sales):
    model.script(TOTAL, checker=400)
    run = ask("How many units?", sales)
    assert (run.status, run.value) == ("unverified", 25) and "a call of the model failed" in run.reasons[0]
    model.script(TOTAL, checker=python("result = df.nothing"))
    assert "Too few independent scripts" in ask("How many units?", sales).reasons[0]


def test_agreement_does_not_make_up_for_the_verifier(ask, model, sales):
    model.script(TOTAL, verifier="No")
    assert ask("How many units?", sales, limits={"max_rounds": 2}).status == "unverified"


def test_a_partial_answer_does_not_confirm_a_whole_one(ask, model, sales):
    whole = "by = df.groupby('region').units.sum()\nresult = {'totals': by, 'top': by.idxmax()}"
    model.script(whole, checker=python("result = df.groupby('region').units.sum().idxmax()"))
    run = ask("What are the units by region, and which is top?", sales)
    assert (run.status, run.value["top"]) == ("unverified", "East")


def test_thorough_needs_three_scripts(ask, model, sales):
    model.script(TOTAL, checker=IN_SQL)
    run = ask("How many units?", sales, effort="thorough")
    assert (run.status, len(set(model.prompts("checker")))) == ("verified", 2)


def test_a_chart_is_compared_by_its_data(ask, model, sales):
    for aggregate, status in (("sum", "verified"), ("max", "unverified")):
        numbers = f"result = sql('SELECT region, {aggregate}(units) FROM sales GROUP BY 1')"
        model.script("df.groupby('region').units.sum().plot.bar(title='地域別')", checker=python(numbers))
        run = ask("Plot the units by region.", sales)
        assert (run.status, [artifact.name for artifact in run.artifacts]) == (
            status,
            ["figure_1.data.csv", "figure_1.png"],
        )
    assert run.charts[0]["series"] == [
        {"kind": "bar", "label": "units", "x": ["East", "North", "West"], "y": [13, 7, 5]}
    ]


def test_two_checks_that_leave_out_a_column_confirm_the_rest_and_never_replace_it(ask, model, sales):
    table = "result = df.groupby('region', as_index=False).units.sum()"
    model.script(f"{table}\nresult['share'] = result.units / 25", checker=python(table), examiner="Verdict: B")
    run = ask("What are the units by region?", sales)
    assert (run.status, list(run.value[0]), model.calls["checker"]) == ("verified", ["region", "units", "share"], 2)
    assert "fewer figures" in run.notes[-1]
    model.script(f"{table}\nresult['share'] = result.units / 25", checker=[python(table), WRONG])
    assert ask("What are the units by region?", sales).status == "unverified"


def test_years_are_labels_of_a_chart_and_a_gap_may_be_dropped(ask, model, sales):
    by_year = "units = df.groupby(df.index // 2 + 2021).units.sum()\n"
    for main, check, status in (
        ("ax = units.plot.bar()", "result = units", "verified"),
        ("ax = units.plot()", "result = units.reset_index()", "verified"),
        ("ax = units.plot.bar()", "result = units.set_axis(units.index + 1)", "unverified"),
        ("result = units.diff()", "result = units.diff().dropna()", "verified"),
        ("result = units.diff()", "result = units.diff().fillna(1)", "unverified"),
    ):
        model.script(by_year + main, checker=python(by_year + check))
        assert ask("Show it for each year.", sales).status == status, (main, check)


def test_a_raw_read_of_uncalculated_formulas_is_repaired(ask, model, tmp_path):
    book = openpyxl.Workbook()
    for row in (["item", "units", "cost"], ["a", 1, "=B2*100"], ["b", 2, "=B3*100"]):
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    sound = python("result = df.cost.sum()")
    model.script("result = pd.read_excel('data/book.xlsx').cost.sum()", debugger=sound, checker=sound)
    run = ask("What is the cost?", path)
    assert (run.status, run.value, model.calls["debugger"]) == ("verified", 300, 1)
