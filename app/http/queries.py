"""Refuses query fields that a route does not take. Ignored, `?region=North` would pass for a filter."""

from collections import Counter

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Header, Path

from workbench.errors import InputError
from workbench.messages.message import listed

ANY_NAME = ".NAME"  # a route that has the field `param.NAME` takes `param.region` too
QUOTED_CHARS = 80


async def refuse_unknown_fields(request: Request) -> None:
    if not (given := Counter(name for name, _ in request.query_params.multi_items())):
        return
    declared = get_flat_params(request.scope["route"].dependant)
    known = {"language", *(field.alias for field in declared if not isinstance(field.field_info, Path | Header))}
    for name, count in given.items():
        family, _, member = name.partition(".")
        if name not in known and not (member and family + ANY_NAME in known):
            raise InputError("http-unknown-query", name=name[:QUOTED_CHARS], known=listed(sorted(known), len(known)))
        if count > 1 and not member:  # a parameter that is a list may come item by item
            raise InputError("http-repeated-field", name=name[:QUOTED_CHARS])
