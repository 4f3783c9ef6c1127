"""What a bucket's address says, in each of the spellings that portals and tools use."""

import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote

from workbench.address import Address
from workbench.errors import InputError

_NAME = r"[A-Za-z0-9$][\w.-]*"
_AZURE_HOST = (
    r"(?P<account>[a-z0-9]+)\.(?:blob|dfs)\.(?P<suffix>core\.(?:windows|usgovcloudapi)\.net|core\.chinacloudapi\.cn)"
)
_AWS_HOST = r"s3(?:[.-](?P<region>[a-z0-9-]+))?\.amazonaws\.com"
_SPELLINGS: tuple[tuple[Literal["azure", "s3"], str], ...] = (
    ("azure", rf"(?:az|abfss?|wasbs)://(?P<bucket>{_NAME})(?:@{_AZURE_HOST})?"),
    ("azure", rf"https://{_AZURE_HOST}/(?P<bucket>{_NAME})"),
    ("s3", rf"s3a?://(?P<bucket>{_NAME})"),
    ("s3", rf"https://(?P<bucket>{_NAME})\.{_AWS_HOST}"),
)


@dataclass(frozen=True)
class Location:
    cloud: Literal["azure", "s3"]
    bucket: str  # Azure calls it a container
    prefix: str  # with no slash at either end
    account: str | None = None
    suffix: str | None = None  # of the account's host, which differs between Azure's clouds
    region: str | None = None
    signature: str | None = field(default=None, repr=False)  # Azure's SAS

    @property
    def name(self) -> str:
        """As a folder's: the last step."""
        return self.prefix.rpartition("/")[2] or self.bucket


def locate(address: Address) -> Location:
    """Raises `InputError` for an address that names no bucket."""
    url, _, options = address.url.partition("?")
    for cloud, spelling in _SPELLINGS:
        if found := re.fullmatch(rf"{spelling}(?P<prefix>/.*)?", url, re.IGNORECASE):
            parts = found.groupdict()
            prefix = (parts.pop("prefix") or "").strip("/")
            if address.scheme == "https":
                prefix = unquote(prefix)
            if "*" in prefix:
                raise InputError("bucket-pattern", address=str(address))
            if prefix and {"", ".", ".."} & set(prefix.split("/")):
                break
            if options and not (cloud == "azure" and "sig=" in options):
                raise InputError("bucket-options", address=str(address))
            return Location(cloud, prefix=prefix, signature=options or None, **parts)
    raise InputError("bucket-address", address=str(address))
