type-text-summed = 列 { $column } は数値を文字列で持っており、合計すると文字列の連結になります。単位を除いて数値に変換してください。
type-text-ordered = 列 { $column } は数値を文字列で持っており、文字列として並べると '9' が '10' の後になります。単位を除いて数値に変換してください。
type-booleans-added = True と False の列どうしの足し算は、個数ではなく `or` になります。それぞれに .astype(int) を使ってください。
type-whole-lists = { $column } の各セルはリストですが、要素ではなくリスト全体が数えられました。次の要素を数えてください: df[{ $column }].str.strip('[]').str.split(',').explode().str.strip(' "\'').loc[lambda item: item != '']
type-numbers-lost = pd.to_numeric が、{ $column } の数値を含む { $count } 個のセル（{ $example } など）を NaN にしました。先に数値を取り出してください: .str.replace(',', '').str.extract(r'(-?[\d.]+)')[0].astype(float)
type-times-ordered = 列 { $column } は年月や時刻を文字列で持っており、文字列として並べると 10 月が 2 月より前になります。先に pd.to_datetime で変換してください。
