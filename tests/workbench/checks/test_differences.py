"""The cells in which two results differ."""

import pytest

from workbench.checks.differences import side_by_side, tables_of


def marked(ours, theirs):
    both = side_by_side(tables_of(ours, {}), tables_of(theirs, {}))
    return [
        [row[place] for table in side for row, marks in zip(table.rows, table.marks, strict=True) for place in marks]
        for side in (both.ours, both.theirs)
    ]


@pytest.mark.parametrize(
    ("ours", "theirs", "cells"),
    [
        (25, 21, [[25], [21]]),
        ("East", "West", [["East"], ["West"]]),
        ({"East": 13, "West": 5}, [{"n": 4, "area": "west"}, {"n": 13, "area": "East"}], [[5], [4]]),
        ({"East": 12.3456, "West": 5}, {"East": 12.35, "North": 5}, [["West", 5], ["North", 5]]),
        (["a", "b", "c"], ["b", "c", "d"], [["a"], ["d"]]),
        (["a", "b", "c"], ["b", "a", "c"], [["a", "b"], ["b", "a"]]),
        ([{"y": 2023, "n": 1}, {"y": 2024, "n": 2}], [{"y": 2024, "n": 2}], [[2023, 1], []]),
        ({"n": 1, "rows": [1, 2]}, {"n": 1}, [[1, 2], []]),
    ],
)
def test_rows_meet_by_their_labels_whatever_their_order_names_and_rounding(ours, theirs, cells):
    assert marked(ours, theirs) == cells


def test_of_a_long_table_the_differing_rows_are_given():
    ours = {f"item {number}": number for number in range(5_000)}
    [table] = side_by_side(tables_of(ours, {}), tables_of(ours | {"item 4321": 0}, {})).theirs
    assert (table.rows, table.marks, table.total) == ([["item 4321", 0]], [[1]], 5_000)
