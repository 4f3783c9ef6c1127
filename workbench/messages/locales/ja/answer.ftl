answer-files = ファイル（{ $count }）
answer-no-rows = 該当なし
answer-assumed = 置いた仮定
answer-otherwise = 別の解釈では: { $value }
