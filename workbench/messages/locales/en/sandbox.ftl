sandbox-unavailable = Scripts cannot be confined here ({ $cause }), so dsstar will not run them. The sandbox needs Linux 5.13 or later with Landlock enabled, and libseccomp (Debian: libseccomp2). On Windows use WSL 2; on a Mac use the container image. On a Linux host that is isolated by other means, set DSSTAR_SANDBOX=off.
sandbox-no-server = The sandbox's server did not start; its error is above. Reinstall dsstar's dependencies. If DSSTAR_SCRIPT_PYTHON is set, it must be Python 3.11 or later, with: pip install pandas pyarrow msgspec pyseccomp
sandbox-illegal-instruction = The process was ended by an illegal instruction. A library that it uses has no build for this processor.
sandbox-signal = The process was ended by the signal '{ $signal }' before it finished.
sandbox-exited = The process exited with status { $status } before it finished.
sandbox-timeout = It was stopped at the time limit of { $seconds } seconds.
sandbox-memory = It ran out of memory; the limit is { $megabytes } MB.
sandbox-disk = It was stopped at the disk limit of { $megabytes } MB or { $files } files.
sandbox-output = It was stopped at the output limit: { $printed } MB printed, or a result of { $result } MB.
sandbox-not-prepared = The data could not be prepared for this.
sandbox-no-library-list = The libraries for scripts cannot be listed.
