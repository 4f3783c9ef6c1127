"""MySQL and MariaDB, by PyMySQL."""

import contextlib
import itertools
import ssl
from collections.abc import Generator, Sequence
from typing import Any

import pyarrow as pa
import sqlalchemy

from workbench.databases.alchemy import Alchemy
from workbench.databases.engine import BACKSTOP_SECONDS, CONNECT_SECONDS, Cause, Failure
from workbench.databases.functions import SYNTAX, harmless
from workbench.databases.statement import literal, pieces
from workbench.databases.structure import Field, ForeignKey, Relation, Structure

# Any other mode may change how a statement is split into texts and names.
_KEPT_MODES = ("ONLY_FULL_GROUP_BY", "PIPES_AS_CONCAT", "REAL_AS_FLOAT", "NO_UNSIGNED_SUBTRACTION")
_CAUSES: dict[int, Cause] = {
    **dict.fromkeys((1045, 1698), "password"),
    **dict.fromkeys((1044, 1130, 1142, 1143, 1227, 1370, 1792), "grant"),
    **dict.fromkeys((0, 1053, 1927, 2002, 2003, 2006, 2013, 4031), "unreachable"),
    **dict.fromkeys((1052, 1055, 1064, 1111, 1146, 1305, 1356), "statement"),
    1049: "no-database",
    1054: "column",
    1412: "rebuilt",
}
_RELATIONS = """
    SELECT table_schema, table_name, table_type LIKE '%VIEW', table_rows, table_comment,
        concat_ws(' ', create_time, update_time, table_rows), engine
    FROM information_schema.tables WHERE table_schema IN ({}) AND table_type <> 'SEQUENCE' ORDER BY 1, 2
"""
_FIELDS = """
    SELECT table_schema, table_name, column_name, column_type, column_comment FROM information_schema.columns
    WHERE table_schema IN ({}) AND privileges LIKE '%select%' ORDER BY ordinal_position
"""
_KEYS = """
    SELECT table_schema, table_name, constraint_name, referenced_table_schema, referenced_table_name, column_name,
        referenced_column_name
    FROM information_schema.key_column_usage WHERE table_schema IN ({})
    ORDER BY 1, 2, constraint_name <> 'PRIMARY', 3, 5, ordinal_position
"""
_FUNCTIONS = """
    SELECT lower(routine_name), routine_schema = database(),
        sql_data_access IN ('NO SQL', 'READS SQL DATA') OR is_deterministic = 'YES'
    FROM information_schema.routines WHERE routine_type = 'FUNCTION'
"""
_BIT = 16  # its type's code
_SYSTEM_SCHEMAS = ("information_schema", "mysql", "performance_schema", "sys")


class MySql(Alchemy):
    has_snapshot = True

    def _url(self) -> sqlalchemy.URL:
        return super()._url().set(drivername="mysql+pymysql")

    def _connect_arguments(self) -> dict[str, Any]:
        from pymysql.cursors import SSCursor

        arguments = {"charset": "utf8mb4", "cursorclass": SSCursor, "connect_timeout": CONNECT_SECONDS}
        arguments["read_timeout"] = self._limits.query_timeout + 2 * BACKSTOP_SECONDS
        if self._target.entra and not any(name.startswith("ssl") for name in self._target.options):
            arguments["ssl"] = ssl.create_default_context()  # the token is sent as it is
        return arguments

    def _begin(self) -> None:
        self._driver.decoders[_BIT] = int.from_bytes  # as bytes, a flag would equal neither 0 nor 1
        [(self._version, modes, self._ignores_case)] = self._rows(
            "SELECT version(), @@sql_mode, @@lower_case_table_names"
        )
        seconds = self._limits.query_timeout + BACKSTOP_SECONDS
        own = f"max_execution_time = {round(seconds * 1000)}"
        if "MariaDB" in self._version:
            own = f"max_statement_time = {seconds}, max_recursive_iterations = {2**32 - 1}"
        kept = ",".join(mode for mode in modes.split(",") if mode in _KEPT_MODES)
        # By default these cut a result short, with no more than a warning.
        uncut = f"group_concat_max_len = {2**30}, sql_select_limit = {2**64 - 1}"
        self._rows(
            f"SET SESSION sql_mode = '{kept}', wait_timeout = {round(self._limits.run_timeout) + 1}, {uncut}, {own}"
        )
        self._rows("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        self._rows("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
        self._rows("SAVEPOINT dsstar")

    def structure(self) -> Structure:
        target = self._target
        schemas = [target.database]
        if target.schemas or not target.database:
            names = self._rows("SELECT schema_name FROM information_schema.schemata")
            schemas += [name for (name,) in names if name not in _SYSTEM_SCHEMAS and target.allows_schema(name)]
        chosen = ", ".join(literal(name, "mysql") for name in schemas)
        relations = {}
        for schema, name, is_view, rows, comment, changes, store in self._rows(_RELATIONS.format(chosen)):
            comment = "" if is_view else comment
            is_default = schema == target.database or (bool(self._ignores_case) and schema == target.database.lower())
            relations[schema, name] = Relation(schema, name, is_default, bool(is_view), rows, comment, changes)
            self.has_snapshot &= bool(is_view) or store in ("InnoDB", "ROCKSDB")
        for schema, table, name, declared, comment in self._rows(_FIELDS.format(chosen)):
            if relation := relations.get((schema, table)):
                arrives_as = {"bit": "int ", "time": "interval "}.get(declared.partition("(")[0], "")
                relation.fields.append(Field(name, arrives_as + declared, comment))
        for (schema, table, _, *other), rows in itertools.groupby(
            self._rows(_KEYS.format(chosen)), lambda row: row[:5]
        ):
            columns, keys = map(list, zip(*(row[5:] for row in rows), strict=True))
            if (relation := relations.get((schema, table))) and other[1]:
                relation.references.append(ForeignKey(columns, other[0], other[1], keys))
            elif relation:
                relation.keys.append(columns)
        product = f"{'MariaDB' if 'MariaDB' in self._version else 'MySQL'} {self._version.partition('-')[0]}"
        own = {name: "" for name, is_default, _ in self._rows(_FUNCTIONS) if is_default}
        return Structure(product, "mysql", list(relations.values()), bool(self._ignores_case), own)

    def hidden_call(self, views: Sequence[Relation], structure: Structure) -> str | None:
        """A definition that the login may not see is its owner's affair."""
        rows = self._rows("SELECT table_schema, table_name, view_definition FROM information_schema.views")
        definitions = {(schema, name): text for schema, name, text in rows}
        functions = self._rows(_FUNCTIONS)
        declared = {name for name, *_ in functions} - {name for name, _, only_reads in functions if not only_reads}
        waiting = [(view.schema, view.name) for view in views]
        while waiting:
            parts = [part for part in pieces(definitions.pop(waiting.pop(), ""), "mysql") if part.kind != "space"]
            names = [part.text[1:-1].replace("``", "`") if part.kind == "quoted" else part.text for part in parts]
            waiting += [pair for pair in zip(names, names[2:], strict=False) if pair in definitions]
            for part, name, following in zip(parts, names, names[1:], strict=False):
                known = declared if part.kind == "quoted" else harmless("mysql") | SYNTAX
                if following == "(" and part.kind in ("word", "quoted") and name.lower() not in known:
                    return name
        return None

    def batches(self, statement: str) -> Generator[pa.Table]:
        try:
            yield from super().batches(statement)
        finally:
            with contextlib.suppress(Failure):  # it frees the tables for other users' ALTER
                self._rows("ROLLBACK TO SAVEPOINT dsstar")

    def cancel(self) -> None:
        with contextlib.suppress(Failure), self._sorted_errors(), self._engine.connect() as other:
            other.exec_driver_sql(f"KILL QUERY {self._driver.thread_id()}")

    def _failure(self, error: BaseException, connecting: bool) -> Failure:
        code, text = error.args if len(error.args) == 2 else (0, str(error))
        return Failure(_CAUSES.get(code, "unreachable" if connecting else "value"), str(text))
