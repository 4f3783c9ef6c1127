prediction-done = { $rows } predictions of { $target } are in { $path }
prediction-note = Note: { $text }
prediction-doubt = Doubt: { $text }
prediction-unseen = '{ $name }' has values that were unseen or rare in training, in { $count } rows: { $examples }
prediction-outside = '{ $name }' is outside the range of training in { $count } rows.
prediction-all-empty = '{ $name }' is empty in every row.
prediction-drift = '{ $name }' has drifted from training: its population stability index is { $index }.
prediction-not-a-model = This is not a model: it has no sound model.json. { $way ->
   *[cli] `dsstar train` writes one.
    [http] Train it again.
    [page] Build it again.
}
prediction-newer-format = The model is in version { $version } of the format, not { $known }. Upgrade dsstar.
prediction-damaged = The model's folder is damaged ({ $cause }). Copy it again, whole.
prediction-file-missing = { $name } is missing
prediction-file-changed = { $name } has been changed
prediction-missing-columns = The model needs columns that these rows lack: { $names }. Add them; their cells may be empty. { $hint }
prediction-two-sources = Send only one of `rows`, `files` and `dataset`.
prediction-row-lacks = Row { $number } lacks { $names }. Send null for an empty cell.
prediction-more-notes = More notes are in the JSON form of this answer.
prediction-no-rows = The table has no rows, so there is nothing to predict.
