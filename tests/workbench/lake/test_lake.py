import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.catalog.schema import Column, File, Note, Table
from workbench.lake.lake import Lake
from workbench.lake.parts import respellings
from workbench.messages.message import verbatim
from workbench.text.tokens import clip, estimate

GB = 2**30


def number(name, **facts):
    return Column(name, "number", 0, integer=True, min=1, max=99, **facts)


def words(name, *values):
    return Column(name, "text", 0, distinct=len(values), frequent=list(values))


def table(name, *columns, rows=10, size=100, context=(), notes=()):
    columns = [number(column) if isinstance(column, str) else column for column in columns]
    content = Table(name.removesuffix(".csv"), "", rows, size, columns, context=list(context))
    return File(name, "", "csv", name, 1, [content], notes=list(notes))


def document(folder, name, text):
    (folder / name).write_text(text)
    return File(name, "", "markdown", name, len(text), text_path=str(folder / name))


def crowd(count):
    return [table(f"misc{n}.csv", f"reading{n}", f"level{n}", "station") for n in range(count)]


def tell(files, question="", tokens=1500, **options):
    told = Lake(files).describe(question, tokens=tokens, **{"memory_bytes": GB} | options)
    assert estimate(told.text) <= tokens
    return told


def groups(names, columns=("day", "shop", "amount")):
    lake = Lake([table(f"{name}.csv", *columns) for name in names.split()])
    return {name: len(parts) for name, parts in lake.tables.items() if len(parts) > 1}


def test_one_table_is_df_with_a_line_for_each_column():
    price = Column("it's", "number", 2, min=0.5, max=12.25, unit="£")
    told = tell([table("sales.csv", price, words("shop", "North ", "a\nb"))])
    assert told.text.splitlines() == [
        "df: 10 rows, from data/sales.csv",
        '"it\'s": number in £, 2 missing, 0.5 to 12.25',
        "'shop': text, one of 'North ', 'a\\nb'",
    ]
    assert (told.files, told.complete) == (["sales.csv"], True)


def test_the_text_does_not_depend_on_the_question_where_all_fits():
    files = crowd(5)
    assert tell(files, "reading3").text == tell(files, "level1", focus="misc2.csv").text


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("sales_2023 sales_2024", {"sales_*": 2}),
        ("jan feb march", {"*": 3}),
        ("2023/sales 2024/sales", {"*/sales": 2}),
        ("oslo/sales rome/sales lima/sales", {"*/sales": 3}),
        ("sales_1 sales_2 returns_1 returns_2", {"sales_*": 2, "returns_*": 2}),
        ("in/oslo in/rome in/lima out/oslo out/rome out/lima", {"in/*": 3, "out/*": 3}),
        ("in_oslo in_rome in_lima out_oslo out_rome out_lima", {"in_*": 3, "out_*": 3}),
        ("売上_東京 売上_大阪 売上_京都 売上_全国", {"売上_*": 3}),
        ("train_1 train_2 test_1", {"train_*": 2}),
        ("train test validation", {}),
        ("train/data test/data dev/data", {}),
        ("model_v1 model_v2 model_v3", {}),
        ("imports exports", {}),
    ],
)
def test_what_is_grouped(names, expected):
    assert groups(names) == expected


def changed(others, usual="s_2024-01 s_2024-02"):
    files = [table(f"{name}.csv", "day", "shop", "amount") for name in usual.split()]
    return Lake(files + [table(f"{name}.csv", *columns.split(",")) for name, columns in others.items()])


def doubts(lake, *loaded, used=("amount",)):
    return [str(doubt) for doubt in lake.group_doubts(loaded, lambda table: set(used))]


@pytest.mark.parametrize(
    "columns", ["day,shop,amount,note", "day,amount", "amount,shop,day", "Day, Shop ,AMOUNT", "day,shop,amount,a,b,c"]
)
def test_a_part_with_changed_columns_joins_its_family(columns):
    lake = changed({"s_2024-00": columns})
    assert [part.name for _, part in lake.tables["s_2024-*"]] == ["s_2024-01", "s_2024-02", "s_2024-00"]
    assert doubts(lake, "s_2024-*") == []


def test_so_does_one_of_two_and_one_that_is_freely_named():
    assert len(changed({"s_2": "day,shop,amount,note"}, "s_1").tables["s_*"]) == 2
    assert len(changed({"s_kyiv": "day,shop,amount,note"}, "s_oslo s_rome s_lima").tables["s_*"]) == 4


def test_a_respelt_column_goes_by_its_first_spelling():
    parts = changed({"s_2024-03": "Day,shop,A-mount"}).tables["s_2024-*"]
    assert respellings(parts) == [{}, {}, {"Day": "day", "A-mount": "amount"}]


def test_a_used_column_that_a_part_lacks_is_a_doubt():
    [doubt] = doubts(changed({"s_2024-03": "day,shop"}), "s_2024-*")
    assert "'amount' is absent from s_2024-03" in doubt


@pytest.mark.parametrize(
    ("name", "columns", "is_doubt"),
    [
        ("s_2024-03", "日付,店,金額", True),
        ("s_2024-03", "day,shop,total", True),
        ("s_2025-01", "a,b", True),
        ("s_2024-03_final", "day,shop,amount", True),
        ("s_2024-extra", "day,shop,amount,note", True),
        ("s_2024-total", "day,shop,amount", False),
        ("s_2024-notes", "author,text", False),
        ("returns_2024-01", "day,shop,amount", False),
    ],
)
def test_a_table_that_may_belong_but_is_left_out_is_a_doubt(name, columns, is_doubt):
    lake = changed({name: columns})
    assert [name in doubt for doubt in doubts(lake, "s_2024-*")] == ([True] if is_doubt else [])
    assert doubts(lake, "s_2024-*", name) == []


def test_look_up_tables_are_not_grouped():
    assert groups("brands colours sizes", columns=("id", "name")) == {}


def test_a_group_is_told_once_and_its_parts_stay_loadable():
    files = [table(f"day_{n}.csv", "source_file", "amount") for n in range(1600)]
    files[7].tables[0].columns[1] = words("amount", "n/a?")
    lake, told = Lake(files), tell(files)
    assert (len(lake.tables["day_*"]), len(lake.tables["day_5"])) == (1600, 1)
    assert lake.source_column("day_*") == "source_file_"
    assert told.text.startswith('load("day_*"): 16000 rows')
    assert "it is text in day_7" in told.text
    assert (len(told.files), told.complete) == (1600, True)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Which warehouses are the largest?", "Warehouse.csv"),
        ("How much rainfall was there?", "t1.csv"),
        ("What about Reykjavik?", "t2.csv"),
        ("都道府県ごとの出生数を教えてください", "t3.csv"),
    ],
)
def test_the_file_that_matches_comes_first_and_in_full(question, wanted):
    files = [
        *crowd(300),
        table("Warehouse.csv", "area"),
        table("t1.csv", "mm", context=["Rainfall by month"]),
        table("t2.csv", words("city", "Reykjavik", "Oslo")),
        table("t3.csv", "都道府県名", "年間出生数"),
    ]
    told = tell(files, question)
    assert (told.files[0], told.complete) == (wanted, False)
    assert "Columns:" not in told.text.partition("\n\n")[0]
    assert "Not described here: " in told.text


def test_a_later_round_brings_in_what_it_names_or_matches():
    files = [*crowd(300), table("zz.csv", "tariff"), table("yy.csv", "quota")]
    assert not {"zz.csv", "yy.csv"} & set(tell(files, "reading by station").files)
    assert {"zz.csv", "yy.csv"} <= set(tell(files, "reading by station", focus="Open zz.csv; apply quotas").files)


def test_a_very_wide_table_fits():
    told = tell([table("wide.csv", *(f"gene{n}" for n in range(5000)), words("diagnosis", "well"))], "By diagnosis?")
    assert "'diagnosis': text, one of 'well'" in told.text
    assert "'gene4999'" in told.text
    assert not told.complete


def test_a_manual_goes_whole_if_it_fits_else_its_relevant_part(tmp_path):
    sections = [f"## Topic {n}\n" + "Nothing of note is said here. " * 12 for n in range(40)]
    sections.insert(30, "## Refunds\nA chargeback costs 15 euros.")
    files = [*crowd(300), document(tmp_path, "manual.md", "\n".join(sections))]
    assert "\n".join(sections).strip() in tell(files, "手数料は？", tokens=8000).text
    excerpt = tell(files, "What does a chargeback cost?").text
    assert "## Refunds\nA chargeback costs 15 euros." in excerpt
    assert "[…]" in excerpt


def test_unreadable_files_are_mentioned_but_not_described():
    broken = File("broken.xlsx", "", "xlsx", "", 1, error=verbatim("It is damaged."))
    for count in (1, 300):
        told = tell([*crowd(count), broken], "reading")
        assert "broken.xlsx" in told.text
        assert "broken.xlsx" not in told.files


def test_a_table_too_large_for_memory_is_to_be_queried():
    assert tell([table("big.csv", "a", size=2 * GB)]).text.startswith("sql('SELECT … FROM \"big\"')")


@pytest.mark.parametrize("others", [0, 300])
def test_without_values_nothing_of_the_content_shows(tmp_path, others):
    facts = {"context": ["Secret title"], "notes": [Note(verbatim("'Secret' became missing."), doubt=True)]}
    columns = words("who", "Secret"), Column("pay", "number", 0, min=77777, max=77777)
    files = [table(name, *columns, **facts) for name in ("pay_1.csv", "pay_2.csv", "x/staff.csv")]
    files += [document(tmp_path, "pay.md", "Secret"), File("a.xml", "", "xml", "", 1, error=verbatim("Bad tag Secret"))]
    text = tell(files + crowd(others), "secret pay", values=False).text
    assert "'who'" in text
    assert "Secret" not in text
    assert "77777" not in text


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.tuples(st.text(min_size=1), st.integers(1, 300)), min_size=1, max_size=12), st.integers(300, 3000))
def test_the_budget_always_holds(shapes, tokens):
    files = [
        table(f"{at}{name}.csv", *(words(f"{name}{chr(0x4E00 + n)}", name) for n in range(width)))
        for at, (name, width) in enumerate(shapes)
    ]
    assert tell(files, shapes[0][0], tokens).files


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(), st.integers(0, 400))
def test_clip_keeps_both_ends_within_the_budget(middle, tokens):
    clipped = clip(f"head {middle * 50} tail", tokens)
    assert estimate(clipped) <= tokens
    assert tokens < 100 or (clipped.startswith("head") and clipped.endswith("tail"))


def test_no_data_library_is_imported():
    code = "import sys, workbench.lake.lake; assert not {'numpy', 'pandas', 'pyarrow'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_what_a_script_used_is_told_alone_with_the_documents_that_define_it(tmp_path):
    notes = [document(tmp_path, "README.md", "Levels are in metres."), document(tmp_path, "letter.md", "Dear all")]
    lake = Lake(crowd(50) + notes)
    text = lake.describe_used("?", "load('misc7')['level7'].sum()", ["misc7", "misc7.csv"], tokens=500, memory_bytes=GB)
    assert "'level7': integer, 1 to 99\nOther columns: (integer) 'reading7'" in text
    assert ("in metres" in text, "Dear" in text, "misc8" in text) == (True, False, False)
