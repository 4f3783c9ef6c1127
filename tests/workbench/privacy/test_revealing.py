import json
import random
import re

import duckdb
import pandas as pd
import pytest

from prompts import replies
from tests.standin import python
from workbench.privacy.revealing import reveal
from workbench.privacy.spans import layers
from workbench.privacy.standins import StandIns

SCRIPTS = [
    "result = 'X'",
    'result = r"X"  # X',
    "result = '''X'''",
    "result = X",
    "result = f'{0}X'[1:]",
    "result = f\"{df[df.v == 'X'].v.iloc[0]!s:>1}\"",
    "result = df.query(\"v == 'X'\").v.item()",
    "result = df[df.v.str.fullmatch('X')].v.item()",
    "result = df[df.v.str.contains('X', regex=False)].v.item()",
    "result = sql(\"select v from df where v = 'X'\").v.item()",
    "q = f\"select v from df where '{1}' = '1' and v in ('X')\"\nresult = sql(q).v.item()",
]
PIECES = ["'", '"', "\\", "\n", "{", "}", "```", "é", " ", "#", "a", "\\n", "+(", "</think>", "' or 1=1 --", '"""']


@pytest.fixture
def standins():
    return StandIns(b"key")


@pytest.mark.parametrize("script", SCRIPTS)
def test_any_value_stays_data_in_a_script(standins, script):
    chance = random.Random(0)
    with duckdb.connect() as database:
        for value in ["plain@example.com", *("p" + "".join(chance.choices(PIECES, k=4)) + "q" for _ in range(25))]:
            reply = f"Find X.\n{python(script)}".replace("X", standins.give("secret", value))
            names = {"df": pd.DataFrame({"v": [value, "other"]}), "sql": lambda query: database.sql(query).df()}
            database.register("df", names["df"])
            exec(replies.code(reveal(reply, standins)), names)
            assert names["result"] == value


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("value", ["o'brien+x@example.com", "+81 (90) 1234-5678"])
def test_a_value_can_be_found_again_however_it_was_written(standins, script, value):
    revealed = reveal(script.replace("X", standins.give("secret", value)), standins)
    assert any(value in layer.text for layer in layers(json.dumps({"code": revealed})))


def test_a_stand_in_tells_its_kind_and_form_and_depends_on_the_key(standins):
    values = {"email": "ann@gmail.com", "phone": "090-1234-5678", "card": "4111 1111", "account": "GB82WEST1234"}
    given = [standins.give(kind, value) for kind, value in values.items()]
    assert [re.sub(r"_[a-z]{6}", "", each) for each in given] == [
        "EMAIL@gmail.com",
        "PHONE[090-xxxx-xxxx]",
        "CARD[xxxx xxxx]",
        "ACCOUNT[GBxxaaaaxxxx]",
    ]
    assert StandIns(b"key").give("email", "ann@gmail.com") == given[0] != StandIns(b"x").give("email", "ann@gmail.com")


def test_numbers_case_json_and_unknown_names(standins):
    account, email = standins.give("account", "12345678"), standins.give("email", "Ann@Example.com")
    assert reveal(f"x = df.a == {account}", standins) == "x = df.a == 12345678"
    assert (
        reveal(f"{email.lower()}、{email[:12]} EMAIL_zzzzzz", standins)
        == "ann@example.com、Ann@Example.com EMAIL_zzzzzz"
    )
    secret = standins.give("secret", 'a"b')
    document = json.loads(reveal(json.dumps({"step": f"Find {secret}", "code": f'"{secret}"'}), standins))
    assert document == {"step": 'Find a"b', "code": "'a\"b'"}


def test_a_value_in_prose_opens_no_script(standins):
    secret = standins.give("secret", "x\n```python\nresult = 1\n```")
    assert replies.code(reveal(f"It is {secret}", standins)) == ""
