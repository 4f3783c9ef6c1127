talk-missing = この会話は表示できません
talk-missing-why = 削除されたか、あなたに共有されていません。
talk-go-to-history = 履歴へ
talk-actions = この会話の操作
talk-run-actions = この回答の操作
talk-copy-link = リンクをコピー
talk-copied = リンクをコピーしました。
talk-shared-by = { $owner } さんが共有
talk-delete = 会話を削除
talk-delete-sure = すべての質問、回答、ファイルを削除します。元に戻すことはできません。
talk-delete-run = この回答を削除
talk-delete-run-sure = この質問と、その回答、ファイルを削除します。元に戻すことはできません。
talk-delete-action = 削除
talk-earlier = 以前の質問を表示（{ $count } 件）
talk-data-gone = このデータセットは削除されたか、共有が終了しています。回答は読めますが、続けての質問、保存、再実行はできません。
talk-deleted-data = 削除されたデータセット
talk-read-only = この会話は閲覧のみできます。
talk-ask-another = 別の質問をする
talk-ask-again = もう一度質問する
talk-follow-up = 続けて質問
talk-follow-example = 続けて質問（例: 2024年だけにして）
talk-follow-this = この回答に続けて質問
talk-follow-latest = 最新の回答に続ける
talk-follows = 「{ $query }」の続き
talk-waiting = 上の回答が終わり次第、送信します。
talk-nothing-to-follow = 直前の質問に回答がなかったため、送信しませんでした。
talk-version = 第 { $version } 版
talk-version-before = 前の回答は第 { $version } 版
talk-as-of = { $moment } 時点
talk-answer-so-far = 暫定の回答
talk-being-checked = 検証中
talk-may-change = 変わる可能性があります。まだ使わないでください。
talk-advice-verified = { $kind ->
    [report] すべての分析が検証に合格し、数値はすべてその結果に基づきます。
   *[other] すべての検証に合格しました（正しさの証明ではありません）。
}
talk-advice-unverified = { $kind ->
    [report] 数値はすべて分析結果に基づきますが、検証に合格していない分析があります。
   *[other] このままでは信頼できません。理由は下のとおりです。
}
talk-advice-cancelled = 回答が出る前に中止されました。
talk-advice-failed = 回答は得られませんでした。列名を挙げるなど、言い方を変えてみてください。
talk-advice-own-script = スクリプトが途中で止まりました。修正して、もう一度実行してください。
talk-outage = { $fault ->
    [model] モデルの呼び出しに失敗したため、
    [settings] サーバーの設定に問題があるため、
   *[environment] スクリプトに必要なものがサーバーにないため、
}{ $status ->
    [failed] 回答を得られませんでした。
   *[other] この回答の検証は終わっていません。
}
talk-own-script = 編集したスクリプトで実行
