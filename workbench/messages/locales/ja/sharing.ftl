sharing-no-conversation = その会話はありません。{ $way ->
   *[http] 会話の ID は、最初の実行の ID です。
    [page] 削除されたか、共有が終了した可能性があります。
}
sharing-no-board = そのボードはありません。{ $way ->
   *[http] GET /v1/boards で一覧を確認できます。
    [page] 削除されたか、共有が終了した可能性があります。
}
sharing-role-needed = { $role ->
    [editor] 閲覧はできますが、変更はできません。所有者に編集者への変更を依頼してください。
   *[owner] この操作ができるのは所有者だけです。
}
sharing-token-only = このトークンで読めるのは、発行時に指定した分析またはボードだけです。ほかの操作には、キーを使うかサインインしてください。
sharing-data-not-shared = あなたに共有されていないデータが含まれています。所有者に、データセットの共有か、この結果の公開を依頼してください。
sharing-owner-lost-data = 元のデータセットが削除されたか、作成者への共有が終了しました。作成者かデータセットの所有者に確認してください。
sharing-token-ended = この読み取り専用トークンは、期限切れ、失効済み、または入力の誤りです。発行した人に再発行を依頼してください。
sharing-no-token = そのトークンはありません。すでに失効している可能性があります。
sharing-result-only = データセットがあなたに共有されていないため、結果だけを表示しています。
sharing-no-such-key = `{ $name }` という名前のキーはありません。DSSTAR_API_KEYS にある名前を指定してください。ユーザーやグループを指定するには、サインインの設定が必要です。
sharing-not-a-person = ここにはグループではなく、ユーザーかキーを 1 つ指定してください。
sharing-several-people = { $name } でサインインしたユーザーが複数います。サブジェクトで指定してください。
sharing-not-signed-in = { $name } でサインインしたユーザーはまだいません。一度サインインしてもらうか、オブジェクト ID を指定してください。グループは group:ID の形で指定します。
sharing-with-owner = その人は所有者なので、すでにすべての操作ができます。
sharing-no-member = `{ $name }` という名前では共有されていません。グループ経由の可能性があるので、メンバーの一覧を確認してください。
sharing-nothing-to-publish = 公開できるのは、結果のある回答かレポートだけです。
sharing-no-name = 名前が空です。キーの名前、サブジェクト、メールアドレス、group:ID のいずれかを指定してください。
