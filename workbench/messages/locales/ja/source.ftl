source-unreadable = { $file } を読めませんでした: { $error }
source-more-notes = ほかに注記が { $count } 件あります。{ $way ->
   *[cli] `dsstar describe` ですべて表示できます。
    [http] データセットの説明にすべてあります。
    [page] データセットのページですべて見られます。
}
source-of-tables = 表 { $tables }: { $note }
