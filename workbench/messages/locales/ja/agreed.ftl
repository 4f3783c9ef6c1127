agreed-title = 定義
agreed-about = 誰が質問しても、このデータセットへの回答はこれらの定義に従います。
agreed-none = まだありません。「純売上」などの用語を追加するか、回答を承認してください。
agreed-kind = 種類
agreed-kind-rule = ルール
agreed-kind-term = 用語
agreed-kind-column = 列の説明
agreed-kind-fiscal-year = 会計年度
agreed-kind-analysis = 承認済みの分析
agreed-rule = ルールの内容
agreed-meaning = 意味
agreed-column = 列
agreed-starts = 開始月
agreed-named-by = 年度の呼び方
agreed-naming = { $named ->
   *[start] 開始する年で呼ぶ
    [end] 終了する年で呼ぶ
}
agreed-fiscal-year = 会計年度は { $month }に始まり、{ $named ->
   *[start] 開始
    [end] 終了
}する年で呼びます。
agreed-add = 定義を追加
agreed-save = 保存
agreed-edit = 定義を変更
agreed-remove = 定義を削除
agreed-removed = 定義を削除しました。
agreed-approve-again = 再承認
agreed-outdated = 承認後に定義が変わったため、再実行されません
agreed-script = スクリプト
agreed-from-database = データベースのコメント
agreed-history = 定義の履歴
agreed-change = { $author } が{ $action ->
   *[added] 追加
    [changed] 変更
    [removed] 削除
}
agreed-file = git で管理する
agreed-download = YAML で保存
agreed-upload = 定義の YAML ファイルをドロップ、またはクリックして選択
agreed-upload-hint = すべての定義を置き換えます。ファイルにない定義は履歴に残ります。
