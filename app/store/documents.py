"""Records as JSON that can be stored, and read again, whatever a script or a model put in them."""

import json
import re
from typing import Any

import msgspec
from pydantic import BaseModel
from pydantic_core import PydanticSerializationError

MOST_DEPTH = 150  # pydantic reads no JSON that is nested over 200 deep
_SURROGATE = re.compile("[\ud800-\udfff]")


def json_of(record: BaseModel) -> str:
    """Of the record as it is, or else of its `storable` form."""
    if _is_shallow(record):
        try:
            return _encoded(record)
        except (PydanticSerializationError, UnicodeEncodeError):
            pass
    return _encoded(storable(record))


def storable(value: Any, depth: int = 0) -> Any:
    """A copy in which half a character is U+FFFD, and what lies too deep is the text of its JSON."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: storable(field, depth + 1) for name, field in value})
    if not isinstance(value, list | tuple | dict):
        return value
    if depth >= MOST_DEPTH:
        return storable(json.dumps(value, ensure_ascii=False))
    if isinstance(value, dict):
        return {storable(name): storable(item, depth + 1) for name, item in value.items()}
    return type(value)(storable(item, depth + 1) for item in value)


def _encoded(record: BaseModel) -> str:
    if not isinstance(value := getattr(record, "value", None), list | dict):
        return record.model_dump_json()
    # A run's result may be large, and pydantic would hold the interpreter's lock several times as long.
    fields = msgspec.json.decode(
        record.model_copy(update={"value": None}).model_dump_json(), type=dict[str, msgspec.Raw]
    )
    return msgspec.json.encode(fields | {"value": value}).decode()


def _is_shallow(record: BaseModel) -> bool:
    level: list[Any] = [record]
    for _ in range(MOST_DEPTH):
        level = [item for parent in level for item in _items(parent) if type(item) not in (str, int, float)]
        if not level:
            return True
    return False


def _items(parent: Any) -> Any:
    if isinstance(parent, dict):
        return parent.values()
    if isinstance(parent, list | tuple):
        return parent
    return vars(parent).values() if isinstance(parent, BaseModel) else ()
