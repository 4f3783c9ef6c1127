"""Logs in common layouts become a table with a row for each entry."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

import pyarrow as pa

from workbench.catalog.formats.streams import open_text
from workbench.catalog.pieces import Piece, Typed
from workbench.catalog.schema import Note
from workbench.messages.message import listed, message

_LEVEL = r"TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL"
_WEB_ACCESS = re.compile(
    r'(?P<client>\S+) \S+ (?P<user>\S+) \[(?P<time>[^\]]+)\] "(?:(?P<method>[A-Z]+) )?(?P<path>(?:[^"\\]|\\.)*?)'
    r'(?: (?P<protocol>HTTP/[\d.]+))?" (?P<status>\d{3}) (?P<bytes>\d+|-)'
    r'(?: "(?P<referrer>(?:[^"\\]|\\.)*)" "(?P<agent>(?:[^"\\]|\\.)*)")? ?(?P<message>.*)'
)
_TIMESTAMPED = re.compile(
    r"\[?(?P<time>\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?)\]?[\s:|-]*"
    rf"(?:(?:(?P<source>\S{{1,200}})[ :|-]+)??\[?(?P<level>{_LEVEL})\b *\]?[\s:|-]*)?(?P<message>.*)"
)
_SYSLOG = re.compile(
    r"(?P<time>[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d) (?P<host>\S+) (?P<program>[^\s:\[]+)(?:\[(?P<pid>\d+)\])?:? ?"
    r"(?P<message>.*)"
)
_HAS_TIME = re.compile(r"(?=\S).{0,40}?(?<![\d:])\d\d?:\d\d:\d\d")  # as an entry in another layout would
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_BATCH_ROWS = 20_000


def layout_of(lines: list[str]) -> re.Pattern[str] | None:
    """The layout that the first lines of a file follow, if any. Indented lines continue an entry."""
    starts = [_plain(line) for line in lines if not line[0].isspace()]
    for layout in (_WEB_ACCESS, _TIMESTAMPED, _SYSLOG):
        if sum(layout.match(line) is not None for line in starts) * 2 >= max(len(starts), 3):
            return layout
    return None


def is_log(text: str) -> bool:
    """Whether text is plainly a log. Time stamps alone do not tell one from a table of readings."""
    lines = [line for line in text.splitlines()[:100] if line.strip()]
    layout = layout_of(lines)
    first = layout.match(_plain(lines[0])) if layout else None
    return first is not None and (layout is not _TIMESTAMPED or first["level"] is not None)


def log_table(path: Path, encoding: str, layout: re.Pattern[str]) -> Iterator[Piece]:
    """Lines that start no entry, such as a stack trace, join the message before them."""
    schema = pa.schema((name, pa.string()) for name in layout.groupindex)
    continued = 0
    unparsed: list[str] = []  # the numbers of lines that may be entries

    def entries() -> Iterator[dict[str, str | None]]:
        nonlocal continued
        continued = 0
        unparsed.clear()
        entry: dict[str, str | None] = {}
        lines: list[str] = []
        with open_text(path, encoding) as file:
            for number, line in enumerate(map(_plain, file), 1):
                if found := layout.match(line):
                    if entry:
                        yield entry | {"message": "\n".join(lines).strip() or None}
                        lines = []
                    entry = found.groupdict() | {"time": _iso(found["time"], layout)}
                    lines.append(found["message"])
                elif line.strip():
                    continued += 1
                    if layout is _WEB_ACCESS or _HAS_TIME.match(line):
                        unparsed.append(str(number))
                    lines.append(line.rstrip())
        yield entry | {"message": "\n".join(lines).strip() or None}

    def batches() -> Iterator[pa.RecordBatch]:
        remaining = entries()
        while batch := list(islice(remaining, _BATCH_ROWS)):
            yield pa.RecordBatch.from_pylist(batch, schema)

    yield Typed(batches)
    if continued:
        yield Note(message("records-log-continued", count=continued))
    if unparsed:
        yield Note(message("records-log-unparsed", lines=listed(unparsed)), doubt=True)


def _plain(line: str) -> str:
    """Without a terminal's colours."""
    return _COLOUR.sub("", line) if "\x1b" in line else line


def _iso(time: str, layout: re.Pattern[str]) -> str:
    if layout is not _WEB_ACCESS:
        return time.replace(",", ".").replace("/", "-")
    try:
        return datetime.strptime(time, "%d/%b/%Y:%H:%M:%S %z").isoformat()
    except ValueError:
        return time
