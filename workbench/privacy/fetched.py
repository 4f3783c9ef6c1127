"""The private values of a run's databases. They are those that have come to this machine, or were looked up."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.profile import Profile
from workbench.catalog.schema import Table
from workbench.databases.database import Result
from workbench.databases.lookup import look_up
from workbench.databases.origins import origins
from workbench.databases.structure import Field, Relation
from workbench.errors import InputError
from workbench.privacy.columns import SHOWN, holds_prose, kind_of, samples_of
from workbench.privacy.policy import FURTHER_KINDS, MARKED, Policy
from workbench.privacy.search import HEAD, search_in
from workbench.privacy.spans import Hit, Searched, layers, narrow
from workbench.source.databases import Databases
from workbench.source.learnt import Learnt

_ROWS_LOOKED_AT = 2_000
_MOST_KEPT = 10_000
_BETWEEN = r'[",;|\n、]'
Kept = list[tuple[str, str, str]]  # a column's name, its kind, and a value


class Fetched:
    """Those of samples, of every result, and those that earlier runs hid: a remembered script or fact may quote one."""

    def __init__(self, databases: Databases, policy: Policy, learnt: Learnt) -> None:
        self.changes = 0  # grows whenever there are more values
        self.in_prose = False
        self._databases, self._policy, self._learnt = databases, policy, learnt
        self._subject = f"hidden values {[session.target.identity for session in databases.sessions]}"
        self._values: dict[tuple[str, str], list[pa.Array]] = defaultdict(list)
        self._seen: set[object] = set()
        self._looked_up: set[Relation] = set()
        self._looking = asyncio.Lock()
        earlier = defaultdict(list)
        for name, kind, value in self._kept():
            if kind in policy.kinds or (kind == MARKED and policy.hide) or kind_of("", name, [], policy) == MARKED:
                earlier[name, kind].append(value)
        for (name, kind), values in earlier.items():
            if kind_of("", name, [], policy) != SHOWN:
                self._values[name, kind].append(pa.array(values))
        for session in databases.sessions:
            session.watchers.append(self._see)

    async def look_up(self, typed: str) -> None:
        """No pattern finds a name or a marked column's value in what a person `typed`. Raises `InputError`."""
        texts = (text for layer in layers(typed) for text in (layer.text, narrow(layer.text)))
        text = "\n".join(dict.fromkeys(texts))
        async with self._looking:
            for described in self._databases.described:
                for relation, table in described.tables.items():
                    if relation not in self._looked_up and (fields := self._without_pattern(relation, table)):
                        try:
                            await look_up(described.database, relation, fields, text, HEAD)
                        except InputError as error:
                            if error.message.code != "query-hidden-call":  # else no script can read it either
                                cause = error.message
                                raise InputError("privacy-not-looked-up", table=table.name, cause=cause) from None
                        self._looked_up.add(relation)

    def _without_pattern(self, relation: Relation, table: Table) -> list[Field]:
        policy = self._policy
        by_name = table.sample and not policy.kinds.isdisjoint(FURTHER_KINDS)
        return [
            field
            for field in (relation.fields if policy.hide or by_name else ())
            if kind_of(table.name, field.name, [], policy) == MARKED
            or (by_name and _kind_in(table, field.name, [], policy) in FURTHER_KINDS)
        ]

    def take_samples(self) -> None:
        for described in self._databases.described:
            for relation in described.samples.keys() - self._seen:
                self._seen.add(relation)
                self.changes += 1
                rows = described.samples[relation]
                for name in rows.column_names:
                    if kind := _kind_in(described.tables[relation], name, [], self._policy):
                        self._values[name, kind] += rows[name].chunks

    async def search(self, text: str, *, with_shown: bool) -> tuple[list[Searched], list[Hit]]:
        columns = {key: list(values) for key, values in self._values.items() if with_shown or key[1] != SHOWN}
        hits = await asyncio.to_thread(search_in, text, list(columns.values())) if columns else []
        return [Searched(name, kind, []) for name, kind in columns], hits

    def keep(self, hidden: Iterable[tuple[str, str, str]]) -> None:
        kept = self._kept()
        if len(every := list(dict.fromkeys([*kept, *hidden]))) > len(kept):
            self._learnt.put(self._subject, msgspec.json.encode(every[-_MOST_KEPT:]).decode())

    def _kept(self) -> Kept:
        return msgspec.json.decode(self._learnt.get(self._subject) or "[]", type=Kept)

    async def _see(self, result: Result) -> None:
        for key, values in await asyncio.to_thread(self._private_columns, result):
            self._values[key] += values.chunks
            self.changes += 1

    def _private_columns(self, result: Result) -> list[tuple[tuple[str, str], pa.ChunkedArray]]:
        """A column is private by what it was computed from, whatever it is called; or by its own name and values."""
        tables: dict[Relation, Table] = {}
        for described in self._databases.described:
            tables |= {each: described.tables[each] for each in result.statement.relations if each in described.tables}
        rows, found = result.rows, []
        for label, sources in zip(rows.column_names, origins(result.statement, rows.column_names), strict=True):
            head = rows[label].slice(0, _ROWS_LOOKED_AT).combine_chunks()
            samples = samples_of(Profile.of(head).column(label, len(head)), [])
            kinds = [(name, _kind_in(tables[relation], name, samples, self._policy)) for relation, name in sources]
            private = {name: kind for name, kind in kinds if kind and kind != SHOWN}
            if pa.types.is_floating(head.type) or pa.types.is_temporal(head.type):  # it spells no address or ID
                private = {name: kind for name, kind in private.items() if kind == MARKED or name == label}
            is_shown = {kind for _, kind in kinds} == {SHOWN}
            own = SHOWN if is_shown else kind_of("", label, samples, self._policy)
            if kind := min(private.values(), default=own):
                values = (
                    rows[label] if pa.types.is_nested(rows[label].type) else pa.chunked_array([rows[label].unique()])
                )
                names = {label, *private} if len(private) == 1 else {label}
                found += [((name, kind), values) for name in names]
                if private and label not in private and pa.types.is_large_string(values.type):
                    found.append(((label, kind), _pieces(values)))
            else:
                self.in_prose |= holds_prose(samples, self._policy)
        return found


def _pieces(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """A statement may put several values in one text, as a list or JSON, which the script then takes apart."""
    pieces = pc.list_flatten(pc.split_pattern_regex(texts.filter(pc.match_substring_regex(texts, _BETWEEN)), _BETWEEN))
    return pieces.filter(pc.match_substring_regex(pieces, r"[\pL\d]{2}"))


def _kind_in(table: Table, name: str, more: list[str], policy: Policy) -> str | None:
    """By the table's own sample or, failing that, by `more` of the column's values."""
    place = next(place for place, column in enumerate(table.columns) if column.name == name)
    samples = samples_of(table.columns[place], [row[place] for row in table.sample])
    return kind_of(table.name, name, samples, policy) or kind_of(table.name, name, more, policy)
