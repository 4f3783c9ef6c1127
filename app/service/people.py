"""Who a name means, and what to call someone.

A key's name is its holder's ID. Whoever signs in gets an ID made of their provider and subject, which no key can have.
"""

import hashlib
import re
from collections.abc import Iterable

from pydantic import BaseModel, Field

from app.data.workspaces import LOCAL
from app.settings import Settings, listed, reveal
from app.store import people
from app.store.database import Connection
from app.store.errors import Conflict
from workbench.errors import InputError

GROUP, USER, SIGNED_IN = "group:", "user:", "oidc+"
GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
LEFT_OUT = "left out"  # stands among the groups of a person whose token could not hold them


class Who(BaseModel):
    name: str = Field(description="A key's name, a person's subject, or `group:ID`: what `members/{name}` takes")
    display: str = Field(description="For people to read")
    email: str | None = None


def entra_tenant(issuer: str) -> str | None:
    """The tenant's ID, if the issuer has the form of Entra ID's, in any cloud and for either version of tokens."""
    found = re.fullmatch(rf"https?://[^/]+/({GUID})(?:/v2\.0)?/?", issuer)
    return found[1].lower() if found else None


class People:
    def __init__(self, settings: Settings) -> None:
        self.keys = sorted({entry.partition(":")[0] for entry in listed(reveal(settings.dsstar_api_keys))})
        issuer = (settings.dsstar_oidc_issuer or "").rstrip("/")
        self._tenant = entra_tenant(issuer)
        self._realm = self._tenant or issuer
        self.is_alone = not self.keys and not issuer
        # Only then does the audit trail keep users' own words, which else go when they delete their run.
        self.is_audited = bool(listed(settings.dsstar_admins))
        self._admins = {LOCAL} if self.is_alone else set(map(self.id_of, listed(settings.dsstar_admins)))

    def id_of_subject(self, subject: str) -> str:
        subject = subject.lower() if self._tenant else subject
        return SIGNED_IN + hashlib.sha256(f"{self._realm} {subject}".encode()).hexdigest()[:32]

    def id_of(self, name: str) -> str:
        """Of a key, a subject or a group. Never by e-mail address, which can pass from one person to another."""
        if name.startswith(GROUP):
            return name.lower() if re.fullmatch(GROUP + GUID, name) else name
        if name in self.keys or not self._realm:
            return name
        return self.id_of_subject(name.removeprefix(USER))

    def find(self, connection: Connection, name: str, *, groups: bool = True) -> str:
        """As `id_of`; or the one person who has signed in with this e-mail address."""
        if name in self.keys or (self.is_alone and name == LOCAL):
            return name
        if not self._realm:
            raise InputError("sharing-no-such-key", name=name)
        if name in ("", GROUP, USER):
            raise InputError("sharing-no-name")
        found = self.id_of(name)
        if found.startswith(GROUP) and not groups:
            raise InputError("sharing-not-a-person")
        if found.startswith(GROUP) or people.by_id(connection, [found]):
            return found
        if len(addressed := people.with_email(connection, name)) > 1:
            raise Conflict("sharing-several-people", name=name)
        if not addressed and self._tenant and not re.fullmatch(GUID, name.removeprefix(USER)):
            raise InputError("sharing-not-signed-in", name=name)
        return addressed[0] if addressed else found

    def may_call(self, person: str) -> bool:
        """False once their key, or sign-in as a whole, has been taken out of the settings."""
        if self.is_alone:
            return person == LOCAL
        return person in self.keys or (bool(self._realm) and person.startswith(SIGNED_IN))

    def is_admin(self, connection: Connection, person: str) -> bool:
        if person in self._admins:
            return True
        by_group = any(admin.startswith(GROUP) for admin in self._admins)
        return by_group and not self._admins.isdisjoint(people.groups_of(connection, person))

    def described(self, connection: Connection, ids: Iterable[str]) -> dict[str, Who]:
        """By ID. One who has not signed in yet is named by that ID."""
        described = {each: Who(name=each, display=each.removeprefix(GROUP)) for each in ids}
        signed_in = [each for each in described if each.startswith(SIGNED_IN)]
        for person in (people.by_id(connection, signed_in) if signed_in else {}).values():
            is_plain = self.id_of(person.subject) == person.id and not person.subject.startswith(USER)
            name = person.subject if is_plain else USER + person.subject
            described[person.id] = Who(name=name, display=person.name, email=person.email)
        return described
