doctor-model = { $name } replied in { $seconds } s.
doctor-model-absent = { $name } (embedded) is not here yet. The first question downloads it.
doctor-sandbox = Landlock and seccomp keep scripts from private files and the network.
doctor-sandbox-off = Off (DSSTAR_SANDBOX=off): scripts run with all your rights. Keep it off only on an isolated host.
doctor-sandbox-open = A script could { $could ->
    [file] read a private file
    [socket] open a socket
   *[both] read a private file and open a socket
}. Do not use this host; use the container.
doctor-libraries = pandas, SciPy, scikit-learn, the boosters and DuckDB work.
doctor-fonts = Charts can show Japanese.
doctor-reinstall = { $problem } Reinstall dsstar with its dependencies.
doctor-pool = Scripts and readers run in sessions of { $host }, with no network. The pool's image is of this version.
doctor-mount-copied = Landlock cannot cover the mount of { $folder }, so its files are copied to the temporary files for reading. That works.
doctor-mount-closed = Confined code cannot open the files of { $folder }, nor copies of them. Set TMPDIR to a folder on a Linux disk.
doctor-folder = { $path } is there.
doctor-bucket = { $address } can be listed and read. Objects: { $objects }.
doctor-sign-in = { $issuer } answers under that name. Signing keys: { $keys }. Only a sign-in tries the client ID and its secret.
doctor-database = { $address } can be read. Tables: { $tables }.
