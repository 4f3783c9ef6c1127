answer-files = ファイル（{ $count }）
answer-assumed = 置いた仮定
answer-otherwise = 別の解釈では: { $value }
