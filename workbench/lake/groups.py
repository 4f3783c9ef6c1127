"""Find tables that are parts of one table, such as a file a month.

A shared schema is not enough: look-up tables, training and test sets, and copies share one too. So the names must
also say that the tables are of a kind. A missed group costs some tokens; a false one gives wrong totals.
"""

import os
import re
import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from workbench.catalog.schema import Column, File, Table

Part = tuple[File, Table]

_WORKBOOKS = {"xlsx", "xlsm", "xlsb", "xls", "ods"}
_MANY = 8  # so many different names are values of one variable (stores, states), not different subjects
_COUNTER = re.compile(
    r"(?<==)[^/]+|\d+|(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
# Words that make a table another split, version or summary of its neighbours, and so never a further part of them.
_ROLE = re.compile(
    r"(?<![a-z])(?:train(?:ing)?|test(?:ing)?|val(?:id|idation)?|dev|holdout|sample|submission|all|totals?|summary"
    r"|combined|merged|raw|clean(?:ed)?|old|backup|copy|draft|final|revised|before|after|actuals?|budget|forecast"
    r"|(?:v|ver|version|rev)[ _]?\d+)(?![a-z])|\(\d\)$"
    r"|学習|訓練|テスト|検証|全国|全体|合計|総計|集計|コピー|修正|予算|実績"
)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class _Candidate:
    """A table with its names folded, and numbers and months masked as `#` in all but `place`."""

    part: Part
    place: str
    folder: str
    stem: str
    sheet: str
    title: str

    @property
    def label(self) -> str:
        return f"{self.stem} {self.sheet}"


def find_groups(files: list[File]) -> dict[str, list[Part]]:
    """Each group's parts, under a name that no table has."""
    alike: dict[Hashable, list[_Candidate]] = defaultdict(list)
    for file in files:
        repeats: Counter[Hashable] = Counter()
        for table in file.tables:
            schema = frozenset(column.name for column in table.columns)
            sheet = _fold(table.sheet or "") if file.kind in _WORKBOOKS and len(file.tables) > 1 else ""
            repeats[schema, sheet] += 1  # tables on one sheet or in one document were kept apart on purpose
            path = _fold(os.path.splitext(file.name)[0])
            roles = frozenset(_ROLE.findall(path) + _ROLE.findall(sheet))
            folder, _, stem = _mask(path).rpartition("/")
            title = _mask(_fold(table.context[0])) if table.context else ""
            candidate = _Candidate((file, table), f"{path}/{sheet}", folder, stem, _mask(sheet), title)
            alike[schema, roles, repeats[schema, sheet]].append(candidate)

    taken = {table.name for file in files for table in file.tables}
    groups = {}
    for candidates in alike.values():
        for members in _by_folder(candidates):
            if len(members) > 1:
                name = _pattern([part_path(member.part) for member in members])
                while name in taken:
                    name += "*"
                taken.add(name)
                groups[name] = [member.part for member in members]
    return groups


def part_path(part: Part) -> str:
    """The part's file without its extension, and its sheet where the file has several tables."""
    file, table = part
    stem = os.path.splitext(file.name)[0]
    return f"{stem}/{table.sheet}" if table.sheet and len(file.tables) > 1 else stem


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _mask(text: str) -> str:
    return _COUNTER.sub("#", text)


def _split(members: list[_Candidate], key: Callable[[_Candidate], Hashable]) -> list[list[_Candidate]]:
    heaps = defaultdict(list)
    for member in members:
        heaps[key(member)].append(member)
    return list(heaps.values())


def _by_folder(members: list[_Candidate]) -> Iterator[list[_Candidate]]:
    """Folders keep tables apart, unless they differ only by a number or each holds one file of the same name."""
    alone = []
    for neighbours in _split(members, lambda member: member.folder):
        if len(neighbours) == 1:
            alone += neighbours
        elif len({member.place for member in neighbours}) < len(neighbours):  # the same data in several formats
            for same_format in _split(neighbours, lambda member: os.path.splitext(member.part[0].name)[1]):
                yield from _by_name(same_format)
        else:
            yield from _by_name(neighbours)
    for namesakes in _split(alone, lambda member: (os.path.dirname(member.folder), member.label)):
        if len(namesakes) >= 3:
            yield namesakes


def _by_name(members: list[_Candidate]) -> Iterator[list[_Candidate]]:
    facets: list[Callable[[_Candidate], Hashable]] = [
        lambda member: member.title,
        lambda member: member.sheet,
        lambda member: tuple(_WORD.findall(member.stem)[:1]),
        lambda member: tuple(_WORD.findall(member.stem)[-1:]),
    ]
    series = _split(members, lambda member: member.label)
    if len(series) == 1:
        yield members
        return
    for facet in facets:
        subjects = _split(members, facet)
        if 1 < len(subjects) < _MANY and all(len(subject) > 1 for subject in subjects):
            for subject in subjects:
                yield from _by_name(subject)
            return
    if len(series) >= _MANY or (len(series) == len(members) >= 3 and _of_a_kind(members, facets)):
        yield members
    else:
        yield from series


def _of_a_kind(members: list[_Candidate], facets: list[Callable[[_Candidate], Hashable]]) -> bool:
    """Whether a few freely named tables have more in common than an id and a name."""
    titles = {member.title for member in members}
    if len(titles) > 1:
        return False
    shared = any(facet(members[0]) and len(_split(members, facet)) == 1 for facet in facets)
    return shared or len(members[0].part[1].columns) >= 3


def _pattern(names: list[str]) -> str:
    """What the names share at both ends, cut between words, around a `*`."""
    head = _shared_start(names)
    return f"{head}*{_shared_start([name[len(head) :][::-1] for name in names])[::-1]}"


def _shared_start(names: list[str]) -> str:
    return os.path.commonprefix(names).rstrip(string.ascii_letters + string.digits)  # noqa: RUF071 (by character)


def combine(name: str, parts: list[Part]) -> Table:
    """The profile of the parts put end to end. Its context is the text that all of them share."""
    tables = [table for _, table in parts]
    by_name = defaultdict(list)
    for table in tables:
        for column in table.columns:
            by_name[column.name].append(column)
    seen = Counter(line for table in tables for line in dict.fromkeys(table.context))
    return Table(
        name=name,
        path="",
        rows=sum(table.rows for table in tables),
        bytes=sum(table.bytes for table in tables),
        columns=[_combine_columns(columns) for columns in by_name.values()],
        context=[line for line, count in seen.items() if count == len(tables)],
    )


def _combine_columns(columns: list[Column]) -> Column:
    filled = [column for column in columns if column.type != "empty"] or columns
    kind = Counter(column.type for column in filled).most_common(1)[0][0]
    typed = [column for column in filled if column.type == kind]
    values = Counter(value for column in typed for value in column.frequent)
    all_known = all(column.distinct == len(column.frequent) for column in filled)
    return Column(
        name=columns[0].name,
        type=kind,
        nulls=sum(column.nulls for column in columns),
        integer=all(column.integer for column in typed),
        distinct=len(values) if all_known else None,
        min=min((column.min for column in typed if column.min is not None), default=None),
        max=max((column.max for column in typed if column.max is not None), default=None),
        frequent=[value for value, _ in values.most_common(20)],
        unit=" or ".join(dict.fromkeys(column.unit for column in typed if column.unit)) or None,
        holds=next((column.holds for column in typed if column.holds), None),
    )


def odd_columns(whole: Table, parts: Iterable[Part]) -> dict[tuple[str, str], list[str]]:
    """(column, type) -> the parts in which that column has this type and not the group's."""
    usual = {column.name: column.type for column in whole.columns}
    odd = defaultdict(list)
    for _, table in parts:
        for column in table.columns:
            if column.type not in ("empty", usual[column.name]):
                odd[column.name, str(column.type)].append(table.name)
    return odd
