"""The one place where a run's private values become stand-ins, and stand-ins become values again."""

import itertools
import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from workbench.privacy.cells import Cells, described
from workbench.privacy.columns import SHOWN, Columns, classify
from workbench.privacy.patterns import cut_short, matches
from workbench.privacy.policy import Policy
from workbench.privacy.spans import Found, Hit, Layer, Searched, apart, layers
from workbench.privacy.standins import StandIns
from workbench.runner.workspace import Workspace
from workbench.source.learnt import Learnt

if TYPE_CHECKING:
    from workbench.privacy.fetched import Fetched

_BETWEEN = "\n\0\n"  # texts are searched as one, and no value runs across this
_MOST_LABELLED = 1_000  # each is looked for in every later text


class Mask:
    """For one run. All that a reply can name was in its request, so nothing has to outlive the process."""

    def __init__(
        self, workspace: Workspace, policy: Policy, key: bytes, words: Collection[str] = (), typed: str = ""
    ) -> None:
        """`words` are those of our own prompts, in lower case. `typed` is all that people wrote for the run."""
        self.standins = StandIns(key)
        self._workspace, self._policy, self._words = workspace, policy, words
        self._typed = typed
        self._columns: Columns | None = None
        self._found: dict[str, list[Found]] = {}  # by text, since most are sent again with each call
        self._labelled: dict[str, str] = {}  # the kinds of values that only a label gave away
        self._fetched: Fetched | None = None
        self._changes = 0  # of those values, when texts were last searched
        if databases := workspace.source.places.databases:
            from workbench.privacy import fetched

            self._fetched = fetched.Fetched(databases, policy, Learnt(workspace.source.learnt.folder))
            self.standins.backslashes = any(session.target.engine == "mysql" for session in databases.sessions)

    async def hide(self, texts: Sequence[str]) -> list[str]:
        """Raises `InputError` if the data cannot be searched, or a mark names no column: nothing may then be sent."""
        if self._fetched:
            await self._fetched.look_up(self._typed)
            self._fetched.take_samples()
            if self._changes != self._fetched.changes:
                self._changes, self._columns, self._found = self._fetched.changes, None, {}
        known = self._found  # another call may start afresh meanwhile
        if fresh := [text for text in dict.fromkeys(texts) if text not in known]:
            found = await self._find(_BETWEEN.join(fresh))
            for text, start in zip(fresh, _starts(fresh), strict=False):
                within = (each for each in found if start <= each.start < start + len(text))
                known[text] = [each._replace(start=each.start - start, end=each.end - start) for each in within]
        return [self._replaced(text, known[text]) for text in texts]

    async def _find(self, text: str) -> list[Found]:
        if self._columns is None:
            self._columns = classify((await self._workspace.source.lake()).files, self._policy)
        columns, every = self._columns, layers(text)
        by_pattern: dict[Found, bool] = {}  # whether it took a label
        for layer in every[1:] or every:  # with its escapes, the text would give `\nann@…` to an "nann"
            for span, rule in matches(layer.text, self._policy.kinds):
                found = layer.found(*span)
                lower = found.value.lower()
                ours = lower in columns.names or lower in self._words or self.standins.value(lower)
                if not (rule.labelled and ours):
                    by_pattern[found] = rule.labelled
        if columns.in_prose or (self._fetched and self._fetched.in_prose):
            by_pattern |= {every[0].found(*span): False for span in cut_short(text)}
        private = [every[0].found(*span) for span in described(text, columns.private)]
        shown: set[int] = set()
        for found in await self._search(every, columns, with_shown=bool(by_pattern)):
            if found.kind == SHOWN:
                shown.update(range(found.start, found.end))
            else:
                private.append(found)
        for found, labelled in by_pattern.items():
            if not (found.start in shown and found.end - 1 in shown):
                private.append(found)
                if labelled and len(self._labelled) < _MOST_LABELLED:
                    self._labelled[found.value] = found.kind
        return private

    async def _search(self, every: list[Layer], columns: Columns, *, with_shown: bool) -> list[Found]:
        text = _BETWEEN.join(layer.text for layer in every)
        written = text.encode(errors="replace").decode()
        starts, cells = _starts(layer.text for layer in every), Cells(text, columns.names, self._words)

        def values(searched: list[Searched], hits: list[Hit]) -> Iterator[tuple[Searched, Found]]:
            for start, end, place in hits:
                if cells.holds(start, end, column := searched[place]):
                    depth = bisect_right(starts, start) - 1
                    yield column, every[depth].found(start - starts[depth], end - starts[depth], column.kind)

        found: list[tuple[Searched, Found]] = []
        if self._fetched:
            found += values(*await self._fetched.search(written, with_shown=with_shown))
            self._fetched.keep((column.name, each.kind, each.value) for column, each in found if each.kind != SHOWN)
        if stored := [column for column in columns.private + (columns.shown if with_shown else []) if column.paths]:
            runner, payload = self._workspace.runner, {"text": written, "columns": stored}
            found += values(
                stored, await runner.call(self._workspace.source, "workbench.privacy.search:search", payload)
            )
        return [each for _, each in found]

    def _replaced(self, text: str, private: list[Found]) -> str:
        pieces, end = [], 0
        for found in apart([*private, *self._repeated(text)], text):
            pieces += [text[end : found.start], self.standins.give(found.kind, found.value)]
            end = found.end
        return "".join(pieces) + text[end:]

    def _repeated(self, text: str) -> Iterator[Found]:
        """A password that the question gave with its label comes back without it, in a script or a result."""
        for layer, (value, kind) in itertools.product(layers(text), self._labelled.items()):
            if value in layer.text:
                for match in re.finditer(rf"(?<![0-9A-Za-z]){re.escape(value)}(?![0-9A-Za-z])", layer.text):
                    yield layer.found(*match.span(), kind)


def _starts(texts: Iterable[str]) -> list[int]:
    """Of each, once they are joined."""
    return [0, *itertools.accumulate(len(text) + len(_BETWEEN) for text in texts)]
