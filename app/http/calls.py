"""What the routes share: the service, the caller's name, paging, and the way files are sent."""

import mimetypes
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated, Any, Generic, Protocol, TypeVar
from urllib.parse import quote

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

from app.service.permissions import Caller
from app.service.service import Service
from app.store import ids
from app.store.errors import Forbidden
from executors.record import Reading

EXAMPLE_ID = "0665f1a2b3c4d5e6f708192a3b4c5d6e"
NO_CONTROLS = r"^[^\x00-\x1f]*$"
# Types that a browser shows or saves, but never runs. Anything else, HTML and SVG too, is sent as plain bytes.
INERT_TYPES = {"image/png", "image/jpeg", "image/gif", "image/webp", "text/csv", "text/plain", "application/json"}

_bearer = HTTPBearer(
    auto_error=False,
    description="A secret of DSSTAR_API_KEYS, a token of DSSTAR_OIDC_ISSUER, or a read-only token. "
    "With neither setting, none is needed.",
)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _any_caller(
    request: Request, key: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    """`key` is here for the OpenAPI document."""
    caller: Caller = await request.app.state.access.caller(request)
    return caller


AnyCaller = Annotated[Caller, Depends(_any_caller)]  # the holder of a read-only token too


async def _person(caller: AnyCaller) -> Caller:
    if caller.token:
        raise Forbidden("sharing-token-only")
    return caller


TheCaller = Annotated[Caller, Depends(_person)]


async def _owner(caller: TheCaller) -> str:
    return caller.id


TheService = Annotated[Service, Depends(_service)]
Owner = Annotated[str, Depends(_owner)]
Limit = Annotated[int, Query(ge=1, le=1_000, description="Items on a page")]
Cursor = Annotated[str | None, Query(pattern=ids.PATTERN, description="The `next` of the page before")]
Briefly = Annotated[
    bool, Query(description="Give `sheets`, with the first 100 rows of each table, in place of `value`")
]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Column = Annotated[str, Field(max_length=1_000, pattern=r"^[^\x00]*$")]
Name = Annotated[str, Field(min_length=1, max_length=200, pattern=NO_CONTROLS)]


class OnData(Reading):
    """The fields of a request that takes either files or a data set."""

    dataset: Name | None = Field(default=None, description="The ID of a data set, in place of `files`")
    version: Number | None = Field(default=None, description="Of the data set; the newest by default")


class _Identified(Protocol):
    id: str


Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item] = Field(description="The newest first")
    next: str | None = Field(description="The `cursor` of the next page; null on the last")


def paged(found: Sequence[_Identified], limit: int) -> dict[str, Any]:
    """A `Page` from up to one item more than it holds."""
    return {"items": list(found[:limit]), "next": found[limit - 1].id if len(found) > limit else None}


def reading_of(body: Reading) -> Reading:
    return body.over(Reading())


def download_headers(name: str) -> dict[str, str]:
    """Headers under which a file that a model's script wrote cannot run as a page of this server."""
    name = PurePosixPath(name).name
    kind, compression = mimetypes.guess_type(f"/{name}")
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    return {
        "Content-Type": kind if kind in INERT_TYPES and not compression else "application/octet-stream",
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
