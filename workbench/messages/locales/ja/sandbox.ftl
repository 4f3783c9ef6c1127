sandbox-unavailable = ここではスクリプトを隔離できないため（{ $cause }）、dsstar は実行しません。サンドボックスには、Landlock が有効な Linux 5.13 以降と libseccomp（Debian: libseccomp2）が必要です。Windows では WSL 2 を、Mac ではコンテナーイメージを使ってください。別の方法で隔離された Linux ホストでは DSSTAR_SANDBOX=off を設定します。
sandbox-no-server = サンドボックスのサーバーが起動しませんでした。エラーは上に出ています。dsstar の依存パッケージを入れ直してください。DSSTAR_SCRIPT_PYTHON を設定している場合は、Python 3.11 以降で、次が必要です: pip install pandas pyarrow msgspec pyseccomp
sandbox-illegal-instruction = 不正な命令でプロセスが終了しました。使っているライブラリに、このプロセッサー用のビルドがありません。
sandbox-signal = プロセスは完了前にシグナル「{ $signal }」で終了しました。
sandbox-exited = プロセスは完了前にステータス { $status } で終了しました。
sandbox-timeout = 制限時間の { $seconds } 秒で停止されました。
sandbox-memory = メモリが足りなくなりました。上限は { $megabytes } MB です。
sandbox-disk = ディスクの上限（{ $megabytes } MB または { $files } ファイル）で停止されました。
sandbox-output = 出力の上限（表示 { $printed } MB、または結果 { $result } MB）で停止されました。
sandbox-not-prepared = この処理のためのデータを準備できませんでした。
sandbox-no-library-list = スクリプト用のライブラリを一覧にできません。
