service-broke = サーバーでエラーが起きました。原因はログにあります。もう一度試し、続くようなら報告してください。
service-shutting-down = サーバーは停止中です。しばらくしてからもう一度お試しください。
service-run-goes-on = サーバーは停止中です。実行は続きます。{ $way ->
   *[http] GET /v1/runs/{ $run } で取得できます。
    [page] あとで一覧から開いてください。
    [cli] ID は { $run } です。
}
service-no-database = サーバーのデータベースが使えません。しばらくしてからもう一度お試しください。
service-disk-full = サーバーのディスクがいっぱいです。実行やデータセットを削除するか、管理者が空きを作ってからもう一度お試しください。
service-queue-full = 終わっていない実行が { $most } 件あり、DSSTAR_MAX_QUEUED_RUNS の上限に達しています。終わるのを待つか、中止してください。
service-no-script = この実行には、答えを出したスクリプトがありません。終わるのを待つか、もう一度質問してください。
service-past-excel = 表の行数、列数、またはセルの文字数が Excel の上限を超えています。CSV でダウンロードしてください。
service-run-broke = サーバーでエラーが起きました。原因は、この実行の ID でログに記録されています。
service-too-many-recoveries = ワーカーの停止が続きました。サーバーのログとメモリを確認してください。
service-run-cancelled = 実行は中止されました。
service-table-failed = 表を用意できませんでした（{ $cause }）。もう一度試すか、実行の結果全体を取得してください。
