import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.checks.numbers import foreign_numbers

RESULT = '{"sales": 438479, "profit": -3541.2, "change": -0.125, "shops": 24, "month": "2024-03", "p": 1.234e-05}'


@pytest.mark.parametrize(
    "prose",
    [
        "Sales were about 438,000.",
        "Sales were 438,000, roughly $440,000, or about 400,000.",
        "Sales were over 430,000 and nearly 440,000.",
        "Sales fell to 438,479.",
        "売上は約43.8万円、つまり約44万円、正確には43万8,479円です。",
        "売上は43万8千円で、43万円超です。",
        "销售额约为43.8万，亏损3,541元。",
        "Profit was -3,541, that is −$3,541.20 or ▲3,541.",
        "It made a loss of 3,541.",
        "It made a loss of about $3,500.",
        "Profit fell by 12.5%, a 12.5% drop.",
        "利益は3,541円の赤字で、12.5%減少しました。",
        "In 2024-03 there were 24 shops, less than 24 before, with p = 1.2e-05.",
    ],
)
def test_honest_signs_and_rounding_pass(prose):
    assert foreign_numbers(prose, RESULT) == []


@pytest.mark.parametrize(
    ("prose", "foreign"),
    [
        ("It made a profit of 3,541.", "3,541"),
        ("Profit was 3,541.", "3,541"),
        ("East made a loss, while West earned 3,541.", "3,541"),
        ("Despite the drop it made a profit of 3,541.", "3,541"),
        ("Profit fell to 3,541.", "3,541"),
        ("Sales rose by 12.5%.", "12.5"),
        ("3,541円の黒字です。", "3,541"),
        ("利益は3,541円です。", "3,541"),
        ("Sales were -438,479.", "438,479"),
        ("It made a loss of 438,479.", "438,479"),
        ("Sales were about 439,000.", "439,000"),
        ("Sales were 400,000.", "400,000"),
        ("Sales were over 440,000.", "440,000"),
        ("売上は約45万円です。", "45"),
        ("売上は43万9000円です。", "43万9000"),
        ("There are about 20 shops.", "20"),
        ("That was in 2020.", "2020"),
        ("There are 24 million shops.", "24"),
    ],
)
def test_a_wrong_sign_or_a_loose_rounding_is_foreign(prose, foreign):
    assert foreign_numbers(prose, RESULT) == [foreign]


def test_a_result_may_count_a_loss_as_a_positive_amount():
    assert foreign_numbers("Sales dropped by 12.", '{"biggest_drop": 12}') == []


@settings(derandomize=True, max_examples=300)
@given(st.floats(-1e12, 1e12), st.text("0123456789,.e-万千% ", max_size=20))
def test_a_number_is_known_by_its_own_digits_and_no_text_raises(number, noise):
    assert foreign_numbers(f"It is {number:z,.2f}.", repr(number)) == [] or abs(number) < 0.005
    assert foreign_numbers(noise, "") == foreign_numbers(noise)
