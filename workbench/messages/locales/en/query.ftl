query-not-one-select = query() is read-only: it takes one SELECT, which may begin with WITH.
query-not-reading = query() is read-only, and refuses { $part }. Leave that out; put a name in quotes if it is one.
query-odd-sign = query() refuses { $sign }. Use plain SQL with closed quotes, no variables and no executable comments; put an unusual name in quotes.
query-unparsed = query() is read-only, and could not parse the statement near: { $near }. Correct it, or write it more plainly.
query-unknown-function = query() is read-only, and refuses the function { $function }, which is not known to be harmless. Use common built-in functions, or compute it in pandas.
query-own-function = query() refuses { $function } here: someone has defined their own in this database, which may not be read-only. Compute it another way.
query-own-type = query() refuses a cast to { $type }, which may run code of this database's own. Cast to a built-in type.
query-attribute-call = query() refuses .{ $name }, which PostgreSQL may take for a call of that function. Leave out the qualifier, or give the column another name.
query-hidden-call = query() refuses { $table }: reading it may call { $function }, which is not known to be read-only. Query the tables beneath it, or have the function declared STABLE (in MySQL, READS SQL DATA).
query-no-table = The database has no table { $table } that this login has permission to read and the operator allows.{ $count ->
    [0] { "" }
   *[other] { " " }The nearest are { $near }.
}
query-no-grant = Permission denied: this login lacks a grant ({ $cause }). Use other tables or columns, or ask the database's administrator for GRANT SELECT.
query-no-column = The database has no such column: { $cause }
query-failed = The database could not run the statement: { $cause }
query-timeout = The query took over { $seconds } seconds, and was cancelled. Filter or aggregate it more, or raise DSSTAR_QUERY_TIMEOUT.
query-too-many-rows = The result has over { $most } rows, which is the limit. Filter or aggregate with query(), or raise DSSTAR_MAX_QUERY_ROWS.
query-too-large = The result takes over { $megabytes } MB, which is the limit. Select fewer rows or columns with query(), or raise DSSTAR_SCRIPT_MEMORY_MB.
query-no-database = query() needs a database, and this data has none. For files, use load() or sql().
query-which-database = Say which database with source=: { $names }.
query-unchecked = its filters and joins were not all checked, since counting took too long.
