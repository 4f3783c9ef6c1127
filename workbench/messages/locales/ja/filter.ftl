filter-absent = データの { $column } に「{ $value }」はありません。
filter-absent-anywhere = データに「{ $value }」はありません。
filter-values = この列の値は { $values } です。
filter-no-row = { $column } を { $value } と比べましたが、一致する行がありません。
filter-near = この列には { $values } があります。質問がそれを指すなら、データの表記と型に合わせてください。別のものなら、データにはありません。
filter-not-text = この列は文字列ではなく { $kind } です。
filter-is-text = この列は文字列です。列にある値と比べてください。
filter-other-column = その値は列 { $column } にあります。
filter-like-case = LIKE { $pattern } は { $column } のどの値にも一致しません。ILIKE を使ってください。
filter-other-case = { $pattern } の検索は何にも一致しません。データでは大文字と小文字が異なります。
filter-search-plainly = { $column } での { $pattern } の検索は何にも一致しません。case=False, regex=False なら一致します。
filter-in-row-numbers = `in` は列の値ではなく行番号を探します。(column == x).any() を使ってください。
filter-statistic-of-nothing = その後、0 行の統計量が使われました。
filter-not-in-question = その値は質問にも出てきません。
filter-far-bound = しきい値 { $bound } は { $column } の範囲（{ $span }）から大きく外れています。質問と列で単位が違うなら換算してください。
filter-other-name = 質問の「{ $name }」はデータになく、スクリプトは { $column } の「{ $value }」を選んでいます。質問の名前で絞り込むか、同じものなら assume() でそう述べてください。
filter-unasked = スクリプトは { $column } の「{ $value }」で行を選んでいますが、質問にその条件はありません。求められた条件だけを使ってください。
