version-unreadable = { $file } を読み込めませんでした: { $error }
version-no-tables = この版には表がありません。前の版には { $tables } がありました。
version-lost-tables = 前の版にあった表がなくなりました: { $tables }。
version-lost-columns = { $table } から列 { $columns } がなくなりました。
version-retyped-columns = { $table } の次の列が、数値や日付ではなくなりました: { $columns }。
version-no-rows = { $table } は見出しだけで、行がなくなりました。
version-more-losses = 同様の変化がほかに { $count } 件あります。
version-no-such-file = 最新の版に { $file } というファイルはありません。あるのは { $files } です。
version-which-file = { $file } が { $files } のどれを置き換えるのか決められません。{ $way ->
   *[http] フォルダー名を含むパスで送ってください。
    [page] 置き換えるファイルを選んでください。
}
version-name-taken = 新しいファイルかフォルダーと名前が重なるため、{ $file } を残せません。新しい方の名前を変えるか、すべてのファイルを置き換えてください。
version-remove-needs-keep = `remove` は、残すファイルから除くものの指定です。`keep=true` と一緒に送ってください。
version-no-cells = この表はセルの並びから読み込んだものではないため、元のセルは表示できません。
