import json
import threading

import pytest

from executors.hosted import Hosted
from executors.small import reports as small
from tests.standin import python

SCRIPTS = {
    "units of each region": "result = df.groupby('region')['units'].sum()",
    "mean price": "result = df['price'].mean()",
    "units of each product": "result = df.groupby('product')['units'].sum()",
}
DRAFT = """\
- [1] East sold the most, 13 units.
- [1] West sold 13 units.
- [1] North sold the most.
- [1] East has 52% of all units.
- [1] East sold twice as many as West.
- Sales will grow.
- [2] The mean price is 4.4, by <b>far</b>.
- [3] Pen leads, with 14."""


def script_for(prompt):
    return python(next(code for words, code in SCRIPTS.items() if words in prompt.rpartition("# Question")[2]))


def test_a_report_holds_only_what_its_runs_computed(dsstar, model, sales, tmp_path):
    both = threading.Barrier(2, timeout=30)

    def planner(prompt):
        if "each product" not in prompt.rpartition("# Question")[2]:
            both.wait()  # the first round's questions run at the same time
        return "Compute it."

    model.script(
        splitter="1. What are the units of each region?\n2. What is the mean price?\n3. Why did sales fall by 37%?",
        reviewer="1. What is the mean price?\n2. What are the units of each product?",
        planner=planner,
        coder=script_for,
        checker=lambda prompt: python("result = df['price'].max()") if "mean price" in prompt else script_for(prompt),
        writer=DRAFT,
    )
    done = dsstar("report", "What drives our sales?", sales, "--out", "out", "--json")
    run, out = json.loads(done.stdout), tmp_path / "out"
    assert (done.returncode, run["status"], len(run["plan"])) == (0, "unverified", 3)
    assert run["answer"].splitlines() == [
        "East sold the most, 13 units. [1]",
        "The mean price is 4.4, by <b>far</b>. [2] (Not verified)",
        "Pen leads, with 14. [3]",
    ]
    assert model.calls["writer"] == 2 and "52 is not in the result" in model.prompts("writer")[1]
    assert json.loads((out / "runs/3/run.json").read_text())["value"] == {"Ink": 4, "Pad": 7, "Pen": 14}

    page, markdown = (out / "report.html").read_text(), (out / "report.md").read_text()
    assert '<a href="#run-3">' in page and 'id="run-3"' in page and page.count("data:image/png") == 2
    assert "(runs/1/run.json)" in markdown and "(runs/1/figure_1.png)" in markdown
    assert all("<b>" not in text and "37%" not in text and "52%" not in text for text in (page, markdown))
    assert "East,13" in (out / "runs/1/figure_1.data.csv").read_text()


UNITS = "result = df.groupby('region')['units'].sum()"
FIXED = "What are the units of each region? Highest: East (13). Lowest: West (5). [1]"


@pytest.fixture
def report(ask, model, sales):
    def report(writer, verdicts="Yes", code=UNITS, query="What drives our sales?", data=sales):
        replies = iter(verdicts if isinstance(verdicts, list) else [verdicts] * 2)
        model.script(
            code,
            splitter="1. What are the units of each region?",
            reviewer="None",
            writer=writer,
            verifier=lambda prompt: next(replies) if "# Sentences" in prompt else "Yes",
        )
        return ask(query, data, kind="report")

    return report


def test_code_fills_in_the_cells_and_the_verifier_reads_all_sentences_in_one_call(report, model):
    first = "- [7] {1.A1} sold {1.B1} units.\n- North leads with {1.B2}."
    run = report([first, "- East sold {1.B1} units, North {1.B2}."], ["1. Yes\n2. No: East leads.", "Yes"])
    assert (run.status, run.answer) == ("verified", "East sold 13 units, North 7. [1]")
    checked = [prompt for prompt in model.prompts("verifier") if "# Sentences" in prompt]
    assert len(checked) == 2 and "1. East sold 13 units. [1]\n2. North leads with 7. [1]" in checked[0]
    assert "1 | East | 13" in checked[0] and "(No: East leads.)" in model.prompts("writer")[1]


@pytest.mark.parametrize(
    ("writer", "verdict", "reason"),
    [
        (400, "Yes", "The writer gave no usable reply"),
        ("", "Yes", "The writer gave no usable reply"),
        ("- East sold {1.B1}.", 400, "The check of the writer's sentences failed"),
        ("- East sold {1.B1}.", "Looks fine.", "The check of the writer's sentences failed"),
        ("- West sold {1.B1}.", "No", "support none of the writer's sentences"),
    ],
)
def test_a_failed_writer_or_check_is_said_and_leaves_fixed_sentences(report, tmp_path, writer, verdict, reason):
    run = report(writer, verdict)
    assert (run.status, run.answer) == ("unverified", FIXED) and reason in run.reasons[0]
    [markdown] = [artifact.digest for artifact in run.artifacts if artifact.name == "report.md"]
    assert reason in next((tmp_path / "home").rglob(markdown)).read_text()


def test_the_embedded_model_drafts_and_checks_nothing(report, model, monkeypatch):
    monkeypatch.setattr(Hosted, "reports", small.STYLE)
    run = report("- West leads.")
    assert (run.status, run.answer, model.calls["writer"]) == ("verified", FIXED, 0) and "Fixed code" in run.notes[-1]


def test_a_findings_assumptions_and_doubts_reach_the_report(report, tmp_path):
    (data := tmp_path / "sales.jsonl").write_text(
        '{"region": "East", "units": 3}\n{"region": "West", "units": 2}\n' * 20
        + '{"region": "We\n{"region": "East", "units": 3}\n'
    )
    run = report("- East sold {1.B1}.", code=f"assume('Returns count as sales.', otherwise=1)\n{UNITS}", data=data)
    assert run.status == "unverified" and "[1]" in run.reasons[0] and "sales.jsonl" in run.reasons[0]
    assert [each.text for each in run.assumptions] == ["Returns count as sales."]
    assert run.answer.splitlines() == [
        "East sold 63. [1] (Not verified)",
        "Assumed: Returns count as sales. (Under the other reading: 1) [1]",
    ]


def test_a_chinese_question_is_answered_in_its_own_language(report, model):
    run = report("- 东部卖出{1.B1}件。", query="哪些因素影响销售额？")
    assert run.answer == "东部卖出13件。 [1]" and "sentences of the question's language" in model.prompts("writer")[0]
