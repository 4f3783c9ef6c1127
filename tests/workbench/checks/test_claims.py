import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts import reporting
from workbench.checks.claims import Evidence, Unfounded, fill
from workbench.text.spreadsheets import Sheet

REGIONS = [["East", 438479, 20150.5], ["West", 120000, -3541], ["North", 98000, 700], ["東京", 5500, 90]]
FINDINGS = {
    1: Evidence("What does each region earn?", [Sheet("", ["region", "total_sales", "profit"], REGIONS)], [4], []),
    2: Evidence("What share is returned in 2024?", [Sheet("", [""], [[0.1234]])], [1], ["2024"]),
    4: Evidence(
        "How did it go?",
        [Sheet("by year", ["", ""], [[2022, 30], [2023, 20]]), Sheet("by shop", ["", ""], [["S01", None]])],
        [2, 50],
        [],
    ),
}


def test_rows_are_numbered_on_through_a_findings_tables():
    assert FINDINGS[4].shown().splitlines() == [
        "by year",
        "row | A | B",
        "1 | 2022 | 30",
        "2 | 2023 | 20",
        "Of 50 rows, only the first are shown, then those with a highest or lowest figure.",
        "by shop",
        "row | A | B",
        "3 | S01 | ",
    ]


@pytest.mark.parametrize(
    ("draft", "sentence", "findings"),
    [
        ("{1.A2} made a profit of {1.C2}.", "West made a profit of -3,541.", [1]),
        ("East and West sold {1.B1} and {1.B2}.", "East and West sold 438,479 and 120,000.", [1]),
        ("In 2024, {2.A1%} came back; {1.A1} led.", "In 2024, 12.3% came back; East led.", [2, 1]),
        ("{4.A2}年は{4.B2}件でした。", "2023年は20件でした。", [4]),
    ],
)
def test_code_fills_in_the_cells_and_cites_them(draft, sentence, findings):
    assert fill(draft, [9], FINDINGS) == (sentence, findings)


@pytest.mark.parametrize(
    ("draft", "cited"),
    [
        ("East sold about 438,000, and West made a loss of 3,541.", [1]),
        ("Of the four regions, the top three each sold at least 98,000.", [1]),
        ("Of 4 regions, East had sales of 438,479 and a profit of 20,151.", [1]),
        ("East earned 20,150.50 on sales of 438,479.", [1]),
        ("Eastの売上は約43.8万、東京は5,500です。", [1]),
        ("West sold 120k, and 12.3% came back.", [1, 2]),
        ("East is the strongest, and West has the lowest profit.", [1]),
        ("It fell from 30 in 2022 to 20 in 2023.", [4]),
    ],
)
def test_typed_digits_stand_on_the_cited_result(draft, cited):
    assert fill(draft, cited, FINDINGS) == (draft, cited)


@pytest.mark.parametrize(
    ("draft", "cited", "why"),
    [
        ("West made a profit of 3,541.", [1], "3,541 is not in"),
        ("East made a loss of {1.C1}.", [], "20,150.50 is not in"),
        ("East sold {1.B1} million.", [], "438,479 is not in"),
        ("East sold 438,479.", [2], "438,479 is not in"),
        ("East leads the seven regions, with {1.B1}.", [], "7 is not in"),
        ("East has 66% of sales.", [1], "66 is not in"),
        ("East had a profit of 438,479 and sales of 20,151.", [1], "another row or column"),
        ("West sold 438,479.", [1], "another row or column"),
        ("{1.A2} sold 438,479.", [], "another row or column"),
        ("It was 30 in 2023.", [4], "another row or column"),
        ("West is the strongest.", [1], "Another row"),
        ("East sold twice as much as West.", [1], "ratio"),
        ("East sold 438,479.", [], "names no cell"),
        ("It is {3.A1}.", [1], "names no cell"),
        ("It is {1.D1}.", [], "not a cell"),
        ("It is {1.B0}.", [], "not a cell"),
        ("It is {4.B3}.", [], "not a cell"),
        ("It is {1.A1%}.", [], "not a cell"),
        ("It is {1.B1 - 1.B2} more.", [1], "no arithmetic"),
    ],
)
def test_what_the_cited_result_does_not_hold_is_refused(draft, cited, why):
    with pytest.raises(Unfounded, match=why):
        fill(draft, cited, FINDINGS)


@pytest.mark.parametrize(
    ("reply", "verdicts"),
    [
        ("Yes", {1: "", 2: ""}),
        ("**Yes.**", {1: "", 2: ""}),
        ("No", {1: "No", 2: "No"}),
        ("No. West is last.", {1: "No. West is last.", 2: "No. West is last."}),
        ("1. Yes\n2. No: West is last.", {1: "", 2: "No: West is last."}),
        ("- Sentence 2: **yes**\n3. Yes", {2: ""}),
        ("Yes\nNo", {1: "", 2: "No"}),
        ("1. No\n1. Yes\n2. Yes, but West is last.", {1: "No"}),
        ("Yes, except the second.", {}),
        ("Nothing is wrong.", {}),
        ("", {}),
    ],
)
def test_only_a_clear_yes_approves_a_sentence(reply, verdicts):
    assert reporting.objections(reply, 2) == verdicts


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"-[]124,. a。\n#?{}%AB", "{1.", "{4.B", "Yes"]), max_size=20).map("".join))
def test_any_reply_gives_lines_that_stand_or_are_refused(reply):
    assert all(text and "\n" not in text for text in reporting.questions(reply))
    assert reporting.objections(reply, 2).keys() <= {1, 2}
    for draft, cited in reporting.claims(reply):
        with contextlib.suppress(Unfounded):
            sentence, findings = fill(draft, cited, FINDINGS)
            assert "\n" not in sentence and findings and set(findings) <= FINDINGS.keys()
