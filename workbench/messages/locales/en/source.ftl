source-unreadable = { $file } could not be read: { $error }
source-more-notes = { $count } more notes: { $way ->
   *[cli] `dsstar describe` shows all.
    [http] the data set's description has them all.
    [page] the data set's page shows all.
}
source-of-tables = Table { $tables }: { $note }
