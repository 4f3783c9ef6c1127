"""The catalogue is whole: each message in each language, each one used, and each next step fit for its way in."""

import ast
import re
from pathlib import Path

import pytest
from fluent.syntax import FluentParser
from fluent.syntax import ast as fluent
from fluent.syntax.visitor import Visitor

from app.store import errors as store_errors
from workbench import errors
from workbench.messages.language import language_named, language_of
from workbench.messages.message import listed, message, sentences, verbatim
from workbench.messages.voice import LOCALES, Voice

ROOT = Path(__file__).parents[1]
SUBJECTS = sorted({path.stem for path in LOCALES.glob("*/*.ftl")})
SOURCE = [
    path
    for top in ("dsstar", "app", "workflows", "executors", "prompts", "workbench")
    for path in (ROOT / top).rglob("*.py")
]
SCRIPTS = [path for path in (ROOT / "app/dashboard").rglob("*.js") if path.parent.name != "vendor"]
ERRORS = {name for module in (errors, store_errors) for name in vars(module) if name[0].isupper()}


class Variables(Visitor):
    def __init__(self, entry):
        self.names = set()
        self.visit(entry)

    def visit_VariableReference(self, node):
        self.names.add(node.id.name)


def entries(language, subject):
    body = FluentParser(with_spans=False).parse((LOCALES / language / f"{subject}.ftl").read_text("utf-8")).body
    assert [entry.content for entry in body if isinstance(entry, fluent.Junk)] == []
    found = [entry for entry in body if isinstance(entry, fluent.Message)]
    variables = {entry.id.name: Variables(entry).names - {"way"} for entry in found}
    assert len(variables) == len(found), "a code stands twice"
    return variables


@pytest.fixture(scope="module")
def catalogue():
    return {code: names for subject in SUBJECTS for code, names in entries("en", subject).items()}


@pytest.fixture(scope="module")
def nodes():
    return [(path, node) for path in SOURCE for node in ast.walk(ast.parse(path.read_text("utf-8")))]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_each_message_is_in_both_languages(subject):
    english, japanese = entries("en", subject), entries("ja", subject)
    assert english.keys() == japanese.keys()
    assert [code for code in english if not code.startswith(f"{subject}-")] == []
    assert [code for code in english if not japanese[code] <= english[code]] == []


def test_each_code_in_the_source_is_in_the_catalogue_with_its_values(catalogue, nodes):
    wrong = []
    for path, node in nodes:
        match node:
            case ast.Call(args=[ast.Constant(str() as code), *_]) if re.fullmatch(r"[a-z]+(-[a-z\d]+)+", code):
                name = ast.unparse(node.func).rpartition(".")[2]
                if code in catalogue or name in ("message", "Message", "voice") or name.endswith("Error"):
                    given = {keyword.arg for keyword in node.keywords}
                    if code not in catalogue or not (catalogue[code] <= given or None in given):
                        wrong.append(f"{path.relative_to(ROOT)}:{node.lineno} {code}")
    assert wrong == []


def test_the_page_takes_its_words_from_the_catalogue(catalogue):
    wrong = []
    for path in SCRIPTS:
        text = path.read_text("utf-8")
        for code, ending in re.findall(r'\bt\("([^"]*)"(.)', text):
            if code not in catalogue or (catalogue[code] and ending == ")"):
                wrong.append(f"{path.relative_to(ROOT)} {code}")
        wrong += [f"{path.relative_to(ROOT)} {kana}" for kana in re.findall("[ぁ-ん]+", text)]
    assert wrong == []


def test_no_sentence_stands_in_place_of_a_code(nodes):
    ours = ("message", "Message", "voice", "verbatim", *ERRORS)
    wrong = []
    for path, node in nodes:
        if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).rpartition(".")[2] in ours:
            parts = node.args[0].values if isinstance(node.args[0], ast.JoinedStr) else node.args[:1]
            if any(isinstance(part, ast.Constant) and re.search(r"\w \w", str(part.value)) for part in parts):
                wrong.append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert wrong == []


def test_each_message_is_used(catalogue, nodes):
    texts = {node.value for _, node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    families = tuple(text for text in texts if re.fullmatch(r"[a-z]+(-[a-z\d]+)+-", text))  # as in f"check-name-{x}"
    families += tuple(re.findall(r"`([a-z]+(?:-[a-z\d]+)*-)\$\{", "".join(path.read_text() for path in SCRIPTS)))
    others = [*SCRIPTS, *ROOT.glob("workbench/**/*.html"), *ROOT.glob("prompts/**/*.j2"), *LOCALES.glob("en/*.ftl")]
    quoted = set(re.findall(r"""(?:["']|\{ )([a-z]+(?:-[a-z\d]+)+)""", "".join(path.read_text() for path in others)))
    assert [code for code in catalogue if code not in texts | quoted and not code.startswith(families)] == []


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("way", "foreign"),
    [("page", r"(?<![\w-])--[a-z]|\b(GET|POST|PUT|DELETE) /|`dsstar "), ("http", r"(?<![\w-])--[a-z]")],
)
def test_a_next_step_fits_its_way_in(catalogue, language, way, foreign):
    """The messages in cli.ftl never reach a server, and those in operator.ftl are for the one who starts it."""
    voice = Voice(language, way)
    worded = {code: voice(code, **dict.fromkeys(names, 2)) for code, names in catalogue.items()}
    mine = {
        code: text for code, text in worded.items() if not code.startswith(("cli-", "eval-", "doctor-", "operator-"))
    }
    assert {code: text for code, text in mine.items() if re.search(foreign, text)} == {}


def test_values_stay_text_and_messages_nest():
    said = sentences(verbatim("{ $way } a."), None, message("common-about", subject=listed("abcdefg"), text="x"))
    assert str(said) == "{ $way } a. a, b, c, d, e and 2 more: x"
    assert str(verbatim("x" * 5_000)) == "x" * 5_000
    assert Voice("ja").say(listed("abc", 2)) == "a、b ほか 1 件"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("各カテゴリの総売上高はいくらですか？", "ja"),
        ("店舗別売上合計", "ja"),
        ("目的別申請件数", "ja"),
        ("カテゴリ別", "ja"),
        ("What are the sales of 東京?", "en"),
        ("每个类别的总销售额是多少？", "en"),
        ("哪個地區的銷售額最高", "en"),
        ("北京的平均工资", "en"),
        ("¿Cuántas ventas?", "en"),
    ],
)
def test_a_question_tells_its_language(text, language):
    assert language_of(text) == language


def test_a_locale_or_header_names_its_language():
    assert [*map(language_named, ("ja_JP.UTF-8", "ja,en;q=0.8", "en-US,ja", "jam", ""))] == [
        "ja",
        "ja",
        "en",
        "en",
        "en",
    ]
