"""A forecast that is asked for by its columns: what it is called, its table, and the script that makes it."""

import dataclasses
import json
from typing import Any

import msgspec

from workbench.errors import InputError
from workbench.forecasting.options import ForecastOptions
from workbench.lake.lake import Lake
from workbench.messages.language import language_of
from workbench.messages.voice import Voice
from workbench.modeling import tables


def options_of(asked: dict[str, Any]) -> ForecastOptions:
    """`asked` is a request's `forecast`: these options, and the `table` and the `language`."""
    return msgspec.convert(asked, ForecastOptions)


def title(asked: dict[str, Any]) -> str:
    options = options_of(asked)
    voice = Voice(asked.get("language") or language_of(options.target))
    return voice("forecast-title", name=options.target, by=tuple(options.by), count=len(options.by))


def table_of(lake: Lake, options: ForecastOptions, named: str | None) -> str:
    """Raises `InputError` for a column that it lacks, or that can be read in two ways."""
    wanted = [options.time, options.target, *options.by]
    table = tables.choose_table(lake, named, wanted)
    columns = tables.columns_of(lake, table)
    for name in wanted:
        if name not in columns:
            raise InputError("modeling-unknown-column", name=name, hint=tables.hint(name, list(columns)))
    tables.refuse_ambiguous(columns[name] for name in (options.time, options.target))
    return table


def script(table: str, options: ForecastOptions) -> str:
    """As a person would write it, so that it can be read, edited and saved. A replay may set its horizon."""
    given = {name: _literal(value) for name, value in dataclasses.asdict(options).items() if value}
    given["horizon"] = f'param("horizon", {options.horizon})'
    lines = [f"load({_literal(table)})", *(f"{name}={value}" for name, value in given.items())]
    return "result = forecast(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
