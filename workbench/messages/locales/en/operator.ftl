operator-home-unwritable = { $home } cannot be written: { $cause }. Free space, or set DSSTAR_HOME.
operator-script-python = DSSTAR_SCRIPT_PYTHON: { $path } is not a program. Name an environment, or its bin/python.
operator-database-closed = The database cannot be opened ({ $cause }). Check { $kind ->
    [postgresql] DSSTAR_DATABASE_URL, and that PostgreSQL is running.
   *[sqlite] dsstar.sqlite in DSSTAR_HOME.
}
operator-database-address = DSSTAR_DATABASE_URL is not a PostgreSQL address. Write it as postgresql://user:password@host/database, with any @ in the password as %40, or unset it to use SQLite.
operator-newer-schema = The database was written by a newer dsstar (schema { $schema }). Upgrade this one.
operator-no-queue = The queue cannot be set up in the database ({ $cause }). Its user must be allowed to create a schema.
operator-no-folder = DSSTAR_DATA_FOLDERS: { $entry } names no folder. Write each as name=/path/to/folder.
operator-folder-in-home = DSSTAR_DATA_FOLDERS: { $path } overlaps DSSTAR_HOME, which holds all owners' data.
operator-folder-twice = DSSTAR_DATA_FOLDERS has the name { $name } twice. Give each folder its own.
operator-keys-form = Write it as name:secret,name:secret, with names of letters and digits, and secrets without spaces.
operator-wrong-key = Entry { $place } of DSSTAR_API_KEYS is wrong. { operator-keys-form }
operator-no-key = DSSTAR_API_KEYS holds no key. { operator-keys-form }
operator-shared-secret = Two names in DSSTAR_API_KEYS have the same secret. Give each its own.
operator-open-to-network = Serving on { $host } would open your data and your model to the network. Set DSSTAR_API_KEYS=name:secret, or leave --host at 127.0.0.1.
operator-wrong-origin = DSSTAR_ALLOWED_ORIGINS: { $entry } is not an origin. Write each like https://example.com.
operator-store = { $database }, schema { $schema }; { $free } GB free in { $home }
