"""What a script asks the host about a database, and what comes back: an Arrow stream with a `Reply` in its schema."""

import msgspec
import pyarrow as pa
from msgspec import Struct

from workbench.messages.message import Message


class Request(Struct):
    database: str
    statement: str = ""  # with its values bound
    table: str = ""  # to be loaded whole, in place of a statement
    checked: bool = False  # whether the fixed checks want their counts


class Tested(Struct):
    """A column that a filter tested against literals, of which some found no row."""

    kind: str  # of the test, as DuckDB calls it
    column: str
    literals: list[str | int | float]
    values: list[str | int | float]  # distinct ones, with the literals that did find rows; for a bound, the two ends


class Repeated(Struct):
    column: str
    way: str
    rows: int
    distinct: int
    looked_up: bool


class Counted(Struct):
    """What one SELECT of a statement did with its rows."""

    kept: tuple[int, int] | None = None  # by its WHERE, and of how many
    joins: list[tuple[int, int, int, int, int]] = []  # rows on each side, those that matched on each, and the pairs
    joins_itself: bool = False
    repeats: list[Repeated] = []


class Reply(Struct):
    error: Message | None = None
    tables: list[str] = []  # that were read, as `load` names them
    tested: list[Tested] = []
    picked: list[tuple[str, list[str]]] = []  # a column that was tested against texts, with those and a few others
    selects: list[Counted] = []
    is_unchecked: bool = False  # counting took too long


def packed(rows: pa.Table, reply: Reply) -> memoryview:
    rows = rows.replace_schema_metadata({"reply": msgspec.json.encode(reply)})

    def write(sink: pa.NativeFile) -> int:
        with pa.ipc.new_stream(sink, rows.schema) as writer:
            writer.write_table(rows)
        return int(sink.tell())

    content = pa.allocate_buffer(write(pa.MockOutputStream()))  # one that grows is copied again and again
    write(pa.FixedSizeBufferWriter(content))
    return memoryview(content).cast("B")


def unpacked(content: bytes) -> tuple[pa.Table, Reply]:
    rows = pa.ipc.open_stream(content).read_all()
    return rows.replace_schema_metadata(), msgspec.json.decode(rows.schema.metadata[b"reply"], type=Reply)
