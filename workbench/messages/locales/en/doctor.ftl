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
