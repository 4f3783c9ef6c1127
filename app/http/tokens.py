"""`…/tokens`: read-only tokens, with which another tool or page shows one saved analysis or board."""

import time
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from app.http import trail
from app.http.bodies import documented_body, received
from app.http.calls import Name, TheService
from app.http.members import address_of
from app.http.permits import may
from app.http.problems import documented
from app.service.permissions import Permit
from app.store import ids, tokens
from app.store.errors import NotFound
from app.store.sharing import Kind
from app.store.tokens import Token

router = APIRouter(prefix="/v1", tags=["sharing"], responses=documented(404))

DAY_SECONDS = 24 * 3600


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field(default="token", description="For people: where it is used")
    days: Annotated[float, Field(gt=0, le=36_500)] | None = Field(default=None, description="By default it never ends")


class TokenSummary(BaseModel):
    id: str
    name: str
    created: datetime
    expires: datetime | None

    @classmethod
    def of(cls, token: Token) -> "TokenSummary":
        expires = datetime.fromtimestamp(token.expires, UTC) if token.expires else None
        return TokenSummary(id=token.id, name=token.name, created=ids.created(token.id), expires=expires)


class NewToken(TokenSummary):
    token: str = Field(description="Shown only now. Send it as a bearer token, as Basic's password, or as `?token=`")


class Tokens(BaseModel):
    items: list[TokenSummary] = Field(description="The newest first")


def _add_tokens(kind: Kind) -> None:
    address, owner = f"{address_of(kind)}/tokens", Depends(may(kind, "owner"))

    @router.post(
        address,
        summary="Make a read-only token",
        status_code=201,
        responses=documented(400, 413, 415, 507),
        openapi_extra=documented_body(TokenRequest, {"name": "Power BI"}, None),
    )
    async def create(request: Request, service: TheService, permit: Annotated[Permit, owner]) -> NewToken:
        """Whoever holds it sees the results, with any parameters, for as long as you may see their data."""
        async with received(request, service, TokenRequest) as (body, _):
            expires = int(time.time() + body.days * DAY_SECONDS) if body.days else None
        secret = tokens.new_secret()
        token = Token(ids.new_id(), tokens.digest_of(secret), permit.caller.id, kind, permit.id, body.name, expires)
        await service.database.write(tokens.insert, token)
        trail.note(request, "make-token", token=token.id)
        return NewToken(**dict(TokenSummary.of(token)), token=secret)

    @router.get(address, summary="List its read-only tokens")
    async def list_tokens(service: TheService, permit: Annotated[Permit, owner]) -> Tokens:
        return Tokens(items=list(map(TokenSummary.of, await service.database.read(tokens.of_thing, permit.id))))

    @router.delete(address + "/{token_id}", summary="Revoke a read-only token", status_code=204)
    async def revoke(request: Request, service: TheService, permit: Annotated[Permit, owner], token_id: str) -> None:
        with service.reserve.spent():
            if not await service.database.write(tokens.revoke, permit.id, token_id):
                raise NotFound("sharing-no-token")
        trail.note(request, "revoke-token", token=token_id)


_add_tokens("analysis")
_add_tokens("board")
