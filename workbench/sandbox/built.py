"""What a script's `training_table` leaves in its folder."""

from msgspec import Struct

TABLE_FILE, BUILT_FILE = "training-table.arrow", "training-table.json"
CUTOFF = "cutoff"  # a column of the table


class Built(Struct):
    entity: str  # the column that names it
    horizon_days: int
    cutoffs: list[str]
    rows: int
    columns: list[str]  # in a table to learn from, the last is the outcome
    texts: list[str]  # those of the columns that hold text
    dated_by: dict[str, str | None]  # for each table that was read, the column by which its rows were cut
