"""Every function on a question, a format, a script or a result ends on repetitive text of the largest size allowed.

A quadratic pattern takes minutes on these, so the time limit only has to be generous.
"""

import ast
import json
import signal

import pytest

from workbench.checks import slips
from workbench.checks.asked import asks_for_order, read_question
from workbench.checks.comparison import compare
from workbench.checks.fields import fill, missing_fields, parse_fields
from workbench.checks.outputs import named_columns, named_outputs
from workbench.checks.result import check_result
from workbench.checks.usage import named_columns as used_columns
from workbench.checks.usage import uses_whole_table
from workbench.limits import Limits
from workbench.runtime import names
from workbench.runtime.assumptions import set_aside
from workbench.runtime.corrections import corrected
from workbench.runtime.lineage import check_lineage
from workbench.runtime.misuse import NUMBER
from workbench.runtime.nearness import is_mentioned, near_values
from workbench.sandbox.script import Execution

PIECES = [
    *("1.", "1", "1,", "0", "a", " ", "\n", "?", ". ", "a/", "a.csv ", "a.csv", "'", "'a' ", "'a.b' ", "(", "[", "<a>"),
    *("@a[", "@a[]", "if ", "or", "per a ", " per ", "with a ", "with keys ", "save as ", "the ", "show ", "top ", "#"),
    *("order by ", "select ", "in Aaa ", "average ", "あ", "名", "名の", "「", "最も", "1 decimal. ", "what is the "),
]
LINES = ["x = x\n", "assume(x, x)\n", "x[0][0][0].max()\n", "pd.concat([x, x])\n", "def f(): x.append(f(x))\n"]
CPU_SECONDS = 20


@pytest.fixture(autouse=True)
def stopped_if_endless():
    def stop(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)


def repeated(piece, size):
    return piece * (size // len(piece))


@pytest.mark.parametrize("piece", PIECES)
def test_questions_and_formats(piece):
    text = repeated(piece, Limits.max_question_chars)
    for question in (text, f"{text}x!1", f"Save it with columns {text} as out.csv"):
        read_question(question), asks_for_order(question), named_columns(question), parse_fields(question)
        missing_fields(question, {"a": 1}), fill(question, text), fill(question, {"a": 0.5})
        names._names(question), is_mentioned(piece, question), slips.lacking_quantity(question, [])
        near_values(question, [text]), NUMBER.fullmatch(question)
        assert len(named_outputs(question)) <= 20
        assert [f for f in check_result(question, "", Execution(value="1")) if not f.suspicion] == []


def test_a_format_of_many_fields():
    wanted = "".join(f"@f{n}[x] f{n} has 1 decimal. " for n in range(700))
    assert fill(wanted, {f"f{n}": 0.25 for n in range(700)}).endswith("@f699[0.3]")


@pytest.mark.parametrize("piece", [*PIECES, *LINES])
def test_scripts_and_results(piece):
    text = repeated(piece, Limits.max_knowledge_chars if piece in PIECES else 50_000)
    code = text if piece in LINES else f"result = sql({text!r})"
    first, second = Execution(value=json.dumps(text)), Execution(value=json.dumps({text[:99]: [text, 1]}))
    check_result("Which is the highest?", code, first), uses_whole_table(text), used_columns(["a", "1"], text, None)
    check_lineage(tree := ast.parse(code), read=True, caught=set()), names._literals(tree), set_aside(tree)
    corrected(KeyError("a"), code, ["a b"], {}), corrected(type("ParserException", (), {})(), code, ["a b"], {})
    assert compare(first, code, second, code).verdict != "same"
