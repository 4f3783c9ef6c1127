file-absent = { $path } does not exist. Check the path.
file-not-regular = { $path } is a pipe or a device. Save its content as a file and give that.
file-empty-folder = The folder { $folder } is empty: it holds no files that can be used. Give a folder with data in it, and not only hidden files or links out of it.
file-too-many = There are more than { $most } files. Give fewer, or raise DSSTAR_MAX_FILES.
file-too-large = It is over { $most } MB. Split it, or raise DSSTAR_MAX_FILE_MB.
file-unopened = It cannot be opened: { $cause }. Check its permissions.
file-empty = The file is empty. Export or copy it again.
file-not-stored = The reader's result could not be stored: { $cause }.
file-stopped = Reading it was stopped. { $cause } If the file is sound, split it, or raise DSSTAR_READ_TIMEOUT or DSSTAR_READ_MEMORY_MB.
file-skipped-in-folder = Skipped in its folder, as hidden, lock, unreadable or linked entries: { $names }.
file-skipped-data = Data that belongs with it may be in what was skipped: { $names }. Put a plain copy beside it, or remove what was skipped.
file-unknown-encoding = '{ $encoding }' is not a known encoding. Try utf-8, cp932 or cp1252.
file-binary = It holds binary data, not text. If it is text, { $way ->
   *[cli] name its encoding with --encoding.
    [http] name its encoding in the field `encoding`.
    [page] choose its encoding in the data set's reading options.
}
file-undecodable = Some of its bytes are not valid { $encoding } text. If it is sound, { $way ->
   *[cli] name its encoding with --encoding.
    [http] name its encoding in the field `encoding`.
    [page] choose its encoding in the data set's reading options.
}
file-encoding = Read as { $encoding } text{ $way ->
   *[cli] ; --encoding names another.
    [http] ; the field `encoding` names another.
    [page] .
}
file-unsure-encoding = Read as { $encoding } text, but it has too few words to rule out { $rival }, so they may be garbled. To settle it, { $way ->
   *[cli] name its encoding with --encoding.
    [http] name its encoding in the field `encoding`.
    [page] choose its encoding in the data set's reading options.
}
