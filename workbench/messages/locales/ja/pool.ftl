pool-endpoint = DSSTAR_SANDBOX=azure には AZURE_SESSION_POOL_ENDPOINT が必要です。https:// で始まるプールの管理エンドポイントを設定してください。`az containerapp sessionpool show` で確認できます。
pool-built-in = AZURE_SESSION_POOL_ENDPOINT は組み込みインタープリターのプールを指しており、dsstar の読み込みや検査のコードがありません。docs/azure-sessions.md の手順で、dsstar のイメージを使うカスタムコンテナーのプールを作成してください。
pool-not-signed-in = Azure にサインインしていないため、セッションプールを使えません。`az login` を実行するか、このマシンにマネージド ID を割り当ててください。
pool-no-role = セッションプールがこの ID を拒否しました（{ $status }）。プールと同じテナントの ID に、Azure ContainerApps Session Executor ロールを割り当ててください。
pool-unreachable = セッションプール（{ $host }）に接続できません。AZURE_SESSION_POOL_ENDPOINT とネットワークを確認してください。
pool-full = セッションプールからセッションを取得できませんでした（{ $status }）。満杯の可能性があります。しばらくしてからやり直すか、最大セッション数を増やしてください。一度も成功しない場合は、AZURE_SESSION_POOL_ENDPOINT とプールのイメージを確認してください。
pool-not-ours = セッションプールの応答（{ $status }）は dsstar のイメージからのものではありません。プールが Dockerfile のターゲット `session` をターゲットポート 8000 で実行しているかを確認し、プールのログを見てください。
pool-other-edition = セッションプールの dsstar のバージョンが、このマシンと異なります。このバージョンからイメージをビルドし、プールを更新してください。
pool-bad-reply = セッションから不正な応答があったため、使いませんでした。プールのクールダウン期間が過ぎてから、やり直してください。
pool-session-failed = セッションで実行できませんでした（{ $cause }）。ディスクが満杯の場合は、プールのコンテナーのコア数とメモリを増やしてください。ディスクもそれに応じて増えます。
pool-session-lost = 実行中にセッションが { $tries } 回終了したか、入力が更新され続けました。データが大きい場合は、プールのコンテナーに DSSTAR_SCRIPT_MEMORY_MB より多くのメモリを割り当ててください。
