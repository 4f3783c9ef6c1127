"""Dependencies that give a route its `Permit`, from the `{kind}_id` in its path, or refuse the call."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Path, Query, Request

from app.http.calls import AnyCaller, TheService
from app.service.permissions import Permit, Role
from app.store.errors import Forbidden
from app.store.sharing import Kind

_Token = Annotated[str | None, Query(description="A read-only token, for a tool that cannot send a header")]


def may(kind: Kind, role: Role, *, tokens: bool = False) -> Callable[..., Awaitable[Permit]]:
    """A read-only token passes only where the route says so."""

    async def permit(
        request: Request, service: TheService, caller: AnyCaller, thing: Annotated[str, Path(alias=f"{kind}_id")]
    ) -> Permit:
        if caller.token and not (tokens and request.method == "GET"):
            raise Forbidden("sharing-token-only")
        given = request.state.permit = await service.permissions.require(caller, kind, thing, role)
        return given

    async def permit_or_token(given: Annotated[Permit, Depends(permit)], token: _Token = None) -> Permit:
        return given

    return permit_or_token if tokens else permit


async def _whole(permit: Annotated[Permit, Depends(may("run", "viewer"))]) -> Permit:
    if permit.result_only:
        raise Forbidden("sharing-data-not-shared")
    return permit


ViewDataset = Annotated[Permit, Depends(may("dataset", "viewer"))]
EditDataset = Annotated[Permit, Depends(may("dataset", "editor"))]
OwnDataset = Annotated[Permit, Depends(may("dataset", "owner"))]
ViewConversation = Annotated[Permit, Depends(may("conversation", "viewer"))]
OwnConversation = Annotated[Permit, Depends(may("conversation", "owner"))]
ViewRun = Annotated[Permit, Depends(may("run", "viewer"))]
ViewWholeRun = Annotated[Permit, Depends(_whole)]
OwnRun = Annotated[Permit, Depends(may("run", "owner"))]
ReadAnalysis = Annotated[Permit, Depends(may("analysis", "viewer", tokens=True))]
ViewAnalysis = Annotated[Permit, Depends(may("analysis", "viewer"))]
EditAnalysis = Annotated[Permit, Depends(may("analysis", "editor"))]
OwnAnalysis = Annotated[Permit, Depends(may("analysis", "owner"))]
ReadBoard = Annotated[Permit, Depends(may("board", "viewer", tokens=True))]
ViewBoard = Annotated[Permit, Depends(may("board", "viewer"))]
EditBoard = Annotated[Permit, Depends(may("board", "editor"))]
OwnBoard = Annotated[Permit, Depends(may("board", "owner"))]
