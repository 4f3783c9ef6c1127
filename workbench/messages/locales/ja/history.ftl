history-search = 質問を検索
history-recent = 最近の質問
history-none = まだ質問はありません。
history-none-found = 「{ $text }」を含む質問はありません。
history-questions = 質問 { $count } 件
history-kind = { $kind ->
    [model] 予測モデル
   *[report] レポート
}
history-data-gone = 削除済み、または共有されていないデータセット
history-own-files = 質問と一緒に送ったファイル
