import asyncio
import json
import re

import pandas as pd
import pytest

from workbench.errors import InputError
from workbench.privacy.mask import Mask
from workbench.privacy.policy import Policy, kinds_named
from workbench.privacy.revealing import reveal

PRIVATE = {
    "contact": [f"a.very.long.name.of.a.customer.that.is.cut.off.number.{n}@example.com" for n in range(4)],
    "電話番号": ["０３１２３４５６７８", "０６９８７６５４３２", "０４５１１１２２２２", "なし"],
    "TEL1": ["0755550111", "0755550112", "0755550113", "0755550114"],
    "note": [f"The customer asked to be called back on 090-5550-123{n} after five" for n in range(4)],
    "phoneNumber": [4155550123, 2125550199, None, 6465550142],
    "card_no": [4000123412341234, 4000123412345678, 5100123412341234, 5100123412349999],
    "口座番号": [1234567, 7654321, 2345678, 8765432],
    "マイナンバー": ["111122223333", "222233334444", "333344445555", "444455556666"],
    "password": ["tr0ub4dor", 'it\'s \\ "mine"', "correct horse battery", "sunflower"],
}
ORDINARY = {
    "name": ["Ann Lee", "Bo Price", "山田\u3000太郎", "Li"],
    "age": [35, 41, 28, 63],
    "order_id": [4111111111111111, 4111111111111112, 4111111111111113, 4111111111111114],
    "phone_sales": [1234567890, 2234567890, 3234567890, 4234567890],
    "born": pd.to_datetime(["1980-01-02 03:00", "1981-02-03 04:00", "1982-03-04 05:00", "1983-04-05 06:00"]),
    "postcode": ["100-0001", "060-0001", "530-0001", "810-0001"],
    "account_id": [10000001, 10000002, 10000003, 10000004],
}
PEOPLE = pd.DataFrame(PRIVATE | ORDINARY)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, warm_workspaces):
    PEOPLE.to_parquet(path := tmp_path_factory.mktemp("people") / "people.parquet")
    return warm_workspaces.open([path])


@pytest.fixture
def hide(workspace):
    def hide(*texts, **policy):
        return asyncio.run(Mask(workspace, Policy(**policy), b"key", {"result"}).hide(texts))

    return hide


def printouts(frame):
    records = frame.to_dict("records")
    return [frame.to_string(), repr(records), json.dumps(records, default=str), *(repr(frame[name]) for name in frame)]


def test_private_columns_are_hidden_however_they_are_printed(hide):
    sent = "\n".join(hide(*printouts(PEOPLE[list(PRIVATE)]), PEOPLE[list(PRIVATE)].to_csv()))
    traces = [
        "a.very",
        "１２３４",
        "\\uff11",
        "5550",
        "4.155550",
        "12341234",
        "7654321",
        "3333",
        "tr0ub",
        "mine",
        "horse",
    ]
    assert [trace for trace in [*traces, "sunflower"] if trace in sent] == []
    assert "@example.com" in sent and "[０３１ｘｘｘｘｘｘｘ]" in sent and "なし" in sent


def test_a_value_is_found_as_a_person_types_it(hide):
    [sent] = hide("Who has １１１１２２２２３３３３, ７６５４３２１, 04155550123 or SUNFLOWER?")
    assert re.findall(r"([A-Z]+)_", sent) == ["ID", "ACCOUNT", "PHONE", "SECRET"]


def test_ordinary_columns_stay(hide):
    texts = printouts(PEOPLE[list(ORDINARY)])
    assert hide(*texts) == texts


def test_a_mark_or_a_kind_hides_more(hide):
    question = "Did ann lee or 山田 太郎さん pay the price in step 35?"
    table = "| name | age |\n|---|---:|\n| Li   |  35 |"
    *sent, asked = hide(*printouts(PEOPLE[["name", "age"]])[:3], table, question, hide=("Name", "people.age"))
    assert [trace for trace in ("Ann", "Price", "山田", "Li", "35", "63") if trace in "".join(sent)] == []
    assert "ann" not in asked and "山田" not in asked and asked.endswith("さん pay the price in step 35?")
    assert hide("Ann Lee", kinds=kinds_named("default,name"))[0].startswith("NAME_")
    [line] = hide("'age': number, 1 missing, 27.9 to 63", hide=("age",))
    assert re.fullmatch(r"'age': number, 1 missing, HIDDEN_\w+ to HIDDEN_\w+", line)


def test_a_description_has_no_value_of_a_marked_column(hide, workspace):
    told = asyncio.run(workspace.source.lake()).describe("", tokens=8000, values=True, memory_bytes=2**30).text
    [sent] = hide(told, hide=("name", "age", "born"))
    traces = ("Ann", "'Li'", " 35", "1980", "5550", "7654321", "tr0ub", "a.very", "mine")
    assert [trace for trace in traces if trace not in told or trace in sent] == []


def test_a_mark_shows_a_column_unless_it_is_hidden_too(hide):
    text = f"{PRIVATE['contact'][0]} and b@example.com"
    assert hide(text, show=("contact",))[0].startswith(f"{PRIVATE['contact'][0]} and EMAIL_")
    assert hide(text, show=("contact",), hide=("contact",))[0].count("EMAIL_") == 2


@pytest.mark.parametrize("mark", ["nmae", "people"])
def test_a_mark_that_names_no_column_is_refused(hide, mark):
    with pytest.raises(InputError, match=f"no column {mark}"):
        hide("Ann Lee", hide=(mark,), expected=(mark,))


def test_a_labelled_value_stays_hidden_without_its_label(workspace):
    mask = Mask(workspace, Policy(), b"key")
    asyncio.run(mask.hide(["Whose password is hunter2?"]))
    [script] = asyncio.run(mask.hide(["x = 'hunter2'"]))
    assert "hunter2" not in script and reveal(script, mask.standins) == "x = 'hunter2'"
