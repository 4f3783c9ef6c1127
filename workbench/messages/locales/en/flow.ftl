flow-kept = { $step } kept { $kept } of { $rows } rows.
flow-joined = a join matched { $matched } of { $left } rows on the left and { $matching } of { $right } on the right, in { $rows } pairs.
flow-queried = rows from the query: { $rows }.
