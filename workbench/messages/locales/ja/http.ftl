http-wrong-method = このアドレスはそのメソッドを受け付けません。
http-unknown-query = クエリ項目 `{ $name }` はここでは使えません。使える項目: { $known }。
http-repeated-field = 項目 `{ $name }` が 2 回送られました。1 回だけ送ってください。
http-invalid = リクエストが正しくありません。{ $faults } { $way ->
   *[http] /docs を参照してください。
    [page] 直してからもう一度お試しください。
    [cli] 直してからもう一度お試しください。
}
http-field = `{ $name }`: { $kind ->
    [missing] 必須の項目です。
    [extra_forbidden] その項目はありません。
   *[other] 値が正しくありません（{ $why }）。
}
http-cut-short = 本文の途中でリクエストが切れました。もう一度送ってください。
http-malformed = multipart の本文が壊れているか、途中で切れています。もう一度送ってください。
http-not-utf8 = 文字として読めない項目があります。UTF-8 で送ってください。
http-content-type = 本文が application/json でも multipart/form-data でもありません。Content-Type をどちらかにしてください。
http-files-as-text = `files` パートにファイル名がありません。curl では -F files=@sales.csv と書いてください。
http-misplaced-file = ファイルが `{ $name }` として送られました。ファイルは `files` 項目で送ってください。
http-many-fields = フォームに、ファイル以外の項目が { $most } 個を超えてあります。使える項目は /docs を参照してください。
http-large-fields = フォームの項目が { $most } MB を超えています。長い文章はファイルとして送ってください。
http-too-large = リクエストが { $most } MB を超えています。小さくするか、管理者に { $setting } を上げてもらってください。
http-nameless-file = 名前のないファイルがあります。拡張子で読み方を決めるので、名前を付けて送ってください。
http-long-name = 名前「{ $name }…」が長すぎるか、フォルダーの階層が深すぎます。短くしてください。
http-no-files = ファイルがありません。{ $way ->
   *[http] multipart/form-data の `files` 項目で送ってください。
    [page] 1 つ以上選んでください。
    [cli] 1 つ以上指定してください。
}
http-files-or-dataset = { $way ->
   *[http] multipart/form-data の `files` か、`dataset` の ID のどちらか一方を送ってください。
    [page] ファイルかデータセットのどちらか一方を選んでください。
    [cli] ファイルかデータセットのどちらか一方を指定してください。
}
http-key-reused = この Idempotency-Key は別のリクエストで使われています。新しい実行には新しいキーを使ってください。
http-foreign-host = キーが未設定のときは Host が localhost の場合にだけ応答します。DSSTAR_API_KEYS を設定してください。
http-foreign-origin = この Origin からは呼び出せません。DSSTAR_ALLOWED_ORIGINS に追加してください。
http-no-key = キーがありません。{ http-give-key }
http-unknown-key = そのキーは登録されていません。{ http-give-key }
http-give-key = { $way ->
   *[http] `Authorization: Bearer KEY` として送ってください。
    [page] サーバーの管理者から受け取ったキーを入力してください。
    [cli] DSSTAR_API_KEY に設定してください。
}
http-many-errors = リクエストに正しくない項目や値が { $count } 個あります。/docs を参照してください。
