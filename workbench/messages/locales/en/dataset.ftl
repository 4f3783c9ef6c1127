dataset-newest-version = This is the newest version. Upload another first, or delete the whole data set.
dataset-in-use = Runs on this data set are unfinished. Wait for them, or cancel them.
dataset-is-folder = This data set is a folder on the server. Only its operator can change or remove it.
dataset-files-gone = The files of that run are no longer stored. Send them again, with the whole question.
