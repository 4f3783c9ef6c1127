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
