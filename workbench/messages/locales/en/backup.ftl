backup-done = Saved { $runs } runs and { $datasets } data sets, with all else in the store, in { $path } ({ $size } MB).
backup-lost = The files of { $count } uploads are not in the home folder, so a backup lacks them too. Check that DSSTAR_HOME is the server's.
backup-earlier-kept = The earlier backup is kept. To save what there is, give a new name.
backup-no-place = { $path } cannot be written. Give the name of a file, in a folder that exists.
backup-other-file = { $path } exists and is not a backup, so it is left as it is. Give another name.
backup-no-store = There is no store in { $home }, or the database is not the one that goes with it. Set DSSTAR_HOME, and any DSSTAR_DATABASE_URL, as the server has them.
backup-damaged = { $path } is not a backup of dsstar's, or is damaged. Nothing was changed. Copy it again, or use another backup.
backup-newer = This backup was written by a newer dsstar (format { $version }). Upgrade this one.
backup-not-empty = The store in { $home } is not empty, and nothing was changed. { $way ->
   *[cli] To lose what it holds now, add --replace. Or restore into a new DSSTAR_HOME and database.
    [http] Restore into a new one.
    [page] Restore into a new one.
}
backup-restored = Restored { $runs } runs and { $datasets } data sets, as of { $created }.{ $cancelled ->
    [0] { "" }
   *[other] { " " }Runs that were unfinished then are now cancelled: { $cancelled }.
}
