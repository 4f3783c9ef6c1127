"""What spares a hosted model calls and waits: a script with the step, a fix with the No, and looks."""

import threading

import pytest

from tests.standin import cut_off, look, python
from tests.workflows.test_analysis import END, ROUND, START, TOTAL
from tests.workflows.test_cross_checks import IN_SQL, WRONG

PLANNED = f"Sum the units.\n{python(TOTAL)}"
QUESTION = "How many units?"


def test_an_easy_question_takes_three_calls_in_two_waits(ask, model, sales):
    both = threading.Barrier(2, timeout=20)
    model.script(planner=lambda _: (both.wait(), PLANNED)[1], checker=lambda _: (both.wait(), IN_SQL)[1])
    run = ask(QUESTION, sales)
    assert (run.status, run.value, run.plan, run.code) == ("verified", 25, ["Sum the units."], TOTAL)
    assert (model.calls, run.execution_path) == ({"planner": 1, "checker": 1, "verifier": 1}, START + ROUND + END)


def test_the_answer_does_not_wait_for_the_checker(ask, model, sales):
    verified = threading.Event()
    model.script(
        planner=PLANNED, verifier=lambda _: (verified.set(), "Yes")[1], checker=lambda _: verified.wait(20) and IN_SQL
    )
    run = ask(QUESTION, sales)
    order = [(event.node, event.output.get("answer")) for event in run.trace]
    assert run.status == "verified" and order.index(("execute_generated_code", "25")) < order.index(("checker", None))


@pytest.mark.parametrize("route", ["\nStep 1: Sum them.", " Step 1: Sum them.", "\n**Route: Step 1**\nSum them."])
def test_a_no_with_its_fix_needs_no_router_planner_or_coder(ask, model, sales, route):
    model.script(planner=f"Take the largest.\n{WRONG}", verifier=[f"No. It is no sum.{route}\n{python(TOTAL)}", "Yes"])
    run = ask(QUESTION, sales, effort="fast")
    assert (run.status, run.value, run.plan) == ("verified", 25, ["Sum them."])
    assert run.execution_path == [*START, *ROUND, "route", "process_routing", *ROUND, *END]
    assert model.calls == {"planner": 1, "verifier": 2}


def test_a_no_with_only_a_route_keeps_what_was_printed(ask, model, sales):
    shown = python("print('codes:', df.region.tolist())")
    model.script(planner=[f"Look.\n{shown}", PLANNED], verifier=["No. Nothing is summed.\nStep 1", "Yes"])
    run = ask(QUESTION, sales, effort="fast")
    assert (run.status, run.plan, model.calls["router"]) == ("verified", ["Sum the units."], 0)
    assert "codes: ['East'" in model.prompts("planner")[1]
    assert [event.output["answer"] for event in run.trace if "answer" in event.output] == ["25"]


def test_a_reply_that_was_cut_off_is_never_run(ask, model, sales):
    half = "```python\nresult = df.units.sum()"
    model.script(
        planner=cut_off(f"Sum East.\n{half}"), coder=cut_off(half), debugger=python("result = df.units[:3].sum()")
    )
    run = ask(QUESTION, sales, effort="fast")
    assert (run.status, run.value) == ("verified", 17) and "cut off" in model.prompts("debugger")[0]


def test_a_hosted_models_script_is_run_as_it_was_written(ask, model, sales):
    model.script("result = df.groupby('region').units.sum().idxmax().lower()")
    assert ask("Which region sold most, in lower case?", sales).value == "east"


def test_half_a_character_in_a_reply_breaks_nothing(ask, model, sales):
    model.script(planner=f"Sum \ud83d\0 them.\n{python(TOTAL)}")
    run = ask(QUESTION, sales, effort="fast")
    assert run.status == "verified" and "Sum \ufffd\ufffd them." in run.model_dump_json()


def test_a_guess_from_the_questions_words_is_the_verifiers_to_judge(ask, model, sales):
    model.script("result = df.groupby('region').price.mean().idxmin()")
    run = ask("Which region has the highest bargain potential?", sales)
    assert (run.status, run.value, model.calls["debugger"]) == ("verified", "North", 0)
    assert "A rule of thumb" in model.prompts("verifier")[0]


def test_the_verifier_is_told_of_the_tables_used_and_the_rows_kept(ask, model, sales, tmp_path):
    (other := tmp_path / "staff.csv").write_text("person,shoe_size\na,41\nb,38\n")
    model.script("d = load('sales')\nresult = d[d.region == 'East'].units.sum()")
    ask("How many units in East?", sales, other)
    [prompt] = model.prompts("verifier")
    assert "2 of 5" in prompt and "shoe_size" not in prompt and "shoe_size" in model.prompts("planner")[0]


def test_a_look_is_run_traced_and_bounded(ask, model, sales):
    model.script(planner=lambda prompt: PLANNED if prompt.count("Pad!") == 2 else look("print(df['product'][3] + '!')"))
    run = ask(QUESTION, sales, effort="fast", limits={"max_looks": 2})
    looks = [(event.attempt, event.output["printed"]) for event in run.trace if event.kind == "tool"]
    assert (run.status, looks, run.usage.calls) == ("verified", [("main", "Pad!")] * 2, 4)
    model.script(TOTAL, planner=look("print(1)"))
    assert ask(QUESTION, sales, effort="fast", limits={"max_looks": 2}).value == 25 and model.calls["planner"] == 3


def test_few_of_the_looks_of_one_turn_are_run(ask, model, sales):
    many = look("print(1)")
    many["message"]["tool_calls"] = [many["message"]["tool_calls"][0] | {"id": f"call_{n}"} for n in range(30)]
    model.script(planner=[many, PLANNED])
    run = ask(QUESTION, sales, effort="fast")
    assert (run.status, sum(event.kind == "tool" for event in run.trace)) == ("verified", 4)


def test_what_looks_found_reaches_later_questions_but_no_answer_does(ask, model, sales):
    looks = [look("print('spelt', df['product'].str.len().max())"), look("print('sum', df.units.sum())")]
    model.script(TOTAL, planner=[*looks, PLANNED])
    ask(QUESTION, sales)
    for memory, told in ((True, True), (False, False)):
        model.script(TOTAL)
        ask("And how many in all?", sales, memory=memory)
        assert ("spelt 3" in model.prompts("checker")[0], "sum 25" in model.prompts("checker")[0]) == (told, False)
    sales.write_text(sales.read_text() + "East,Pen,1,1.5\n")
    ask("And now?", sales)
    assert "spelt 3" not in model.prompts("planner")[-1]


def test_a_later_checker_is_told_the_facts_in_the_models_words(ask, model, sales):
    planner = [look("print(df.region.tolist())"), f"{PLANNED}\nFact: regions repeat across products."]
    model.script(planner=planner, checker=[WRONG, IN_SQL], examiner="B takes the largest.\nVerdict: A")
    run = ask(QUESTION, sales, memory=False)
    assert (run.status, run.plan) == ("verified", ["Sum the units."])
    assert ["regions repeat" in prompt for prompt in model.prompts("checker")] == [False, True]


def test_there_are_no_looks_where_values_are_kept_from_the_model(ask, model, sales):
    for show, tools in ((True, ["look"]), (False, [])):
        model.script(TOTAL)
        ask(QUESTION, sales, settings={"dsstar_show_values": show})
        assert model.tools == {"planner": tools, "checker": tools, "verifier": tools, "coder": []}


def test_a_model_that_takes_no_tools_still_answers(ask, model, sales):
    model.script(planner=[(400, "this model does not support tools"), PLANNED])
    assert ask(QUESTION, sales, effort="fast").status == "verified" and model.tools["verifier"] == []
