import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.checks.agreement import confirms
from workbench.sandbox.script import Artifact, Execution

LABELS = "{'total': 0, 'top': 0, 'low': 0, '合計': 0, '一位': 0}"  # the keys that the scripts' authors chose
CROSS = [{"k": "a", "x": 1, "y": 2}, {"k": "b", "x": 3, "y": 4}]


def agree(claim, other):
    return confirms(Execution(value=json.dumps(other)), LABELS, Execution(value=json.dumps(claim)), LABELS)


@pytest.mark.parametrize(
    ("claim", "other"),
    [
        (3.14159, 3.14),
        (1234567.4, 1234567),
        (0.1 + 0.2, 0.3),
        (25, "25"),
        (25, [{"sum(units)": 25.0}]),
        (True, "Yes"),
        ("2024年2月", "2024-02-29"),
        ({"2023Q1": 1, "月": 2}, {"2023-Q1": 1, "月曜日": 2}),
        (CROSS, [{"k": k, "c": c, "v": v} for k, c, v in ("ax1", "ay2", "bx3", "by4")]),
        ("2024-01-01", "2024-01-01 00:00:00"),
        (["a", "b"], [{"name": "b"}, {"name": "a"}]),
        (["a", "b"], {"b": 2, "a": 1}),
        ("a", {"top": "a", "total": 3}),
        ({"a": 1, "b": 2}, [{"k": "b", "v": 2}, {"k": "a", "v": 1}]),
        ({"2023": 1, "2024": 2}, [[2024, 2], [2023, 1]]),
        ({"合計": {"a": 1, "b": 2}, "一位": "b"}, {"top": "b", "total": [{"k": "a", "v": 1}, {"k": "b", "v": 2}]}),
        ({"total": {"a": 1, "b": 2}, "top": "b"}, ["b", {"a": 1, "b": 2}]),
        ({"top": 3, "low": 1}, "@low[1] @top[3.00]"),
    ],
)
def test_the_same_answer(claim, other):
    assert agree(claim, other)


@pytest.mark.parametrize(
    ("claim", "other"),
    [
        (3, 3.4),
        (0, 0.004),
        (0.5, 50),
        (10**12, 10**12 + 1),
        (1, True),
        (10**400, 1.5),
        ("2024-02", "2024-02-15"),
        ({"top": 1, "low": 2}, [{"k": "top", "v": 2}, {"k": "low", "v": 1}]),
        (CROSS, [{"k": k, "c": c, "v": v} for k, c, v in ("ax2", "ay1", "bx3", "by4")]),
        ("007", 7),
        ([1, 1, 2], [1, 2, 2]),
        ([1, 2], [1, 2, 3]),
        (2, [1, 2]),
        (3, {"top": 3, "low": 1}),
        ({"a": 1, "b": 2}, {"a": 2, "b": 1}),
        ({"a": 1}, {"b": 1}),
        ({"top": 3, "low": 1}, {"top": 1, "low": 3}),
        ({"top": "a", "total": 3}, "a"),
        (None, None),
    ],
)
def test_another_answer(claim, other):
    assert not agree(claim, other)


def test_a_chart_agrees_only_with_its_numbers_under_its_labels():
    def chart(*y, value="null"):
        series = {"kind": "bar", "label": "", "x": ["a", "b"], "y": y}
        return Execution(value=value, charts=json.dumps([{"file": "f.png", "series": [series]}]))

    assert confirms(Execution(value='{"b": 2, "a": 1}'), "", chart(1, 2), "")
    assert not confirms(Execution(value='{"b": 1, "a": 2}'), "", chart(1, 2), "")
    assert not confirms(chart(2, 1), "", chart(1, 2), "")
    assert not confirms(chart(1, 2, value="5"), "", chart(1, 2, value="6"), "")


def test_a_result_that_names_a_file_agrees_by_the_file():
    def saved(value, digest):
        return Execution(value=value, artifacts=[Artifact("out.csv", digest, 1)])

    assert confirms(saved("[1, 2]", "x"), "", saved('"Saved out.csv"', "x"), "")
    assert not confirms(saved('"out.csv"', "y"), "", saved('"out.csv"', "x"), "")


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(2, 700), st.randoms(use_true_random=False, note_method_calls=False).map(lambda r: r.random()))
def test_a_table_agrees_in_any_order_and_not_after_one_change(rows, place):
    series = {f"k{n}": n % 7 + 0.25 for n in range(rows)}
    table = [{"value": value, "key": key} for key, value in reversed(series.items())]
    assert agree(series, table)
    table[int(place * (rows - 1))]["value"] += 1
    assert not agree(series, table)
