query-not-one-select = query() は読み取り専用です。SELECT 文を 1 つだけ指定してください（WITH で始めることもできます）。
query-not-reading = query() は読み取り専用のため、{ $part } は使えません。取り除くか、名前であれば引用符で囲んでください。
query-odd-sign = query() では { $sign } は使えません。引用符を閉じ、変数や実行可能コメントを含まない SQL にしてください。特殊な名前は引用符で囲んでください。
query-unparsed = query() は読み取り専用で、次の付近の構文を解析できませんでした: { $near }。修正するか、より単純に書いてください。
query-unknown-function = query() は読み取り専用のため、安全と確認されていない関数 { $function } は使えません。一般的な組み込み関数を使うか、pandas で計算してください。
query-own-function = このデータベースには独自の { $function } が定義されており、読み取り専用とは限らないため、query() では使えません。別の方法で計算してください。
query-own-type = { $type } へのキャストはデータベース独自のコードを実行する可能性があるため、query() では使えません。組み込みの型にキャストしてください。
query-attribute-call = .{ $name } は PostgreSQL が関数呼び出しと解釈する可能性があるため、query() では使えません。修飾子を省くか、列に別の名前を付けてください。
query-hidden-call = { $table } を読むと、読み取り専用と確認されていない { $function } が呼ばれる可能性があるため、query() では使えません。元のテーブルを直接使うか、その関数を STABLE（MySQL では READS SQL DATA）として宣言してもらってください。
query-no-table = このログインに読む権限があり、運用担当者が許可しているテーブルの中に、{ $table } はありません。{ $count ->
    [0] { "" }
   *[other] 近い名前: { $near }。
}
query-no-grant = このログインには権限がありません（{ $cause }）。別のテーブルや列を使うか、データベースの管理者に GRANT SELECT を依頼してください。
query-no-column = データベースにその列はありません: { $cause }
query-failed = データベースで文を実行できませんでした: { $cause }
query-timeout = クエリが { $seconds } 秒を超えたため、中止しました。絞り込みや集計を加えるか、DSSTAR_QUERY_TIMEOUT を増やしてください。
query-too-many-rows = 結果が上限の { $most } 行を超えています。query() で絞り込むか集計するか、DSSTAR_MAX_QUERY_ROWS を増やしてください。
query-too-large = 結果が上限の { $megabytes } MB を超えています。query() で行や列を減らすか、DSSTAR_SCRIPT_MEMORY_MB を増やしてください。
query-no-database = query() にはデータベースが必要ですが、このデータにはありません。ファイルには load() か sql() を使ってください。
query-which-database = source= でデータベースを指定してください: { $names }。
query-unchecked = 件数の確認に時間がかかったため、絞り込みと結合の一部は検査していません。
