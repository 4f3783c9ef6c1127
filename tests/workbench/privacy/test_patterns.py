import json
import random

import pytest

from workbench.privacy.patterns import matches
from workbench.privacy.policy import DEFAULT_KINDS, kinds_named
from workbench.privacy.spans import layers


def found(text, kinds=DEFAULT_KINDS):
    return {(span.kind, text[span.start : span.end]) for span, _ in matches(text, kinds)}


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("email", "taro.yamada+shop@example.co.jp"),
        ("email", "o'brien@example.com"),
        ("email", "josé@example.es"),
        ("email", "ｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐ"),
        ("phone", "090-1234-5678"),
        ("phone", "09012345678"),
        ("phone", "０９０ー１２３４ー５６７８"),
        ("phone", "03(1234)5678"),
        ("phone", "0466-12-3456"),
        ("phone", "+81 90 1234 5678"),
        ("phone", "+14155550123"),
        ("phone", "+44 (0)20 7946 0958"),
        ("phone", "+1-415-555-0123"),
        ("phone", "(415) 555-0123"),
        ("phone", "415.555.0123"),
        ("phone", "415 555 0123"),
        ("phone", "020 7946 0958"),
        ("phone", "07700 900123"),
        ("card", "4111111111111111"),
        ("card", "5555 5555 5555 4444"),
        ("card", "3782-822463-10005"),
        ("account", "DE89 3704 0044 0532 0130 00"),
        ("account", "GB82WEST12345698765432"),
        ("id", "078-05-1120"),
        ("id", "1234 5678 9018"),
        ("id", "AB 12 34 56 C"),
        ("secret", "sk-" + "a1B2" * 8),
        ("secret", "AKIA" + "ABCD1234" * 2),
        ("secret", "ghp_" + "a1B2" * 9),
        ("secret", "eyJ" + "a1B2" * 5 + ".eyJabc.xyz"),
    ],
)
@pytest.mark.parametrize("around", ["{}", "Ask {}, please.", "連絡は{}まで", "x = ['{}']", "3  {}  12.5", "7,{},8"])
def test_a_value_is_known_by_its_form(kind, value, around):
    assert (kind, value) in found(around.format(value))


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("secret", "postgresql://shop:p@ss!w0rd@db/shop", "p@ss!w0rd"),
        ("secret", "Server=db;User Id=sa;Password=tiger;", "tiger"),
        ("secret", "AccountName=a;AccountKey=Zm9vYmFy+/==;", "Zm9vYmFy+/=="),
        ("secret", '{"password": "correct horse"}', "correct horse"),
        ("secret", "export CHAT_TOKEN=abcdefgh", "abcdefgh"),
        ("secret", "db:\n  password: swordfish\n", "swordfish"),
        ("secret", "whose password is hunter2?", "hunter2"),
        ("secret", "パスワードは「ひみつのことば」", "ひみつのことば"),
        ("secret", "Authorization: Bearer abcd1234efgh5678ijkl", "abcd1234efgh5678ijkl"),
        ("secret", "-----BEGIN RSA PRIVATE KEY-----\nMIIEabcdefgh\nijklmnop\n-----END", "MIIEabcdefgh\nijklmnop\n"),
        ("phone", '"phone": 4155550123,', "4155550123"),
        ("account", "口座番号：1234567", "1234567"),
        ("account", "account number 12345678.", "12345678"),
        ("id", "マイナンバーが123456789012の人", "123456789012"),
        ("id", "SSN 078051120", "078051120"),
        ("email", "'a.long.name@exam…'", "a.long.name@exam"),
    ],
)
def test_a_value_is_known_by_what_is_beside_it(kind, text, value):
    assert (kind, value) in found(text)


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-01 12:30:45 to 01-02-2024 and 03.04.2024",
        "1234567890, 123456789018 and 1,234,567,890,123 yen",
        "0.4111111111111111 4111111111111111.25 4111111111111112 1709251200000",
        "ORD-415-555-0123 INV-090-1234-5678 100-0001 060-0001 94105-1234 4901234567894",
        "[2019 2020 2021] 1000 2000 3000 4000 +12.3456789012 +1234567890",
        "'password': text, 5 distinct\npassword = df['password']\nthe password is wrong.",
        "a list of {auth: {password: text}}, sorted(x, key=len)",
        "logo@2x.png a @ b https://example.com:8080/a 192.168.0.1",
        "'phone': integer, 3 missing; phone sales 1234567890",
    ],
)
def test_ordinary_figures_stay(text):
    assert found(text) == set()


def test_the_setting_chooses_kinds():
    assert found("10.0.0.7 a@b.co", kinds_named("ip")) == {("ip", "10.0.0.7")}
    assert kinds_named("Default, name") == {*DEFAULT_KINDS, "name"} and not kinds_named("off")
    with pytest.raises(ValueError, match="choose from"):
        kinds_named("emails")


def test_places_are_kept_through_escapes():
    chance = random.Random(0)
    for _ in range(300):
        value = "a".join(chance.choices("b'\"\\\n\té\x07", k=chance.randint(1, 12))).join("<>")
        written = json.dumps(f"\n{value!r}")
        layer = next(layer for layer in layers(written) if value in layer.text)
        start = layer.text.index(value)
        place = layer.found(start, start + len(value), "secret")
        assert written[place.start : place.end] == json.dumps(repr(value)[1:-1])[1:-1]
