unfit-data = データが保存した分析に合いません。{ $problems } データの形を元に戻すか、質問し直して保存してください。
unfit-script-failed = データが変わっており、スクリプトが失敗しました。{ $problems } データの形を元に戻すか、質問し直して保存してください。
unfit-rivals = { $name } に当たるものが複数あります（{ $rivals }）。1 つだけを渡すか、その名前を付けてください。
unfit-no-table = { $name } に当たる表（列は { $columns }）がありません。
unfit-no-file = スクリプトが開く { $name } に当たる { $kind } ファイルがありません。
unfit-none = { $count ->
    [0] { $kind } ファイルがありません。
   *[other] 列 { $columns } を持つ { $kind } ファイルがありません。
}
unfit-no-rows = { $file } には表がなく、列 { $columns } がありません。
unfit-no-column = { $where } に列「{ $column }」がありません。
unfit-column-renamed = { $where } に列「{ $column }」がありません（「{ $near }」はあります）。
unfit-type = { $where } の列「{ $column }」は{ $now }ですが、保存時は{ $was }でした。
unfit-unit = { $where } の列「{ $column }」の単位は { $now } ですが、保存時は { $was } でした。
unfit-kind-number = 数値
unfit-kind-date = 日付
unfit-kind-time = 時刻
unfit-kind-duration = 時間の長さ
unfit-kind-text = 文字列
unfit-kind-boolean = 真偽値
unfit-kind-list = リスト
unfit-kind-object = オブジェクト
unfit-kind-binary = バイナリ
unfit-kind-empty = 空
unfit-kind-ambiguous-dates = 日と月の順が不明な日付
unfit-kind-ambiguous-numbers = 小数点が不明な数値
unfit-first-release = この分析は以前の版で保存されており、その版では一部のレイアウトや型の読み方が異なりました。
unfit-only-header = { $tables } には見出し行しかなく、計算できるデータがありません。データ行を含めて出力し直してください。
