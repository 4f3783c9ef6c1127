lake-left-out = { $group } leaves out { $tables }, which may belong to it but has other columns or looks like another edition. Load that too, make it like the others, or take it away.
lake-column-absent = The column '{ $column }' is absent from { $parts }, so those rows have no value in it.
lake-units-differ = The column '{ $column }' is in different units in the parts of its table: { $units }.
