"""Where data is: a path on this machine, or the address of a database or a bucket."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

BUCKET_SCHEMES = ("az", "abfs", "abfss", "wasbs", "s3", "s3a", "http", "https")  # the last two as a portal shows them
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+_]+)://")


@dataclass(frozen=True)
class Address:
    """`url` may hold a secret, and is for the driver alone. Everything else uses `str()`, which holds none."""

    url: str = field(repr=False)

    @property
    def scheme(self) -> str:
        return self.url.partition("://")[0].lower()

    @property
    def kind(self) -> Literal["database", "bucket"]:
        return "bucket" if self.scheme in BUCKET_SCHEMES else "database"

    def __str__(self) -> str:
        """Without a login, and without the options after `?`, where a password or signature may be."""
        rest = self.url.partition("://")[2]
        if self.kind == "database":
            # People paste passwords with `@`, `/` and `?` unescaped, so all before the last `@` may be one.
            login, _, rest = rest.rpartition("@")
            if re.search(r"\?\w+=", login):  # that `@` may be within an option, so what follows may be one too
                rest = ""
        elif re.match(r"[^/?@]*:[^?]*@", rest):  # KEY:SECRET@bucket, which is refused; not container@account
            rest = rest.rpartition("@")[2]
        return f"{self.scheme}://{re.split('[?;]', rest)[0]}"


Place = Path | Address


def place(text: str) -> Place:
    return Address(text) if _SCHEME.match(text) else Path(text)


def paths_among(places: Iterable[Place | None]) -> list[Path]:
    return [each for each in places if isinstance(each, Path)]
