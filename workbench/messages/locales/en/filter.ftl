filter-absent = The data has no "{ $value }" in { $column }.
