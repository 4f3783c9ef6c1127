lake-left-out = { $tables } は { $group } の一部かもしれませんが、列が異なるか別の版に見えるため、含まれていません。あわせて読み込むか、ほかのファイルと形をそろえるか、取り除いてください。
lake-column-absent = { $parts } には列「{ $column }」がないため、その行の値は空です。
lake-units-differ = 列「{ $column }」の単位がファイルやシートによって異なります（{ $units }）。
