"""Whole runs of the DS-STAR loop, at effort `fast`."""

import functools

import pytest

from tests.standin import python
from workbench.errors import InputError

ROUND = [
    "plan",
    "process_plan",
    "generate_and_execute_code",
    "execute_generated_code",
    "verify",
    "process_verification",
]
START, END = ["analyze_files", "process_analysis"], ["prepare_final_answer", "finalize"]
TOTAL = "result = df['units'].sum()"


@pytest.fixture
def fast(ask):
    return functools.partial(ask, effort="fast")


def test_the_shortest_path(fast, model, sales):
    model.script(TOTAL, planner="Step 1: Sum the units.")
    run = fast("How many units were sold?", sales)
    assert (run.status, run.value, run.answer, run.reasons) == ("verified", 25, "25", [])
    assert (run.plan, run.code, run.files) == (["Sum the units."], TOTAL, ["sales.csv"])
    assert run.execution_path == START + ROUND + END
    assert [event.node for event in run.trace if event.kind == "agent"] == ["planner", "coder", "verifier"]
    assert (run.usage.calls, run.usage.input_tokens, run.usage.output_tokens) == (3, 300, 30)


def test_the_writers_get_the_same_opening_and_no_role_a_history(fast, model, sales):
    model.script(TOTAL, verifier=["No", "Yes"])
    fast("How many units were sold?", sales, knowledge="A unit is one piece.")
    openings = {
        prompt.split("How many units were sold?")[0] for prompt in model.prompts("planner") + model.prompts("coder")
    }
    assert len(openings) == 1
    assert all("A unit is one piece." in prompt and prompt.count("# Your task") == 1 for _, prompt in model.requests)


def test_one_insufficient_verdict_adds_a_step(fast, model, sales):
    look = "print(df['units'].tolist())"
    model.script(planner=["Look.", "Sum."], coder=[python(look), python(TOTAL)], verifier=["No. Not summed.", "Yes."])
    run = fast("What do the units add up to?", sales)
    assert run.execution_path == [*START, *ROUND, "route", "process_routing", *ROUND, *END]
    assert (run.status, run.value, run.plan) == ("verified", 25, ["Look.", "Sum."])
    assert "[10, 4, 3, 7, 1]" in model.prompts("planner")[1] and "Not summed." in model.prompts("planner")[1]
    assert look in model.prompts("coder")[1]


def test_backtracking_drops_the_step_and_its_code(fast, model, sales):
    scripts = ["kept = df\nprint(len(kept))", "mistaken = df.head(1)\nresult = mistaken.units.sum()", TOTAL]
    model.script(
        planner=["Count rows.", "Keep one row.", "Sum all."],
        coder=list(map(python, scripts)),
        verifier=["No", "No", "Yes"],
        router=["Add Step", "Step 2"],
    )
    run = fast("What do the units add up to?", sales)
    assert (run.status, run.value, run.plan) == ("verified", 25, ["Count rows.", "Sum all."])
    after = model.prompts("planner")[2] + model.prompts("coder")[2]
    assert "kept = df" in after and "mistaken" not in after and "Keep one row" not in after


def test_the_round_limit_is_never_a_success(fast, model, sales):
    model.script(TOTAL, verifier="No")
    run = fast("How many units?", sales)
    assert (run.status, run.value, model.calls["verifier"], model.calls["router"]) == ("unverified", 25, 20, 19)
    assert "round limit of 20" in run.reasons[0]


def test_sixty_files_cost_no_more_calls_than_one(fast, model, tmp_path):
    (folder := tmp_path / "lake").mkdir()
    for n in range(60):
        (folder / f"t{n}.csv").write_text(f"key,measure_{n}\na,{n}\nb,1\n")
    model.script("result = load('t59')['measure_59'].sum()")
    run = fast("What is the total of measure_59?", folder)
    assert (run.status, run.value, run.usage.calls) == ("verified", 60, 3)


def test_a_later_round_brings_in_a_file_that_the_first_missed(fast, model, tmp_path):
    (folder := tmp_path / "lake").mkdir()
    for n in range(40):
        (folder / f"budget{n}.csv").write_text(f"budget,item_{n}\n1,2\n")
    (folder / "zebra.csv").write_text("stripe_width\n3\n4\n")
    model.script("result = len(load('zebra'))", verifier=["No. It needs zebra.csv.", "Yes"])
    fast("What is the budget?", folder, limits={"description_tokens": 400})
    assert ["stripe_width" in prompt for prompt in model.prompts("planner")] == [False, True]


def test_the_debugger_gets_the_error_and_the_nearest_columns(fast, model, sales):
    model.script("result = df['unit'].sum()", debugger=python(TOTAL))
    run = fast("How many units?", sales)
    assert (run.status, run.value) == ("verified", 25)
    assert run.execution_path[5:8] == ["execute_generated_code", "debug", "execute_generated_code"]
    [prompt] = model.prompts("debugger")
    assert "KeyError: 'unit'" in prompt and "nearest are 'units'" in prompt and "site-packages" not in prompt


def test_a_column_in_the_wrong_case_needs_no_debugger(fast, model, sales):
    model.script("result = (df['Units'] * df['PRICE']).sum()")
    run = fast("What is the revenue?", sales)
    assert (run.value, run.code, run.usage.calls) == (74.0, "result = (df['units'] * df['price']).sum()", 3)


@pytest.mark.parametrize(
    ("code", "fault", "cause", "rounds"),
    [
        ("result = len(df) / 0", "script", "ZeroDivisionError", 3),
        ("import sys\nsys.exit(4)", "script", "SystemExit: 4", 3),
        ("import os\nos._exit(0)", "script", "exited with status 0", 3),
        ("while True: pass", "limit", "time limit", 1),
        ("x = bytearray(10**11)", "limit", "memory", 1),
        ("import no_such_library", "environment", "no_such_library is not installed", 1),
    ],
)
def test_a_script_that_cannot_run_fails_and_names_the_cause(fast, model, sales, code, fault, cause, rounds):
    model.script(code, debugger=python(code))
    run = fast("How many units?", sales, limits={"script_timeout": 1} if "while" in code else None)
    assert (run.status, run.value, run.fault) == ("failed", None, fault)
    assert cause in run.reasons[0] and run.answer == "No answer was found."
    assert (model.calls["debugger"], model.calls["verifier"]) == (rounds, 0)


def test_a_model_that_talks_nonsense_ends_promptly(fast, model, sales):
    model.script(**dict.fromkeys(("planner", "coder", "debugger", "verifier", "router"), "Colourless green ideas."))
    run = fast("How many units?", sales)
    assert run.status == "failed" and "no Python script" in run.reasons[0] and run.usage.calls <= 12


def test_a_verdict_that_cannot_be_read_is_not_a_yes(fast, model, sales):
    model.script(TOTAL, verifier="Perhaps.")
    run = fast("How many units?", sales)
    assert (run.status, run.value) == ("unverified", 25) and "could not be read" in run.reasons[0]


def test_a_wrong_key_names_its_setting(fast, model, sales):
    model.script(planner=401)
    run = fast("How many units?", sales, settings={"openai_api_key": "very-secret"})
    assert (run.status, run.fault) == ("failed", "settings")
    assert "OPENAI_API_KEY" in run.reasons[0] and "very-secret" not in run.model_dump_json()


def test_a_model_that_fails_late_leaves_the_result_unverified(fast, model, sales):
    model.script(TOTAL, verifier=500)
    run = fast("How many units?", sales, limits={"model_retries": 0})
    assert (run.status, run.value, run.fault) == ("unverified", 25, "model")


@pytest.mark.parametrize(("content", "cause"), [(None, "missing.csv"), (b"", "empty")])
def test_a_bad_file_costs_no_call(fast, model, tmp_path, content, cause):
    path = tmp_path / "missing.csv"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        fast("How many?", path)
    assert model.requests == []


def test_a_month_that_cannot_be_read_keeps_a_total_from_verified(fast, model, tmp_path):
    (folder := tmp_path / "months").mkdir()
    (folder / "2024-01.csv").write_text("name,units\na,1\nb,2\n")
    (folder / "2024-02.csv").write_text("")
    model.script(TOTAL)
    run = fast("How many units?", folder)
    assert (run.status, run.value, run.usage.calls) == ("unverified", 3, 3) and "2024-02.csv" in run.reasons[0]


def test_an_ambiguous_column_matters_only_to_the_questions_that_need_it(fast, model, tmp_path):
    (path := tmp_path / "paid.csv").write_text("paid,units\n03/04/2024,1\n07/02/2024,2\n01/09/2024,4\n")
    model.script(TOTAL)
    assert fast("How many units?", path).status == "verified"
    model.script("result = df[pd.to_datetime(df['paid']).dt.month == 3].units.sum()")
    run = fast("How many units in March?", path)
    assert run.status == "unverified" and "--date-order" in run.reasons[0]


def test_japanese_in_the_question_the_file_and_its_name(fast, model, tmp_path):
    path = tmp_path / "売上 2024年.csv"
    path.write_bytes("店舗,売上\n東京,100\n大阪,50\n東京,20\n".encode("cp932"))
    code = (
        "total = sql('SELECT sum(売上) FROM \"売上 2024年\"').iloc[0, 0]\nresult = {'合計': total, '黒字': total > 0}"
    )
    model.script(code, verifier="はい。")
    run = fast("売上の合計はいくらですか？また、黒字ですか？", path)
    assert (run.status, run.answer) == ("verified", "合計: 170\n黒字: はい")
    assert "in Japanese" in model.prompts("coder")[0]


def test_the_analyzer_describes_an_unknown_format_once(fast, model, tmp_path):
    path = tmp_path / "signal.blob"
    path.write_bytes(bytes([0, 1, 2, 250]))
    read = "raw = open('data/signal.blob', 'rb').read()\n"
    for calls in (1, 0):
        model.script(read + "result = sum(raw)", analyzer=python(read + "print('unsigned bytes:', len(raw))"))
        run = fast("What do the samples add up to?", path)
        assert (run.status, run.value, model.calls["analyzer"]) == ("verified", 253, calls)
        assert "unsigned bytes: 4" in model.prompts("planner")[0]


def test_a_format_that_the_result_meets_costs_no_call(fast, model, sales):
    model.script("result = {'mean_price': df['price'].mean()}")
    run = fast("What is the mean price?", sales, format="@mean_price[x] where x is rounded to two decimal places")
    assert (run.status, run.answer, run.usage.calls) == ("verified", "@mean_price[4.40]", 3)


@pytest.mark.parametrize(
    ("reply", "status", "answer"), [("Sold: 25 pcs", "verified", "Sold: 25 pcs"), ("Sold: 52 pcs", "unverified", "25")]
)
def test_the_finalizer_may_add_no_number(fast, model, sales, reply, status, answer):
    model.script(TOTAL, finalizer=reply)
    run = fast("How many units?", sales, format="like a line on a receipt")
    assert (run.status, run.answer, run.value) == (status, answer, 25)


def test_an_explanation_comes_before_the_result(fast, model, sales):
    model.script("result = df.groupby('region')['units'].sum()", finalizer="East sold 13, the most.")
    assert fast("Why does East lead?", sales).answer == "East sold 13, the most.\n\nEast: 13\nNorth: 7\nWest: 5"


def test_a_question_that_the_data_cannot_answer_says_so(fast, model, sales):
    model.script("cannot_answer('There are no salaries.')")
    run = fast("What is the mean salary?", sales)
    assert (run.status, run.value) == ("unverified", None)
    assert run.answer == "The data cannot answer this question: There are no salaries."


def test_prompts_stay_within_a_small_context(fast, model, sales):
    model.script(
        "print(df.to_string() * 5000)\nresult = df.units.tolist() * 5000", verifier=["No " + "x " * 9999, "Yes"]
    )
    run = fast("Show the units.", sales, knowledge="A rule.\n\n" * 9000, settings={"dsstar_context_tokens": 4096})
    assert run.status == "verified" and max(len(prompt) for _, prompt in model.requests) < 4096 * 3


def test_values_can_be_kept_from_the_model(fast, model, sales):
    model.script("result = (df.region == 'east').sum()", debugger=python("result = len(df)"))
    fast("How many rows?", sales, settings={"dsstar_show_values": False})
    assert model.calls["debugger"] == 1 and not any("East" in prompt for _, prompt in model.requests)
