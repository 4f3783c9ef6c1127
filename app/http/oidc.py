"""An OpenID Connect provider: checks its tokens, and signs people in by the code flow."""

import asyncio
import logging
import re
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import AsyncOAuth2Client
from joserfc import errors, jws, jwt
from joserfc.jwk import KeySet

from app.service.people import GROUP, entra_tenant
from app.settings import Settings, listed, reveal
from app.store.errors import Unauthorized, Unavailable
from workbench.errors import SettingsError

# No `none`, and none whose key is a shared secret.
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["Ed25519", "EdDSA"]
JWT = re.compile(r"[\w-]+\.[\w-]+\.[\w-]*", re.ASCII)
LEEWAY_SECONDS = 30  # between our clock and the provider's
KEYS_SECONDS = 300  # for which a key that the provider has withdrawn is still trusted
FETCH_SECONDS = 1  # between two fetches of the keys, however many tokens name an unknown one
TIMEOUT_SECONDS = 10
MOST_HEADER_BYTES = 16_000  # of a token; some providers put certificates there
DISCOVERY = "/.well-known/openid-configuration"

log = logging.getLogger(__name__)


class Identity(NamedTuple):
    subject: str
    name: str
    email: str | None
    issued: int
    groups: frozenset[str]
    groups_left_out: bool  # Entra ID names none where there are more than 200


@dataclass(frozen=True)
class _Published:
    metadata: dict[str, Any]
    keys: KeySet


class _Issuer:
    """What one issuer publishes, fetched when it is first needed, so that keys work while it is away."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._published: _Published | None = None
        self._tried = -float(KEYS_SECONDS)
        self._fetching: asyncio.Task[None] | None = None

    async def published(self, *, afresh: bool = False) -> _Published:
        if afresh or not self._published or time.monotonic() - self._tried > KEYS_SECONDS:
            if not self._fetching or self._fetching.done():
                self._fetching = asyncio.create_task(self._fetch())
            await asyncio.shield(self._fetching)
        assert self._published
        return self._published

    async def _fetch(self) -> None:
        await asyncio.sleep(max(0, self._tried + FETCH_SECONDS - time.monotonic()))
        try:
            async with httpx2.AsyncClient(timeout=TIMEOUT_SECONDS) as client:
                metadata = (await client.get(self._url + DISCOVERY)).raise_for_status().json()
                keys = (await client.get(metadata["jwks_uri"])).raise_for_status().json()
            named, tenant = metadata["issuer"].rstrip("/"), entra_tenant(self._url)
            if named != self._url and not (tenant and tenant == entra_tenant(named)):
                raise Unavailable("signin-other-issuer", issuer=named)
            self._published = _Published(metadata, KeySet.import_key_set(keys))
        except (httpx2.HTTPError, errors.JoseError, ValueError, KeyError, TypeError, AttributeError) as error:
            failure = Unavailable("signin-provider-away", url=self._url + DISCOVERY, cause=type(error).__name__)
            if not self._published:
                raise failure from None
            log.warning("%s The keys that it had before are used.", failure)
        finally:
            self._tried = time.monotonic()


class Provider:
    def __init__(self, settings: Settings) -> None:
        url, self._audiences = str(settings.dsstar_oidc_issuer).rstrip("/"), listed(settings.dsstar_oidc_audience)
        if not re.fullmatch(r"(https://[^/\s]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/[^\s?#]*)?", url):
            raise SettingsError("signin-wrong-issuer")
        if url.endswith(DISCOVERY):
            raise SettingsError("signin-other-issuer", issuer=url.removesuffix(DISCOVERY))
        if re.search(r"/(common|organizations|consumers)(/v2\.0)?$", url):
            raise SettingsError("signin-any-tenant")
        if not self._audiences:
            raise SettingsError("signin-no-audience")
        self._is_entra = entra_tenant(url) is not None
        self._issuer = self._first_version = _Issuer(url)
        self._client_id = settings.dsstar_oidc_client_id or self._audiences[0]
        self._client_secret = reveal(settings.dsstar_oidc_client_secret)
        if self._is_entra:
            # The registration chooses the version of access tokens, and each version has an issuer and keys of its own.
            tenant = url.removesuffix("/v2.0")
            self._issuer, self._first_version = _Issuer(f"{tenant}/v2.0"), _Issuer(tenant)
            bare = [audience.removeprefix("api://") for audience in self._audiences]
            self._audiences += [*bare, *(f"api://{audience}" for audience in bare)]
            self._client_id = self._client_id.removeprefix("api://")

    async def identify(self, token: str) -> Identity:
        """Of a bearer token. Raises `Unauthorized`, which says what is wrong with it."""
        return self._identity(await self._claims(token, self._audiences))

    async def check(self) -> int:
        """How many keys it publishes. Raises `Unavailable` if it is away, or is another issuer."""
        return len((await self._issuer.published()).keys.keys)

    async def authorization_url(self, redirect_uri: str, state: str, nonce: str, verifier: str) -> str:
        metadata = (await self._issuer.published()).metadata
        async with self._client(metadata, redirect_uri) as client:
            url, _ = client.create_authorization_url(
                metadata["authorization_endpoint"], state=state, code_verifier=verifier, nonce=nonce
            )
        return str(url)

    async def redeem(self, code: str, redirect_uri: str, nonce: str, verifier: str) -> Identity:
        metadata = (await self._issuer.published()).metadata
        try:
            async with self._client(metadata, redirect_uri) as client:
                tokens = await client.fetch_token(metadata["token_endpoint"], code=code, code_verifier=verifier)
        except AuthlibBaseError as error:
            raise Unauthorized("signin-refused", cause=str(error.error)) from None
        except (httpx2.HTTPError, ValueError) as error:
            cause = type(error).__name__
            raise Unavailable("signin-provider-away", url=metadata["token_endpoint"], cause=cause) from None
        claims = await self._claims(tokens.get("id_token", ""), [self._client_id])
        if claims.get("nonce") != nonce:
            raise Unauthorized("signin-begin-again")
        return self._identity(claims)

    def _client(self, metadata: dict[str, Any], redirect_uri: str) -> AsyncOAuth2Client:
        posts = "client_secret_post" in metadata.get("token_endpoint_auth_methods_supported", [])
        with_secret = "client_secret_post" if posts else "client_secret_basic"
        return AsyncOAuth2Client(
            self._client_id,
            self._client_secret,
            token_endpoint_auth_method=with_secret if self._client_secret else "none",
            scope="openid profile email",
            redirect_uri=redirect_uri,
            code_challenge_method="S256",
            timeout=TIMEOUT_SECONDS,
        )

    async def _claims(self, token: str, audiences: list[str]) -> dict[str, Any]:
        registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        registry.max_header_length = MOST_HEADER_BYTES
        try:
            is_first_version = re.search(
                rb'"ver": ?"1\.0"', jws.extract_compact(token.encode(), None, registry).payload
            )
            issuer = self._first_version if is_first_version else self._issuer
            published = await issuer.published()
            try:
                claims = _verified(token, published.keys, registry)
            except (errors.InvalidKeyIdError, errors.BadSignatureError):  # the provider may have a new key
                published = await issuer.published(afresh=True)
                claims = _verified(token, published.keys, registry)
            jwt.JWTClaimsRegistry(
                leeway=LEEWAY_SECONDS,
                iss={"essential": True, "value": published.metadata["issuer"]},
                aud={"essential": True, "values": list(audiences)},
                sub={"essential": True},
                exp={"essential": True},
            ).validate(claims)
        except errors.ExpiredTokenError:
            raise Unauthorized("signin-expired") from None
        except (errors.InvalidClaimError, errors.MissingClaimError) as error:
            raise Unauthorized("signin-wrong-claim", claim=error.claim) from None
        except (errors.JoseError, ValueError, TypeError, RecursionError):
            raise Unauthorized("signin-not-signed") from None
        return claims

    def _identity(self, claims: dict[str, Any]) -> Identity:
        def first(*names: str) -> str | None:
            return next((text for name in names for text in _texts(claims.get(name))), None)

        # Entra ID's `sub` differs from one application to the next, and its `email` may be unverified.
        subject = first("oid", "sub") if self._is_entra else first("sub")
        if subject is None:
            raise Unauthorized("signin-wrong-claim", claim="sub")
        email = first("preferred_username", "upn") if self._is_entra else first("email")
        if claims.get("email_verified") in (False, "false"):
            email = None
        return Identity(
            subject=subject,
            name=first("name", "preferred_username", "email") or subject,
            email=email and email.lower(),
            issued=int(claims.get("iat") or claims.get("nbf") or time.time()),
            groups=frozenset(GROUP + name for claim in ("groups", "roles") for name in _texts(claims.get(claim))),
            groups_left_out="groups" in (claims.get("_claim_names") or {}) or bool(claims.get("hasgroups")),
        )


def _verified(token: str, keys: KeySet, registry: jws.JWSRegistry) -> dict[str, Any]:
    return jwt.decode(token, keys, registry=registry).claims


def _texts(claim: object) -> list[str]:
    """A provider may give one group as a string, and several as a list."""
    return [each for each in (claim if isinstance(claim, list) else [claim]) if isinstance(each, str) and each]
