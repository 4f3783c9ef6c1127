"""`/auth`: the page's sign-in, by the code flow with PKCE. The browser gets a session's cookie, and never a token."""

import re
import secrets
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from app.http import access, trail
from app.http.access import SESSION, cookie_name
from app.http.calls import TheService
from app.http.oidc import Provider
from app.http.voices import voice_of
from app.service.permissions import Caller
from app.store import people, tokens
from app.store.errors import NotFound, Unauthorized
from workbench.errors import DSStarError

router = APIRouter(prefix="/auth", include_in_schema=False)

ATTEMPT, FAILURE = "dsstar-attempt", "dsstar-failure"  # cookies
ATTEMPT_SECONDS = 900


class Ways(BaseModel):
    keys: bool
    provider: bool
    failure: str | None  # of the last attempt


@router.get("")
async def ways(request: Request, response: Response) -> Ways:
    """How one can sign in here."""
    failure = request.cookies.get(cookie_name(request, FAILURE))
    if failure:
        _set_cookie(request, response, FAILURE, "", 0)
    known = request.app.state.access
    return Ways(keys=known.has_keys, provider=known.provider is not None, failure=failure and unquote(failure))


@router.get("/login")
async def begin(request: Request, back: Annotated[str, Query(max_length=1_000)] = "") -> Response:
    """`back` is the fragment of the page's address to come back to, so it can lead nowhere else."""
    state, nonce, verifier = (secrets.token_urlsafe(48) for _ in range(3))
    try:
        url = await _provider(request).authorization_url(_callback(request), state, nonce, verifier)
    except DSStarError as error:
        return _failed(request, error, back)
    response = RedirectResponse(url, 303)
    _set_cookie(request, response, ATTEMPT, ":".join([state, nonce, verifier, quote(back, safe="")]), ATTEMPT_SECONDS)
    return response


@router.get("/callback")
async def finish(request: Request, service: TheService, code: str = "", state: str = "", error: str = "") -> Response:
    attempt = request.cookies.get(cookie_name(request, ATTEMPT), "").split(":")
    if len(attempt) != 4:
        return _failed(request, Unauthorized("signin-begin-again"), "")
    expected, nonce, verifier, back = map(unquote, attempt)
    if re.fullmatch(r"[a-z_]{1,40}", error):  # some providers give no `state` with it
        return _failed(request, Unauthorized("signin-refused", cause=error), back)
    if not code or not secrets.compare_digest(expected.encode(), state.encode()):
        return _failed(request, Unauthorized("signin-begin-again"), back)
    secret, seconds = secrets.token_urlsafe(32), service.settings.limits.session_hours * 3600
    try:
        identity = await _provider(request).redeem(code, _callback(request), nonce, verifier)
        person = await access.recognized(service, identity)
        with service.reserve.spent():
            await service.database.write(people.begin_session, tokens.digest_of(secret), person, seconds)
    except DSStarError as failure:
        return _failed(request, failure, back)
    request.state.caller = Caller(person)
    trail.note(request, "sign-in")
    response = _to_page(request, back)
    _set_cookie(request, response, SESSION, secret, int(seconds))
    return response


@router.post("/logout", status_code=204)
async def sign_out(request: Request, response: Response, service: TheService) -> None:
    access.check_own_page(request)
    if secret := request.cookies.get(cookie_name(request, SESSION)):
        with service.reserve.spent():
            await service.database.write(people.end_session, tokens.digest_of(secret))
    _set_cookie(request, response, SESSION, "", 0)


def _provider(request: Request) -> Provider:
    provider: Provider | None = request.app.state.access.provider
    if provider is None:
        raise NotFound("signin-off")
    return provider


def _callback(request: Request) -> str:
    """Headers can be trusted here, since the provider sends a browser only to an address that is registered."""
    host = request.headers.get("x-forwarded-host") or request.headers.get("host", "")
    return f"{'https' if access.is_https(request) else 'http'}://{host.partition(',')[0]}{router.prefix}/callback"


def _to_page(request: Request, back: str) -> Response:
    response = RedirectResponse(f"/#{back}" if back else "/", 303)
    _set_cookie(request, response, ATTEMPT, "", 0)
    return response


def _failed(request: Request, error: DSStarError, back: str) -> Response:
    """The page shows the cause. It comes in a cookie, so that no link can put words on the sign-in screen."""
    response = _to_page(request, back)
    _set_cookie(request, response, FAILURE, quote(voice_of(request).say(error.message), safe=""), 60)
    return response


def _set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    secure = access.is_https(request)
    response.set_cookie(cookie_name(request, name), value, seconds, secure=secure, httponly=True, samesite="lax")
