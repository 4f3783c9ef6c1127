"""Listing a prefix and fetching its objects. The client's errors, which may quote a signature, end here."""

import contextlib
import hashlib
import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from obstore.exceptions import BaseError, InvalidPathError, PreconditionError

from workbench.address import Address
from workbench.buckets.location import locate
from workbench.buckets.stores import connect
from workbench.catalog.inputs import is_clutter
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.limits import MB, Limits

PAGE = 1_000  # objects in one reply of S3; Azure's hold 5,000
CHUNK_BYTES = 4 * MB
_SIGN_IN = re.compile(r"Authenticat|InvalidAccessKey|Signature|ExpiredToken|InvalidToken|AuthorizationFailure")


@dataclass(frozen=True)
class Object:
    key: str
    name: str  # the key without the prefix
    size: int
    etag: str

    @property
    def identity(self) -> str:
        return hashlib.sha256(f"{self.key}\0{self.size}\0{self.etag}".encode()).hexdigest()[:40]

    @property
    def is_wanted(self) -> bool:
        """Of a hidden file, a reader of folders only says that it was skipped."""
        return self.size > 0 and not any(map(is_clutter, self.name.split("/")))


class Changed(Exception):
    """The object is no longer as it was listed."""

    def __init__(self, listed: Object) -> None:
        self.listed = listed


class Remote:
    def __init__(self, address: Address, variables: Mapping[str, str], limits: Limits) -> None:
        self._address, self._limits = str(address), limits
        self.location = locate(address)
        self._host = "?"
        with self._explained():
            self._store = connect(self.location, variables)
        self._host = urlsplit(self._store.config.get("endpoint", "//s3.amazonaws.com")).netloc.rpartition("@")[2]

    def list(self) -> list[Object]:
        """The objects under the prefix, or the one that it names, in order. Raises `InputError` past a limit."""
        prefix, limits = self.location.prefix, self._limits
        objects: list[Object] = []
        with self._explained():
            for page in self._store.list(prefix or None, chunk_size=PAGE):
                for meta in page:
                    name = meta["path"].removeprefix(prefix).removeprefix("/")
                    etag = meta["e_tag"] or ""
                    # Consoles and Spark mark a folder, and the end of a job, with an empty object.
                    if name and (meta["size"] or "." in name.rpartition("/")[2]):
                        objects.append(Object(meta["path"], name, meta["size"], etag))
                if len(objects) > limits.max_files:
                    raise InputError("bucket-too-many", address=self._address, most=limits.max_files)
            if prefix and not objects:
                with contextlib.suppress(FileNotFoundError):
                    if (meta := self._store.head(prefix))["size"]:
                        objects = [Object(prefix, self.location.name, meta["size"], meta["e_tag"] or "")]
        if not any(found.is_wanted for found in objects):
            raise InputError("bucket-empty", address=self._address)
        if (size := sum(found.size for found in objects if found.is_wanted)) > limits.max_bucket_mb * MB:
            raise InputError("bucket-too-large", address=self._address, size=-(-size // MB), most=limits.max_bucket_mb)
        return sorted(objects, key=lambda found: found.name)

    def fetch(self, listed: Object, path: Path, stop: threading.Event) -> None:
        """Write the object to `path` as it was listed, or raise `Changed`. A part of it is never at `path`."""
        draft = path.with_suffix(".draft")
        try:
            with self._explained(), draft.open("wb") as file:
                try:
                    reply = self._store.get(listed.key, options={"if_match": listed.etag} if listed.etag else {})
                    for chunk in reply.stream(CHUNK_BYTES):
                        if stop.is_set():
                            return
                        file.write(chunk)
                except (PreconditionError, FileNotFoundError):
                    raise Changed(listed) from None
                if file.tell() != listed.size:
                    raise Changed(listed)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, ValueError, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # of our own disk
                raise
            raise self._cause_of(error) from None

    def _cause_of(self, error: Exception) -> DSStarError:
        text, address, cloud = str(error).partition("\n\nDebug source")[0], self._address, self.location.cloud
        if isinstance(error, InvalidPathError) and (key := re.search(r'"(.*?)"(?::| contained)', text, re.DOTALL)):
            return InputError("bucket-unsafe-key", address=address, key=repr(key[1]))
        status = found[1] if (found := re.search(r"status code: (\d+)", text)) else ""
        code = found[1] if (found := re.search(r"<Code>(\w+)</Code>", text)) else status
        if "redirect" in text.lower() or code == "AuthorizationHeaderMalformed":
            return SettingsError("bucket-other-region", address=address)
        if status == "404":
            return InputError("bucket-absent", address=address, name=self.location.bucket)
        if code in ("InvalidObjectState", "BlobArchived"):
            return InputError("bucket-archived", address=address)
        if status == "401" or _SIGN_IN.search(code) or re.search(r"(?i)access ?key|SAS", text.partition("http")[0]):
            return SettingsError("bucket-sign-in-refused", address=address, code=code or "?", cloud=cloud)
        if status == "403":
            return SettingsError("bucket-no-grant", address=address, code=code, cloud=cloud)
        if status:
            return SettingsError("bucket-failed", address=address, code=code)
        return SettingsError("bucket-unreachable", address=address, host=self._host)
