"""Plain code that gives a table as the catalog read it. In the sandbox, each way is tried and compared."""

import base64
import contextlib
import json
import textwrap
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from workbench.export.wanted import Wanted
from workbench.runtime.tables import Tables


def write_loaders(payload: Any) -> list[list[str] | None]:
    """For each table, lines that set `table`; None where no way gives the same table."""
    warnings.simplefilter("ignore")
    loaders = []
    for wanted in msgspec.convert(payload, list[Wanted]):
        table = Tables({"": wanted.source}, None, 0, wanted.code).load("", wanted.totals)
        loaders.append(next((lines for lines in _ways(wanted, table) if _gives(lines, table)), None))
    return loaders


def _ways(wanted: Wanted, table: pd.DataFrame) -> Iterator[list[str]]:
    """The plainest first. A report's layout is beyond pandas, so the last way carries the clean table itself."""
    source, steps = wanted.source, wanted.recipe.get("columns", {})
    day_first = {name for name, step in steps.items() if step.get("date_order") == "dmy"}
    dates = [
        f"table[{name!r}] = pd.to_datetime(table[{name!r}]{', dayfirst=True' if name in day_first else ''})"
        for name in table.select_dtypes(["datetime", "datetimetz"])
    ]
    for function, options in _readings(wanted, table):
        given = "".join(f", {name}={value!r}" for name, value in options.items())
        if source.label_column is None:
            yield [f"table = pd.{function}(DATA / {source.files[0]!r}{given})", *dates]
        else:
            renames = {old: new for names in source.renames for old, new in names.items()}
            renamed = f".rename(columns={renames!r})" if renames else ""
            part = f"pd.{function}(DATA / file{given}){renamed}.assign(**{{{source.label_column!r}: label}})"
            files = f"files = {dict(zip(source.files, source.labels, strict=True))!r}"
            lines = [files, f"table = pd.concat([{part} for file, label in files.items()], ignore_index=True)", *dates]
            yield lines
            yield [*lines, f"table[{source.label_column!r}] = table.pop({source.label_column!r})"]
    cells = {name: column.astype(object).where(column.notna(), None).tolist() for name, column in table.items()}
    packed = base64.b64encode(zlib.compress(json.dumps(cells, default=str).encode())).decode()
    types = {name: str(kind) for name, kind in table.dtypes.items() if kind.kind != "O" or kind == "str"}
    lines = [f"    {line!r}" for line in textwrap.wrap(packed, 100)] if len(packed) < 10**5 else [f"    {packed!r}"]
    yield ["packed = (", *lines, ")", f"table = pd.DataFrame(json.loads(unpack(packed))).astype({types!r})"]


def _readings(wanted: Wanted, table: pd.DataFrame) -> Iterator[tuple[str, dict[str, Any]]]:
    recipe, options = wanted.recipe, {}
    if wanted.kind in ("parquet", "json", "jsonl"):
        yield from (("read_parquet", {}), ("read_json", {}), ("read_json", {"lines": True}))
    if "header_rows" not in recipe:
        return
    function = "read_csv" if "delimiter" in recipe else "read_excel"
    if function == "read_csv":
        comma = any(step.get("decimal") == "," and step.get("settled") for step in recipe["columns"].values())
        usual = {"encoding": "utf-8", "sep": ",", "decimal": "."}
        found = {
            "encoding": recipe.get("encoding", "utf-8"),
            "sep": recipe["delimiter"],
            "decimal": "," if comma else ".",
        }
        options = {name: value for name, value in found.items() if value != usual[name]}
    elif wanted.sheet:
        options = {"sheet_name": wanted.sheet}
    yield function, options
    names = [name for name in table if name != wanted.source.label_column]
    text = {name: "str" for name in names if isinstance(table[name].dtype, pd.StringDtype)}
    options |= {"skiprows": max(recipe["header_rows"], default=0), "header": None, "names": names, "dtype": text}
    options |= {"usecols": [number - 1 for number in recipe["columns_used"]]}
    options |= {"thousands": "." if "decimal" in options else ","}
    yield function, options
    yield function, options | {"keep_default_na": False, "na_values": [""]}


def _gives(lines: list[str], table: pd.DataFrame) -> bool:
    names = {
        "pd": pd,
        "json": json,
        "DATA": Path("data"),
        "unpack": lambda text: zlib.decompress(base64.b64decode(text)),
    }
    with contextlib.suppress(Exception):  # pandas has many ways to fail on a file that it was not made for
        exec("\n".join(lines), names)
        made: Any = names["table"]
        pd.testing.assert_frame_equal(made, table, check_dtype=False, check_exact=False, rtol=1e-14, atol=0)
        return [kind.kind for kind in made.dtypes] == [kind.kind for kind in table.dtypes]
    return False
