missing-run = その実行はありません。{ $way ->
   *[http] GET /v1/runs で一覧を確認できます。
    [page] 削除された可能性があります。一覧から選んでください。
}
missing-report = そのレポートはありません。{ $way ->
   *[http] GET /v1/reports で一覧を確認できます。
    [page] 削除された可能性があります。一覧から選んでください。
}
missing-model = そのモデルはありません。{ $way ->
   *[http] GET /v1/models で一覧を確認できます。
    [page] 削除された可能性があります。一覧から選んでください。
}
missing-analysis = その保存済み分析はありません。{ $way ->
   *[http] GET /v1/analyses で一覧を確認できます。
    [page] 削除された可能性があります。一覧から選んでください。
}
missing-dataset = そのデータセットはありません。{ $way ->
   *[http] GET /v1/datasets で一覧を確認できます。
    [page] 削除された可能性があります。一覧から選んでください。
}
missing-version = このデータセットにそのバージョンはありません。{ $way ->
   *[http] データセットの `versions` で確認できます。
    [page] ページを再読み込みしてください。
}
missing-dataset-table = そのテーブルはありません。{ $way ->
   *[http] データセットの `files` で確認できます。
    [page] ページを再読み込みしてください。
}
missing-entry = そのメモまたはスクリプトはありません。{ $way ->
   *[http] データセットの `/memory` で確認できます。
    [page] ページを再読み込みしてください。
}
missing-artifact = その成果物はありません。{ $way ->
   *[http] 実行の `artifacts` で確認できます。
    [page] ページを再読み込みしてください。
}
missing-table = その表はありません。{ $way ->
   *[http] `brief=true` で取得した実行の `sheets` で確認できます。
    [page] ページを再読み込みしてください。
}
missing-column = その列はありません。{ $way ->
   *[http] 表の `columns` で確認できます。
    [page] ページを再読み込みしてください。
}
missing-address = そのアドレスはありません。/docs に一覧があります。
