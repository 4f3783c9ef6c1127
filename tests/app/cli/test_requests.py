"""What the command line keeps of a request, and how it speaks."""

import json
from datetime import UTC, datetime

import pytest

from app.cli.progress import Progress
from executors.record import Event
from workbench.messages.voice import Voice

DATES = "day,amount\n01/02/2024,100\n02/01/2024,4000\n03/01/2024,20\n"
JANUARY = "result = int(df[df['day'].dt.month == 1]['amount'].sum())"


def test_a_follow_up_starts_from_its_parents_request(dsstar, model, tmp_path):
    (tmp_path / "days.csv").write_text(DATES)
    (tmp_path / "rules.md").write_text("Amounts are in yen.")
    model.script(JANUARY)
    options = ["--date-order", "dmy", "--effort", "fast", "--knowledge", "rules.md", "--format", "an integer"]
    dsstar("ask", "January's amount?", "days.csv", *options, "--no-memory", "--hide-column", "day", "--out", "first")
    first = json.loads((tmp_path / "first" / "run.json").read_text())["request"]

    def follow(*arguments):
        return json.loads(dsstar("ask", *arguments, "--parent", "first", "--json").stdout)

    run = follow("once more", "days.csv", "--save", "saved.yaml")
    assert (run["value"], run["effort"], run["knowledge"]) == (4020, "fast", "Amounts are in yen.")
    assert {name for name in first if run["request"][name] != first[name]} == {"query", "parent", "format"}
    assert "date_order: dmy" in (tmp_path / "saved.yaml").read_text()
    run = follow("January's amount?", "days.csv", "--date-order", "mdy", "--effort", "standard")
    assert (run["value"], run["effort"], run["request"]["format"]) == (100, "standard", "an integer")


@pytest.mark.parametrize(
    ("question", "locale", "words"),
    [
        ("合計は？", "C", "UTF-8 のテキストではありません"),
        ("What is the total?", "ja_JP.UTF-8", "is not UTF-8 text"),
        ("总销售额是多少？", "ja_JP.UTF-8", "is not UTF-8 text"),
        ("1 + 1", "ja_JP.UTF-8", "UTF-8 のテキストではありません"),
    ],
)
def test_an_error_is_in_the_questions_language_or_else_the_locales(dsstar, sales, tmp_path, question, locale, words):
    (tmp_path / "script.py").write_bytes(b"\xff")
    assert words in dsstar("ask", question, sales, "--script", "script.py", LC_ALL=locale).stderr


def test_the_main_attempts_answer_shows_at_once_and_so_does_a_look(capsys):
    def event(node="execute_generated_code", kind="executor", attempt="main", **more):
        return Event(node=node, kind=kind, attempt=attempt, started=datetime.now(UTC), seconds=0, **more)

    with Progress(Voice()) as progress:
        progress.show(event("look", "tool", input={"code": "print(len(df))"}, output={"printed": "5\n"}))
        progress.show(event(attempt="q1/main", output={"answer": "of a part"}))
        for answer in ("[red]first\x1b", "[red]first\x1b", "second"):
            progress.show(event(output={"answer": answer}))
    shown = capsys.readouterr().err
    assert "print(len(df)) → 5" in shown
    assert (shown.count("being checked"), shown.count("[red]first�"), shown.count("second")) == (2, 1, 1)
    assert "of a part" not in shown
