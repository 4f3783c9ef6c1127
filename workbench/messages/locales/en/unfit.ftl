unfit-data = The data does not fit the saved analysis. { $problems } Restore the data's shape, or ask the question again and save that.
unfit-script-failed = The script failed, and the data has changed. { $problems } Restore the data's shape, or ask the question again and save that.
unfit-rivals = { $name } could be any of { $rivals }. Give only one of them, or give it that name.
unfit-no-table = There is no table for { $name }, with the columns { $columns }.
unfit-no-file = There is no { $kind } file for { $name }, which the script opens.
unfit-none = { $count ->
    [0] There is no { $kind } file.
   *[other] There is no { $kind } file with the columns { $columns }.
}
unfit-no-rows = { $file } has no table, so it lacks the columns { $columns }.
unfit-no-column = { $where } has no column '{ $column }'.
unfit-column-renamed = { $where } has no column '{ $column }' (it has '{ $near }').
unfit-type = In { $where } the column '{ $column }' is { $now }, but was { $was }.
unfit-unit = In { $where } the column '{ $column }' is in { $now }, not { $was }.
unfit-kind-number = number
unfit-kind-date = date
unfit-kind-time = time
unfit-kind-duration = duration
unfit-kind-text = text
unfit-kind-boolean = boolean
unfit-kind-list = list
unfit-kind-object = object
unfit-kind-binary = binary
unfit-kind-empty = empty
unfit-kind-ambiguous-dates = ambiguous dates
unfit-kind-ambiguous-numbers = ambiguous numbers
unfit-first-release = It was saved by an earlier release, which read some layouts and types otherwise.
unfit-only-header = { $tables } has a header but no rows, so there is nothing to compute. Export the data again with its rows.
