"""From the keyword arguments of a Python call to a request."""

import contextlib
from collections.abc import Iterator
from typing import Any

import msgspec
from pydantic import ValidationError

from executors.record import Reading, Request
from workbench.errors import InputError
from workbench.forecasting.options import ForecastOptions
from workbench.modeling.records import TrainingOptions, Wanted

BUDGETS = ("max_seconds", "max_tokens", "max_cost")


def reading_of(fields: dict[str, Any]) -> Reading:
    with _explained():
        return Reading(**{name: value for name, value in fields.items() if name in Reading.model_fields})


def request_of(kind: str, fields: dict[str, Any], files: list[str]) -> Request:
    """What the caller left out stays unset, so that a follow-up takes its parent's."""
    own = {name: value for name, value in fields.items() if name in Request.model_fields.keys() - {"definitions"}}
    with _explained():
        if kind == "model":
            from executors.training import title

            options = msgspec.convert(fields, TrainingOptions)
            own |= {"query": title(options), "training": msgspec.to_builtins(options)}
        if kind == "forecast":
            from executors.forecasts import title as forecast_title

            asked = {name: fields[name] for name in fields.keys() - own.keys() - Reading.model_fields.keys()}
            msgspec.convert(asked, ForecastOptions)
            kind, own = "analysis", own | {"query": forecast_title(asked), "forecast": asked, "memory": False}
        request = Request.model_validate(own | {"kind": kind, "files": files, "way": "http"})
    request.reading = reading_of(fields)
    for name in BUDGETS:
        if (most := getattr(request, name)) is not None and not most > 0:
            raise InputError("python-not-positive", name=name)
    return request


def wanted_of(fields: dict[str, Any]) -> Wanted:
    with _explained():
        costs = msgspec.convert(fields, TrainingOptions).costs
    return Wanted("json", bool(fields.get("reasons")), costs)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = "; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors()[:5])
        raise InputError("python-wrong-option", problems=problems) from None
    except msgspec.ValidationError as error:
        raise InputError("python-wrong-option", problems=str(error)) from None
