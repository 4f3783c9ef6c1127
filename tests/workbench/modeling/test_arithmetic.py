import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from workbench.errors import InputError
from workbench.modeling.expressions import evaluate
from workbench.modeling.metrics import Scorer
from workbench.modeling.records import Plan

FRAME = pd.DataFrame({"a": [1.0, 4, np.nan, 0], "b c": [2.0, 0, 1, -3], "kind": pd.Categorical(["x", "y", "x", ""])})


def scorer(classes):
    return Scorer(Plan("y", "binary", "rmse", "random", None, {}, list("abc"[:classes]), 1, 0.25, 0))


@pytest.mark.parametrize("classes", [2, 3])
def test_metrics_of_classes_are_scikit_learns(classes):
    random = np.random.default_rng(0)
    y, weights = random.integers(0, classes, 300), random.integers(1, 5, (300, classes))  # with many ties
    chances = weights / weights.sum(axis=1, keepdims=True)
    truth, scores = (y, chances[:, 1]) if classes == 2 else (np.eye(3)[y], chances)
    expected = {
        "roc_auc": metrics.roc_auc_score(truth, scores),
        "pr_auc": metrics.average_precision_score(truth, scores),
        "log_loss": metrics.log_loss(y, chances),
        "accuracy": metrics.accuracy_score(y, chances.argmax(axis=1)),
        **{f"f1_{way}": metrics.f1_score(y, chances.argmax(axis=1), average=way) for way in ("macro", "weighted")},
    }
    assert {name: scorer(classes)(y.astype(float), chances, name) for name in expected} == pytest.approx(expected)


def test_metrics_of_numbers_are_scikit_learns():
    y, guess = np.random.default_rng(0).normal(size=(2, 50))
    expected = [
        metrics.root_mean_squared_error(y, guess),
        metrics.mean_absolute_error(y, guess),
        metrics.r2_score(y, guess),
    ]
    assert [scorer(0)(y, guess[:, None], name) for name in ("rmse", "mae", "r2")] == pytest.approx(expected)


def test_an_expression_is_arithmetic_on_one_row():
    np.testing.assert_array_equal(evaluate("a / df['b c']", FRAME), [0.5, np.nan, np.nan, 0])
    np.testing.assert_array_equal(evaluate("np.where((kind == 'X') & (df['b c'] > 1), 7, -1)", FRAME), [7, -1, -1, -1])


@pytest.mark.parametrize(
    "text",
    [
        "a.mean()",
        "a.shift(1)",
        "__import__('os')",
        "np.cumsum(a)",
        "a[0]",
        "kind + 1",
        "3",
        "(" * 250,
        "[a for a in a]",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match=r"\.$"):
        evaluate(text, FRAME)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["a", "df['b c']", "kind", "'x'", "9e99", "2", *"+-*/()<&,.", "**", "==", "np.log(", "abs(", "sum("]
        ),
        max_size=9,
    )
)
def test_whatever_evaluates_gives_a_row_the_same_value_alone(parts):
    whole = None
    with contextlib.suppress(InputError):
        whole = evaluate(" ".join(parts), FRAME)
    if whole is not None:
        np.testing.assert_array_equal(whole, [evaluate(" ".join(parts), FRAME.iloc[[row]])[0] for row in range(4)])
