database-bad-address = That is not the address of a database. Write { $scheme }://user:password@host:port/database, with any ?, & or % in the password percent-encoded.
database-no-driver = No driver for { $engine } is installed ({ $cause }). { $engine ->
    [mysql] Install dsstar's extra "mysql".
    [mssql] Install dsstar's extra "mssql".
   *[other] Check the start of the address, or install the package of its SQLAlchemy dialect.
}
database-unreachable = { $way ->
   *[cli] The database { $address } cannot be reached: { $cause }. Check the host and port, and that the server is running and lets this machine in.
    [http] The database { $name } cannot be reached. Try again; if it lasts, the operator can see the cause with `dsstar describe`.
    [page] The database { $name } cannot be reached. Try again; if it lasts, tell whoever runs this server.
}
database-password = { $way ->
   *[cli] The database { $address } refused the user name or password: { $cause }. Correct them in the address.
    [http] The database { $name } refused the user name or password. The operator must correct them in DSSTAR_DATABASES.
    [page] The database { $name } refused the user name or password. Tell whoever runs this server.
}
database-no-database = The server of { $name } has no database of that name. Correct the end of its address.
database-grant = This login has no permission to use the database { $name }{ $way ->
   *[cli] : { $cause }
    [http] { "" }
    [page] { "" }
}. Ask its administrator for the grant.
database-no-grants = This login has no permission to read any table of { $name } ({ $tables }). Ask its administrator to GRANT SELECT on them.
database-no-tables = The database { $name } has no table that this login has permission to read. Check the database's name, the login's grants, and any schemas= or tables= in the address.
database-left-out = This login has no permission to read { $tables }. To use them, ask for GRANT SELECT.
database-no-snapshot = This database gives no snapshot of all its tables, so rows that changed during the run may have counted.
database-rebuilt = A table of { $name } was emptied, replaced or rebuilt during the run ({ $cause }), so its rows as of the start are gone. Run it again.
database-login-can-write = The login for { $name } can change data ({ $rights }), and SQL Server has no read-only transaction. Use a login whose only role is db_datareader.
database-unknown-rights = On { $engine }, dsstar can neither enforce read-only nor tell whether the login for { $name } can write. Use a login that can only read, and say so by adding ?read_only_login=true to the address.
database-no-entra = Entra sign-in works with PostgreSQL, MySQL and SQL Server. Give { $name } a password instead.
database-entra-failed = No Entra token could be had for { $name }: { $cause } Run `az login`, give this machine a managed identity, or put a password in the address.
database-table-gone = The database has no table { $table } that this login has permission to read. Restore the table or its grant, or ask the question again.
database-sampled = Values are from a sample of { $rows } rows; the number of rows is the database's estimate.
database-not-sampled = No values were sampled; the number of rows is the database's estimate, or 0 for a view.
database-file = { $name }: { $product }, { $count ->
    [one] 1 table
   *[other] { $count } tables
}
database-not-compared = Repeated, missing or re-spelt rows were not looked for in { $tables }: a view or a large table is not read whole for that.
