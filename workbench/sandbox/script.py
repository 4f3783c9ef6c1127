"""What a script is given, and what comes of it."""

from typing import Any, Literal

from msgspec import Struct

from workbench.messages.message import Message, message
from workbench.sandbox.finding import Finding


class Loadable(Struct):
    """What one name in `load` stands for: a table, or a group of tables with one schema."""

    paths: list[str]
    files: list[str]  # the file that each part came from
    labels: list[str]  # each part's value in `label_column`
    label_column: str | None  # None for a plain table
    rows: int
    renames: list[dict[str, str]] = []  # for each part, the group's name for a column that it spells otherwise
    totals: list[str | None] = []  # for each part, where the total rows are that were set aside
    remote: str = ""  # where it has no paths: its name in the database that `files` names


class Script(Struct):
    code: str
    sources: dict[str, Loadable]
    main_table: str | None  # the script has it as `df`
    files: list[str]
    documents: dict[str, str]  # where the text of each file that has some is
    memory_mb: int
    show_values: bool = True  # whether findings and hints may quote cells
    question: str = ""
    outputs: list[str] = []  # the files that the question asks for
    columns: list[str] = []  # that it asks the file to have
    parameters: dict[str, Any] = {}  # what `param` gives in place of its defaults, by name
    databases: dict[str, str] = {}  # the dialect of each, by its name among `files`
    timezone: str | None = None  # in which it reads the clock; else the server's


class Artifact(Struct):
    name: str
    digest: str
    size: int


class Series(Struct):
    kind: str  # bar, line, scatter, pie, grid or other
    label: str
    x: list[Any]
    y: list[Any]


class Chart(Struct):
    file: str
    series: list[Series]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    form: str = ""  # how the page may draw the series afresh; empty where they do not say all that the picture does


class Assumption(Struct):
    """What a script gave to `assume`."""

    text: str
    otherwise: str = "null"  # JSON text: the result under the other reading


class Forecasted(Struct):
    """What a script's `forecast` says beside its table."""

    figures: str  # JSON text: what was forecast, and how the back-tests went
    remarks: list[Message]


class Absent(Struct, frozen=True):
    """A value that a filter looked for, and that its column has in no row."""

    column: str  # empty where it is in no column at all
    value: str
    hint: Message | None = None  # the values that the column has, where they are few and may be shown

    @property
    def said(self) -> Message:
        if not self.column:
            return message("filter-absent-anywhere", value=self.value)
        return message("filter-absent", column=self.column, value=self.value)


class Execution(Struct):
    error: Message | None = None  # the trimmed traceback, with any hints
    fault: Literal["script", "limit", "environment"] | None = None
    corrected: str | None = None  # the script without its slip, for the embedded model only
    lacking: list[str] = []  # the columns that it asked for, where the data has nothing like them
    declined: str | None = None  # the script's reason why the data cannot answer
    # JSON text: Shared State copies what it holds at every read, and a result may have 100,000 rows.
    value: str = "null"
    printed: str = ""
    charts: str = "[]"  # JSON text: a list of `Chart`
    contents: str | None = None  # JSON text: what the files that were asked for hold, by name
    headings: dict[str, list[str]] = {}
    types: dict[str, list[dict[str, Any]]] = {}  # of the columns of each table in the result
    used: list[str] = []  # the files that it read
    loaded: list[str] = []  # the tables that it read
    findings: list[Finding] = []
    absent: list[Absent] = []  # no fault in itself, since a count may truly be zero; but the answer must say so
    artifacts: list[Artifact] = []
    assumptions: list[Assumption] = []
    parameters: dict[str, Any] = {}  # the values that `param` gave, by name
    forecasts: list[Forecasted] = []
    corrections: list[str] = []  # of what the question presumes, in the script's words
    ranked: bool = False  # the question asks for an order, so the order of the result is part of the answer
    share: bool = False  # it asks for a share and names no scale, so 0.25 and 25 (percent) are one answer
    flow: list[Message] = []  # the rows that each filter and join kept, in order
