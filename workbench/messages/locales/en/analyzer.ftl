analyzer-accepted = The layout of { $table } was in doubt. It was read by a recipe from the model, which was checked against the file's own rows and totals.
analyzer-rows-by-number = Name rows by their labels: their numbers change from one file to the next.
analyzer-tables-lost = It changes the number of tables in the file.
analyzer-totals-lost = It leaves no total to check the rows against.
analyzer-unchecked-rows = The file's figures do not bear out the role of { $count } of its rows.
analyzer-unasked-fill = Nothing in the file shows that blank cells in { $columns } mean the label above.
