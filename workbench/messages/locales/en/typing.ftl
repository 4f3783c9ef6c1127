typing-detail = { $column } ({ $detail })
typing-odd-detail = { $count } such as { $cells }; their text is in { $kept }
typing-kept-detail = their text is in { $kept }
typing-by-date-order = { $way ->
   *[cli] --date-order dmy|mdy|ymd
    [http] the field `date_order`
    [page] the data set's date order
}
typing-by-decimal = { $way ->
   *[cli] --decimal . or --decimal ,
    [http] the field `decimal`
    [page] the data set's decimal mark
}
typing-by-recipe = Correct the cells, or state the column's type in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}.
typing-marks = Marks were read as missing values in { $columns }.
typing-errors = Spreadsheet errors were read as missing values in { $columns }.
typing-broken-formulas = Spreadsheet errors of broken formulas were read as missing values in { $columns }. Mend the formulas, or list the error as `missing` in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}.
typing-negatives = Brackets, ▲ or a trailing minus were read as negative in { $columns }.
typing-debits = Debits (Dr) were read as negative, and credits (Cr) as positive, in { $columns }.
typing-credits = Credits (Cr) were read as negative, and unmarked amounts as positive, in { $columns }.
typing-some-sides = Debits (Dr) were read as negative and credits (Cr) as positive, but some amounts have neither mark, in { $columns }. { typing-by-recipe }
typing-scaled = Abbreviations such as K, M, 万 and 億 were multiplied out in { $columns }.
typing-flags = Flags beside figures, such as p for provisional, were taken off in { $columns }; the raw file has them.
typing-full-width = Full-width digits were read as numbers in { $columns }.
typing-eras = Japanese era years were converted in { $columns }.
typing-short-years = Two-digit years were read as 1969 to 2068 in { $columns }.
typing-century = Some two-digit years came out far in the future, and may be of the last century, in { $columns }. { typing-by-recipe }
typing-nanoseconds = Times were cut to microseconds in { $columns }.
typing-trimmed = Spaces around text were trimmed, and blank text is missing, in { $columns }.
typing-composed = Accents stored as separate characters were joined to their letters in { $columns }.
typing-unguarded = The ="…" around text was taken off in { $columns }.
typing-ambiguous-dates = Ambiguous dates were kept as text, since the order of day, month and year cannot be told: { $columns }. Settle it with { typing-by-date-order }.
typing-ambiguous-numbers = Ambiguous numbers were kept as text, since the separator may mark thousands or decimals: { $columns }. Settle it with { typing-by-decimal }.
typing-codes = Codes with leading zeros or a leading + were kept as text in { $columns }.
typing-identifiers = Identifiers or versions that look like numbers were kept as text in { $columns }.
typing-long = Whole numbers too long to hold exactly were kept as text in { $columns }.
typing-several-units = Numbers in more than one unit were kept as text in { $columns }. Give the unit a column of its own, or state the type `text` in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}.
typing-some-zones = Times with and without a time zone were kept as text in { $columns }. Give all a zone, or state the type `text` in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}.
typing-mixed = Kept as text, since not every cell is a number or a date of the same kind: { $columns }. { typing-by-recipe }
typing-unread-dates = Dates in a form that is not understood were kept as text, which does not sort in order of time: { $columns }. Write them as 2024-03-14, or state the type `text` in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}.
typing-words-among-dates = Words among the dates are missing values in { $columns }.
typing-misfits = Cells that do not fit their column's type are missing values in { $columns }. Correct them, or list them as `missing` in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}.
typing-placeholders = Dates such as 9999-12-31, which stand for "no end" or "none", are missing values in { $columns }. A test of what is still valid must count them in.
typing-far-date = A date far from all others may stand for "none", but was kept, in { $columns }. If it does, list it as `missing` in { $way ->
   *[cli] a recipe (--recipe)
    [http] the data set's `recipe`
    [page] the data set's recipe
}; if not, state the type `date` there.
typing-serial-dates = Spreadsheet serial numbers were read as dates in { $columns }.
typing-thousands = Thousands separators were removed in { $columns }.
typing-decimal-comma = A decimal comma was read in { $columns }.
typing-inferred-decimal = The decimal mark was inferred for { $columns }; { typing-by-decimal } sets it.
typing-percent = Percent signs were taken off, so 12% is 12, in { $columns }.
typing-symbols = Currency or unit symbols were taken off in { $columns }.
typing-dates = Text was read as dates in { $columns }.
typing-utc = Times with different offsets were converted to UTC in { $columns }.
typing-decimals = Decimals were read as floating-point numbers in { $columns }.
typing-intervals = Intervals were read as durations, with 30 days to a month, in { $columns }.
typing-order-dmy = Dates were read day first in { $columns }.
typing-assumed-dmy = Dates were taken to be day first, from their form or neighbours, in { $columns }; { typing-by-date-order } sets it.
typing-order-mdy = Dates were read month first in { $columns }.
typing-assumed-mdy = Dates were taken to be month first, from their form or neighbours, in { $columns }; { typing-by-date-order } sets it.
typing-order-ymd = Dates were read year first in { $columns }.
typing-assumed-ymd = Dates were taken to be year first, from their form or neighbours, in { $columns }; { typing-by-date-order } sets it.
typing-periods = Months or times of day are text, which does not sort in order of time until it is parsed, in { $columns }.
typing-rounded-identifiers = Identifiers have lost digits in a spreadsheet, so different ones may now be equal, in { $columns }. Export them again as text.
