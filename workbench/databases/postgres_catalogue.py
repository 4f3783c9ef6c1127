"""PostgreSQL's catalogue, in the same few statements for any number of tables. No table is read."""

from collections.abc import Callable
from typing import Any

from workbench.databases.structure import Field, ForeignKey, Relation, Structure

Rows = Callable[[str], list[tuple[Any, ...]]]


def _own(catalogue: str, oid: str) -> str:
    """Whether a user made the object, and not PostgreSQL or an extension."""
    members = f"SELECT objid FROM pg_depend WHERE classid = '{catalogue}'::regclass AND deptype = 'e'"
    return f"({oid} >= 16384 AND {oid} NOT IN ({members}))"


_CHOSEN = f"""
    c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND c.relpersistence <> 't'
    AND {_own("pg_class", "c.oid")}
"""
_RELATIONS = f"""
    SELECT c.oid::int8, n.nspname::text, c.relname::text, pg_table_is_visible(c.oid), c.relkind IN ('v', 'f'),
        size.rows::int8, size.changes, coalesce(d.description, '')
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN pg_description d ON (d.objoid, d.classoid, d.objsubid) = (c.oid, 'pg_class'::regclass, 0),
    LATERAL (
        SELECT sum(greatest(p.reltuples, pg_stat_get_live_tuples(p.oid))) AS rows,
            concat_ws(' ', sum(p.relfilenode::int8), sum(pg_stat_get_tuples_inserted(p.oid)),
                sum(pg_stat_get_tuples_updated(p.oid) + pg_stat_get_tuples_deleted(p.oid))) AS changes
        FROM pg_class p WHERE p.relkind IN ('r', 'm') AND p.oid = ANY (CASE WHEN c.relkind = 'p'
            THEN ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)) ELSE ARRAY[c.oid] END)
    ) size
    WHERE {_CHOSEN} AND n.nspname <> 'information_schema' ORDER BY 4 DESC, 2, 3
"""
_FIELDS = f"""
    SELECT c.oid::int8, a.attnum, a.attname::text, coalesce(d.description, ''), a.atttypid::int8,
        CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod)
            WHEN 'e' THEN (SELECT 'enum(' || string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) || ')'
                FROM pg_enum WHERE enumtypid = t.oid)
            ELSE format_type(t.oid, a.atttypmod) END
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid JOIN pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_description d ON (d.objoid, d.classoid, d.objsubid) = (c.oid, 'pg_class'::regclass, a.attnum)
    WHERE {_CHOSEN} AND a.attnum > 0 AND NOT a.attisdropped
        AND has_schema_privilege(c.relnamespace, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
    ORDER BY 1, 2
"""
_KEYS = """
    SELECT indrelid::int8, (indkey::int2[])[0:indnkeyatts - 1] FROM pg_index
    WHERE indisunique AND indisvalid AND indpred IS NULL AND indrelid >= 16384 ORDER BY indisprimary DESC, indexrelid
"""
_REFERENCES = (
    "SELECT conrelid::int8, conkey, confrelid::int8, confkey FROM pg_constraint WHERE contype = 'f' ORDER BY oid"
)
_FUNCTIONS = f"""
    SELECT p.proname::text, bool_or({_own("pg_proc", "p.oid")}), bool_or(p.oid < 16384),
        bool_or(p.pronargs >= 1 AND p.pronargs - p.pronargdefaults <= 1 AND (p.oid >= 16384 OR p.provolatile <> 'i'))
    FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
    WHERE n.nspname = ANY (current_schemas(true)) GROUP BY 1
"""
# A function that its maker declared STABLE or IMMUTABLE is taken at its word, here and in views.
_OPERATORS = f"""
    SELECT o.oprname::text FROM pg_operator o JOIN pg_proc p ON p.oid = o.oprcode
    JOIN pg_namespace n ON n.oid = o.oprnamespace
    WHERE {_own("pg_operator", "o.oid")} AND n.nspname = ANY (current_schemas(true))
        AND (p.provolatile = 'v' OR o.oprname NOT IN (SELECT oprname FROM pg_operator WHERE oid < 16384))
"""
_CASTS = f"""
    SELECT t.oid::int8, t.typrelid::int8, p.proname::text, greatest(k.castsource::int8, k.casttarget::int8) < 16384
    FROM pg_cast k JOIN pg_proc p ON p.oid = k.castfunc JOIN pg_type t ON t.oid IN (k.castsource, k.casttarget)
    WHERE {_own("pg_cast", "k.oid")} AND p.provolatile = 'v'
"""
_TYPES = f"""
    SELECT t.oid::int8, t.typname::text, t.typtype::text FROM pg_type t
    WHERE t.typtype IN ('b', 'e', 'r', 'd') AND t.typcategory <> 'A' AND t.typname !~ '^(reg|pg_)'
        AND (t.typtype <> 'r' OR NOT {_own("pg_type", "t.oid")})
"""
VOLATILE_CALLS = r"""
    WITH RECURSIVE views AS (
        SELECT oid FROM pg_class WHERE oid IN ({}) AND relkind = 'v'
        UNION SELECT c.oid FROM views v JOIN pg_rewrite r ON r.ev_class = v.oid
        JOIN pg_depend d ON (d.classid, d.objid, d.refclassid) = ('pg_rewrite'::regclass, r.oid, 'pg_class'::regclass)
        JOIN pg_class c ON c.oid = d.refobjid AND c.relkind = 'v'
    )
    SELECT DISTINCT p.proname::text, p.oid >= 16384 FROM views v JOIN pg_rewrite r ON r.ev_class = v.oid,
        regexp_matches(r.ev_action::text, ':(?:funcid|opfuncid) (\d+)', 'g') AS called, pg_proc p
    WHERE r.ev_type = '1' AND p.oid = called[1]::oid AND p.provolatile = 'v'
"""
# The statement's tables are still locked. pg_class shows them as of the snapshot, and the function as they are now.
REBUILT = """
    SELECT l.relation::regclass::text FROM pg_locks l
    WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND l.relation >= 16384
        AND pg_relation_filenode(l.relation) <> coalesce((SELECT relfilenode FROM pg_class WHERE oid = l.relation), 0)
        AND NOT EXISTS (SELECT FROM pg_class WHERE oid = l.relation AND relkind NOT IN ('r', 'm'))
        AND pg_index_has_property(l.relation, 'clusterable') IS NULL
"""


def read(rows: Rows, version: str) -> tuple[Structure, dict[Relation, int]]:
    """With each relation's OID."""
    relations = {
        oid: Relation(schema, name, is_default, is_view, estimate, comment, changes)
        for oid, schema, name, is_default, is_view, estimate, changes, comment in rows(_RELATIONS)
    }
    casts = rows(_CASTS)
    hazards = {kind: function for kind, _, function, _ in casts if kind >= 16384}
    names = {}
    for oid, number, name, comment, kind, declared in rows(_FIELDS):
        if relation := relations.get(oid):
            names[oid, number] = name
            relation.fields.append(Field(name, declared or "enum()", comment))
            relation.hazard = hazards.get(kind, relation.hazard)
    for _, oid, function, _ in casts:
        if oid in relations:
            relations[oid].hazard = function

    def named(oid: int, numbers: list[int]) -> list[str]:
        return [names[oid, number] for number in numbers] if all((oid, each) in names for each in numbers) else []

    for oid, numbers in rows(_KEYS):
        if key := named(oid, numbers):
            relations[oid].keys.append(key)
    for oid, numbers, other, keys in rows(_REFERENCES):
        if (columns := named(oid, numbers)) and (key := named(other, keys)):
            relations[oid].references.append(ForeignKey(columns, relations[other].schema, relations[other].name, key))

    structure = Structure(f"PostgreSQL {version.split()[0]}", "postgres", list(relations.values()), ignores_case=False)
    functions, types = rows(_FUNCTIONS), rows(_TYPES)
    structure.own_functions = {name: f"pg_catalog.{name}" if built else "" for name, own, built, _ in functions if own}
    structure.own_domains = frozenset(name for oid, name, kind in types if kind == "d" or oid in hazards)
    structure.plain_types = frozenset(name for _, name, _ in types) - structure.own_domains
    structure.attributes = frozenset(name for name, *_, takes_one in functions if takes_one) | structure.own_domains
    operators = [name for (name,) in rows(_OPERATORS)]
    structure.own_operators = frozenset([*operators, *("::" for *_, is_built_in in casts if is_built_in)])
    return structure, {relation: oid for oid, relation in relations.items()}
