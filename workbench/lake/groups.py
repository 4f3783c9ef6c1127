"""Find tables that are parts of one table, such as a file a month.

A shared schema is not enough: look-up tables, training and test sets, and copies share one too. So the names must
also say that the tables are of a kind. A part whose columns differ a little joins its family; one that may belong
but does not join is `left_out`, and a run that uses the group is told.
"""

import os
import re
import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from workbench.catalog.schema import File, Table

Part = tuple[File, Table]

_WORKBOOKS = {"xlsx", "xlsm", "xlsb", "xls", "ods"}
_MANY = 8  # so many different names are values of one variable (stores, states), not different subjects
_COUNTER = re.compile(
    r"(?<==)[^/]+|\d+|(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
# Words that make a table a split, scenario or summary of its neighbours, and so never a further part of them.
_ROLE = re.compile(
    r"(?<![a-z])(?:train(?:ing)?|test(?:ing)?|val(?:id|idation)?|dev|holdout|sample|submission|all|totals?|summary"
    r"|combined|merged|before|after|actuals?|budget|forecast)(?![a-z])"
    r"|学習|訓練|テスト|検証|全国|全体|合計|総計|集計|予算|実績"
)
# Words that make it another edition of a part: it may be the one that counts, or count twice.
_EDITION = re.compile(
    r"(?<![a-z])(?:raw|clean(?:ed)?|old|backup|copy|draft|final|revised|(?:v|ver|version|rev)[ _]?\d+)(?![a-z])"
    r"|\(\d\)$|コピー|修正"
)
_RIVALS = 5  # a table is compared with so many of its family's largest groups, which keeps the search linear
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
    schema: frozenset[str]
    roles: frozenset[str]
    editions: frozenset[str]

    @classmethod
    def of(cls, file: File, table: Table) -> "_Candidate":
        sheet = _fold(table.sheet or "") if file.kind in _WORKBOOKS and len(file.tables) > 1 else ""
        path = _fold(os.path.splitext(file.name)[0])
        folder, _, stem = _mask(path).rpartition("/")
        title = _mask(_fold(table.context[0])) if table.context else ""
        schema = frozenset(column_keys(table).values())
        roles, editions = (frozenset(words.findall(path) + words.findall(sheet)) for words in (_ROLE, _EDITION))
        return cls((file, table), f"{path}/{sheet}", folder, stem, _mask(sheet), title, schema, roles, editions)

    @property
    def label(self) -> str:
        return f"{self.stem} {self.sheet}"

    @property
    def sheet_of_file(self) -> tuple[str, str]:
        return self.part[0].name, self.place

    @property
    def series(self) -> Hashable:
        """What tables share whose names differ only by numbers or months."""
        return self.folder, self.label, self.roles, self.editions


class Groups:
    """`parts` has each group's, in the order of the files, under a name that no table has."""

    def __init__(self, files: list[File]) -> None:
        files = [file for file in files if not file.product]  # a database's maker has kept its tables apart
        self._tables = {table.name: _Candidate.of(file, table) for file in files for table in file.tables}
        order = {name: at for at, name in enumerate(self._tables)}
        self.parts: dict[str, list[Part]] = {}
        for members in _families(list(self._tables.values())):
            if len(members) > 1:
                parts = sorted((member.part for member in members), key=lambda part: order[part[1].name])
                name = "*".join(_pattern(parts))
                while name in self._tables or name in self.parts:
                    name += "*"
                self.parts[name] = parts
        self._grouped = {table.name for parts in self.parts.values() for _, table in parts}

    def left_out(self, parts: list[Part]) -> list[Part]:
        """The tables that by their names may be further parts of this group, but are not."""
        members = [_Candidate.of(*part) for part in parts]
        family, places = {member.series for member in members}, {member.place for member in members}
        contents = {(file.digest, table.sheet) for file, table in parts}
        pattern, first = _pattern(parts), members[0]
        found = []
        for other in self._tables.values():
            file, table = other.part
            is_there = other.place in places or (file.digest, table.sheet) in contents
            if is_there or not table.rows or other.roles != first.roles:
                continue
            another_subject = table.name in self._grouped and other.editions == first.editions
            alike = not another_subject and 2 * len(other.schema & first.schema) >= len(first.schema)
            if other.series in family or (alike and _fits(other, pattern, first)):
                found.append(other.part)
        return found


def _families(candidates: list[_Candidate]) -> list[list[_Candidate]]:
    """Tables on one sheet or in one document were kept apart on purpose, and stay so."""
    alike: dict[Hashable, list[_Candidate]] = defaultdict(list)
    turns: Counter[Hashable] = Counter()
    for each in candidates:
        turns[each.schema, each.sheet_of_file] += 1
        alike[each.schema, each.roles, each.editions, turns[each.schema, each.sheet_of_file]].append(each)
    sheets = Counter(each.sheet_of_file for each in candidates)
    crowded = {each.part[1].name for each in candidates if sheets[each.sheet_of_file] > 1}
    return _with_changed_columns([members for same in alike.values() for members in _by_folder(same)], crowded)


def roles(part: Part) -> frozenset[str]:
    """The words in its name that make it a split, scenario or summary."""
    return _Candidate.of(*part).roles


def column_keys(table: Table) -> dict[str, str]:
    """Each column's name without its case, width, spaces and dashes, unless those tell two columns apart."""
    keys = {column.name: re.sub(r"[\s_-]", "", _fold(column.name)) for column in table.columns}
    uses = Counter(keys.values())
    return {name: key if uses[key] == 1 else name for name, key in keys.items()}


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
        else:
            yield from ([member] for member in namesakes)


def _with_changed_columns(heaps: list[list[_Candidate]], crowded: set[str]) -> list[list[_Candidate]]:
    """Put each heap with a larger one of its family, if their columns differ only a little."""
    kept = []
    hosts: dict[Hashable, list[list[_Candidate]]] = defaultdict(list)  # by series; freely named ones by folder
    for heap in sorted(heaps, key=len, reverse=True):
        first = heap[0]
        if any(member.part[1].name in crowded for member in heap):
            kept.append(heap)
            continue
        neighbourhood = (first.folder, first.roles, first.editions)
        rivals = hosts[first.series][:_RIVALS] + hosts[neighbourhood][:_RIVALS]
        if host := next((rival for rival in rivals if _belongs(heap, rival)), None):
            host += heap
            continue
        kept.append(heap)
        is_series = len({member.series for member in heap}) == 1
        hosts[first.series if is_series else neighbourhood].append(heap)
    return kept


def _belongs(heap: list[_Candidate], host: list[_Candidate]) -> bool:
    new, first = heap[0], host[0]
    shared, union = len(new.schema & first.schema), len(new.schema | first.schema)
    nested = new.schema < first.schema or new.schema > first.schema
    if shared == union or not (2 * shared > union or (nested and 2 * shared == union)):
        return False
    if new.title not in {member.title for member in host} or {m.place for m in heap} & {m.place for m in host}:
        return False
    if {member.series for member in heap} <= {member.series for member in host}:
        return True
    # Free names say less, so they must share a word or be many, and no column may have taken another's place.
    head, tail = pattern = _pattern([member.part for member in host])
    telling = len(host) >= _MANY or _WORD.search(head.rpartition("/")[2] + tail)
    return bool(telling) and nested and len(heap) < len(host) and all(_fits(each, pattern, first) for each in heap)


def _fits(other: _Candidate, pattern: tuple[str, str], member: _Candidate) -> bool:
    """Whether a reader of the group's name would take `other` for a part."""
    path, (head, tail) = _fold(part_path(other.part)), map(_fold, pattern)
    return path.startswith(head) and path.endswith(tail) and other.place.count("/") == member.place.count("/")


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


def _pattern(parts: list[Part]) -> tuple[str, str]:
    """What the parts' names share at either end, cut between words."""
    names = [part_path(part) for part in parts]
    head = _shared_start(names)
    return head, _shared_start([name[len(head) :][::-1] for name in names])[::-1]


def _shared_start(names: list[str]) -> str:
    return os.path.commonprefix(names).rstrip(string.ascii_letters + string.digits)  # noqa: RUF071 (by character)
