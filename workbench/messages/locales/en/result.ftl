result-wants-highest = The question asks for the highest values, but the script takes the lowest. Use nlargest.
result-wants-lowest = The question asks for the lowest values, but the script takes the highest. Use nsmallest.
result-missing = The result is missing (None or NaN). Set `result`; check for empty selections and missing values.
result-empty = The result is empty. Check each filter against the values that the columns really hold.
result-unfinished = The result is not an answer but "{ $start }". Finish the computation, and catch no errors.
result-gaps = The result has NaN or None for { $labels }. Handle missing values before computing it.
result-out-of-range = { $kind ->
        [p] A p-value
        [correlation] A correlation
       *[share] A share
    } lies between { $low } and { $high }, but the result is { $value }.
result-items = { $count } items
result-wants-yes-or-no = The question asks for yes or no, but the result is { $got }. Make it one True or False.
result-wants-number = The question asks for one number, but the result is { $got }.
result-wants-count = The question asks for a count, but the result is { $got }.
result-wants-items = The question asks for { $count } items, but the result is { $got }.
result-no-median = The question asks for a median, but the script computes none.
result-row-number = The result is only a row's number, from idxmax or idxmin. Give what is asked for in that row: df.loc[row, column].
result-long-field = { $field } should be one value, but is { $count } values.
result-other-quantity = The question asks about "{ $quantity }", and no column has that name; the script takes { $column }. Use the column that really holds it.
