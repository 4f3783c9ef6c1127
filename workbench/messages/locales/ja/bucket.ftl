bucket-address = { $address } はバケットのアドレスではありません。az://container/prefix、abfss://container@account.dfs.core.windows.net/prefix、s3://bucket/prefix のいずれかの形で、キーを含めずに指定してください。Web 上のファイルは、先にダウンロードしてください。
bucket-pattern = { $address } に * がありますが、パターンは展開されません。フォルダーか、オブジェクトを 1 つ指定してください。
bucket-options = { $address } の後ろに ? とオプションが付いています。ここに書けるのは Azure の SAS だけです。オプションを外してください。
bucket-no-account = ストレージアカウントがわかりません。AZURE_STORAGE_ACCOUNT か AZURE_STORAGE_CONNECTION_STRING を設定するか、abfss://container@account.dfs.core.windows.net/prefix の形で指定してください。
bucket-azure-not-signed-in = Azure にサインインしていません。`az login` を実行するか、このマシンにマネージド ID を割り当てるか、AZURE_STORAGE_KEY または AZURE_STORAGE_SAS_TOKEN を設定してください。
bucket-aws-not-signed-in = AWS にサインインしていません。`aws sso login` か `aws configure` を実行して AWS_PROFILE を確認するか、AWS_ACCESS_KEY_ID と AWS_SECRET_ACCESS_KEY を設定してください。
bucket-needs-extra = AWS_ACCESS_KEY_ID と AWS_SECRET_ACCESS_KEY を設定してください。プロファイルやロールでサインインする場合は、dsstar の追加パッケージ `s3`（boto3）をインストールしてください。
bucket-sign-in-refused = { $address } へのサインインが拒否されました（{ $code }）。{ $cloud ->
    [s3] アクセスキーとシークレットが正しいか、期限が切れていないかを確認してください。
   *[azure] キーや SAS がこのアカウントのもので期限内か、アカウントのファイアウォールがこのマシンを許可しているかを確認してください。
}
bucket-no-grant = この ID には { $address } を読む権限がありません（{ $code }）。{ $cloud ->
    [s3] s3:ListBucket と s3:GetObject を許可してください。
   *[azure] 「ストレージ BLOB データ閲覧者」ロールを割り当てるか、読み取りと一覧表示の権限がある SAS を使ってください。
}
bucket-other-region = { $address } は別のリージョンにあります。AWS_REGION にバケットのリージョンを設定してください。
bucket-absent = { $address }: { $name } という名前のバケット（コンテナー）はありません。つづりとアカウントを確認してください。
bucket-empty = { $address } にファイルがありません。プレフィックスはフォルダー名全体で指定し、大文字と小文字は区別されます。つづりを確認してください。
bucket-archived = { $address } にアーカイブ層のオブジェクトがあり、読み込めません。復元するか、それを含まないプレフィックスを指定してください。
bucket-failed = { $address } がエラーを返しました（{ $code }）。アドレスを確認するか、しばらくしてからやり直してください。
bucket-unreachable = { $address }（{ $host }）に接続できません。アカウントやエンドポイント、ネットワーク、プロキシを確認してください。以前のコピーは古い可能性があるため、使いません。
bucket-too-many = { $address } のオブジェクトが { $most } 個を超えています。プレフィックスを絞るか、DSSTAR_MAX_FILES を引き上げてください。
bucket-too-large = { $address } は { $size } MB あり、上限の { $most } MB を超えています。プレフィックスを絞るか、DSSTAR_MAX_BUCKET_MB と DSSTAR_CACHE_MB を引き上げてください。
bucket-unsafe-key = { $address } に { $key } という名前のオブジェクトがあります。//、. や .. だけの階層、制御文字を含む名前は、ファイル名にできません。名前を変えるか、それを含まないプレフィックスを指定してください。
bucket-not-served = { $address } の一覧に { $key } がありますが、一覧どおりの内容を取得できません。名前の先頭か末尾がスラッシュかもしれません。名前を変えるか、それを含まないプレフィックスを指定してください。
bucket-keeps-changing = 取得している間も { $address } のオブジェクトが更新され続けました（最後は { $key }）。書き込みが終わってからやり直すか、それを含まないプレフィックスを指定してください。
bucket-logged-table = Delta Lake または Iceberg のテーブルの一部ですが、ログは読みません。更新や削除済みの行も数えている可能性があります。通常の Parquet に書き出すか、そのテーブルを提供するデータベースに問い合わせてください。
