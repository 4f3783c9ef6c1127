progress-working = 実行中
progress-writing = { $role } が作成中
progress-answer = 暫定の回答: 検証中
progress-answer-replaced = 回答を更新: 検証中
progress-seconds = { $used } / { $budget } 秒
progress-error = エラー: { $error }
progress-reply = { $seconds } 秒、{ $tokens } トークン
progress-finding = 指摘: { $finding }
progress-sufficient = 十分
progress-insufficient = 不十分: { $reason }
progress-votes = 一致 { $agreeing }、不一致 { $dissenting }
progress-read = ファイル: { $files }、表: { $tables }
progress-claims = 採用 { $standing }、却下 { $refused }
progress-left-out = 除外: { $count ->
    [0] なし
   *[other] { $columns }
}
progress-features = { $proposed } 件中 { $kept } 件を採用
