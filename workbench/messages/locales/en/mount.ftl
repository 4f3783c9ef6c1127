mount-not-copied = { $name } is on a mount that the sandbox cannot cover, and could not be copied to the temporary files ({ $cause }). Make room there or set TMPDIR, or move the data to a Linux disk.
