## Its pages

report-summary = 要約
report-findings = 分析結果
report-notes = 注記
report-status-verified = 検証済み
report-status-unverified = 未検証
report-status-failed = 回答なし
report-script = スクリプト
report-run = 実行の記録
report-cut = 全 { $total } 行のうち、先頭の行と最大・最小の行の { $shown } 行を示します。全行は実行の記録にあります。
report-assumed-otherwise = 前提: { $text }（別の解釈では { $otherwise }）

## Sentences by fixed code

report-ends = 最大は { $highest }（{ $most }）、最小は { $lowest }（{ $least }）です。
report-see-table = 表を参照してください。

## Its notes and reasons

report-unanswered = レポートのどの質問にも回答できませんでした。{ $reason }
report-doubted = 次の分析結果は未検証です: { $numbers }
report-refused = 結果に裏付けがないため省いたモデルの文: { $count } 件
report-no-writer = 内蔵モデルは自分の文を検証できないため、要約は定型の文で作成しました。
report-writer-failed = 執筆役から使える返答がなかったため、要約が不十分なおそれがあります。レポートを作り直してください。
report-check-failed = 執筆役の文の検証に失敗したため、確認できなかった文は省きました。レポートを作り直してください。
report-none-stands = 執筆役の文はどれも結果に裏付けがなかったため、要約は定型の文で作成しました。レポートを作り直してください。
