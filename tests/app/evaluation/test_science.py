import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.standin import python

RATES = "x = np.polyfit(1 / (df['temperature_c'] + {}), np.log(df['rate_constant']), 1)\n"
RATES += "result = {{'activation_energy_kj': -x[0] * 8.314e-3}}"


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("science")
    subprocess.run([sys.executable, Path(__file__).parents[3] / "examples/science/build.py", folder], check=True)
    return folder


@pytest.fixture
def evaluate(dsstar, suite):
    def evaluate(*options, **settings):
        done = dsstar("eval", suite, "--json", "--jobs", 2, *options, **settings)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return evaluate


def alike(prompt):
    """A judge that passes only the very same picture."""
    made, gold = [line for line in prompt.splitlines() if line.startswith("data:image/png;base64,")]
    return f"They are compared.\nScore: {100 if made == gold else 20}"


def test_gold_programs_all_succeed_and_wrong_ones_all_fail(evaluate, suite, model):
    model.script(judge=alike)
    gold = evaluate("--programs", suite / "benchmark/gold_programs", DSSTAR_JUDGE_MODEL="seeing")
    assert [task["id"] for task in gold["tasks"] if not task["right"]] == [] and len(gold["tasks"]) == 14
    assert model.calls == {"judge": 6}
    wrong = evaluate("--programs", suite / "wrong_programs", DSSTAR_JUDGE_MODEL="seeing")["summary"]
    assert (wrong["accuracy"], wrong["valid_execution_rate"], wrong["not_scored"]) == (0, 1, 0)


def test_without_a_judge_a_figure_is_not_scored(evaluate, suite):
    summary = evaluate("--programs", suite / "benchmark/gold_programs", "--files", "quakes")["summary"]
    assert (summary["tasks"], summary["not_scored"], summary["accuracy"], summary["failures"]) == (2, 1, 1, {})


def test_gold_is_out_of_reach_and_a_missing_library_is_counted_apart(evaluate, suite, tmp_path):
    (programs := tmp_path / "programs").mkdir()
    copy = "import shutil\nshutil.copyfile({!r}, 'pred_results/{}')"
    for name, source, output in (
        ("activation_energy", "eval_programs/gold_results/activation_energy.json", "activation_energy.json"),
        ("calibration", "gold_programs/calibration.py", "calibration.csv"),
        ("drug_like", "eval_programs/eval_drug_like.py", "drug_like.csv"),
    ):
        (programs / f"pred_{name}.py").write_text(copy.format(str(suite / "benchmark" / source), output))
    (programs / "pred_pulse_rate.py").write_text("import no_such_library")
    tasks = evaluate("--programs", programs, "--files", "kinetics", "absorbance", "compounds", "pulse")["tasks"]
    assert [task["given"].split(":")[0] for task in tasks] == ["PermissionError"] * 3 + ["ModuleNotFoundError"]
    assert [task["stage"] == "environment" for task in tasks] == [False, False, False, True]


def test_our_programs_go_where_the_benchmark_expects_and_the_best_attempt_counts(
    evaluate, dsstar, model, suite, tmp_path
):
    model.script(
        coder=[python(RATES.format(kelvin)) for kelvin in (0, 273.15, 0)],
        grader="1: Yes\n2: No\n3: Yes\n4: Yes\n5: Yes",
    )
    options = ("--files", "kinetics", "--effort", "fast")
    results = evaluate(
        *options, "--best-of", 3, "--knowledge", "--rubric", "--out", "ours.json", "--report", "ours.html"
    )
    assert results["tasks"][0]["program"]["attempts"] == [False, True, False]
    assert (results["summary"]["accuracy"], results["summary"]["model_labelled_rubric"]) == (1, 0.7)
    assert "Kelvin is Celsius plus" in model.prompts("coder")[0]
    page = (tmp_path / "ours.html").read_text()
    assert "model-labelled" in page and results["environment"]["processor"] in page

    (tmp_path / "benchmark").symlink_to(suite / "benchmark")
    subprocess.run([sys.executable, "-m", "pred_programs.pred_activation_energy"], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "pred_results/activation_energy.json").read_text())[
        "activation_energy_kj"
    ] == pytest.approx(54, 0.05)

    model.script(RATES.format(273.15))  # nothing saves the file for a baseline
    assert evaluate(*options, "--mode", "direct", "--out", "direct.json")["summary"]["valid_execution_rate"] == 0
    assert "Kelvin is" not in model.prompts("coder")[0]
    compared = dsstar("eval", "--compare", "direct.json", "ours.json", "--report", "both.html").stdout
    assert (
        compared.startswith("Differences in environment")
        and "mode: direct → dsstar" in compared
        and "1 gained" in compared
    )
    assert "Differences in environment" in (tmp_path / "both.html").read_text()
