layout-misnamed = Its content is { $kind }, whatever its name says, and it was read as that.
layout-unreadable = It could not be read as { $kind } ({ $cause }). Check that it opens, and save it again.
layout-rows = { $count ->
    [one] row { $numbers }
   *[other] rows { $numbers }
}
layout-row-count = { $count ->
    [one] 1 row
   *[other] { $count } rows
}
layout-details = Set aside above the table, as details of the file: { $rows }.
layout-set-aside = Set aside from the rows: { $parts }.
layout-aside-titles-and-notes = titles and notes ({ $rows })
layout-aside-footnotes = footnotes ({ $rows })
layout-aside-repeated-headers = repeated headers ({ $rows })
layout-aside-headings = headings ({ $rows })
layout-aside-ruled-lines = ruled lines ({ $rows })
layout-aside-units = units ({ $rows })
layout-aside-totals = totals ({ $rows })
layout-aside-memo-rows = balances and memo rows ({ $rows })
layout-aside-notes = notes ({ $rows })
layout-aside-continuations = lines that were joined to the row above ({ $rows })
layout-no-header = No header row was found, so the columns are numbered.
layout-header-joined = Column names were joined from { $rows }.
layout-names-made-unique = Repeated column names were made unique: { $names }.
layout-merged-repeated = Merged cells were repeated in each row that they cover.
layout-empty-rows = Empty rows within the table were left out: { $count }.
layout-no-rows = The table has a header but no rows.
layout-filled-down = Labels that were written once, or as ditto marks, were filled down in { $columns }.
layout-parents = Each row's group is in { $columns }.
layout-recipe-unused = The recipe names rows or columns that the table does not have: { $names }. A label is one whole cell.

## Doubts

layout-settle = { $way ->
   *[cli] A recipe settles it (`dsstar describe --show-recipe`, then --recipe FILE):
    [http] The field `recipe` settles it:
    [page] The data set's recipe settles it:
}
layout-totals-kept = Rows such as { $rows } may be totals but were kept, so a sum may count twice. { layout-settle } give them the role "total" or "data".
layout-summaries-kept = Rows such as { $rows } may summarize the others, as a mean or a target does, but were kept. { layout-settle } give them the role "memo" or "data".
layout-total-records = Records such as { $rows } are totals of others, so a sum of all counts twice. Remove them from the data. { layout-settle } give them the role "data" if they are meant to count.
layout-totals-disagree = The rows that were kept do not add up to { $rows } in { $columns }: rows may be missing or counted twice. { layout-settle } correct the rows' roles, or set "totals_differ".
layout-broken-down-twice = The rows break { $rows } down in more than one way, so a sum of all of them counts twice. { layout-settle } give all but one way the role "memo".
layout-blank-labels = Blank cells in { $columns } may mean the label above them, and were left blank. { layout-settle } set "fill_down".
layout-header-unsure = The header ({ $rows }) may be wrong: it names few columns, or holds figures. { layout-settle } set "header_rows".
layout-header-among-rows = Rows such as { $rows } look like a header but were kept as data. { layout-settle } set "header_rows", or give them a role.
layout-several-tables = The header is repeated under a title ({ $rows }), so this may be several tables in one. { layout-settle } give the titles the role "heading" or "note".
layout-figures-set-aside = Figures like the table's were set aside with its titles or footnotes: { $rows }. { layout-settle } set "first_row", or give them a role.
layout-recipe-misfits = The recipe's "header_rows" do not seem to fit this file, whose header looks to be at { $rows }. Correct them, or take them out.
layout-more-cells = Some rows have more cells than most, so their values may be shifted: { $rows }.
layout-fewer-cells = Some rows have fewer cells than most, and their last were taken to be missing: { $rows }.
layout-stray-quote = A stray quote was read as ordinary text; check the cells of { $rows }.
layout-too-long-to-search = It may hold totals among its rows, but it has over { $most } rows, too many to search. Split it, or remove the totals.
