doctor-model = { $name } は { $seconds } 秒で応答しました。
doctor-model-absent = { $name }（内蔵モデル）はまだありません。最初の質問のときにダウンロードします。
doctor-sandbox = Landlock と seccomp により、スクリプトは非公開のファイルやネットワークにアクセスできません。
doctor-sandbox-off = 無効です（DSSTAR_SANDBOX=off）。スクリプトはあなたの全権限で動きます。無効にするのは隔離したホストだけにしてください。
doctor-sandbox-open = スクリプトが{ $could ->
    [file] 非公開のファイルを読めました
    [socket] ソケットを開けました
   *[both] 非公開のファイルを読み、ソケットも開けました
}。このホストでは使わず、コンテナーを使ってください。
doctor-libraries = pandas、SciPy、scikit-learn、ブースティング、DuckDB は正常に動きます。
doctor-fonts = グラフに日本語を表示できます。
doctor-reinstall = { $problem } dsstar を依存パッケージごと再インストールしてください。
doctor-pool = スクリプトとファイルの読み込みは { $host } のセッションで実行され、ネットワークは使えません。プールのイメージはこのバージョンのものです。
doctor-mount-copied = { $folder } のマウントは Landlock で扱えないため、ファイルを一時フォルダーにコピーして読み込みます。この方法で動作します。
doctor-mount-closed = 隔離されたコードから { $folder } のファイルも、そのコピーも開けません。TMPDIR に Linux のディスク上のフォルダーを設定してください。
doctor-folder = { $path } があります。
doctor-bucket = { $address } の一覧と読み込みができます。オブジェクト数: { $objects }。
doctor-sign-in = { $issuer } が、この発行者名で応答しました。署名鍵の数: { $keys }。クライアント ID とシークレットは、実際にサインインして確認してください。
doctor-database = { $address } を読み込めます。テーブル数: { $tables }。
