filter-absent = The data has no "{ $value }" in { $column }.
filter-absent-anywhere = The data has no "{ $value }".
filter-values = Its values are { $values }.
filter-no-row = The comparison of { $column } with { $value } matched no row.
filter-near = The column has { $values }. If the question means that, use the data's own spelling and type; if not, the data lacks it.
filter-not-text = The column is { $kind }, not text.
filter-is-text = The column is text: compare it with one of its values.
filter-other-column = That value is in the column { $column }.
filter-like-case = LIKE { $pattern } matched nothing in { $column }. Use ILIKE.
filter-other-case = The search for { $pattern } matched nothing. The data has it in another case.
filter-search-plainly = The search for { $pattern } in { $column } matched nothing. It does match with case=False, regex=False.
filter-in-row-numbers = `in` looks among a column's row numbers, not its values. Use (column == x).any().
filter-statistic-of-nothing = A statistic of no rows was then used.
filter-not-in-question = The question does not name that value either.
filter-far-bound = The bound { $bound } is far outside the range of { $column } ({ $span }). If the question uses another unit than the column, convert it.
filter-other-name = The question names "{ $name }", which the data lacks, but the script picks "{ $value }" in { $column }. Filter on the question's own name; or, if the two are the same thing, say so with assume().
filter-unasked = The script picks rows by "{ $value }" in { $column }, which the question does not mention. Use only the conditions that were asked for.
