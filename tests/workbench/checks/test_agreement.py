import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.checks.agreement import confirms
from workbench.checks.comparison import compare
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
        (0.3472, 0.35),
        (0.1, 0.1004),
        (12.34, 12.3),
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
        (0.01, 0.0149),
        (0.0003, 0.00034),
        (1.2, 1.24),
        (100, 100.4),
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


def compared(first, second, ranked=False, code=LABELS):
    return compare(Execution(value=json.dumps(first), ranked=ranked), code, Execution(value=json.dumps(second)), code)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (["a", "b"], ["b", "a"], "differ"),
        (["a", "b", "c"], ["a", "c", "b"], "differ"),
        ({"a": 3, "b": 2, "c": 1}, {"c": 1, "b": 2, "a": 3}, "differ"),
        ({"b": 2, "a": 3, "c": 1}, {"a": 3, "b": 2, "c": 1}, "differ"),
        (["c", "b", "a"], {"a": 3, "b": 2, "c": 1}, "differ"),
        ({f"k{n}": n for n in range(400)}, {f"k{n}": n for n in range(399, -1, -1)}, "differ"),
        ({"a": 3, "b": 2, "c": 2}, {"a": 3, "c": 2, "b": 2}, "same"),
        (["a", "b", "c"], {"a": 3, "c": 2, "b": 2}, "part"),
    ],
)
def test_where_an_order_is_asked_for_only_ties_may_stand_otherwise(first, second, verdict):
    assert compared(first, second, ranked=True).verdict == verdict


def test_names_that_two_scripts_sort_the_opposite_way_differ():
    assert compared([*"abc"], [*"cba"], code="s.sort_values()").verdict == "differ"
    assert compared([*"abc"], [*"cba"]).verdict == "same"


@pytest.mark.parametrize(
    ("first", "second", "verdict", "confirmed", "words"),
    [
        (CROSS, {"a": 1, "b": 3}, "part", False, ""),
        ({"a": 1, "b": 3}, CROSS, "part", True, ""),
        ({"a": 1, "b": 2}, {"a": 1, "b": 2, "c": 5}, "part", True, "Only in the second (1): c."),
        ({"2023": 1, "2024": 2}, {"2024": 2}, "part", False, ""),
        (CROSS, {"a": 1, "b": 3, "c": 5}, "part", False, "c"),
        ({"total": 3, "一位": 9}, 3, "part", False, ""),
        ({"top": 3, "low": 9}, 3, "differ", False, ""),
        (["a", "b"], ["a", "b", "c"], "differ", False, "Only in the second (1): c."),
        ({"a": 1, "b": 2}, {"a": 1, "b": 7, "c": 5}, "differ", False, "The first has b 2, and the second b 7."),
        ({"a": 1, "b": 2}, {"b": 2, "c": 5}, "differ", False, "Only in the first (1): a."),
    ],
)
def test_one_result_may_be_a_part_of_another(first, second, verdict, confirmed, words):
    comparison = compared(first, second)
    assert (comparison.verdict, comparison.first_is_confirmed) == (verdict, confirmed)
    assert words in str(comparison.differences)


@pytest.mark.parametrize(
    ("code", "first", "second", "verdict"),
    [
        ("f'Total: ${x:,.2f}.'", "Total: $1,234.50.", 1234.5, "same"),
        ("f'Total: ${x:,.2f}.'", "Total: $1,234.50.", 1234.9, "differ"),
        ("f'It rose by {x}', f'It fell by {x}'", "It rose by 5", "It fell by 5", "differ"),
        ("f'Shipped: {x}', f'Returned: {x}'", "Shipped: 5\nReturned: 2", "Shipped: 2\nReturned: 5", "differ"),
        ("f'{x} beats {y}'", "East beats West", "West beats East", "differ"),
        ("dict(max=0, min=0, best=0, worst=0)", {"max": "a", "min": "b"}, {"best": "b", "worst": "a"}, "differ"),
    ],
)  # fmt: skip
def test_a_sentence_agrees_by_the_values_in_it(code, first, second, verdict):
    assert compared(first, second, code=code).verdict == verdict


@pytest.mark.parametrize(("share", "verdict"), [(True, "same"), (False, "differ")])
def test_a_share_may_be_a_fraction_or_in_percent(share, verdict):
    first, second = Execution(value='{"a": 0.256, "b": 0.744}', share=share), Execution(value='{"a": 25.6, "b": 74.4}')
    assert compare(first, "", second, "").verdict == verdict
