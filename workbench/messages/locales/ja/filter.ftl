filter-absent = データの { $column } に「{ $value }」はありません。
