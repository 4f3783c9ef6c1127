"""Which database an address means, how to sign in to it, and which of its tables may be used."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from workbench.address import Address
from workbench.errors import InputError

_ENGINES = {"postgres": "postgresql", "mariadb": "mysql", "sqlserver": "mssql"}
_OPTIONS = re.compile(r"\?(?=\w+=)")
_SERVER = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([^:/@\s]*))(?::(\d{1,5}))?(?:/(.*))?", re.DOTALL)
_SECRET_OPTION = re.compile(r"(?i)pass|pwd|secret|token|key|connect")
_AZURE = (".database.azure.com", ".database.windows.net")
_SCOPES = {
    "postgresql": "https://ossrdbms-aad.database.windows.net/.default",
    "mysql": "https://ossrdbms-aad.database.windows.net/.default",
    "mssql": "https://database.windows.net/.default",
}


@dataclass(frozen=True)
class NamedAddress(Address):
    """A database that the operator gave a name."""

    name: str


@dataclass
class Target:
    name: str  # what a script calls it
    shown: str  # its address, without any secret
    scheme: str
    host: str
    port: int | None
    database: str
    user: str
    password: str = field(repr=False)
    options: dict[str, str] = field(repr=False)  # for the driver
    entra: bool = False
    read_only_login: bool = False  # the operator's word, for an engine on which it cannot be checked
    schemas: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    @classmethod
    def of(cls, address: Address) -> "Target":
        """Raises `InputError` for what is no address. A password may be pasted as it is, or percent-encoded."""
        rest, *after = _OPTIONS.split(address.url.partition("://")[2], maxsplit=1)
        pairs = (pair.partition("=") for pair in "".join(after).split("&") if pair)
        options = {unquote(name): unquote(value) for name, _, value in pairs}
        login, _, server = rest.rpartition("@")
        user, _, password = map(unquote, login.partition(":"))
        found = _SERVER.fullmatch(server)
        if not found or ";" in server or (after and "@" in after[0] and not login and ":" in rest and "/" not in rest):
            raise InputError("database-bad-address", scheme=address.scheme)
        host, database = unquote(found[1] or found[2]), unquote(found[4] or "")
        target = cls(
            name=getattr(address, "name", "") or _plain_name(database or host or address.scheme),
            shown=str(address),
            scheme=address.scheme,
            host=host,
            port=int(found[3]) if found[3] else None,
            database=database,
            user=user or options.pop("user", ""),
            password=password or options.pop("password", ""),
            options=options,
            read_only_login=options.pop("read_only_login", "").lower() in ("true", "yes", "1"),
            schemas=_patterns(options.pop("schemas", "")),
            tables=_patterns(options.pop("tables", "")),
            excluded=_patterns(options.pop("exclude_tables", "")),
        )
        if options.get("authentication", "").lower() == "entra":
            del options["authentication"]
            target.entra = True
        elif host.lower().endswith(_AZURE) and not target.password:
            target.entra = "authentication" not in map(str.lower, options)
        return target

    @property
    def engine(self) -> str:
        """As SQLAlchemy calls its dialect."""
        name = self.scheme.partition("+")[0]
        return _ENGINES.get(name, name)

    @property
    def identity(self) -> tuple[object, ...]:
        """All that decides what a query sees."""
        options = {name: value for name, value in self.options.items() if not re.search("(?i)pass|pwd", name)}
        return self.engine, self.host, self.port, self.database, self.user, sorted(options.items())

    def allows_schema(self, schema: str) -> bool:
        return not self.schemas or _among(self.schemas, schema)

    def allows(self, schema: str, table: str) -> bool:
        names = table, f"{schema}.{table}"
        is_named = not self.tables or _among(self.tables, *names)
        return self.allows_schema(schema) and is_named and not _among(self.excluded, *names)

    def secret(self) -> str:
        """What to sign in with: the password, or a new token from Entra ID."""
        if not self.entra:
            return self.password
        if self.engine not in _SCOPES:
            raise InputError("database-no-entra", name=self.name)
        from azure.core.exceptions import AzureError
        from azure.identity import DefaultAzureCredential

        try:
            with DefaultAzureCredential() as credential:
                self.password = credential.get_token(_SCOPES[self.engine]).token
        except (AzureError, ValueError) as error:
            raise InputError("database-entra-failed", name=self.name, cause=str(error).splitlines()[0]) from None
        return self.password

    def scrubbed(self, text: str) -> str:
        """A driver's words, without any secret that they quote."""
        secrets = [self.password, *(value for name, value in self.options.items() if _SECRET_OPTION.search(name))]
        for secret in filter(None, secrets):
            for written in (secret, quote(secret, safe="")):
                text = re.sub(rf"(?<!\w){re.escape(written)}(?!\w)", "***", text)
        return text


def _among(patterns: tuple[str, ...], *names: str) -> bool:
    return any(fnmatchcase(name.casefold(), pattern) for pattern in patterns for name in names)


def _patterns(option: str) -> tuple[str, ...]:
    return tuple(pattern.strip().casefold() for pattern in option.split(",") if pattern.strip())


def _plain_name(database: str) -> str:
    """It also serves as a file's name."""
    return re.sub(r"[^\w.-]", "_", PurePosixPath(database).name).strip(".")[:60] or "database"
