"""Versions of a data set that keep some files, their warnings, the way back; previews; suggested questions."""

import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from tests.conftest import SALES
from workbench.catalog.cache import Cache

PLACES = "id,postal,longitude,visited\n" + "".join(
    f"{9007199254740993 + row},{1000005 + row},139.767125,2024-01-{row % 28 + 1:02}\n" for row in range(150)
)


def made(response):
    assert response.is_success, response.text
    return response.json()


def rows_by_file(dataset):
    return {file["name"]: sum(table["rows"] for table in file["tables"]) for file in dataset["files"]}


def test_a_new_version_replaces_one_file_and_keeps_the_rest(alice, bob):
    files = [("shop/sales.csv", SALES), ("shop/towns.csv", "town,people\nA,1\nB,2\n")]
    path = f"/v1/datasets/{made(alice.upload(*files))['id']}"

    def add(*files, **fields):
        return alice.upload(*files, to=f"{path}/versions", **fields)

    second = made(add(("sales.csv", f"{SALES}South,Pen,5,1.5\n"), keep="true"))
    assert (rows_by_file(second), second["warnings"]) == ({"shop/sales.csv": 6, "shop/towns.csv": 2}, [])
    third = made(add(("cities.csv", "town,people\nC,3\n"), keep="true", remove="shop/towns.csv"))
    assert (rows_by_file(third), third["warnings"]) == ({"cities.csv": 1, "shop/sales.csv": 6}, [])

    # What was kept outlives the versions that it came from.
    assert [alice.delete(f"{path}/versions/{number}").status_code for number in (1, 2)] == [204, 204]
    assert made(alice.get(f"{path}/cells", params={"table": "sales"}))["rows"][-1] == ["South", "Pen", "5", "1.5"]

    made(add(("other/sales.csv", SALES), keep="true"))
    refusals = {
        "could replace any of other/sales.csv, shop/sales.csv": add(("sales.csv", SALES), keep="true"),
        "has no file nothing.csv": add(("a.csv", SALES), keep="true", remove="nothing.csv"),
        "Send `keep=true`": add(("a.csv", SALES), remove="cities.csv"),
        "shop/sales.csv cannot be kept": add(("shop", SALES), keep="true"),
    }
    assert [said for said, response in refusals.items() if said not in response.json()["detail"]] == []
    fewer = made(alice.post(f"{path}/versions", json={"keep": True, "remove": ["cities.csv"]}))
    assert (fewer["version"], fewer["warnings"]) == (5, ["Tables of the version before are gone: cities."])
    for route in ("versions", "versions/5/warnings", "preview", "cells", "suggestions"):
        assert bob.get(f"{path}/{route}").status_code == 404
    assert bob.post(f"{path}/versions/3/restore").status_code == 404


def test_a_kept_file_is_not_parsed_again(alice, team):
    def tables():
        return set(team.home.glob("owners/alice/read/*/tables/*.arrow"))

    before = tables()
    dataset = made(alice.upload(("sales.csv", SALES), ("kept.csv", "kept,people\nA,1\nB,2\n")))["id"]
    # Only a copy of the cached reading can have this mark, which no reader would write.
    [first] = [path for path in tables() - before if b"kept" in path.read_bytes()]
    key = first.stem.partition("-")[0]
    entry = Cache(first.parent).get(key)
    entry.tables[0].columns[0].name = "marked"
    Cache(first.parent).save(key, entry, [first.name])
    second = alice.upload(
        ("sales.csv", f"{SALES}South,Pen,9,1.5\n"), to=f"/v1/datasets/{dataset}/versions", keep="true"
    )
    assert made(second)["files"][0]["tables"][0]["columns"][0]["name"] == "marked"


def test_a_broken_version_is_warned_of_and_an_earlier_one_restored(alice):
    path = f"/v1/datasets/{made(alice.upload(('sales.csv', SALES), decimal='.'))['id']}"
    broken = [("sales.xlsx", b"PK\x03\x04 cut short"), ("readme.txt", "Figures follow.")]
    second = made(alice.upload(*broken, to=f"{path}/versions"))
    unreadable, lost = second["warnings"]
    assert unreadable.startswith("sales.xlsx could not be read")
    assert (second["previous"], lost) == (1, "This version has no table. The one before had sales.")
    assert "この版には表がありません" in alice.get(f"{path}/versions/2/warnings?language=ja").text

    for _ in range(2):
        restored = made(alice.post(f"{path}/versions/1/restore"))
        assert (restored["version"], rows_by_file(restored)) == (3, {"sales.csv": 5})
    page = made(alice.get(f"{path}/versions", params={"limit": 2}))
    listed = [(each["version"], each["files"], each["same_files_as"]) for each in page["items"]]
    assert listed == [(3, ["sales.csv"], 1), (2, ["readme.txt", "sales.xlsx"], None)]
    [first] = made(alice.get(f"{path}/versions", params={"cursor": page["next"]}))["items"]
    assert (first["version"], first["size"], first["reading"]["decimal"]) == (1, len(SALES), ".")

    changed = made(alice.upload(("february.csv", "region,units\nEast,many\nWest,few\n"), to=f"{path}/versions"))
    assert changed["warnings"] == [
        "february no longer has the columns product, price.",
        "In february, these columns no longer hold numbers or dates: units.",
    ]
    empty = made(alice.upload(("february.csv", "region,units\n"), to=f"{path}/versions"))
    assert empty["warnings"] == ["february has a header, but no rows any more."]
    assert made(alice.get("/v1/datasets/shared/versions"))["items"] == []
    assert alice.post("/v1/datasets/shared/versions/1/restore").status_code == 409


def test_the_preview_has_every_digit_and_the_raw_cells(alice):
    book, workbook, parquet = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (["Sales"], [], ["town", "units"], ["A", 1], ["B", 2.5], ["C", 3], ["Total", 6.5]):
        book.active.append(row)
    book.save(workbook)
    pq.write_table(pa.table({"share": pa.array([0.1, None], pa.float32())}), parquet)
    files = {
        "places.csv": PLACES,
        "book.xlsx": workbook.getvalue(),
        "shares.parquet": parquet.getvalue(),
        "shops.csv": '店舗,売上\n東京,"1,200"\n大阪,800\n'.encode("cp932"),
        "long.csv": "number,name\n" + "".join(f"{row},name of {row}\n" for row in range(120_000)),
    }
    path = f"/v1/datasets/{made(alice.upload(*files.items()))['id']}"

    def get(route, table, **query):
        return made(alice.get(f"{path}/{route}", params={"table": table, **query}))

    assert get("preview", "places")["rows"][0] == ["9007199254740993", "1000005", "139.767125", "2024-01-01"]
    last = get("preview", "places", offset=100)
    assert (len(last["rows"]), last["total"], last["rows"][-1][1]) == (50, 150, "1000154")
    assert get("preview", "places", offset=150)["rows"] == []
    assert get("preview", "shares")["rows"] == [["0.1"], [None]]
    assert get("preview", "book")["rows"] == [["A", "1"], ["B", "2.5"], ["C", "3"]]
    cells = get("cells", "book")
    assert (cells["rows"][0], cells["rows"][-1], cells["total"]) == (["Sales", ""], ["Total", "6.5"], 7)
    assert get("cells", "shops", offset=1, limit=1)["rows"] == [["東京", "1,200"]]
    long = get("cells", "long", offset=1_000, limit=1)
    assert (long["rows"], long["whole"]) == ([["999", "name of 999"]], False)
    assert "no raw cells" in alice.get(f"{path}/cells?table=shares").json()["detail"]
    assert alice.get(f"{path}/preview?table=nothing").status_code == 404

    stacked = made(alice.upload(("two.csv", "town,units\nA,1\nB,2\n\n\nshop,staff,floor\nX,3,1\nY,4,2\n")))
    path, second = f"/v1/datasets/{stacked['id']}", stacked["files"][0]["tables"][1]["name"]
    made(alice.put(f"{path}/recipe", params={"table": second}, json={"header_rows": []}))
    assert (get("cells", second)["above"], get("preview", second)["total"]) == (5, 3)


def test_a_correction_of_one_table_is_kept_apart_from_the_others(alice):
    files = [("sales_jan.csv", SALES), ("towns.csv", "town,code\nA,100\nB,200\n")]
    path = f"/v1/datasets/{made(alice.upload(*files))['id']}"

    def correct(table, **entry):
        dataset = made(alice.put(f"{path}/recipe", params={"table": table}, json=entry))
        types = {c["name"]: c["type"] for file in dataset["files"] for c in file["tables"][0]["columns"]}
        return types["units"], types["code"], dataset["reading"]["recipe"] is None

    units = [{"name": "units", "type": "text"}]
    assert correct("sales_jan", columns=units) == ("text", "number", False)
    assert correct("towns", columns=[{"name": "code", "type": "text"}]) == ("text", "text", False)
    made(alice.upload(("sales_feb.csv", SALES), to=f"{path}/versions", keep="true", remove="sales_jan.csv"))
    assert made(alice.get(f"{path}/recipe?table=sales_feb")) == {"columns": units}
    assert correct("sales_feb") == ("number", "text", False)
    assert correct("towns") == ("number", "number", True)
    assert "header_rows" in alice.put(f"{path}/recipe", json={"header_rows": [0]}).json()["detail"]

    path = "/v1/datasets/private"  # a folder on the server
    made(alice.put(f"{path}/recipe", json={"columns": units}))
    asked = alice.ask("Which type?", dataset="private", script="result = type(df['units'][0]).__name__", effort="fast")
    assert made(alice.patch(path, json={"recipe": None}))["files"][0]["tables"][0]["columns"][2]["type"] == "number"
    assert made(asked)["value"] == "str"


def test_suggested_questions_fit_the_columns(alice):
    def suggested(text, language="en"):
        dataset = made(alice.upload(("table.csv", text)))["id"]
        return made(alice.get(f"/v1/datasets/{dataset}/suggestions", params={"language": language}))["items"]

    assert suggested(SALES)[:2] == [
        "Show the total units for each region.",
        "How many rows are there for each product?",
    ]
    assert suggested(PLACES) == ["Chart the number of rows for each day of visited.", "How many rows are there?"]
    weather = "日付,地点,気温\n" + "".join(f"2024-{m:02}-01,{'東西'[m % 2]},{m + 0.5}\n" for m in range(1, 13))
    assert suggested(weather, "ja")[:2] == [
        "地点ごとの気温の平均を教えてください。",
        "気温の平均を、日付の月ごとにグラフにしてください。",
    ]
