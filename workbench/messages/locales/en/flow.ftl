flow-kept = Line { $line }: { $step } kept { $kept } of { $rows } rows.
flow-joined = Line { $line }: a join of { $left } and { $right } rows gave { $rows }.
