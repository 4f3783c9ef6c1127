"""Finding the table."""

from datetime import date

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from workbench.catalog.layout.tables import find_tables
from workbench.catalog.pieces import Grid

BODY = "Ash,10,1.5\nBirch,20,2.5\nCedar,40,3.25\n"
CLEAN = "tree,count,height\n" + BODY
TREES = {"tree": ["Ash", "Birch", "Cedar"], "count": [10, 20, 40], "height": [1.5, 2.5, 3.25]}

DRESSED = {
    "title": "Trees of the park\n\n" + CLEAN,
    "padded title and unit note": "Trees,,(unit: m)\n,,\n" + CLEAN,
    "title with a comma": "Trees, by kind\n" + CLEAN,
    "title with a date": "Report,2024-01-31\n" + CLEAN,
    "export details": "Exported by,Kim\nDate,2024-01-31\nRows,3\n\n" + CLEAN,
    "export details with no gap": "Exported by:,Kim\nRows:,3\n" + CLEAN,
    "comments": "# made by a tool, version 2, on Monday\n# second line\n" + CLEAN,
    "units": "tree,count,height\n,pcs,m\n" + BODY,
    "dashes for units": "tree,count,height\n,-,-\n" + BODY,
    "bracketed units": "tree,count,height\n[-],[n],[m]\n" + BODY,
    "labelled units": "tree,count,height\nUnit,trunks,fathoms\n" + BODY,
    "gap under the header": "tree,count,height\n\n" + BODY,
    "total": CLEAN + "Total,70,7.25\n",
    "total of one column": CLEAN + ",,\nTOTAL:,70,\n",
    "Japanese total": CLEAN + "合　計,70,7.25\n",
    "total first": "tree,count,height\n全国,70,2.4\n" + BODY,
    "worded total": CLEAN + "Total all trees,70,7.25\n",
    "unlabelled total": CLEAN + ",70,7.25\n",
    "total and mean": CLEAN + "Total,70,7.25\nAverage,23.3,2.4\n",
    "subtotals": "tree,count,height\nAsh,10,1.5\nBirch,20,2.5\nSubtotal,30,4\nCedar,40,3.25\nSubtotal,40,3.25\n"
    "Grand total,70,7.25\n",
    "a total and its parts": CLEAN + "Total: park,70,7.25\nTotal: north,30,4\n",
    "a prefecture's total": "tree,count,height\n県計,70,2.4\n" + BODY,
    "footnotes": CLEAN + "\nSource: the park office\n* estimated\n",
    "footnote with no gap": CLEAN + "注：概数\n",
    "footnote with a comma": CLEAN + "Source: the park office, 2024\n",
    "rule and copyright": CLEAN + '__________\n"Heights are\nrounded."\n© Park office, 2024\nStand: 01.02.2024\n',
    "numbered columns": "tree,count,height\n(1),(2),(3)\n" + BODY,
    "plainly numbered columns": "tree,count,height\n1,2,3\n" + BODY,
    "a unit that reads as a number": "tree,count,height\n,1 000,m\n" + BODY,
    "statistics": CLEAN + "Mean,23.3,2.42\nSD,15.3,0.88\n",
    "a block of notes": CLEAN + "\nNotes\nNumber,Text\n1,Counted in May.\n2,Heights are rounded.\n",
    "lines under the total": CLEAN + "Total,70,7.25\nAdults only\nUnweighted\n",
    "notes with bullets": CLEAN + "○ 備考\n・概数\n",
    "the national mean": "tree,count,height\n全国平均,23,2.4\n" + BODY,
    "a total with a code and its English": "tree,count,height\n00 全国 Japan,75,2.4\n" + BODY,
    "ratios under the total": CLEAN + "合計,70,7.25\n前年比,101.5,99\n",
    "a remark under the amounts": CLEAN + ",counted by volunteers,\n",
    "ruled lines": "tree,count,height\n----,-----,------\n" + BODY + "====,=====,======\nTotal,70,7.25\n",
    "raised footnote marks": CLEAN + "Insgesamt¹,70,7.25\n¹ Geschätzt.\n",
    "a total with a note": "tree,count,height\nTotal [note 2],70,2.4\n" + BODY,
    "numbered footnotes": CLEAN
    + "1 Counted in May by the volunteers of the park office.\n2 Heights were rounded to the nearest quarter metre.\n",
    "page number": CLEAN + "Page 1 of 1\n",
    "signatures": CLEAN + "\nPrepared by,Kim,\nApproved by,Lee,\n",
    "sections of settings": "[Setup]\nDevice,laser\nUser,Kim\n[Data]\n" + CLEAN,
    "a contact under the total": CLEAN + "Total,70,7.25\n\nAsk,the park office,by post\n",
    "row count": CLEAN + "(3 rows)\n",
    "empty rows and columns": ",,,,\n,tree,,count,height\n,Ash,,10,1.5\n,,,,\n,Birch,,20,2.5\n,Cedar,,40,3.25\n,,,,\n",
    "repeated header": "tree,count,height\nAsh,10,1.5\ntree,count,height\nBirch,20,2.5\nCedar,40,3.25\n",
    "header on a new page": "tree,count,height\nAsh,10,1.5\nBirch,20,2.5\n\ntree,count,height\nCedar,40,3.25\n",
}


@pytest.mark.parametrize("text", DRESSED.values(), ids=DRESSED)
def test_what_stands_around_a_table_is_set_aside_and_said(read, cells, text):
    file = read(text)
    assert cells(file) == TREES
    assert file.notes or "\n\n" in text


def test_a_clean_file_needs_no_note(read, cells):
    file = read(CLEAN)
    assert (cells(file), file.notes, file.tables[0].context) == (TREES, [], [])


def test_what_is_set_aside_stays_in_the_description(read):
    [table] = read("Trees in 2024\ntree,count,height\n,pcs,(m)\n" + BODY + "Total,70,\nSource: park office\n").tables
    assert table.context == ["Trees in 2024", "Total | 70", "Source: park office"]
    assert [column.unit for column in table.columns] == [None, "pcs", "m"]
    assert table.recipe["header_rows"] == [2]


REAL_ROWS = {
    "a film": "film,gross\nAlien,104\nHeat,187\nTotal Recall,261\n",
    "a film that happens to be the sum": "film,gross\nAlien,10\nHeat,20\nTotal Recall,30\n",
    "a film first": "film,year,gross\nTotal Recall,1990,261\nAlien,1979,104\nHeat,1995,187\n",
    "a company": "firm,revenue\nShell,380\nBP,240\nTotal,260\n",
    "a company in the middle": "firm,revenue\nShell,380\nTotal,260\nBP,240\n",
    "a small sum by chance": "name,a,b\nAnn,1,2\nBob,2,3\nCy,3,4\nDi,6,9\n",
    "a sum in one column by chance": "name,a,b\nAnn,100,200\nBob,200,300\nCy,300,400\nDi,600,950\n",
    "round sums by chance": "item,a,b\nChairs,600,450\nDesks,100,150\nLamps,200,200\nShelves,300,100\n",
    "a chance sum and its tax": "item,net,tax\nDesk,120,24\nLamp,235,47\nRug,310,62\nSofa,665,133\n",
    "a grade": "grade,n\nPoor,4\nGood,30\nFair,11\nAverage,22\n",
    "a clock": "品名,数\n鉛筆,1\n定規,2\n時計,7\n",
    "a last row with only a name": "name,age,city\nAnn,30,Oslo\nBob,40,Rome\nCy,,\n",
    "a first row with only a name": "name,age,city\nAnn,,\nBob,40,Rome\nCy,50,Bern\n",
    "a first row of marks": "name,a,b\nAnn,-,NA\nBob,1,2\nCy,3,4\n",
    "a first row with a word": "name,score\nAnn,absent\nBob,1\nCy,3\nDi,4\n",
    "a first row with words": "name,a,b,c\nAnn,absent,absent,absent\nBob,1,2,3\nCy,3,4,5\n",
    "a first row that looks like years": "name,a,b\nAnn,2000,2010\nBob,30,40\nCy,5,60\n",
    "a first row that counts up": "a,b,c\n1,2,3\n7,5,9\n4,4,4\n",
    "a last row with a word": "name,score\nAnn,1\nBob,2\nCy,3\nDi,absent\n",
    "a last row named like a note": "key,value\nalpha,1\nbeta,2\nSource,3\n",
    "an open-ended first class": "age,n,m\nUnder 1,5,6\n1,6,7\n2,7,8\n3,1,1\n",
    "only words": "name,city\nAnn,Oslo\nBob,Rome\nNotes,Bern\n",
    "one column": "name\nAnn\nTotal\nBob\n",
    "one row": "name,age\nAnn,30\n",
    "a last row without a label": "name,a,b\nAnn,1,2\nBob,3,4\n,9,9\n",
    "sparse rows": "id,a,b,c,d,e\n1,,,,,x\n2,,,,,\n3,1,2,3,4,y\n4,,,,,\n",
    "colours": "hex,name\n#FF0000,red\n#00FF00,green\n",
    "names that are marks": "x,y\n1,2\n3,4\n",
    "a hash for a name": "#,name\n1,Ann\n2,Bob\n",
}


@pytest.mark.parametrize("text", REAL_ROWS.values(), ids=REAL_ROWS)
def test_a_real_row_is_never_dropped(read, text):
    header, *rows = text.splitlines()
    [table] = read(text).tables
    assert (table.rows, [column.name for column in table.columns]) == (len(rows), header.split(","))


COLUMNS = [
    st.integers(0, 3000).map(str),
    st.floats(-5, 500).map("{:.2f}".format),
    st.dates(date(1990, 1, 1), date(2030, 1, 1)).map(str),
    st.sampled_from(
        ["Ann", "source", "all", "none", "x", "Total Recall", "時計", "a long remark on the matter at hand"]
    ),
    st.sampled_from(["1", "2", "17", "A12", "n/a", "about 5"]),
]


@settings(max_examples=100, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(st.data())
def test_no_clean_table_loses_a_row(data):
    kinds = data.draw(st.lists(st.sampled_from(COLUMNS), min_size=1, max_size=4))
    row = st.tuples(COLUMNS[3], *(kind | st.just("") for kind in kinds))
    rows = data.draw(st.lists(row, min_size=3, max_size=12))
    names = ["name", "amount", "when", "kind", "memo"][: len(kinds) + 1]
    [table] = find_tables(Grid([names, *rows]))
    assert (table.data.column_names, table.data.num_rows) == (names, len(rows))


@pytest.mark.parametrize("text", ["Ann,1\nBob,2\nMax,4\n合計,7\n", "合計,7\nAnn,1\nBob,2\nMax,4\n"])
def test_a_name_like_a_statistic_stays_beside_a_total(read, cells, text):
    assert cells(read("name,n\n" + text))["name"] == ["Ann", "Bob", "Max"]


def test_a_worded_total_of_many_rows_need_not_sum_their_rates(read, cells):
    rows = "".join(f"p{n},{n},{n}.5\n" for n in range(1, 10))
    assert cells(read("area,n,rate\nAll persons,45,5.5\n" + rows))["n"] == list(range(1, 10))


HEADERS = {
    ",2023,,2024,\nshop,in,out,in,out\nA,1,2,3,4\nB,5,6,7,9\n": ["shop", "2023 in", "2023 out", "2024 in", "2024 out"],
    "shop,sales,,cost,\n,2023,2024,2023,2024\nA,1,5,3,4\nB,5,6,7,9\n": [
        "shop",
        "sales 2023",
        "sales 2024",
        "cost 2023",
        "cost 2024",
    ],
    "shop,2022,2023\nA,1,2\nB,5,6\n": ["shop", "2022", "2023"],
    "shop,20231,20222,2021\nA,1,2,3.5\nB,5,6,7\n": ["shop", "20231", "20222", "2021"],
    "shop,2022\nA,1\nB,5\n": ["shop", "2022"],
    "shop,2024-01-01,2024-02-01\nA,1,2\nB,5,6\n": ["shop", "2024-01-01", "2024-02-01"],
    "0,1,2\n0.5,0.1,7\n0.2,0.3,9\n": ["0", "1", "2"],
    "area,area,n\n01,North,2\n02,South,3\n": ["area code", "area name", "n"],
    "地域,地域,人口\n01,北部,2\n02,南部,3\n": ["地域コード", "地域名", "人口"],
    "area,area,n\nEast,North,2\nWest,South,3\n": ["area", "area_2", "n"],
    "a,a,,a_2\n1,2,3,4\n": ["a", "a_3", "column_3", "a_2"],
    '"net\nsales",総　数\n1,2\n': ["net sales", "総数"],
    "Model,X2\nFirmware,1.25\nRate,8e-09\ntime,volts\n" + "0.1,5\n0.2,6\n" * 4: ["time", "volts"],
    "area,Number of,Number of,Rate per\n,homes,people,1000\nA,1,2,3.5\nB,4,5,6.5\nC,7,8,9\n": [
        "area",
        "Number of homes",
        "Number of people",
        "Rate per 1000",
    ],
    "Ann,ann@example.org\nBob,bob@example.org\n": ["column_1", "column_2"],
    ",,2024年\nshop,sales,\n,in,out\nA,1,2\nB,5,6\nC,7,9\n": ["shop", "sales in", "sales out"],
    ",all,use,\n,,,home\n,A,B,C\n2023/1-12.,1,5,3\n2024/1-12.,5,6,9\n": ["column_1", "all A", "use B", "use home C"],
    ",item,n,m\ncode,shop,,\n11,A,2,1\n12,B,6,4\n13,C,9,2\n": ["code", "item shop", "n", "m"],
    "shop,before,after\n,2015,2020\nA,1,2\nB,5,6\nC,7,9\n": ["shop", "before 2015", "after 2020"],
    "1.5,2\n2.5,3\n": ["column_1", "column_2"],
    "Ann,2024-01-31,3\nBob,2024-02-01,4\n": ["column_1", "column_2", "column_3"],
    "a,b\nr1,1,2\nr2,3,4\n": ["column_1", "a", "b"],
    "# x y\n1.5 2.5\n3.5 4.5\n5.5 6.5\n": ["x", "y"],
}


@pytest.mark.parametrize(("text", "names"), HEADERS.items())
def test_column_names(read, cells, text, names):
    assert list(cells(read(text))) == names


def test_a_header_alone_is_an_empty_table(read, cells):
    assert cells(read("a,b\n")) == {"a": [], "b": []}


STAFF = {"name": ["Ann", "Bob"], "role": ["cook", "guide"]}


@pytest.mark.parametrize(
    ("text", "second"),
    [
        (CLEAN + "\nStaff\nname,role\nAnn,cook\nBob,guide\n", STAFF),
        (CLEAN + "\nyear,visits\n2023,5\n2024,7\n", {"year": [2023, 2024], "visits": [5, 7]}),
        (CLEAN + "Last year\n" + CLEAN, TREES),
        ("tree,count,height,,name,role\nAsh,10,1.5,,Ann,cook\nBirch,20,2.5,,Bob,guide\nCedar,40,3.25,,,\n", STAFF),
    ],
)
def test_several_tables_in_one_file(read, cells, text, second):
    tables = read(text).tables
    assert [(table.name, cells(table)) for table in tables] == [("data/1", TREES), ("data/2", second)]


REGIONS = "North,100,211\nSouth,250,320\nEast,300,1040\n"
TOTALLED = {
    "the whole first": "area,a,b\nRuritania,650,1571\n" + REGIONS,
    "the whole with no rank": "rank,area,a,b\n,Ruritania,650,1571\n1,North,100,211\n2,South,250,320\n3,East,300,1040\n",
    "a worded total of one column": "area,a\nNorth,100\nSouth,250\nEast,300\nTotal spend,650\n",
    "the whole and its halves": "area,a,b\n" + REGIONS + "Ruritania,650,1571\nOld,350,531\nNew,300,1040\n",
    "worded subtotals": "g,area,a\nX,North,100\nX,South,250\nX 計,,350\nY,East,300\nY 計,,300\n合計,,650\n",
    "subtotals under headings": ",area,a\nP,,\n,North,100\n,South,250\nTotal for P,,350\n"
    "Y,,\n,East,300\nTotal for Y,,300\nTOTAL,,650\n",
    "subtotals in full rows": "g,area,a\nX,North,100\nX,South,250\nX,計,350\nY,East,300\nY,計,300\n総計,,650\n",
}


@pytest.mark.parametrize("text", TOTALLED.values(), ids=TOTALLED)
def test_nothing_is_counted_twice(read, cells, text):
    table = cells(read(text))
    assert (table["area"], table["a"]) == (["North", "South", "East"], [100, 250, 300])


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("a few,words,on,the,top\nand,,,,more\n", "Thanks,,,,\n,,to,all,\n"),
        (",,code,001,002\n", ""),
    ],
)
def test_scraps_around_a_whole_header_are_set_aside(read, cells, above, below):
    body = "".join(f"p{n},kind {n},site {n},{n * 7},{n}.5\n" for n in range(1, 9))
    table = cells(read(above + "plot,kind,site,count,height\n" + body + below))
    assert list(table) == ["plot", "kind", "site", "count", "height"]
    assert table["count"] == [n * 7 for n in range(1, 9)]


def test_settings_above_bare_pairs_of_numbers(read, cells):
    settings = "NAME,probe\nMODE,scan\nGAIN,high\nSTART,0.5\nPOINTS,12\nDATA\n"
    table = cells(read(settings + "".join(f"{n}.5,{n * 3}\n" for n in range(12))))
    assert table["column_2"] == [n * 3 for n in range(12)]


def test_details_above_a_series_of_years_and_months(read, cells):
    series = "2023,1.5\n2024,2.5\n" + "".join(f"2024 {month},3\n" for month in ("JAN", "FEB", "MAR", "APR", "MAY"))
    file = read("Title,Prices\nSource,Survey\nRelease date,17-01-2025\n" + series)
    assert cells(file)["Prices"] == [1.5, 2.5, 3, 3, 3, 3, 3]


def test_tables_of_words_keep_their_sparse_last_rows(read, cells):
    meetings = "who,when,guest\nAnn,May,Bo\nAnn,June,Cy\n,,Di\n,,Ed\n"
    first, second = read(meetings + "\nGifts\nwho,when,gift\nAnn,July,Vase\n").tables
    assert (cells(first)["guest"], cells(second)["gift"]) == (["Bo", "Cy", "Di", "Ed"], ["Vase"])


def test_a_wider_header_after_a_title_ends_a_table_of_words(read, cells):
    staff = "name,role,site\nAnn,cook,hall\nBob,guide,park\nCy,guard,gate\n"
    trips = "day,to,why,fare,,sum\n,,,rail,taxi,\n\n" + "Monday,Rome,talk,1,2,3\nFriday,Oslo,fair,4,5,9\n" * 2
    first, second = read(staff + "\nTrips\n" + trips).tables
    assert (cells(first)["name"], cells(second)["fare taxi"]) == (["Ann", "Bob", "Cy"], [2, 5, 2, 5])


def test_headings_among_the_rows_become_a_column(read, cells):
    file = read("year,n\nNorth\n2023,1\n2024,2\nSouth\n2023,3\n2024,4\n")
    assert cells(file) == {"year": [2023, 2024] * 2, "n": [1, 2, 3, 4], "section": ["North"] * 2 + ["South"] * 2}


@pytest.mark.parametrize(("between", "places"), [(",", [1]), ("", None), ("   ", None)])
def test_only_a_row_of_empty_cells_has_its_place_recorded(read, between, places):
    [table] = read(f"shop,sales\nA,1\n{between}\nB,2\nC,3\n").tables
    assert (table.rows, table.recipe.get("empty_rows")) == (3, places)
