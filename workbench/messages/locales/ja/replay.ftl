replay-stood-in = { $saved } の代わりに { $real } を使いました。
replay-was-unverified = この分析は保存時に検証されていませんでした。
replay-not-formatted = 保存された形式への整形にはモデルが必要なため、回答はそのまま示します。
replay-no-facts = この分析にはデータの前提が保存されていないため、行の重複や欠落、表記ゆれは調べていません。調べるには、質問し直して保存してください。
replay-not-a-condition = 期待条件「{ $expression }」は Python の条件式ではありません。'value > 0' のように書いてください。
replay-expectation-false = 期待条件 { $expression } が成り立ちません。値は { $value } です。
replay-expectation-raised = 期待条件 { $expression } でエラーが起きました（{ $error }）。値は { $value } です。
replay-summary-status = 状態: { $status }
replay-summary-more = … ほか { $count } 行。
replay-summary-answer = 回答: { $text }
replay-summary-check = チェック
replay-summary-outcome = 結果
replay-summary-passed = 合格
replay-summary-failed = 不合格
replay-summary-reason = 理由: { $text }
replay-summary-note = 注記: { $text }
replay-no-dataset = { $way ->
   *[other] この分析には、再実行に使うデータセットがありません。この呼び出しか PATCH で `dataset` を指定するか、ファイルを送ってください。
    [page] この分析には、再実行に使うデータセットがありません。データセットに対して質問し、その分析を保存してください。
}
replay-result-gone = その結果はもう保存されていません。分析を再実行してください。
replay-summary-analysis = 分析
replay-summary-changes = 変化
replay-summary-change = 変化：{ $text }
replay-summary-tally = 検証済み { $verified } 件、未検証 { $unverified } 件、失敗 { $failed } 件
