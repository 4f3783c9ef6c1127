import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts import replies
from prompts.answer import write_answer
from workbench.messages.voice import ENGLISH


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Yes", True),
        ("Yes.", True),
        ("**Yes**, no step is missing.", True),
        ("yes the result is right", True),
        ("<think>No, wait.</think>\nYes", True),
        ("No, wait.</think>Yes", True),
        ("```\nYes\n```", True),
        ("The sum is right.\n\nAnswer: Yes", True),
        ("はい、十分です。", True),
        ("YES ✅", True),
        ('{"verdict": "Yes"}', True),
        ('{\n  "verdict": "No",\n  "reason": "It counts."\n}', False),
        ("No", False),
        ("No. Yes-or-no was asked.", False),
        ("いいえ。", False),
        ("", None),
        ("Yes or No", None),
        ("Yes/No", None),
        ("Yesterday's rows are missing", None),
        ("I cannot say yes.", None),
        ("<think>Yes", None),
        ("Yes, it ran. But the filter is wrong.\nNo", None),
    ],
)
def test_verdicts(reply, verdict):
    assert replies.verdict(reply)[0] is verdict


@pytest.mark.parametrize(
    ("reply", "step"),
    [
        ("Add Step", None),
        ("Add Step 3", None),
        ("Step 2", 2),
        ("**Step 2** is wrong, though step 1 is fine", 2),
        ("Step 1 is fine. Add Step", None),
        ("<think>Step 1?</think>ステップ２", 2),
        ("Step 0", None),
        ("Step 9", None),
        ("?", None),
    ],
)
def test_routing(reply, step):
    assert replies.wrong_step(reply, 3) == step


@pytest.mark.parametrize(
    "reply",
    [
        "result = 1",
        "```python\nresult = 1\n```",
        "```python\r\nresult = 1\r\n```",
        "```python result = 1```",
        "Here: ```py\nresult = 1```\nDone.",
        "```\nresult = 1\n",
        "1. Run:\n   ```Python\n   result = 1\n   ```",
        "<think>```python\nresult = 2\n```</think>```python\nresult = 1\n```",
        "```python\nresult = 2\n```\nBetter:\n```python\nresult = 1\n```\nIt prints:\n```text\n1\n```",
    ],
)
def test_scripts(reply):
    assert replies.code(reply) == "result = 1"


@settings(max_examples=200, derandomize=True)
@given(st.text(st.characters(exclude_characters="<\r"), max_size=40))
def test_a_fenced_script_comes_back_whole_and_no_text_raises(text):
    script = f"result = {text!r}"
    assert replies.code(f"Sure.\n```python\n{script}\n```\nDone.") == script
    for read in (replies.code, replies.verdict, replies.step, replies.examination):
        read(text)


def test_a_table_lines_up_and_its_cells_stay_in_their_columns():
    rows = [{"店": "a|b\nc", "sum": 12345.678}, {"店": "東京", "sum": None}]
    assert write_answer(rows, ENGLISH).splitlines() == [
        "| 店     |        sum |",
        "| ------ | ---------: |",
        "| a\\|b c | 12,345.678 |",
        "| 東京   |          — |",
    ]


@pytest.mark.parametrize(
    ("reason", "route"),
    [
        ("It counts.\nStep 1: Sum.", 1),
        ("it counts; Step 2: Sum.", 2),
        ("Step 1 - Sum.", 1),
        ("Step 1 (replace): Sum.", 1),
        ("Replace step 2: Sum.", 2),
        ("件数です。ステップ1: 合計する", 1),
        ("It counts. Add a step: Sum.", 3),
        ("Step 1 is wrong.", None),
        ("Step 1 is wrong.\n```python\nresult = 1\n```", 1),
        ("Step 1 is fine.\n```python\nresult = 1\n```", None),
    ],
)
def test_the_route_that_a_no_carries(reason, route):
    assert replies.route_and_fix(reason, 2)[0] == route


def test_a_yes_that_is_taken_back_is_a_no():
    assert replies.verdict("Yes, but the filter on the year is incorrect.")[0] is False
    assert replies.verdict("Yes. Nothing is wrong, but it could be shorter.")[0] is True
