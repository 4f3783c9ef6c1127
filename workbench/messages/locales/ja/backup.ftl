backup-done = 実行 { $runs } 件とデータセット { $datasets } 件を含むストア全体を、{ $path }（{ $size } MB）に保存しました。
backup-lost = アップロード { $count } 件のファイルがホームフォルダーにないため、バックアップにも含められません。DSSTAR_HOME がサーバーと同じか確認してください。
backup-earlier-kept = 以前のバックアップはそのまま残しました。今ある分だけ保存するには、新しい名前を指定してください。
backup-no-place = { $path } には書き込めません。存在するフォルダー内のファイル名を指定してください。
backup-other-file = { $path } はすでにあり、バックアップではないため、上書きしません。別の名前を指定してください。
backup-no-store = { $home } にストアがないか、データベースがそのストアのものではありません。DSSTAR_HOME と、使っていれば DSSTAR_DATABASE_URL を、サーバーと同じ値に設定してください。
backup-damaged = { $path } は dsstar のバックアップではないか、壊れています。何も変更していません。コピーし直すか、別のバックアップを使ってください。
backup-newer = このバックアップは、より新しい dsstar（形式 { $version }）で作られています。dsstar を更新してください。
backup-not-empty = { $home } のストアは空ではないため、何も変更していません。{ $way ->
   *[cli] 今の内容を失ってよければ --replace を付けてください。または、新しい DSSTAR_HOME とデータベースに復元してください。
    [http] 新しいストアに復元してください。
    [page] 新しいストアに復元してください。
}
backup-restored = { $created } 時点の実行 { $runs } 件とデータセット { $datasets } 件を復元しました。{ $cancelled ->
    [0] { "" }
   *[other] 当時未完了だった実行 { $cancelled } 件は、キャンセル済みになります。
}
