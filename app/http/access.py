"""Who may call: holders of a key; or, where no keys are set, programs on this machine and no foreign web page."""

import hashlib
import ipaddress
import re

from starlette.datastructures import Headers

from app.data.workspaces import LOCAL
from app.service.data import NAME
from app.settings import Settings, listed, reveal
from app.store.errors import Forbidden, Unauthorized
from workbench.errors import SettingsError


class Access:
    def __init__(self, settings: Settings) -> None:
        self.origins = [_origin(entry) for entry in listed(settings.dsstar_allowed_origins)]
        # By hash, so that the time of a look-up says nothing of a secret.
        self._owners: dict[bytes, str] = {}
        for place, entry in enumerate(listed(reveal(settings.dsstar_api_keys)), 1):
            if not (found := re.fullmatch(rf"({NAME}):([!-~]+)", entry)):
                raise SettingsError("operator-wrong-key", place=place)
            if self._owners.setdefault(_hash(found[2]), found[1]) != found[1]:
                raise SettingsError("operator-shared-secret")
        if settings.dsstar_api_keys and not self._owners:
            raise SettingsError("operator-no-key")

    def check_binding(self, host: str) -> None:
        if not self._owners and not _is_loopback(host):
            raise SettingsError("operator-open-to-network", host=host or "*")

    def check_place(self, headers: Headers) -> None:
        """With no keys, a web page must not reach the server through the user's browser, under any name."""
        if self._owners:
            return
        host = headers.get("host", "")
        if not (found := re.fullmatch(r"(?:\[(.+)\]|([^:]+))(?::\d+)?", host)) or not _is_loopback(
            found[1] or found[2]
        ):
            raise Forbidden("http-foreign-host")
        if (origin := headers.get("origin")) is not None and origin not in (f"http://{host}", *self.origins):
            raise Forbidden("http-foreign-origin")

    def owner(self, secret: str | None) -> str:
        if not self._owners:
            return LOCAL
        if owner := self._owners.get(_hash(secret or "")):
            return owner
        raise Unauthorized("http-unknown-key" if secret else "http-no-key")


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
        raise SettingsError("operator-wrong-origin", entry=entry)
    return origin
