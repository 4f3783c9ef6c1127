flow-kept = { $line } 行目: { $step } で { $rows } 行のうち { $kept } 行が残りました。
flow-joined = { $line } 行目: { $left } 行と { $right } 行を結合して { $rows } 行になりました。
