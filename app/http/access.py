"""Who is calling: a key's holder, a person who has signed in, or a read-only token's holder.

With neither keys nor sign-in, programs on this machine may call, and no foreign web page.
"""

import base64
import ipaddress
import logging
import re

from fastapi.security.utils import get_authorization_scheme_param
from starlette.datastructures import Headers
from starlette.requests import Request

from app.data.workspaces import LOCAL
from app.http.oidc import JWT, Identity, Provider
from app.http.voices import WAY_HEADER
from app.service.people import LEFT_OUT
from app.service.permissions import Caller, TokenScope
from app.service.places import NAME
from app.service.service import Service
from app.settings import Settings, listed, reveal
from app.store import people, tokens
from app.store.errors import Forbidden, Unauthorized
from app.store.people import Person
from workbench.errors import SettingsError

SESSION = "dsstar-session"  # the cookie
TOKEN = "token"  # the query field

log = logging.getLogger(__name__)


class Access:
    def __init__(self, settings: Settings) -> None:
        self.origins = [_origin(entry) for entry in listed(settings.dsstar_allowed_origins)]
        self._owners: dict[str, str] = {}  # by the digest of the secret
        for place, entry in enumerate(listed(reveal(settings.dsstar_api_keys)), 1):
            if not (found := re.fullmatch(rf"({NAME}):([!-~]+)", entry)):
                raise SettingsError("operator-wrong-key", place=place)
            if self._owners.setdefault(tokens.digest_of(found[2]), found[1]) != found[1]:
                raise SettingsError("operator-shared-secret")
        if settings.dsstar_api_keys and not self._owners:
            raise SettingsError("operator-no-key")
        if settings.dsstar_oidc_audience and not settings.dsstar_oidc_issuer:
            raise SettingsError("signin-wrong-issuer")
        self.provider = Provider(settings) if settings.dsstar_oidc_issuer else None
        self.has_keys = bool(self._owners)
        self._is_open = not self.has_keys and not self.provider

    def check_binding(self, host: str) -> None:
        if self._is_open and not _is_loopback(host):
            raise SettingsError("operator-open-to-network", host=host or "*")

    def check_place(self, headers: Headers) -> None:
        """With no keys, a web page must not reach the server through the user's browser, under any name."""
        if not self._is_open:
            return
        host = headers.get("host", "")
        if not (found := re.fullmatch(r"(?:\[(.+)\]|([^:]+))(?::\d+)?", host)) or not _is_loopback(
            found[1] or found[2]
        ):
            raise Forbidden("http-foreign-host")
        if (origin := headers.get("origin")) is not None and origin not in (f"http://{host}", *self.origins):
            raise Forbidden("http-foreign-origin")

    async def caller(self, request: Request) -> Caller:
        """Raises `Unauthorized`. The request's state then names the caller, for the log and the audit trail."""
        caller = request.state.caller = await self._caller(request, request.app.state.service)
        return caller

    async def _caller(self, request: Request, service: Service) -> Caller:
        scheme, secret = get_authorization_scheme_param(request.headers.get("authorization"))
        bearer = secret if scheme.lower() == "bearer" else ""
        if owner := self._owners.get(tokens.digest_of(bearer)):
            return Caller(owner)
        # Addresses are logged and passwords are remembered, so only a read-only token is taken from either.
        for given in (bearer, _password(secret) if scheme.lower() == "basic" else "", request.query_params.get(TOKEN)):
            if given and given.startswith(tokens.PREFIX):
                return await _holder(service, given)
        if self._is_open:
            return Caller(LOCAL)
        if self.provider and JWT.fullmatch(bearer):
            identity = await self.provider.identify(bearer)
            return Caller(await recognized(service, identity))
        if self.provider and not bearer:
            return await _in_session(request, service)
        raise Unauthorized("http-unknown-key" if bearer else "http-no-key")


async def recognized(service: Service, identity: Identity) -> str:
    """The person's ID. Their groups are stored, since schedules and read-only tokens act for them with no sign-in."""
    person = Person(service.permissions.people.id_of_subject(identity.subject), *identity[:4])
    groups = identity.groups | {LEFT_OUT} if identity.groups_left_out else identity.groups
    if not await service.database.read(people.is_current, person, groups):
        with service.reserve.spent():
            await service.database.write(people.remember, person, groups)
        if identity.groups_left_out:
            log.warning("A token has too many groups to name any", extra={"owner": person.id})
    return person.id


async def _holder(service: Service, secret: str) -> Caller:
    token = await service.database.read(tokens.valid, tokens.digest_of(secret))
    if token is None or not service.permissions.people.may_call(token.owner):
        raise Unauthorized("sharing-token-ended")
    return Caller(token.owner, TokenScope(token.id, token.kind, token.thing))


async def _in_session(request: Request, service: Service) -> Caller:
    secret = request.cookies.get(cookie_name(request, SESSION))
    person = await service.database.read(people.in_session, tokens.digest_of(secret)) if secret else None
    if person is None:
        raise Unauthorized("signin-needed")
    check_own_page(request)
    return Caller(person)


def check_own_page(request: Request) -> None:
    """A browser may send our cookies with another site's form, but lets no other site add a header to them."""
    if request.method not in ("GET", "HEAD") and WAY_HEADER not in request.headers:
        raise Forbidden("signin-foreign-page")


def is_https(request: Request) -> bool:
    """As the browser sees it, before any proxy."""
    return request.headers.get("x-forwarded-proto", request.url.scheme).startswith("https")


def cookie_name(request: Request, name: str) -> str:
    """Under this prefix, a browser lets no neighbouring host set the cookie."""
    return f"__Host-{name}" if is_https(request) else name


def _password(basic: str) -> str:
    try:
        return base64.b64decode(basic).decode().partition(":")[2]
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _origin(entry: str) -> str:
    origin = entry.rstrip("/").lower()
    if not re.fullmatch(r"https?://[^/*\s?#@]+", origin):
        raise SettingsError("operator-wrong-origin", entry=entry)
    return origin
