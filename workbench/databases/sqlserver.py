"""SQL Server and Azure SQL. They have no read-only transaction, so the login itself must be unable to write."""

import struct
from typing import Any

import sqlalchemy

from workbench.databases.alchemy import Alchemy
from workbench.databases.engine import CONNECT_SECONDS
from workbench.databases.structure import Structure
from workbench.errors import InputError
from workbench.messages.message import listed

_ACCESS_TOKEN = 1256  # SQL_COPT_SS_ACCESS_TOKEN
_ONLY_READ = (
    "SELECT",
    "CONNECT",
    "CONNECT SQL",
    "CONNECT ANY DATABASE",
    "SELECT ALL USER SECURABLES",
    "SHOWPLAN",
    "UNMASK",
)
# What the login may do in effect, through whichever role: to the server, the database, a schema, an object or a column.
# Left out are Management Studio's procedures for diagrams, which every login may run.
_RIGHTS = """
    SELECT permission_name FROM sys.fn_my_permissions(NULL, 'DATABASE')
    UNION SELECT p.permission_name FROM sys.schemas s CROSS APPLY sys.fn_my_permissions(QUOTENAME(s.name), 'SCHEMA') p
    UNION SELECT p.permission_name FROM sys.objects o CROSS APPLY
        sys.fn_my_permissions(QUOTENAME(SCHEMA_NAME(o.schema_id)) + '.' + QUOTENAME(o.name), 'OBJECT') p
    WHERE o.is_ms_shipped = 0 AND o.type IN ('U', 'V', 'P', 'PC', 'SN', 'SO') AND o.object_id NOT IN (
        SELECT major_id FROM sys.extended_properties WHERE name = 'microsoft_database_tools_support'
    )
"""
_SERVER_RIGHTS = "SELECT permission_name FROM sys.fn_my_permissions(NULL, 'SERVER')"
_SIZES = """
    SELECT OBJECT_SCHEMA_NAME(object_id), OBJECT_NAME(object_id), SUM(rows) FROM sys.partitions
    WHERE index_id IN (0, 1) GROUP BY object_id
"""
_AZURE_SQL = 5  # its EngineEdition; a user there has no rights on the server


def writing_rights(rights: list[str]) -> list[str]:
    """Any that is not known to only read."""
    return sorted({right for right in rights if right not in _ONLY_READ and not right.startswith("VIEW ")})


class SqlServer(Alchemy):
    def _url(self) -> sqlalchemy.URL:
        target = self._target
        driver = target.scheme.partition("+")[2] or "mssqlpython"
        login = (None, None) if target.entra else (target.user or None, target.password or None)
        return sqlalchemy.URL.create(
            f"mssql+{driver}", *login, target.host, target.port, target.database, target.options
        )

    def _connect_arguments(self) -> dict[str, Any]:
        if not self._target.entra:
            return {"timeout": CONNECT_SECONDS} if "pymssql" not in self._target.scheme else {}
        token = self._target.secret().encode("utf-16-le")
        return {"timeout": CONNECT_SECONDS, "attrs_before": {_ACCESS_TOKEN: struct.pack("<I", len(token)) + token}}

    def _begin(self) -> None:
        [(edition, snapshots)] = self._rows(
            "SELECT CAST(SERVERPROPERTY('EngineEdition') AS int), snapshot_isolation_state"
            " FROM sys.databases WHERE name = DB_NAME()"
        )
        rights = self._rows(_RIGHTS) + (self._rows(_SERVER_RIGHTS) if edition != _AZURE_SQL else [])
        if writing := writing_rights([right for (right,) in rights]):
            raise InputError("database-login-can-write", name=self._target.name, rights=listed(writing))
        self._rows("SET QUOTED_IDENTIFIER ON")
        self.has_snapshot = snapshots == 1
        if self.has_snapshot:
            self._rows("SET TRANSACTION ISOLATION LEVEL SNAPSHOT")
        self._driver.rollback()  # the level holds from the next transaction on

    def structure(self) -> Structure:
        structure = super().structure()
        sizes = {(schema, name): rows for schema, name, rows in self._rows(_SIZES)}
        for relation in structure.relations:
            relation.rows = sizes.get((relation.schema, relation.name))
            for field in relation.fields:  # its TIMESTAMP is a row's version
                field.declared = {"BIT": "boolean (bit)", "TIMESTAMP": "binary(8)"}.get(field.declared, field.declared)
        return structure
