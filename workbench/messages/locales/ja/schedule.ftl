schedule-missing = そのスケジュールはありません。削除された可能性があります。分析のスケジュール一覧を確認してください。
schedule-never = { $way ->
   *[other] このスケジュールは一度も実行されません。`cron` を指定するか、`on_change` を有効にしてください。
    [page] このスケジュールは一度も実行されません。時刻を選ぶか、データの更新時に実行するよう設定してください。
}
schedule-no-cron = 「{ $cron }」は実行できる cron 式ではありません。「0 9 * * MON-FRI」のように、分・時・日・月・曜日を指定してください。
schedule-no-zone = タイムゾーン「{ $zone }」はありません。Asia/Tokyo、Europe/London、UTC などの名前で指定してください。
schedule-no-version = データベースでは、データが更新されたことを検知できません。時刻でスケジュールしてください。
schedule-no-target = 通知先「{ $name }」はありません。{ $known } から選んでください。
schedule-no-targets = 通知先「{ $name }」はありません。利用できる通知先がまだないため、運用担当者に DSSTAR_ALERT_TARGETS の設定を依頼してください。
schedule-too-many = スケジュールが上限の { $most } 件に達しています。不要なものを削除するか、運用担当者に DSSTAR_MAX_SCHEDULES の引き上げを依頼してください。
schedule-targets-wrong = DSSTAR_ALERT_TARGETS の { $number } 番目の項目が正しくないか、名前が重複しています。名前=https://… の形で、カンマ区切りで書いてください。
schedule-no-secret = 通知に署名するため、DSSTAR_ALERT_SECRET に24文字以上のシークレットが必要です。次のコマンドで作成できます：echo whsec_$(openssl rand -base64 32)
schedule-lost-data = データセットが削除されたか共有が解除されたため、スケジュールを一時停止しました。分析に別のデータセットを指定してから再開してください。
schedule-broke = サーバーで再実行できませんでした（{ $error }）。運用担当者にログの確認を依頼してください。
schedule-stale = データは { $since } から更新されていません。
schedule-as-of = { $time } 時点のデータ
schedule-alert = アラート：{ $name }
schedule-recovery = 復旧：{ $name }
schedule-title = スケジュールと通知
schedule-about = モデルを使わずに分析を再実行します。失敗したとき、検証済みでなくなったとき、条件を満たさないとき、データが古いときに通知し、復旧したときにも知らせます。
schedule-filters = { $values } で実行します。
schedule-when = 繰り返し
schedule-every-hourly = 毎時
schedule-every-daily = 毎日
schedule-every-weekdays = 平日（月〜金）
schedule-every-weekly = 毎週月曜日
schedule-every-monthly = 毎月1日
schedule-every-cron = cron 式で指定
schedule-every-never = 時刻では実行しない
schedule-time = 時刻
schedule-cron = 分・時・日・月・曜日
schedule-zone = タイムゾーン
schedule-on-change = データが更新されるたび
schedule-expect = 結果が満たすべき条件
schedule-expect-hint = Python の式を1行に1つ書きます。例：value > 0、len(value) == 47
schedule-stale-after = データの更新が止まってから通知するまでの時間数
schedule-tell = { $name } に通知する
schedule-nobody-to-tell = 結果は保存されますが、通知先がまだありません。Teams や Slack の追加は運用担当者に依頼してください。
schedule-add = スケジュールを追加
schedule-edit = 変更
schedule-run-now = 今すぐ実行
schedule-pause = 一時停止
schedule-resume = 再開
schedule-remove = 削除
schedule-remove-title = このスケジュールを削除しますか？
schedule-remove-text = 実行履歴も削除されます。分析は残ります。
schedule-paused = 一時停止中
schedule-next = 次回：{ $time }
schedule-no-results = まだ実行されていません。
schedule-earlier = 以前の結果を表示
schedule-told-pending = { $name } に通知中…
schedule-told-delivered = { $name } に通知済み
schedule-told-failed = { $name } に通知できませんでした（{ $outcome }）
