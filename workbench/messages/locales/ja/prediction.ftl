prediction-done = { $target } の予測 { $rows } 件を { $path } に保存しました
prediction-note = 注記: { $text }
prediction-doubt = 要確認: { $text }
prediction-unseen = 「{ $name }」の { $count } 行に、学習時になかった（またはまれな）値があります: { $examples }
prediction-outside = 「{ $name }」の { $count } 行が学習時の範囲の外にあります。
prediction-all-empty = 「{ $name }」はすべての行で空です。
prediction-drift = 「{ $name }」の分布が学習時から変化しています（PSI { $index }）。
prediction-not-a-model = 正しい model.json がないため、モデルとして読めません。{ $way ->
   *[cli] `dsstar train` で作成できます。
    [http] 学習し直してください。
    [page] モデルを作り直してください。
}
prediction-newer-format = モデルの形式がバージョン { $version } で、対応している { $known } と異なります。dsstar を更新してください。
prediction-damaged = モデルのフォルダーが壊れています（{ $cause }）。フォルダー全体をコピーし直してください。
prediction-file-missing = { $name } がありません
prediction-file-changed = { $name } が変更されています
prediction-missing-columns = モデルに必要な列がありません: { $names }。列を追加してください（セルは空でもかまいません）。{ $hint }
prediction-two-sources = `rows`、`files`、`dataset` のうち 1 つだけを送ってください。
prediction-row-lacks = { $number } 行目に { $names } がありません。空のセルには null を送ってください。
prediction-more-notes = ほかの注記は、JSON 形式の応答にあります。
prediction-no-rows = 表に行がないため、予測するものがありません。
