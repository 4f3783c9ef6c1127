operator-home-unwritable = { $home } に書き込めません（{ $cause }）。空きを作るか、DSSTAR_HOME を設定してください。
operator-script-python = DSSTAR_SCRIPT_PYTHON: { $path } は実行できません。環境のフォルダーか、その bin/python を指定してください。
operator-database-closed = データベースを開けません（{ $cause }）。{ $kind ->
    [postgresql] DSSTAR_DATABASE_URL と、PostgreSQL が起動していることを確認してください。
   *[sqlite] DSSTAR_HOME の dsstar.sqlite を確認してください。
}
operator-database-address = DSSTAR_DATABASE_URL が PostgreSQL のアドレスではありません。postgresql://user:password@host/database の形で書き、パスワード中の @ は %40 にしてください。SQLite を使うなら設定を外してください。
operator-newer-schema = このデータベースは新しい dsstar（スキーマ { $schema }）で書かれています。dsstar を更新してください。
operator-no-queue = データベースにキューを作れません（{ $cause }）。データベースのユーザーにスキーマを作成する権限が必要です。
operator-no-folder = DSSTAR_DATA_FOLDERS: { $entry } はフォルダーではありません。name=/path/to/folder の形で書いてください。
operator-folder-in-home = DSSTAR_DATA_FOLDERS: { $path } は、全員のデータが入る DSSTAR_HOME と重なっています。
operator-folder-twice = DSSTAR_DATA_FOLDERS に名前 { $name } が 2 回あります。フォルダーごとに別の名前を付けてください。
operator-keys-form = name:secret,name:secret の形で書いてください。名前は英数字にし、シークレットに空白は入れないでください。
operator-wrong-key = DSSTAR_API_KEYS の { $place } 番目が正しくありません。{ operator-keys-form }
operator-no-key = DSSTAR_API_KEYS にキーがありません。{ operator-keys-form }
operator-shared-secret = DSSTAR_API_KEYS の 2 つの名前が同じシークレットを使っています。別々にしてください。
operator-open-to-network = { $host } で待ち受けると、データとモデルがネットワークに公開されます。DSSTAR_API_KEYS=name:secret を設定するか、--host を 127.0.0.1 のままにしてください。
operator-wrong-origin = DSSTAR_ALLOWED_ORIGINS: { $entry } はオリジンではありません。https://example.com の形で書いてください。
operator-store = { $database }、スキーマ { $schema }。{ $home } の空きは { $free } GB
