dataset-newest-version = This is the newest version. Upload another first, or delete the whole data set.
dataset-in-use = Runs on this data set are unfinished. Wait for them, or cancel them.
dataset-is-folder = This data set is a folder on the server. Only its operator can change or remove it.
dataset-files-gone = The files of that run are no longer stored. Send them again, with the whole question.
dataset-purged = The data of this run was deleted, and with it the notes, errors and trace contents that could quote it.
dataset-changed = A new version was added meanwhile. Look at it, and make your change again.
dataset-change-with-files = A change of settings takes no files. Upload them as a new version.
