file-absent = { $path } がありません。パスを確認してください。
file-not-regular = { $path } はパイプかデバイスです。内容をファイルに保存して指定してください。
file-empty-folder = フォルダー { $folder } に使えるファイルがありません。隠しファイルや外へのリンクではなく、データの入ったフォルダーを指定してください。
file-too-many = ファイルが { $most } 個を超えています。数を減らすか、DSSTAR_MAX_FILES を上げてください。
file-too-large = { $most } MB を超えています。分割するか、DSSTAR_MAX_FILE_MB を上げてください。
file-unopened = 開けません（{ $cause }）。アクセス権を確認してください。
file-empty = ファイルが空です。出力かコピーをやり直してください。
file-not-stored = 読み取った結果を保存できませんでした（{ $cause }）。
file-stopped = 読み取りを中止しました。{ $cause } ファイルに問題がなければ、分割するか、DSSTAR_READ_TIMEOUT か DSSTAR_READ_MEMORY_MB を上げてください。
file-skipped-in-folder = フォルダー内の隠しファイル、ロックファイル、読めない項目、リンクを飛ばしました: { $names }
file-skipped-data = 飛ばした項目に、一緒に扱うべきデータがあるかもしれません: { $names }。通常のファイルとして隣にコピーするか、その項目を取り除いてください。
file-unknown-encoding = 「{ $encoding }」という文字コードはありません。utf-8、cp932、cp1252 などを指定してください。
file-binary = テキストではなくバイナリデータです。テキストなら、{ $way ->
   *[cli] --encoding で文字コードを指定してください。
    [http] フィールド `encoding` で文字コードを指定してください。
    [page] データセットの読み取り設定で文字コードを選んでください。
}
file-undecodable = { $encoding } として読めないバイトがあります。{ $way ->
   *[cli] --encoding で文字コードを指定してください。
    [http] フィールド `encoding` で文字コードを指定してください。
    [page] データセットの読み取り設定で文字コードを選んでください。
}
file-encoding = 文字コード { $encoding } として読みました{ $way ->
   *[cli] （--encoding で変更できます）。
    [http] （フィールド `encoding` で変更できます）。
    [page] 。
}
file-unsure-encoding = 文字コード { $encoding } として読みましたが、文字が少なく { $rival } の可能性もあるため、文字化けのおそれがあります。{ $way ->
   *[cli] --encoding で文字コードを指定してください。
    [http] フィールド `encoding` で文字コードを指定してください。
    [page] データセットの読み取り設定で文字コードを選んでください。
}
