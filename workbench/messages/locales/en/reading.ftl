reading-title = How it was read
reading-options = Reading options
reading-automatic = Automatic
reading-again = Reading again…
reading-date-order = Dates such as 03/04/05 are
reading-order-ymd = year, month, day
reading-order-dmy = day, month, year
reading-order-mdy = month, day, year
reading-decimal = Numbers are written as
reading-encoding = Encoding
reading-encoding-hint = Such as cp932 or utf-8
reading-hide = Columns to hide from a hosted model
reading-recipe = The whole recipe
reading-recipe-hint = Header rows, the roles of rows, and columns' types. Empty it to have them found again.
reading-apply = Apply
reading-set = Set for this data set:
reading-set-encoding = Encoding: { $value }
reading-set-dates = Dates: { $value }
reading-set-numbers = Numbers: { $value }
reading-set-recipe = Corrected tables
reading-reset = Set back to automatic: { $setting }
reading-size = { $count ->
    [unknown] rows not counted
    [estimated] about { $rows } rows
   *[exact] { $rows } { $rows ->
        [one] row
       *[other] rows
    }
}, { $columns } { $columns ->
    [one] column
   *[other] columns
}
reading-context = Text around the table, which is not counted as data
reading-remarks = Conversions and assumptions ({ $count })
reading-doubts = In doubt: an answer that uses this is not verified
reading-no-table = It has no table. Questions can still use its content.
reading-more-files = Show more of the { $count } files
reading-type = { $type ->
    [boolean] yes or no
   *[other] { $type }
}
reading-distinct = { $count } different
reading-missing = { $count } missing ({ $share }%)
reading-holds-numbers = numbers mixed with text
reading-holds-ambiguous-dates = day and month unclear
reading-holds-ambiguous-numbers = decimal mark unclear
reading-in-doubt = in doubt
reading-as-read = As it was read
reading-in-file = In the file
reading-header-marked = with the header marked
reading-row = Row
reading-show-cells = Show the file's own cells
reading-only-start = The file is large, so only its start is shown.
reading-first-rows = It stays in its database, so only its first rows are shown.
