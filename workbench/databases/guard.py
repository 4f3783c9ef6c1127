"""Lets through one statement that only reads permitted tables, and calls only harmless functions.

A parser and a database may disagree on where a comment or a text ends. So the statement is first written anew from
its pieces, with no comment and only texts of the plainest kinds. That text is what is parsed, and what is sent. Calls
are judged on the pieces too, since the parser renames functions and makes syntax of some.
"""

import difflib
import itertools
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from workbench.databases.functions import SYNTAX, harmless
from workbench.databases.statement import Piece, pieces
from workbench.databases.structure import Relation, Structure
from workbench.errors import InputError
from workbench.messages.message import listed

RELATION = "relation"  # in the `meta` of a table's node: its place in `Statement.relations`
_SIGNS = {*"()[],.+-*/%<>=!~^&|:", "::"}
_OPERATOR_SIGNS = set("+-*/%<>=!~^&|@#?")
_NEVER = {"into", "table"}
_BEFORE_A_TABLE = ("only", "lateral")  # should the parser take one for a table, it takes the real one for an alias
# SQL Server needs no semicolon between statements, and the parser would take a lone word for an alias.
_TSQL_STATEMENTS = """
    alter backup begin break checkpoint close commit continue create dbcc deallocate declare delete deny drop exec
    execute goto grant insert kill merge open print raiserror readtext reconfigure restore return revert revoke
    rollback save set setuser shutdown truncate update updatetext use waitfor while writetext
    holdlock updlock xlock tablock tablockx
"""
_NOT_READING = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.NextValueFor, exp.PropertyEQ, exp.WithTableHint)
_OF_THE_SERVER = (exp.Parameter, exp.SessionParameter, exp.Placeholder, exp.ObjectIdentifier, exp.PseudoType)
# PostgreSQL looks up an operator for each of these words.
_IMPLIED = dict.fromkeys(("in", "using", "natural", "case", "nullif", "distinct"), "= <>") | {
    "like": "!~~",
    "ilike": "!~~*",
    "similar": "!~",
    "between": "<= >=",
    "!": "<>",
}
_LONGEST_NAME = 63  # PostgreSQL ignores the rest
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True)
class Statement:
    text: str  # to be sent as it is
    tree: exp.Expr
    relations: list[Relation]


def guarded(text: str, structure: Structure) -> Statement:
    """Raises `InputError`, which says what to leave out."""
    parts = _plain_pieces(text, structure.dialect)
    tree = _parsed(text := "".join(part.text for part in parts), structure.dialect)
    _check_nodes(tree, structure)
    relations = _relations(text, tree, structure)
    if structure.dialect == "postgres":
        _check_own_signs(parts, structure)
        _check_attributes(parts, tree, relations, structure)
    return Statement("".join(_with_checked_calls(parts, tree, structure)), tree, relations)


def _plain_pieces(text: str, dialect: str) -> list[Piece]:
    """With a space wherever two pieces could be read as something else."""
    found = pieces(text, dialect)
    while found and (found[-1].kind == "space" or found[-1].text == ";"):
        found.pop()
    first = next((piece.text.lower() for piece in found if piece.kind != "space" and piece.text != "("), "")
    if first not in ("select", "with", "values") or Piece("sign", ";") in found:
        raise InputError("query-not-one-select")
    signs = _SIGNS | _OPERATOR_SIGNS if dialect == "postgres" else _SIGNS
    never = _NEVER | set(_TSQL_STATEMENTS.split()) if dialect == "tsql" else _NEVER
    parts = [Piece("space", "")]
    for kind, piece in found:
        if kind == "value" or (kind == "sign" and piece not in signs) or "\0" in piece:
            raise InputError("query-odd-sign", sign=repr(piece[:20]))
        last = parts[-1]
        if kind == "word" and piece.lower() in never:
            raise InputError("query-not-reading", part=piece.upper())
        are_values = "sign" not in (kind, last.kind) and "space" not in (kind, last.kind)
        if are_values or last.text + piece in ("--", "/*", "//") or (last.text == "&" and kind in ("text", "quoted")):
            parts.append(Piece("space", " "))
        parts.append(Piece(kind, " " if kind == "space" else piece))
    return parts


def _parsed(text: str, dialect: str) -> exp.Expr:
    try:
        tree, *others = sqlglot.parse(text, dialect)
    except sqlglot.ParseError as error:
        found = error.errors[0] if error.errors else {}
        near = f"{found.get('start_context', '')[-40:]}{found.get('highlight', '')}"
        raise InputError("query-unparsed", near=near) from None
    except (sqlglot.errors.SqlglotError, RecursionError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError("query-unparsed", near=text[:40]) from None
    if others or not isinstance(tree, exp.Query | exp.Values):
        raise InputError("query-not-one-select")
    return tree


def _check_nodes(tree: exp.Expr, structure: Structure) -> None:
    for node in tree.walk():
        is_sequence = isinstance(node, exp.Column) and node.table and node.name.lower() == "nextval"
        if isinstance(node, _NOT_READING) or is_sequence:
            raise InputError("query-not-reading", part=_shown(node, structure))
        if isinstance(node, _OF_THE_SERVER) or (isinstance(node, exp.In) and node.args.get("field")):
            raise InputError("query-odd-sign", sign=repr(_shown(node, structure)))
        if isinstance(node, exp.DataType) and node.this == exp.DataType.Type.USERDEFINED:
            name = node.sql(structure.dialect).rpartition(".")[2].strip('"')
            if name not in structure.plain_types and name.lower() not in structure.plain_types:
                raise InputError("query-own-type", type=name)


def _shown(node: exp.Expr, structure: Structure) -> str:
    return node.sql(structure.dialect, unsupported_level=sqlglot.ErrorLevel.IGNORE)[:60] or node.key.upper()


def _name(node: exp.Expr, structure: Structure) -> str:
    """As the database looks it up."""
    if node.args.get("quoted"):
        return node.name
    if structure.dialect in ("oracle", "snowflake"):
        return node.name.upper()
    return node.name.translate(_ASCII_LOWER) if structure.dialect in ("postgres", "redshift") else node.name


def _relations(text: str, tree: exp.Expr, structure: Structure) -> list[Relation]:
    relations: list[Relation] = []
    for table in tree.find_all(exp.Table):
        if not isinstance(table.this, exp.Identifier | exp.Dot):  # a function, which is judged as any other
            continue
        schema = _name(table.args["db"], structure) if table.db else None
        name = _name(table.this, structure)
        is_bare = len(table.parts) == 1 and not text[: table.this.meta.get("start", 0)].rstrip().endswith(".")
        if is_bare and name in _common_tables(table, structure) and name.lower() not in _BEFORE_A_TABLE:
            continue
        if (
            is_bare
            and name.lower() == "dual"
            and structure.dialect in ("mysql", "oracle")
            and not structure.find(None, name)
        ):
            continue
        found = structure.find(schema, name) if len(table.parts) <= 2 else []
        written = ".".join(part.name for part in table.parts)
        if not found or not all(relation.is_allowed for relation in found):
            usable = {structure.written(each).lower(): each for each in structure.relations if each.is_allowed}
            near = difflib.get_close_matches(written.lower()[:200], usable, n=3, cutoff=0.3)
            nearest = listed(structure.written(usable[each]) for each in near)
            raise InputError("query-no-table", table=written, count=len(near), near=nearest)
        if not found[0].fields:
            raise InputError("query-no-grant", cause=written)
        if found[0].hazard:
            raise InputError("query-hidden-call", table=written, function=found[0].hazard)
        if found[0] not in relations:
            relations.append(found[0])
        table.meta[RELATION] = relations.index(found[0])
    return relations


def _common_tables(node: exp.Expr, structure: Structure) -> Iterator[str]:
    """The names that a WITH defines where `node` stands. In its own definition, a name is still the real table's."""
    while parent := node.parent:
        if isinstance(parent, exp.With):
            sees_itself = parent.recursive or structure.dialect in ("tsql", "oracle")
            visible = parent.expressions[: (node.index or 0) + (1 if sees_itself else 0)]
        else:
            clause = parent.args.get("with_")
            visible = clause.expressions if clause and clause is not node else []
        yield from (_name(each.args["alias"].this, structure) for each in visible)
        node = parent


def _with_checked_calls(parts: list[Piece], tree: exp.Expr, structure: Structure) -> Iterator[str]:
    """The pieces again. Where a user's function has a built-in's name, the built-in is named in full."""
    lists = (alias for alias in tree.find_all(exp.TableAlias) if alias.columns and alias.this)
    aliases = {alias.this.meta.get("start"): isinstance(alias.parent, exp.CTE) for alias in lists}
    allowed, start, before = harmless(structure.dialect) | SYNTAX, 0, Piece("space", "")
    for place, part in enumerate(parts):
        text, word = part.text, part.text.translate(_ASCII_LOWER)
        if part.kind in ("word", "quoted") and _following(parts, place).text == "(":
            follows = ("with", "recursive", ",") if aliases.get(start) else ("as", ")")
            if not (start in aliases and before.text.lower() in follows):
                if word not in allowed or before.text == ".":
                    raise InputError("query-unknown-function", function=part.text[:100])
                if not (text := structure.own_functions.get(word, text)):
                    raise InputError("query-own-function", function=word)
        yield text
        start += len(part.text)
        before = before if part.kind == "space" else part


def _following(parts: list[Piece], place: int) -> Piece:
    return next((part for part in parts[place + 1 : place + 3] if part.kind != "space"), Piece("space", ""))


def _check_own_signs(parts: list[Piece], structure: Structure) -> None:
    """An operator or a domain that a user defined runs that user's function."""
    signs = "".join(part.text if part.kind == "sign" else " " for part in parts)
    words = {part.text.lower() for part in parts if part.kind in ("word", "sign")}
    signs += " ".join(["", *(_IMPLIED.get(word, "") for word in words), "::" if "cast" in words else ""])
    for operator in structure.own_operators:
        if operator in signs:
            raise InputError("query-own-function", function=operator)
    solid = [part for part in parts if part.kind != "space"]
    for before, part, after in zip(solid, solid[1:], [*solid[2:], Piece("space", "")], strict=False):
        name = part.text.strip('"') if part.kind == "quoted" else part.text.lower()
        in_cast = "cast" in words and before.text.lower() == "as" and after.text.lower() in (")", "[", "(", "array")
        if name in structure.own_domains and (before.text == "::" or after.kind == "text" or in_cast):
            raise InputError("query-own-type", type=name)


def _check_attributes(parts: list[Piece], tree: exp.Expr, relations: list[Relation], structure: Structure) -> None:
    """Where `x` has no column of that name, PostgreSQL takes `x.pg_sleep` for `pg_sleep(x)`."""
    harmless_uses = Counter(
        _name(node.this, structure)
        for node in tree.find_all(exp.Table, exp.Column)
        if isinstance(node.this, exp.Identifier) and len(node.parts) > 1  # type: ignore[attr-defined]
        if RELATION in node.meta or (isinstance(node, exp.Column) and _is_column(tree, node, relations, structure))
    )
    solid = [part for part in parts if part.kind != "space"]
    for before, part in itertools.pairwise(solid):
        name = part.text[1:-1].replace('""', '"') if part.kind == "quoted" else part.text.translate(_ASCII_LOWER)
        if before.text.endswith(".") and name[:_LONGEST_NAME] in structure.attributes:
            harmless_uses[name] -= 1
            if harmless_uses[name] < 0:
                raise InputError("query-attribute-call", name=name)


def _is_column(tree: exp.Expr, column: exp.Column, relations: list[Relation], structure: Structure) -> bool:
    """Whether all that goes by the column's qualifier, anywhere in the statement, surely has such a column."""
    if (name := _name(column.this, structure)) not in structure.attributes:
        return True

    def has(source: exp.Expr, within: tuple[int, ...] = ()) -> bool:
        if id(source) in within:
            return False
        within = (*within, id(source))
        if RELATION in source.meta and not source.alias_column_names:
            return any(field.name == name for field in relations[source.meta[RELATION]].fields)
        if source.alias_column_names:
            return name in (_name(each, structure) for each in source.args["alias"].columns)
        if isinstance(source, exp.Table):
            defined = _called(tree, source.name, exp.CTE)
            return isinstance(source.this, exp.Identifier) and all(has(each, within) for each in defined)
        selects = source.this.selects if isinstance(source.this, exp.Query) else []
        labels = [each.args["alias"] for each in selects if isinstance(each, exp.Alias)]
        labels += [each.this for each in selects if isinstance(each, exp.Column)]
        if name in (_name(label, structure) for label in labels):
            return True
        return any(has(each, within) for item in selects for each in _starred(item, structure))

    sources = _called(tree, column.table, exp.Table, exp.Subquery, exp.Lateral, exp.Unnest, exp.Values)
    return bool(sources) and all(map(has, sources))


def _starred(item: exp.Expr, structure: Structure) -> list[exp.Expr]:
    """The sources whose columns this item of a SELECT stands for, if it is `*` or `x.*`."""
    select = item.parent
    if not (isinstance(select, exp.Select) and select.args.get("from_")):
        return []
    sources = [clause.this for clause in (select.args["from_"], *(select.args.get("joins") or []))]
    if isinstance(item, exp.Column) and item.is_star and len(item.parts) == 2:
        named = ((each, (each.args.get("alias") or each).this) for each in sources)
        qualifier = _name(item.args["table"], structure)
        return [each for each, name in named if name and _name(name, structure) == qualifier]
    return sources if isinstance(item, exp.Star) else []


def _called(tree: exp.Expr, name: str, *kinds: type[exp.Expr]) -> list[exp.Expr]:
    """Those that may go by this name. A function with no alias goes by its own."""
    nodes = (node for node in tree.find_all(*kinds) if node.alias or not isinstance(node, exp.Subquery | exp.Values))
    return [node for node in nodes if node.alias_or_name.casefold() in (name.casefold(), "")]
