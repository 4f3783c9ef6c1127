board-first = ボード
board-hidden-tile = 表示できないタイル
board-missing-tile = このボードにそのタイルはありません。{ $way ->
   *[http] ボードの `tiles` に一覧があります。
    [page] 削除された可能性があります。ページを再読み込みしてください。
}
board-full = 1 つのボードに置けるタイルは { $most } 枚までです。どれかを外すか、別のボードを作ってください。
board-not-your-analysis = 保存した分析をボードに置けるのは、その所有者だけです。所有者に頼むか、ご自分で回答を保存してください。
board-no-dataset = この分析には、再実行に使うデータセットがありません。{ $way ->
   *[http] 先に `dataset` を設定してください。
    [page] ファイルをデータセットとしてアップロードし、そこで質問した回答を保存してください。
}
board-dataset-gone = データセットが削除されたか、共有が終了しています。{ $way ->
   *[http] 分析の `dataset` を別のものに変えてください。
    [page] 別のデータセットで質問し、その回答を保存してください。
}
board-unknown-filter = このボードには、パラメーター { $name } を持つタイルがありません。使えるフィルターは { $known } です。
board-no-filters = このボードにはパラメーターを持つタイルがないため、{ $name } は指定できません。
