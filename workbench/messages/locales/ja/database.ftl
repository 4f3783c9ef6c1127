database-bad-address = データベースのアドレスとして読めません。{ $scheme }://user:password@host:port/database の形で書き、パスワード中の ?、&、% はパーセントエンコードしてください。
database-no-driver = { $engine } のドライバーがインストールされていません（{ $cause }）。{ $engine ->
    [mysql] dsstar の extra「mysql」をインストールしてください。
    [mssql] dsstar の extra「mssql」をインストールしてください。
   *[other] アドレスの先頭を確認するか、対応する SQLAlchemy ダイアレクトのパッケージをインストールしてください。
}
database-unreachable = { $way ->
   *[cli] データベース { $address } に接続できません: { $cause }。ホストとポート、サーバーが起動していること、このマシンからの接続が許可されていることを確認してください。
    [http] データベース { $name } に接続できません。もう一度お試しください。続く場合は、運用担当者が `dsstar describe` で原因を確認できます。
    [page] データベース { $name } に接続できません。もう一度お試しください。続く場合は、サーバーの運用担当者に連絡してください。
}
database-password = { $way ->
   *[cli] データベース { $address } にユーザー名またはパスワードを拒否されました: { $cause }。アドレスの内容を修正してください。
    [http] データベース { $name } にユーザー名またはパスワードを拒否されました。運用担当者が DSSTAR_DATABASES を修正する必要があります。
    [page] データベース { $name } にユーザー名またはパスワードを拒否されました。サーバーの運用担当者に連絡してください。
}
database-no-database = { $name } のサーバーに、その名前のデータベースがありません。アドレスの末尾を修正してください。
database-grant = このログインにはデータベース { $name } を使う権限がありません{ $way ->
   *[cli] : { $cause }
    [http] { "" }
    [page] { "" }
}。データベースの管理者に権限の付与を依頼してください。
database-no-grants = このログインには { $name } のどのテーブルも読む権限がありません（{ $tables }）。管理者に GRANT SELECT を依頼してください。
database-no-tables = データベース { $name } に、このログインで読めるテーブルがありません。データベース名、ログインの権限、アドレスの schemas= や tables= を確認してください。
database-left-out = このログインには { $tables } を読む権限がありません。使う場合は GRANT SELECT を依頼してください。
database-no-snapshot = このデータベースでは全テーブルのスナップショットを取れないため、実行中に変更された行が結果に含まれている可能性があります。
database-rebuilt = 実行中に { $name } のテーブルが空にされたか、作り直されました（{ $cause }）。開始時点の行はもう読めません。もう一度実行してください。
database-login-can-write = { $name } のログインはデータを変更できます（{ $rights }）。SQL Server には読み取り専用トランザクションがないため、ロールが db_datareader だけのログインを使ってください。
database-unknown-rights = { $engine } では、読み取り専用を強制することも、{ $name } のログインが書き込めるかを調べることもできません。読み取り専用のログインを使い、アドレスに ?read_only_login=true を付けてください。
database-no-entra = Entra でのサインインは PostgreSQL、MySQL、SQL Server で使えます。{ $name } にはパスワードを指定してください。
database-entra-failed = { $name } 用の Entra トークンを取得できませんでした: { $cause } `az login` を実行するか、このマシンにマネージド ID を割り当てるか、アドレスにパスワードを指定してください。
database-table-gone = データベースに、このログインで読む権限のあるテーブル { $table } がありません。テーブルか権限を元に戻すか、質問し直してください。
database-sampled = 値は { $rows } 行のサンプルによるもので、行数はデータベースの推定値です。
database-not-sampled = 値はサンプリングしていません。行数はデータベースの推定値です（ビューは 0）。
database-file = { $name }: { $product }、テーブル { $count } 個
database-not-compared = { $tables } では、行の重複、欠落、表記の変化を調べていません。ビューや大きなテーブルは、そのために全件を読み込まないためです。
