saved-how = { $way ->
   *[cli] Save one with `dsstar ask … --save FILE`.
    [http] GET /v1/runs/{"{"}id{"}"}/analysis gives one.
    [page] Download one from an answer.
}
saved-unreadable = { $line ->
    [0] { $file } cannot be read as a saved analysis. { saved-how }
   *[other] { $file } cannot be read as a saved analysis (see line { $line }). { saved-how }
}
saved-something-else = { $file } is not a saved analysis. { saved-how }
saved-newer = { $file } is in version { $version } of the format, and this dsstar reads up to { $known }. Upgrade dsstar.
saved-incomplete = { $file } is not a whole saved analysis ({ $problems }). { saved-how }
saved-file-and-folder = The saved analysis has { $name } as both a file and a folder. Save it again.
saved-run-or-file = Send either the ID of a `run`, or one saved analysis in a field named `files`.
saved-no-answer = This run has no answer to save: it is unfinished, failed or cancelled. Wait, or ask again.
saved-dataset-gone = The data set of this run has been deleted, so it could not be replayed. Upload the data again and ask there, or name another data set to replay it on.
