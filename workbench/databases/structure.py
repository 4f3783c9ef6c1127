"""What a database's catalogue says, in the same form for every engine."""

import functools
import re
from collections import defaultdict
from dataclasses import dataclass, field

from sqlglot import Dialect, exp

from workbench.catalog.schema import ColumnType

_KINDS: tuple[tuple[str, ColumnType], ...] = (
    (r".*\[\]|array", "list"),
    (r"bool", "boolean"),
    (r"interval", "duration"),
    (
        r"(tiny|small|medium|big)?int(eger|\d)?\b|year\b|numeric|number|decimal|real|double|float|(small)?money",
        "number",
    ),
    (r"date\b|(small)?datetime|timestamp", "date"),
    (r"time\b(?!.* with time zone)", "time"),
    (r"bytea|\w*blob|(var)?binary|image|geometry|geography", "binary"),
)

# In PostgreSQL or SQL Server, beyond the parser's keywords. Each might name a table.
_RESERVED = """
    analyse asymmetric authorization backup both browse bulk cast check checkpoint collation concurrently current do
    file freeze group identity initially leading national order placing plan primary print read restore rule save
    statistics symmetric trailing transaction user variadic verbose
"""


@dataclass
class Field:
    name: str
    declared: str  # its type, in the database's words
    comment: str = ""

    @functools.cached_property
    def kind(self) -> ColumnType:
        declared = "enum" if self.declared.startswith("enum") else self.declared.lower()
        return next((kind for pattern, kind in _KINDS if re.match(pattern, declared)), "text")

    @property
    def is_integer(self) -> bool:
        return self.kind == "number" and re.match(r"(?i)\w*int|year", self.declared) is not None


@dataclass
class ForeignKey:
    columns: list[str]
    schema: str
    table: str
    keys: list[str]


@dataclass(eq=False)
class Relation:
    """A table or a view."""

    schema: str
    name: str
    is_default: bool  # its name alone finds it
    is_view: bool = False  # or anything else whose rows are made when it is read
    rows: int | None = None  # the database's estimate
    comment: str = ""
    changes: str = ""  # differs once its rows have changed, where the database tells
    fields: list[Field] = field(default_factory=list)  # those that the login may read
    keys: list[list[str]] = field(default_factory=list)  # the primary key first
    references: list[ForeignKey] = field(default_factory=list)
    hazard: str = ""  # a function of the database's own that using its columns may call
    is_allowed: bool = True  # by the operator

    @property
    def label(self) -> str:
        return self.name if self.is_default else f"{self.schema}.{self.name}"

    def field_named(self, name: str) -> Field | None:
        """In that case if there is one, else in any."""
        alike = [each for each in self.fields if each.name.casefold() == name.casefold()]
        return next((each for each in alike if each.name == name), alike[0] if alike else None)


@dataclass
class Structure:
    product: str  # with its version
    dialect: str  # as sqlglot calls it
    relations: list[Relation]
    ignores_case: bool = True  # of tables' names, even within quotes
    # What the database's users have defined under a name or a sign, and a statement could call unawares.
    own_functions: dict[str, str] = field(default_factory=dict)  # each with a way to name the built-in one, or ""
    own_operators: frozenset[str] = frozenset()
    own_domains: frozenset[str] = frozenset()
    plain_types: frozenset[str] = frozenset()  # its own and its extensions', to which a cast runs nothing of its users'
    attributes: frozenset[str] = frozenset()  # the functions that PostgreSQL would call for `x.name`

    def find(self, schema: str | None, name: str) -> list[Relation]:
        """What the database may take these names for."""
        alike = self._by_name.get(self._folded(name), [])
        if schema is None:
            return [relation for relation in alike if relation.is_default]
        return [relation for relation in alike if self._folded(relation.schema) == self._folded(schema)]

    def quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def written(self, relation: Relation) -> str:
        """With quotes only where a name needs them."""
        names = [relation.name] if relation.is_default else [relation.schema, relation.name]
        return ".".join(name if self._is_plain(name) else self.quoted(name) for name in names)

    def _is_plain(self, name: str) -> bool:
        letters = "a-z" if self.dialect == "postgres" else "A-Za-z"
        return bool(re.fullmatch(rf"[{letters}_][{letters}_0-9]*", name)) and name.upper() not in self._keywords

    def _folded(self, name: str) -> str:
        return name.casefold() if self.ignores_case else name

    @functools.cached_property
    def _keywords(self) -> set[str]:
        dialect = Dialect.get_or_raise(self.dialect)
        reserved = map(str.upper, dialect.generator_class.RESERVED_KEYWORDS)
        return {*dialect.tokenizer_class.KEYWORDS, *reserved, *_RESERVED.upper().split()}

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Relation]]:
        found = defaultdict(list)
        for relation in self.relations:
            found[self._folded(relation.name)].append(relation)
        return found
