share-button = 共有
share-title = この{ $kind ->
    [dataset] データセット
    [conversation] 会話
    [board] ボード
   *[analysis] 分析
}を共有
share-roles = { $kind ->
    [dataset] 閲覧者は内容の確認と質問ができます。編集者は、バージョンの追加と定義の変更もできます。
    [conversation] 閲覧者は会話を読め、編集者は続けて質問できます。回答が見えるのは、データセットも共有されている人だけです。
    [board] 閲覧者は表示と絞り込み、編集者は配置の変更ができます。タイルが見えるのは、データセットも共有されている人だけです。
   *[analysis] データセットも共有されていれば、閲覧者は再実行、編集者は変更ができます。
}
share-for-all = このデータセットには、サーバーの全員が質問できます。管理者がここで編集者を指定するまでは、定義も全員が編集できます。
share-with = ユーザーまたはグループ
share-with-example = 名前、メール、group:ID
share-role = 権限
share-role-of = { $name } の権限
share-add = 追加
share-members = アクセスできる人
share-owner = 所有者
share-viewer = 閲覧者
share-editor = 編集者
share-group = グループ
share-pending = この ID でのサインインはまだありません
share-end = { $name } との共有を終了
share-leave = 共有から抜ける
share-left = 共有から抜けました。
share-publish = 結果の公開
share-publish-hint = チェックした結果は、データセットを見られない人にも、上の一覧にいれば表やファイルごと表示されます。{ $kind ->
    [conversation] スクリプトは表示されません。
   *[other] 任意の値で絞り込むこともできます。
}
share-copy = リンクをコピー
share-copied = リンクをコピーしました。アクセスできる人だけが開けます。
