upload-drop = ファイルやフォルダーをここにドロップ、またはクリックして選択
upload-formats = CSV、Excel、JSON、Parquet、PDF、Word などをそのまま使えます
upload-names = { $more ->
    [0] { $name }
   *[other] { $name } ほか { $more } 件
}
upload-sending = { $name } を送信して読み込んでいます…
upload-queued = 順番待ち: { $name }
upload-failed = { $name } を追加できませんでした。
upload-other-encoding = 文字コードを指定する
upload-dismiss = 閉じる
upload-open = 開く
upload-ready = { $name } を読み込みました。
upload-new-version = { $warnings ->
    [0] { $name } を第 { $version } 版に更新しました。
   *[other] { $name } を第 { $version } 版に更新しましたが、確認が必要です。
}
