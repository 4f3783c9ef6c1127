"""The calls against a server."""

import os
from typing import Self

from dsstar.remote import Remote
from dsstar.session import Session


class Client(Session):
    """The calls of `dsstar`, done by the server at `url`. It needs neither a model nor a sandbox here.

    `key` is your secret or access token; by default `DSSTAR_API_KEY`. Files and frames are uploaded with each call.
    `dataset=ID` names data that the server has.
    """

    def __init__(self, url: str, key: str | None = None) -> None:
        self._remote = Remote(url, key or os.environ.get("DSSTAR_API_KEY"))
        super().__init__(self._remote)

    def __repr__(self) -> str:
        return f"dsstar.Client({self._remote.url!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """No connection outlasts a call, so there is nothing to close."""
