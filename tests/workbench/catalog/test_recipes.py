"""A recipe corrects a reading, and still fits next month's file."""

import json

import pytest

from tests.workbench.catalog.test_structure import DOUBTED, READINGS
from workbench.catalog.layout.tables import find_tables
from workbench.catalog.pieces import Grid
from workbench.catalog.recipe import Recipe, parse_recipe
from workbench.errors import InputError


def recipe(*entries):
    return parse_recipe(json.dumps({"version": 1, "tables": entries}))


def tables(text, given=None):
    return list(find_tables(Grid([line.split(",") for line in text.splitlines()]), given))


@pytest.mark.parametrize("text", [text for text, _ in (READINGS | DOUBTED).values()], ids=READINGS | DOUBTED)
def test_the_recipe_that_is_shown_reads_the_same_and_settles_nothing(text):
    [first] = tables(text)
    [again] = tables(text, Recipe(1, (first.layout,)))
    assert (again.data, again.layout) == (first.data, first.layout)
    assert [note for note in again.notes if note.doubt] == [note for note in first.notes if note.doubt]


@pytest.mark.parametrize(
    ("case", "entry", "rows"),
    [
        ("a total that disagrees", {"totals_differ": True}, 3),
        ("a sum that looks like a total", {"rows": [{"role": "data", "labels": ["total recall"]}]}, 3),
        ("a sum that looks like a total", {"rows": [{"role": "total", "at": [4]}]}, 2),
        ("two breakdowns", {"rows": [{"role": "memo", "labels": ["Y*", "Old"]}]}, 2),
        ("blanks that may be labels", {"fill_down": []}, 4),
        ("a header among the rows", {"rows": [{"role": "note", "labels": ["y"]}]}, 4),
    ],
)
def test_a_recipe_settles_a_doubt(case, entry, rows):
    [typed] = tables(DOUBTED[case][0], recipe(entry))
    assert (len(typed.data), [note for note in typed.notes if note.doubt]) == (rows, [])


def test_what_a_recipe_names_in_vain_is_said():
    [typed] = tables("a,n\nAsh,1\nElm,4\n", recipe({"rows": [{"role": "note", "labels": ["Oak"]}], "fill_down": ["b"]}))
    assert ["Oak, b" in str(note) for note in typed.notes] == [True]


def test_a_recipe_places_the_header_and_the_first_row():
    text = "run,7,left\nname,low,high\nin,mm,mm\nchecked,by,Kim\nAsh,1,2\nElm,4,9\n"
    [typed] = tables(text, recipe({"header_rows": [2], "unit_row": 3, "first_row": 5}))
    assert (typed.data.to_pydict()["high"], typed.units["low"]) == (["2", "9"], "mm")
    [bare] = tables("Ann,cook\nBob,guide\n", recipe({"header_rows": []}))
    assert bare.data["column_1"].to_pylist() == ["Ann", "Bob"]


@pytest.mark.parametrize("titles", ["", "Trees\nof May\n"])
def test_a_header_that_has_moved_is_a_doubt(titles):
    [typed] = tables(
        titles + "name,low,high,age\nAsh,1.5,2,7\nElm,4.5,9,3\nOak,2.5,3,9\n", recipe({"header_rows": [2]})
    )
    assert "layout-recipe-misfits" in [note.message.code for note in typed.notes if note.doubt]


def test_a_recipe_follows_its_file_from_month_to_month():
    given = recipe({"file": "sales_2024-01.csv", "header_rows": [3]}, {"file": "Stock May.csv", "ragged": True})
    assert given.of_file("sales_2025-12.csv").tables[0].header_rows == (3,)
    assert given.of_file("stock june.csv").tables[0].ragged
    assert given.of_file("staff.csv") is None
    assert recipe({"file": "a.csv"}).for_files(["b.csv"]).of_file("b.csv")
    with pytest.raises(InputError, match="no file has a name like that"):
        given.for_files(["staff.csv"])


@pytest.mark.parametrize(
    ("document", "cause"),
    [('{"version": 2, "tables": []}', "version"), ('{"version": 1, "tables": [{"header": [1]}]}', "header"), ("", "")],
)
def test_a_faulty_recipe_is_refused_with_its_place(document, cause):
    with pytest.raises(InputError, match=f"not valid.*{cause}"):
        parse_recipe(document)


def test_describe_shows_doubts_and_the_recipe_that_settles_them(dsstar, tmp_path):
    data, corrected = tmp_path / "films.csv", tmp_path / "recipe.json"
    data.write_text(DOUBTED["a sum that looks like a total"][0])
    assert "要確認: " in dsstar("describe", data, LC_ALL="ja_JP.UTF-8").stdout
    document = json.loads(dsstar("describe", data, "--show-recipe").stdout)
    document["tables"][0]["rows"] = [{"role": "data", "labels": ["Total Recall"]}]
    corrected.write_text(json.dumps(document))
    described = json.loads(dsstar("describe", data, "--json", "--recipe", corrected).stdout)
    assert (described["files"][0]["doubts"], described["recipe"]) == ([], document)
