import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.checks.asked import read_question
from workbench.checks.fields import fill, parse_fields
from workbench.checks.numbers import foreign_numbers


@pytest.mark.parametrize(
    ("wanted", "value", "text"),
    [
        ("@n[count]", 3, "@n[3]"),
        ("@n[count]", "@n[3]", "@n[3]"),
        ("@a[x] @b[y], both to 1 decimal place", {"y": 2.25, "x": 1.0}, "@a[1.0]\n@b[2.3]"),
        ("@a[x]\n@b[y]\nx has two decimals.\ny has 3 decimals.", {"a": 1 / 3, "b": 1e-9}, "@a[0.33]\n@b[0.000]"),
        ("@names[list]", ["a", "b"], "@names[a, b]"),
        ("@a[x] @b[y]", {"a": 1}, None),
        ("a number rounded to 2 decimal places", 2.675, "2.68"),
        ("Total: <number>", "Total: 5", "Total: 5"),
        ("Total: <number>", 5, None),
        ("in thousands of yen", 5000, None),
    ],
)
def test_fixed_code_meets_only_the_formats_that_it_knows(wanted, value, text):
    assert fill(wanted, value) == text


@settings(max_examples=50, derandomize=True)
@given(st.dictionaries(st.from_regex(r"[a-z_]{1,8}", fullmatch=True), st.integers(), min_size=1))
def test_fields_come_back_as_they_were_written(values):
    wanted = " ".join(f"@{name}[…]" for name in values)
    assert parse_fields(fill(wanted, values)) == {name: str(value) for name, value in values.items()}


def test_prose_may_round_and_scale_but_not_invent():
    prose = "1. Sales were 1,234,568 (1.2 million, １２３万), up 12.3%, in 7 shops."
    assert foreign_numbers(prose, '{"sales": 1234567.8, "growth": 0.1234}') == ["7"]


def test_a_question_of_two_parts_has_no_one_shape():
    assert read_question("How many shops are there?").kind == "count"
    assert read_question("How many shops are there, and which is the largest?").kind is None


@pytest.mark.parametrize(
    ("question", "breakdown"),
    [
        ("Units by region", True),
        ("Show weekly returns", True),
        ("地域別の数量", True),
        ("Top 3 regions by units", False),
        ("Which region is served by rail?", False),
        ("性別が不明な顧客の平均年齢は？", False),
    ],
)
def test_a_breakdown_wants_every_group(question, breakdown):
    assert read_question(question).breakdown is breakdown


@pytest.mark.parametrize(
    "question",
    ["Which year had the biggest drop?", "Which is the most affordable?", "Do a list of shops", "最も減少した月は？"],
)
def test_unclear_words_ask_for_no_end_and_no_yes_or_no(question):
    asked = read_question(question)
    assert asked.end is None and asked.kind != "yes or no"
