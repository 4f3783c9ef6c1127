import json
import threading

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
