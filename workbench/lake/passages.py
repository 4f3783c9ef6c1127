"""Cut a long document down to the parts that bear on a question."""

import re
from collections.abc import Iterator

from workbench.lake.search import Index
from workbench.text.tokens import clip, estimate

_PASSAGE_CHARS = 700
_HEADING = re.compile(r"#{1,6} .{1,100}")
_GAP = "[…]"


class Passages:
    def __init__(self, text: str) -> None:
        self._passages = list(_cut(text))
        self._index = Index(self._passages, weights=(2, 1))

    def excerpt(self, query: str, tokens: int) -> str:
        """The passages that match best, in the document's order, with the gaps marked. The opening fills the rest."""
        chosen: dict[int, str] = {}
        for number in self._index.ranking(query):
            heading, body = self._passages[number]
            text = body if body.startswith(heading) else f"{heading}\n{body}"
            if not chosen:
                text = clip(text, tokens - 8)
            tokens -= estimate(text) + 4
            if tokens < 4:
                break
            chosen[number] = text
        lines = []
        for number in sorted(chosen):
            follows = number == 0 or number - 1 in chosen
            if not follows:
                lines.append(_GAP)
            lines.append(self._passages[number][1] if follows and len(chosen) > 1 else chosen[number])
        if len(self._passages) - 1 not in chosen:
            lines.append(_GAP)
        return "\n".join(lines)


def _cut(text: str) -> Iterator[tuple[str, str]]:
    """(heading, passage) pairs. A passage ends at a heading, or between paragraphs or lines once it is long."""
    heading, size = "", 0
    lines: list[str] = []
    for whole_line in text.splitlines():
        for start in range(0, len(whole_line) or 1, _PASSAGE_CHARS):
            line = whole_line[start : start + _PASSAGE_CHARS]
            is_heading = _HEADING.fullmatch(line)
            if lines and (is_heading or size + len(line) > _PASSAGE_CHARS or (not line and size > _PASSAGE_CHARS / 3)):
                yield heading, "\n".join(lines)
                lines, size = [], 0
            if is_heading:
                heading = line
            if line.strip():
                lines.append(line)
                size += len(line)
    if lines:
        yield heading, "\n".join(lines)
