saved-how = { $way ->
   *[cli] `dsstar ask … --save FILE` で保存できます。
    [http] GET /v1/runs/{"{"}id{"}"}/analysis で取得できます。
    [page] 回答の画面からダウンロードできます。
}
saved-unreadable = { $line ->
    [0] { $file } を保存した分析として読めません。{ saved-how }
   *[other] { $file } を保存した分析として読めません（{ $line } 行目）。{ saved-how }
}
saved-something-else = { $file } は保存した分析ではありません。{ saved-how }
saved-newer = { $file } は形式のバージョンが { $version } ですが、この dsstar が読めるのは { $known } までです。dsstar を更新してください。
saved-incomplete = { $file } は保存した分析として不完全です（{ $problems }）。{ saved-how }
saved-file-and-folder = 保存した分析で、{ $name } がファイルとフォルダーの両方になっています。保存し直してください。
saved-run-or-file = `run` に実行の ID を指定するか、`files` に保存した分析を 1 つ送ってください。
saved-no-answer = この実行は未完了、失敗、または取り消しのため、保存できる回答がありません。完了を待つか、質問し直してください。
saved-dataset-gone = この実行のデータセットは削除されているため、再実行できません。データをアップロードし直して質問するか、再実行に使う別のデータセットを指定してください。
