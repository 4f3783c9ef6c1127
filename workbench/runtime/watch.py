"""Watches what a script really does with pandas and SQL: its filters, joins, sorts, sums and raw reads."""

import contextlib
import functools
import sys
from typing import Any

import pandas as pd
from pandas.core.indexing import _LocIndexer

from workbench.messages.message import message
from workbench.runtime.binding import bind
from workbench.runtime.filters import Filters
from workbench.runtime.hooks import Hooks
from workbench.runtime.joins import Joins
from workbench.runtime.labels import Labels
from workbench.runtime.misuse import Misuse
from workbench.runtime.queries import Query
from workbench.runtime.remote import Probed, asked, request_for
from workbench.runtime.tables import Tables, as_frame
from workbench.sandbox.script import Script

MOST_QUERIES = 30  # that are checked; a loop may run any number


class Watch(Hooks):
    """While entered, collects findings and the flow of rows."""

    def __init__(self, script: Script, tables: Tables) -> None:
        super().__init__(script)
        self.filters, self.labels = Filters(self, tables), Labels(self, tables)
        self._joins, self._misuse = Joins(self, tables), Misuse(self, tables)
        self._tables = tables
        self._queries = MOST_QUERIES  # none is checked until it is entered

    def __enter__(self) -> "Watch":
        for check in (self.filters, self.labels, self._joins, self._misuse):
            check.watch()
        for owner in (pd.DataFrame, pd.Series):
            self.after(owner, "__getitem__", self._masked)
            for name in ("dropna", "drop_duplicates"):
                self.after(owner, name, functools.partial(self._kept, name))
        self.after(_LocIndexer, "__getitem__", lambda rows, loc, key: self._masked(rows, loc.obj, key), ("query",))
        self._queries = 0
        return self

    def sql(self, query: str, /, **values: Any) -> pd.DataFrame:
        """A script's `sql`: the rows of the query, whose filters and joins are checked too."""
        query = bind(query, values)
        rows = self._tables.database.sql(query, sys._getframe(1))
        if not self.paused and self._queries < MOST_QUERIES:
            self._queries += 1
            follow = functools.partial(self._joins.follow, rows)
            for check in (self.filters.queried, self._joins.queried, self._misuse.queried, self._queried, follow):
                with contextlib.suppress(Exception):  # it has run; a check that cannot follow it must not fail it
                    self.aside(check, Query(query, self._tables.database))
            self.step(message("flow-queried", rows=len(rows)))
        return rows

    def query(self, text: str, source: str | None = None, **values: Any) -> pd.DataFrame:
        """A script's `query`: the rows that a database gives, with the same checks of filters and joins."""
        request = request_for(text, source, values, self.script.databases)
        request.checked = not self.paused and self._queries < MOST_QUERIES
        rows, reply = asked(request)
        self._tables.queried.update(reply.tables)
        self._tables.picked += reply.picked
        if request.checked:
            self._queries += 1
            with (probed := Probed(reply)).known_to(self._tables):
                for check in (self.filters.queried, self._joins.queried):
                    with contextlib.suppress(Exception):
                        self.aside(check, probed)
            for part, (kept, given) in enumerate(select.kept for select in reply.selects if select.kept):
                self.step(message("flow-kept", step="WHERE", kept=kept, rows=given), part)
            if reply.is_unchecked:
                self.step(message("query-unchecked"))
            self.step(message("flow-queried", rows=len(rows)))
        return as_frame(rows).copy()  # Arrow's memory is read-only

    def _queried(self, query: Query) -> None:
        for part, select in enumerate(query.selects):
            if select["where_clause"]:
                kept, rows = query.kept(select)
                self.step(message("flow-kept", step="WHERE", kept=kept, rows=rows), part)

    def _masked(self, outcome: Any, data: Any, key: Any) -> None:
        mask = key[0] if isinstance(key, tuple) else key
        if callable(mask) or (hasattr(mask, "dtype") and mask.dtype.kind == "b"):
            self._kept("filter", outcome, data)

    def _kept(self, step: str, outcome: Any, data: Any, *arguments: Any, **options: Any) -> None:
        self.step(message("flow-kept", step=step, kept=len(outcome), rows=len(data)))
