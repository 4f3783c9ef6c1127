flow-kept = { $step } で { $rows } 行のうち { $kept } 行が残りました。
flow-joined = 結合で左の { $left } 行のうち { $matched } 行と、右の { $right } 行のうち { $matching } 行が一致し、{ $rows } 組になりました。
flow-queried = クエリの結果は { $rows } 行でした。
