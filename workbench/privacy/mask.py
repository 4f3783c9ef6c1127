"""The one place where a run's private values become stand-ins, and stand-ins become values again."""

import re
from collections.abc import Collection, Iterator, Sequence

from workbench.privacy.cells import Cells
from workbench.privacy.columns import Columns, classify
from workbench.privacy.patterns import matches
from workbench.privacy.policy import Policy
from workbench.privacy.spans import Found, Searched, Unescaped, apart
from workbench.privacy.standins import StandIns
from workbench.runner.workspace import Workspace

_BETWEEN = "\n\0\n"  # texts are searched as one, and no value runs across this
_MOST_LABELLED = 1_000  # each is looked for in every later text


class Mask:
    """For one run. All that a reply can name was in its request, so nothing has to outlive the process."""

    def __init__(self, workspace: Workspace, policy: Policy, key: bytes) -> None:
        self.standins = StandIns(key)
        self._workspace, self._policy = workspace, policy
        self._columns: Columns | None = None
        self._found: dict[str, list[Found]] = {}  # by text, since most are sent again with each call
        self._labelled: dict[str, str] = {}  # the kinds of values that only a label gave away

    async def hide(self, texts: Sequence[str], words: Collection[str] = ()) -> list[str]:
        """`words` are those of our own prompts, in lower case. Raises `InputError` if it cannot be done."""
        if fresh := [text for text in dict.fromkeys(texts) if text not in self._found]:
            found, start = await self._find(_BETWEEN.join(fresh), words), 0
            for text in fresh:
                within = (each for each in found if start <= each.start < start + len(text))
                self._found[text] = [each._replace(start=each.start - start, end=each.end - start) for each in within]
                start += len(text) + len(_BETWEEN)
        return [self._replaced(text) for text in texts]

    async def _find(self, text: str, words: Collection[str]) -> list[Found]:
        if self._columns is None:
            self._columns = classify((await self._workspace.source.lake()).files, self._policy)
        columns, unescaped = self._columns, Unescaped(text)
        by_pattern, labelled = [], set()
        for (start, end, kind), rule in matches(unescaped.text, self._policy.kinds):
            value = unescaped.text[start:end]
            if not (rule.labelled and (value.lower() in columns.names or value.lower() in words)):
                by_pattern.append(Found(unescaped.written(start), unescaped.written(end), kind, value))
                labelled.update([value] if rule.labelled else [])
        searched = columns.private + (columns.shown if by_pattern else [])
        by_column, shown = [], set()
        for found, column in await self._search(text, unescaped, searched, words):
            if column in columns.shown:
                shown.update(range(found.start, found.end))
            else:
                by_column.append(found)
        by_pattern = [each for each in by_pattern if not (each.start in shown and each.end - 1 in shown)]
        for each in by_pattern:
            if each.value in labelled and len(self._labelled) < _MOST_LABELLED:
                self._labelled[each.value] = each.kind
        return by_column + by_pattern

    async def _search(
        self, text: str, unescaped: Unescaped, columns: list[Searched], words: Collection[str]
    ) -> list[tuple[Found, Searched]]:
        """Both as it is written and without its escapes: a backslash may be either a value's or a printout's."""
        if not columns:
            return []
        assert self._columns
        both = text if unescaped.text == text else text + _BETWEEN + unescaped.text
        payload = {"text": both.encode(errors="replace").decode(), "columns": columns}
        hits = await self._workspace.runner.call(self._workspace.source, "workbench.privacy.search:search", payload)
        cells, second, found = Cells(both, self._columns.names, words), len(text) + len(_BETWEEN), []
        for start, end, place in hits:
            if cells.holds(start, end, column := columns[place]):
                value = both[start:end]
                if start >= second:
                    start, end = unescaped.written(start - second), unescaped.written(end - second)
                found.append((Found(start, end, column.kind, value), column))
        return found

    def _replaced(self, text: str) -> str:
        pieces, end = [], 0
        for found in apart([*self._found[text], *self._repeated(text)], text):
            pieces += [text[end : found.start], self.standins.give(found.kind, found.value)]
            end = found.end
        return "".join(pieces) + text[end:]

    def _repeated(self, text: str) -> Iterator[Found]:
        """A password that the question gave with its label comes back without it, in a script or a result."""
        unescaped = Unescaped(text)
        for value, kind in self._labelled.items():
            if value in unescaped.text:
                for match in re.finditer(rf"(?<![0-9A-Za-z]){re.escape(value)}(?![0-9A-Za-z])", unescaped.text):
                    yield Found(unescaped.written(match.start()), unescaped.written(match.end()), kind, value)
