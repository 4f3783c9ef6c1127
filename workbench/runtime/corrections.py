"""The embedded model's slips that fixed code can put right without changing what a script means."""

import ast
import os
import re
import unicodedata

from workbench.runtime.syntax import Changes, replaced
from workbench.sandbox.script import Loadable

IMPORTS = {
    "import scipy": "scipy",
    "from scipy import stats": "stats",
    "import statsmodels.api as sm": "sm",
    "import math": "math",
    "import re": "re",
    "import json": "json",
    "import ast": "ast",
    "from collections import {}": "Counter defaultdict",
    "from scipy.stats import {}": "pearsonr spearmanr shapiro normaltest kstest anderson skew kurtosis zscore "
    "ttest_ind ttest_rel f_oneway mannwhitneyu chi2_contingency linregress",
    "from sklearn.model_selection import {}": "train_test_split cross_val_score",
    "from sklearn.linear_model import {}": "LinearRegression LogisticRegression",
    "from sklearn.ensemble import {}": "RandomForestClassifier RandomForestRegressor",
    "from sklearn.preprocessing import {}": "StandardScaler MinMaxScaler LabelEncoder OneHotEncoder",
    "from sklearn.impute import {}": "SimpleImputer",
    "from sklearn.cluster import {}": "KMeans",
    "from sklearn.metrics import {}": "accuracy_score mean_squared_error mean_absolute_error r2_score",
}


def corrected(error: BaseException, code: str, columns: list[str], sources: dict[str, Loadable]) -> str | None:
    """`code` without the slip that raised `error`, where there is just one way to mend it."""
    if isinstance(error, NameError):
        line = next((line for line, names in IMPORTS.items() if error.name in names.split()), None)
        return line and f"{line.format(error.name)}\n{code}"
    if isinstance(error, FileNotFoundError):
        return replaced(code, _loadings(str(error.filename), code, sources))
    if isinstance(error, KeyError):
        return replaced(code, _respellings(error, code, columns))
    if isinstance(error, AttributeError) and error.name == "round" and isinstance(error.obj, int | float):
        return replaced(code, _roundings(code))
    if isinstance(error, TypeError | ValueError) and (changes := _conditions(code) or _reductions(code, columns)):
        return replaced(code, changes)
    if type(error).__name__ == "ChainedAssignmentError":
        return replaced(code, _assignments(code))
    if type(error).__name__ in ("BinderException", "ParserException", "ConversionException"):  # DuckDB's
        return replaced(code, _quotings(code, columns))
    return None


def missing_names(error: KeyError, code: str, columns: list[str]) -> Changes:
    """The texts in `code` that `error` names and that are no column."""
    return {
        node: node.value
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in columns
        if repr(node.value) in str(error) or str(error).endswith(f": {node.value}'")
    }


def _respellings(error: KeyError, code: str, columns: list[str]) -> Changes:
    """Only for names that differ from one column in case, width, spaces or marks."""
    changes = {}
    for node, name in missing_names(error, code, columns).items():
        if len(same := {column for column in columns if _letters(column) == _letters(name)}) == 1:
            changes[node] = repr(same.pop())
    return changes


def _loadings(path: str, code: str, sources: dict[str, Loadable]) -> Changes:
    """`load` in place of a plain read of an input at a wrong path, or of the only table under a dummy name."""
    name = os.path.basename(path)
    meant = [table for table, source in sources.items() if [name] in ([table], [*map(os.path.basename, source.files)])]
    if len(sources) == 1 and re.fullmatch(r"(?:your_?)?(?:data|dataset|file|df)\.\w+", name):
        meant = list(sources)
    plain_reads = [f"pd.read_{kind}({path!r})" for kind in ("csv", "excel", "parquet")]
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    return {call: f"load({meant[0]!r})" for call in calls if len(meant) == 1 and ast.unparse(call) in plain_reads}


def _quotings(code: str, columns: list[str]) -> Changes:
    """In a query, double quotes around the column names that need them."""
    awkward = {_letters(name): name for name in columns if not name.isidentifier() and '"' not in name}
    words = (re.findall(r"\w+", name) for name in sorted(awkward.values(), key=len, reverse=True))
    spellings = "|".join(r"[\s_.(-]*".join(parts) + r"(?:\)|\b)" for parts in words if parts)

    def quote(match: re.Match[str]) -> str:
        text = match[0]
        closing = ")" if text.endswith(")") and "(" not in text else ""
        name = awkward.get(_letters(text.removesuffix(closing).strip("'\"")))
        return f'"{name}"{closing}' if name else text

    changes: Changes = {}
    for node in ast.walk(ast.parse(code)) if spellings else []:
        match node:
            case ast.Call(ast.Name("sql"), [ast.Constant(str() as query) as argument]):
                quoted = re.sub(rf"""(?i)"[^"]*"|'[^']*'|\b(?:{spellings})""", quote, query)
                if quoted != query:
                    changes[argument] = repr(quoted)
    return changes


def _assignments(code: str) -> Changes:
    """`df[c].fillna(v, inplace=True)`, which pandas 3 ignores, as the assignment that it once was."""
    changes: Changes = {}
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Subscript(ast.Name()) as column, name), _, keywords) as call):
                kept = [keyword for keyword in keywords if ast.unparse(keyword) != "inplace=True"]
                if kept != keywords and name in ("fillna", "replace", "clip", "ffill", "bfill", "interpolate"):
                    call.keywords = kept
                    changes[node] = f"{ast.unparse(column)} = {ast.unparse(call)}"
    return changes


def _roundings(code: str) -> Changes:
    """`round(x, 2)` for `x.round(2)`, which Python's own numbers lack. One at a time, since they may nest."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(ast.Attribute(ast.BinOp() as number, "round"), digits, []):
                return {node: ast.unparse(ast.Call(ast.Name("round"), [number, *digits], []))}
    return {}


def _conditions(code: str) -> Changes:
    """Brackets for `df[a] == 1 & df[b] == 2`, where `&` binds first."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Compare(
                ast.Subscript() as first,
                [one, other],
                [ast.BinOp(ast.Constant() as value, ast.BitAnd() | ast.BitOr() as both, second), last],
            ):
                left, right = ast.Compare(first, [one], [value]), ast.Compare(second, [other], [last])
                return {node: f"({ast.unparse(ast.BinOp(left, both, right))})"}
    return {}


def _reductions(code: str, columns: list[str]) -> Changes:
    """`df[c].mean()` for `df.mean()[c]`, which fails on the columns of text."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Subscript(
                ast.Call(ast.Attribute(table, "mean" | "median" | "sum" | "std" as way), [], []), ast.Constant(name)
            ) if name in columns:
                return {node: ast.unparse(ast.Call(ast.Attribute(ast.Subscript(table, node.slice), way), [], []))}
    return {}


def _letters(name: str) -> str:
    return re.sub(r"[\s_.'()\-]", "", unicodedata.normalize("NFKC", name).casefold())
