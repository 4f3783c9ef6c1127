"""What the host and a session say to each other.

A pool of custom containers forwards any path to the session, so this API is ours: one path, whose bodies are the
`edition` and then MessagePack. Every request is short, small, and bears repeating. Files are named by their SHA-256.
"""

import functools
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import msgspec

import workbench
from workbench.limits import MB
from workbench.messages.message import Message
from workbench.runner.relocation import Layout
from workbench.sandbox.job import Budget

PATH = "/dsstar"
MARK = b"dsstar "  # tells a session's reply from one of the pool itself
BATCH_BYTES = 16 * MB
WAIT_SECONDS = 20  # Azure ends a request after some minutes, and a training takes longer

Digest = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


@functools.cache
def edition() -> bytes:
    """Of the code that runs in a session. Tables that other code read would be cached as ours."""
    root, hashed = Path(workbench.__path__[0]), hashlib.sha256()
    for path in sorted(root.rglob("*.py")):
        hashed.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return MARK + hashed.hexdigest()[:16].encode()


class Blob(msgspec.Struct, frozen=True):
    digest: Digest
    size: Annotated[int, msgspec.Meta(ge=0)]


class Span(msgspec.Struct):
    blob: Blob
    start: int
    length: int

    @property
    def is_last(self) -> bool:
        return self.start + self.length == self.blob.size

    def read(self, path: Path) -> bytes:
        with path.open("rb") as file:
            file.seek(self.start)
            return file.read(self.length)

    def write(self, path: Path, content: bytes) -> None:
        path.touch()
        with path.open("r+b") as file:
            file.seek(self.start)
            file.write(content)


def batches(blobs: Iterable[Blob]) -> Iterator[list[Span]]:
    """Small files share a request, and a large one takes several."""
    batch: list[Span] = []
    room = BATCH_BYTES
    for blob in blobs:
        for start in range(0, blob.size or 1, BATCH_BYTES):
            span = Span(blob, start, min(BATCH_BYTES, blob.size - start))
            if span.length > room:
                yield batch
                batch, room = [], BATCH_BYTES
            batch.append(span)
            room -= span.length
    if batch:
        yield batch


def blob_of(path: Path) -> Blob:
    with path.open("rb") as file:
        return Blob(hashlib.file_digest(file, "sha256").hexdigest(), file.tell())


class _Request(msgspec.Struct, tag=True):
    job: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}$")]


class Start(_Request):
    """Gets `Missing`, unless the session has every file."""

    preload: tuple[str, ...]
    python: str | None
    target: str
    payload: bytes  # JSON
    budget: Budget
    layout: Layout
    contents: dict[str, Digest]  # of the layout's files
    may_ask: bool


class Put(_Request):
    pieces: list[tuple[Span, bytes]]


class Wait(_Request):
    """Gets `Asked` or `Ended` as soon as the job has come to that; else, after a while, `Done`."""

    heard: int  # of the job's questions


class Tell(_Request):
    """The answer to a question. It has been put."""

    number: int
    digest: Digest


class Get(_Request):
    spans: list[Span]


class End(_Request):
    """Stop the job if it runs, and forget it."""


class _Reply(msgspec.Struct, tag=True):
    pass


class Done(_Reply):
    pass


class Missing(_Reply):
    digests: list[str]


class Asked(_Reply):
    """Nothing in a session can call the host, so a script's `query()` travels in a reply."""

    number: int
    question: bytes


class Ended(_Reply):
    outcome: bytes  # JSON
    written: dict[str, Blob]


class Pieces(_Reply):
    contents: list[bytes]


class Unknown(_Reply):
    """The job or a file of it is not here: this session has taken the place of one that ended."""


class Failed(_Reply):
    message: Message


Request = Start | Put | Wait | Tell | Get | End
Reply = Done | Missing | Asked | Ended | Pieces | Unknown | Failed
