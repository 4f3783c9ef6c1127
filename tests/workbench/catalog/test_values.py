"""Typing whole columns."""

from datetime import UTC, date, datetime
from itertools import pairwise
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.catalog import store
from workbench.catalog.pieces import Typed
from workbench.catalog.recipe import ColumnRecipe, Recipe, TableRecipe
from workbench.catalog.schema import ReadOptions
from workbench.catalog.values import survey
from workbench.catalog.values.cells import meaning
from workbench.catalog.values.unsorted import is_period, place_in_time

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
MARCH, APRIL = datetime(2024, 3, 14), datetime(2024, 4, 3)


def column(*values, delimiter=","):
    rows = [f'r{number}{delimiter}"{value}"\n' for number, value in enumerate(values)]
    return f"key{delimiter}value\n" + "".join(rows)


CONVERTED = [
    (["1,234.5", "12"], [1234.5, 12], "Thousands"),
    (["1,200", "35"], [1200, 35], "Thousands"),
    (["1.234,5", "0,25"], [1234.5, 0.25], "decimal comma"),
    (["1\u00a0234,5", "7"], [1234.5, 7], "Thousands"),
    (["1'234.50", "12,34,567"], [1234.5, 1234567], "Thousands"),
    (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4], "Currency"),
    (["1,200円", "0"], [1200, 0], "Currency"),
    (["$1.5M", "$20K"], [1_500_000, 20_000], "multiplied"),
    (["1.5万", "300"], [15_000, 300], "multiplied"),
    (["12.5%", "-3 %"], [12.5, -3], "12% is 12"),
    (["12 kg", "3.5kg"], [12, 3.5], "unit"),
    (["(1,200)", "▲1,200", "△ 5", "7-", "−2"], [-1200, -1200, -5, -7, -2], "negative"),
    (["１２３", "１，２００"], [123, 1200], "Full-width"),
    (["1", "-", "n/a", "…", "NA"], [1, None, None, None, None], '× "n/a"'),
    (["12.5*", "9.4 **", "3"], [12.5, 9.4, 3], "Flags"),
    (["2024年3月14日0時", "2024年4月2日24時"], [MARCH, APRIL], "dates"),
    (["Thu Mar 14 00:00:00 2024", "03-APR-24 12.00.00.000000 AM"], [MARCH, APRIL], "dates"),
    (["*1137", "431 1)"], [1137, 431], "Flags"),
    (["¥1,500-", "¥20-"], [1500, 20], "Currency"),
    (["12,- €", "3,50 €"], [12, 3.5], "Currency"),
    (["14.03.2024 00:00 Uhr", "03.04.2024 00:00 Uhr"], [MARCH, APRIL], "day first"),
    (["Do, 14.03.2024", "2024/4/3 午前 0:00:00"], [MARCH, APRIL], "day first"),
    (["1", "#DIV/0!"], [1, None], "Spreadsheet errors"),
    (["14/03/2024", "03/04/2024"], [MARCH, APRIL], "day first"),
    (["3/14/2024", "4/3/2024"], [MARCH, APRIL], "month first"),
    (["14.03.24", "03.04.24"], [MARCH, APRIL], "Two-digit"),
    (["03.04.2024", "04.04.2024"], [APRIL, datetime(2024, 4, 4)], "taken to be day first"),
    (["2024年3月14日(木)", "２０２４年４月３日"], [MARCH, APRIL], "dates"),
    (["令和6年3月14日", "R6.4.3", "令和元年5月1日"], [MARCH, APRIL, datetime(2019, 5, 1)], "era"),
    (["14 Mar 2024", "April 3rd, 2024", "14. März 2024", "03-APR-24"], [MARCH, APRIL] * 2, "dates"),
    (["3/14/2024 1:05 PM", "4/3/2024 12:00 AM"], [datetime(2024, 3, 14, 13, 5), APRIL], "month first"),
    (["14.03.2024", "00.00.0000", "03.04.2024"], [MARCH, None, APRIL], "00.00.0000"),
    (["Pending", "2024-03-14", "Pending", "2024-04-03"], [None, MARCH, None, APRIL], "Pending"),
    (["9999-12-31", "2024-03-14", "0001-01-01"], [None, MARCH, None], "no end"),
    (
        ["2024/03/14 0:00:00 午前", "2024. 4. 3. 오전 12:00:00", "Apr 3, 2024 at 12:00 a.m."],
        [MARCH, APRIL, APRIL],
        "dates",
    ),
    (["1,200.00 Dr", "30.50 (CR)", "Dr 2"], [-1200, 30.5, -2], "Debits"),
    (["12.00", "30.50CR"], [12, -30.5], "Credits"),
    (["2024-03-14T09:00+09:00", "2024-03-14T00:00:00Z"], [MARCH.replace(tzinfo=UTC)] * 2, "UTC"),
]


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize(("texts", "values", "said"), CONVERTED)
def test_each_conversion_is_made_and_stated(read, cells, texts, values, said, repeats):
    file = read(column(*texts * repeats))
    assert cells(file)["value"] == values * repeats
    assert any(said in note and "value" in note for note in file.notes), file.notes
    assert file.doubts == []


KEPT = [
    (["007", "120"], None),
    (["+81312345678", "+4712345678"], None),
    (["12345678901234567890", "1"], None),
    (["9007199254740993", "0.5"], None),
    (["NO", "NA", "SE"], None),
    (["NO", "YES"], None),
    (["0x1f", "0x10"], None),
    (["1.2.10", "1.3.11"], None),
    (["(1)", "(2)"], None),
    (["12A", "14B"], None),
    (["12E3", "7E10"], None),
    (["1.1", "1.10", "1.2"], None),
    (["512345678.1700000001", "512345678.1700000002"], None),
    (["f", "f"], None),
    (["2010-11", "2011-12"], None),
    (["10²", "10³"], None),
    (["2024-02-30", "2024-02-01"], None),
    (["$5", "€6"], "numbers"),
    (["50%", "0.5"], "numbers"),
    (["1", "2", "3", "about 4"], "numbers"),
    (["1.5", "2,5"], "numbers"),
    (["['a', 'b']", "[]"], "lists"),
    (["03/04/2024", "05/06/2024"], "ambiguous dates"),
    (["24/03/14", "24/03/15"], "ambiguous dates"),
]


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize(("texts", "holds"), KEPT)
def test_what_cannot_be_converted_safely_stays_text(read, cells, texts, holds, repeats):
    file = read(column(*texts * repeats))
    assert (cells(file)["value"], file.tables[0].columns[1].holds) == (texts * repeats, holds)


def test_an_ambiguous_date_names_the_option_that_settles_it(read, cells):
    text = column("03/04/2024")
    assert "--date-order" in read(text).notes[0]
    assert cells(read(text, date_order="dmy"))["value"] == [APRIL]
    assert cells(read(text, date_order="mdy"))["value"] == [datetime(2024, 3, 4)]


def test_an_ambiguous_number_names_the_option_that_settles_it(read, cells):
    text = column("1.234", "2.500", delimiter=";")
    assert read(text).tables[0].columns[1].holds == "ambiguous numbers"
    assert "--decimal" in read(text).notes[0]
    assert cells(read(text, decimal=","))["value"] == [1234, 2500]
    assert cells(read(text, decimal="."))["value"] == [1.234, 2.5]


def test_a_column_that_is_clear_settles_its_neighbour(read, cells):
    file = read("a;b;c;d\n1.234;0,5;03/04/2024;14/03/2024\n")
    assert cells(file) == {"a": [1234], "b": [0.5], "c": [APRIL], "d": [MARCH]}


def test_text_loses_na_only_where_the_numbers_use_it_and_it_is_no_code(read, cells):
    file = read("country,sex,mass\nNA,male,NA\nNO,NA,3\nSE,female,4\n")
    assert cells(file) == {"country": ["NA", "NO", "SE"], "sex": ["male", None, "female"], "mass": [None, 3, 4]}
    assert file.notes == ['Marks were read as missing values in sex (1 × "NA"), mass (1 × "NA").']


def test_serial_numbers_are_dates_only_under_a_name_for_dates(read, cells):
    file = read("order date,sales to date\n45365,45365\n45385,45385\n")
    assert cells(file) == {"order date": [MARCH, APRIL], "sales to date": [45365, 45385]}


def test_one_offset_is_kept_so_that_days_stay_local(read):
    [table] = read(column(*["2024-03-14T01:00:00+09:00"] * 20)).tables
    assert table.columns[1].min == "2024-03-14T01:00:00+09:00"


def test_the_profile(read):
    [table] = read("n,x,day,kind,ok,none\n3,1.5,2024-03-14,a,true,\n1,,2024-04-03,b,FALSE,\n3,-2,,b,true,\n").tables
    assert [(c.type, c.integer, c.nulls, c.distinct, c.min, c.max, c.frequent) for c in table.columns] == [
        ("number", True, 0, 2, 1, 3, []),
        ("number", False, 1, 2, -2, 1.5, []),
        ("date", False, 1, 2, "2024-03-14", "2024-04-03", []),
        ("text", False, 0, 2, None, None, ["b", "a"]),
        ("boolean", False, 0, 2, None, None, ["True", "False"]),
        ("empty", False, 3, 0, None, None, []),
    ]
    assert table.sample[0] == ["3", "1.5", "2024-03-14", "a", "True", None]


@quick
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_number_survives_any_locale(number, marks):
    text = f"{number:,}".translate(str.maketrans(",.", marks))
    assert meaning(text).values[marks[1]] == float(number)


@quick
@given(
    st.dates(date(1000, 1, 1)),
    st.sampled_from([("%d/%m/%Y", "dmy"), ("%m-%d-%Y", "mdy"), ("%Y年%m月%d日", "ymd"), ("%a, %d %B %Y", "dmy")]),
)
def test_a_date_survives_any_spelling(day, spelling):
    assert meaning(day.strftime(spelling[0])).values[spelling[1]].date() == day


@quick
@given(st.text("0123456789.,-+/: eE%$()年月日T１", max_size=24) | st.text(max_size=8))
def test_any_cell_is_a_value_or_a_gap_or_text(text):
    found = meaning(text)
    assert not (found.missing and found.values)


SPELLINGS = st.from_regex(r"\$?-?[0-9]{1,4}([.,][0-9]{1,3}){0,2}", fullmatch=True) | st.sampled_from(
    ["NA", " 7 ", "1e3", "nan", "inf", "+5", "-07", "0x1", "9007199254740993", "2024-03-14", "2024-03-14 09:30", None]
)


@settings(quick, max_examples=400)
@given(st.lists(SPELLINGS, min_size=1, max_size=3))
def test_the_shortcuts_agree_with_reading_cell_by_cell(texts):
    array = pa.array([text for text in texts for _ in range(20)], pa.large_string())
    fast, fast_values = survey.survey(array)
    with mock.patch.object(survey, "_FEW", len(array)):
        slow, slow_values = survey.survey(array)
    assert (fast.ways, fast_values) == (slow.ways, slow_values)
    if fast.ways:
        assert (fast.marks, fast.odd, "code" in fast.traits) == (slow.marks, slow.odd, "code" in slow.traits)


def test_flags_beside_figures_are_taken_off_and_said(read, cells):
    file = read("n,rate,house\n1,p 1.5,12\n2,2.5 b,12 b\n3,3.5 ),7\n4,4 [r],9\n5,: c,3 e\n")
    assert cells(file)["rate"] == [1.5, 2.5, 3.5, 4, None]
    assert cells(file)["house"] == ["12", "12 b", "7", "9", "3 e"]
    assert any("Flags" in note and "rate" in note for note in file.notes)


def test_a_padded_point_beside_whole_numbers_marks_thousands(read, cells):
    file = read("name;a;b\nAnn;550;2.003\nBob;1.230;1.834\n")
    assert cells(file) == {"name": ["Ann", "Bob"], "a": [550, 1230], "b": [2003, 1834]}
    assert any("--decimal" in note for note in file.notes)


def named(name, *values):
    return column(*values).replace("value", name, 1)


def recipe(**stated):
    return Recipe(1, (TableRecipe(columns=(ColumnRecipe("value", **stated),)),))


DOUBTED = [
    (["03/04/2024", "05/06/2024"], "Ambiguous"),
    (["1.5", "2.5", "3", "<0.5"], "<0.5"),
    (["$5", "€6"], "more than one unit"),
    (["5 gennaio 2024", "12 dicembre 2023"], "does not sort"),
    (["Jan 5, 2024 1:02 AM XYZT", "Mar 5, 2024 1:02 AM XYZT"], "does not sort"),
    (["2024-03-14", "2024-03-15", "2024-03-16", "2024-02-30"], "2024-02-30"),
    (["2024-03-14", "1900-01-01", "2023-01-05"], "1900-01-01"),
    (["2024-03-14", "2199-12-31", "2023-01-05"], "2199-12-31"),
    (["25/03/66", "14/03/81"], "last century"),
    (["1", "#REF!"], "broken formulas"),
    (["5.00 Dr", "6.00 Cr", "7.00"], "neither"),
]


@pytest.mark.parametrize(("texts", "said"), DOUBTED)
def test_a_column_that_may_mislead_is_a_doubt(read, texts, said):
    [doubt] = read(column(*texts)).doubts
    assert said in doubt
    assert "value" in doubt


@pytest.mark.parametrize(
    ("name", "texts", "values"),
    [
        ("order date", ["20240314", "0", "20240403"], [MARCH, None, APRIL]),
        ("売上日", ["20240314", "20240403000000"], [MARCH, APRIL]),
        ("sales", ["20240314", "20240403"], [20240314, 20240403]),
        ("date_key", ["20240314", "20240403"], [20240314, 20240403]),
        ("appVersion", ["2.0", "2.5"], ["2.0", "2.5"]),
        ("release", ["1.9", "1.10"], ["1.9", "1.10"]),
        ("python", ["3.9", "3.10", "3.11"], ["3.9", "3.10", "3.11"]),
        ("created", ["20240314.0", "20240403.0"], [MARCH, APRIL]),
        ("price", ["1.9", "1.10"], [1.9, 1.1]),
        ("customer_id", ["1.0", "2.0"], [1, 2]),
        ("invoice no", ["536365", "536366", "C536379"], ["536365", "536366", "C536379"]),
        ("dose", ["1e3", "2.5E4", "10e3"], [1e3, 2.5e4, 1e4]),
        ("share", ["0.33333333333333333333", "0.5"], [1 / 3, 0.5]),
        ("active", ["t", "f"], [True, False]),
        ("zip", ['=""01234""', '=""90210""'], ["01234", "90210"]),
        (
            "founded",
            ["1899-12-30", "1900-01-01", "1901-05-05"],
            [datetime(1899, 12, 30), datetime(1900, 1, 1), datetime(1901, 5, 5)],
        ),
    ],
)
def test_a_name_and_its_cells_decide_together(read, cells, name, texts, values):
    file = read(named(name, *texts))
    assert (cells(file)[name], file.doubts) == (values, [])


@pytest.mark.parametrize("rows", [3, 200_000])
def test_odd_cells_among_dates_keep_their_text(read, cells, rows):
    days = ["2024-03-14"] * rows
    stored = cells(read(column(*days, "Pending", "9999-12-31", *days)))
    assert stored["value"][rows - 1 : rows + 3] == [MARCH, None, None, MARCH]
    assert stored["value_text"][rows - 1 : rows + 3] == [None, "Pending", "9999-12-31", None]


@pytest.mark.parametrize(
    ("texts", "latest"),
    [
        (["Jan 5, 2024 1:02:03 AM PST", "Apr 2, 2024 3:00:00 PM PDT"], "2024-04-02T15:00:00-07:00"),
        (["2024/04/15 9:05:12 午前 GMT+9", "2024/04/15 1:15:40 午後 GMT+9"], "2024-04-15T13:15:40+09:00"),
        (["2024-01-05 23:00 Europe/Paris", "2024-07-05 23:00 Europe/Paris"], "2024-07-05T23:00:00+02:00"),
        (["1/5/2024 9 AM ET", "4/15/2024 - 9:05pm ET"], "2024-04-15T21:05:00-04:00"),
        (["15/Apr/2024:09:05:12 +0900"], "2024-04-15T09:05:12+09:00"),
        (["2024-01-05 23:00 EST", "2024-01-06 01:00 CET"], "2024-01-06T04:00:00+00:00"),
    ],
)
def test_times_keep_their_clocks_within_one_zone(read, texts, latest):
    assert read(column(*texts)).tables[0].columns[1].max == latest


@pytest.mark.parametrize(
    ("texts", "stated", "values", "doubts"),
    [
        (["03/04/2024"], {"date_order": "dmy"}, [APRIL], 0),
        (["1.234", "2.500"], {"type": "number", "decimal": ","}, [1234, 2500], 0),
        (["007", "12"], {"type": "number"}, [7, 12], 0),
        (["1", "2", "about 4"], {"type": "text"}, ["1", "2", "about 4"], 0),
        (["1", "2", "about 4"], {"type": "number"}, [1, 2, None], 1),
        (["1", "M", "-999"], {"missing": ("M", "-999")}, [1, None, None], 0),
        (["45365", "45385"], {"type": "date"}, [MARCH, APRIL], 0),
        (["14/03/2024", "01/01/1900"], {"missing": ("1900-01-01",)}, [MARCH, None], 0),
        (["20240314"], {"type": "date"}, [MARCH], 0),
    ],
)
def test_a_recipe_settles_a_column(read, cells, texts, stated, values, doubts):
    file = read(column(*texts), recipe=recipe(**stated))
    assert (cells(file)["value"], len(file.doubts)) == (values, doubts)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "城市 北京 上海"),
        ("big5", "銷售額 台北 高雄 日期 金額"),
        ("euc_kr", "도시 서울 부산"),
        ("cp1251", "Город Москва Казань"),
        ("koi8_r", "Город Москва Казань"),
        ("cp932", "氏名 山田太郎 ﾔﾏﾀﾞ"),
        ("cp932", "name ｻﾄｳ ｽｽﾞｷ ﾀﾅｶ"),
        ("euc_jp", "名前 東京 大阪"),
        ("cp1252", "Zürich 25°C naïve"),
    ],
)
def test_a_short_file_in_a_common_encoding(read, cells, encoding, words):
    name, *values = words.split()
    file = read(named(name, *values).encode(encoding))
    assert (cells(file)[name], file.doubts) == (values, [])


@pytest.mark.parametrize("name", ["Shift-JIS", "SJIS"])
def test_shift_jis_means_what_windows_writes(read, cells, name):
    assert cells(read(column("髙橋①").encode("cp932"), encoding=name))["value"] == ["髙橋①"]


def test_an_encoding_with_too_little_evidence_is_a_doubt_until_it_is_named(read):
    content = "k,v\n1,円\n".encode("cp932")
    assert "too few words" in read(content, "a.md").doubts[0]
    assert read(content, "a.md", encoding="cp932").doubts == []


ODD_CELLS = st.sampled_from(["Pending", "9999-12-31", "0000-00-00", "14/03/2024", "20240314", "5 Cr", '="1"', "t", "f"])


@quick
@given(
    st.lists(st.lists(SPELLINGS | ODD_CELLS, min_size=1, max_size=3), min_size=1, max_size=3),
    st.sampled_from([None, "number", "date", "boolean", "text"]),
)
def test_no_cell_is_lost_unsaid_however_the_batches_fall(tmp_path_factory, parts, stated):
    batches = [pa.record_batch({"date": pa.array(part * 9, pa.large_string())}) for part in parts]
    source = Typed(lambda: iter(batches), columns={"date": ColumnRecipe("date", stated)})
    path = tmp_path_factory.getbasetemp() / "typed.arrow"
    with mock.patch.object(store, "_joined", iter):
        store.store(source, path, ReadOptions())
    stored = pa.ipc.open_file(path).read_all().to_pylist()
    for text, row in zip((text for part in parts for text in part * 9), stored, strict=True):
        assert text in (None, "0") or meaning(text).missing or any(value is not None for value in row.values())


def test_identifiers_that_a_spreadsheet_rounded_are_a_doubt(read):
    assert "lost digits" in read(named("card id", "1.23457E+15", "1.23457E+15")).doubts[0]


@pytest.mark.parametrize(
    ("texts", "said"),
    [(["Jan 2024", "Feb 2024"], True), (["9:05 AM", "1:15 PM"], True), (["2024年4月"], True), (["2024-04"], False)],
)
def test_periods_that_do_not_sort_as_text_get_a_remark(read, texts, said):
    file = read(column(*texts))
    assert (any("does not sort" in note for note in file.notes), file.doubts) == (said, [])


@pytest.mark.parametrize(
    "periods",
    [
        ["Dec 2023", "Jan 2024", "April 2024", "Sept. 2024"],
        ["Dec-23", "JAN-24", "Feb-24"],
        ["9-Jan", "10-Jan", "1-Feb"],
        ["Jan 25", "Feb 03"],
        ["2023-Dec", "2024-Apr"],
        ["Q4 2023", "Q1 2024"],
        ["12/2023", "2/2024", "10/2024"],
        ["2024/9", "2024/10"],
        ["9月30日", "10月1日"],
        ["12:30 AM", "9:05 AM", "12:05 PM", "1:00 PM"],
        ["9:05", "10:00"],
    ],
)
def test_periods_that_stay_text_can_be_put_in_order_of_time(periods):
    assert all(map(is_period, periods))
    assert all(place_in_time(earlier) < place_in_time(later) for earlier, later in pairwise(periods))


def test_a_name_with_a_number_is_no_period():
    assert not any(map(is_period, ["Model 2020", "Marvel 2020", "Decade 10"]))
