suggest-by-group = { $group }ごとの{ $figure }の{ $how ->
    [total] 合計
   *[mean] 平均
}を教えてください。
suggest-over-time = { $figure }の{ $how ->
    [total] 合計
   *[mean] 平均
}を、{ $time }の{ $period ->
    [day] 日
   *[month] 月
    [year] 年
}ごとにグラフにしてください。
suggest-top = { $figure }の{ $how ->
    [total] 合計
   *[mean] 平均
}が大きい{ $group }の上位 10 件を教えてください。
suggest-rows-over-time = 件数を、{ $time }の{ $period ->
    [day] 日
   *[month] 月
    [year] 年
}ごとにグラフにしてください。
suggest-count = { $group }ごとの件数を教えてください。
suggest-related = { $first }と{ $second }の相関係数はいくつですか？
suggest-spread = { $figure }の最小値、中央値、最大値を教えてください。
suggest-missing = 列ごとの欠損値の数を教えてください。
suggest-rows = データは何行ありますか？
suggest-in-table = { $table } について、{ $question }
suggest-highest = { $figure }が最も大きい{ $name }はどれですか？
