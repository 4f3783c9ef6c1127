"""Who may call: holders of a key; or, where no keys are set, programs on this machine and no foreign web page."""

import hashlib
import ipaddress
import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from app.data.workspaces import LOCAL
from app.service.data import NAME
from app.settings import Settings, listed, reveal
from workbench.errors import SettingsError

KEYS_ADVICE = "Write it as name:secret,name:secret, with names of letters and digits, and secrets without spaces."


class Access:
    def __init__(self, settings: Settings) -> None:
        self.origins = [_origin(entry) for entry in listed(settings.dsstar_allowed_origins)]
        # By hash, so that the time of a look-up says nothing of a secret.
        self._owners: dict[bytes, str] = {}
        for place, entry in enumerate(listed(reveal(settings.dsstar_api_keys)), 1):
            if not (found := re.fullmatch(rf"({NAME}):([!-~]+)", entry)):
                raise SettingsError(f"Entry {place} of DSSTAR_API_KEYS is wrong. {KEYS_ADVICE}")
            if self._owners.setdefault(_hash(found[2]), found[1]) != found[1]:
                raise SettingsError("Two names in DSSTAR_API_KEYS have the same secret. Give each its own.")
        if settings.dsstar_api_keys and not self._owners:
            raise SettingsError(f"DSSTAR_API_KEYS holds no key. {KEYS_ADVICE}")

    def check_binding(self, host: str) -> None:
        if not self._owners and not _is_loopback(host):
            raise SettingsError(
                f"Serving on {host or 'every address'} would open your data and your model to the network. "
                "Set DSSTAR_API_KEYS=name:secret, or leave --host at 127.0.0.1."
            )

    def check_place(self, headers: Headers) -> None:
        """With no keys, a web page must not reach the server through the user's browser, under any name."""
        if self._owners:
            return
        host = headers.get("host", "")
        if not (found := re.fullmatch(r"(?:\[(.+)\]|([^:]+))(?::\d+)?", host)) or not _is_loopback(
            found[1] or found[2]
        ):
            raise HTTPException(403, "With no keys, only the Host localhost is served. Set DSSTAR_API_KEYS.")
        if (origin := headers.get("origin")) is not None and origin not in (f"http://{host}", *self.origins):
            raise HTTPException(403, "This Origin may not call the server. Add it to DSSTAR_ALLOWED_ORIGINS.")

    def owner(self, secret: str | None) -> str:
        if not self._owners:
            return LOCAL
        if owner := self._owners.get(_hash(secret or "")):
            return owner
        detail = f"The key is {'not known' if secret else 'missing'}. Send yours as `Authorization: Bearer KEY`."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _origin(entry: str) -> str:
    origin = entry.rstrip("/").lower()
    if not re.fullmatch(r"https?://[^/*\s?#@]+", origin):
        raise SettingsError(f"DSSTAR_ALLOWED_ORIGINS: {entry} is not an origin. Write each like https://example.com.")
    return origin
