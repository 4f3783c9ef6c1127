typing-detail = { $column }（{ $detail }）
typing-odd-detail = { $cells } など { $count } 件。元の文字列は { $kept } 列
typing-kept-detail = 元の文字列は { $kept } 列
typing-by-date-order = { $way ->
   *[cli] --date-order dmy|mdy|ymd
    [http] フィールド `date_order`
    [page] データセットの日付の順序
}
typing-by-decimal = { $way ->
   *[cli] --decimal . か --decimal ,
    [http] フィールド `decimal`
    [page] データセットの小数点の記号
}
typing-by-recipe = セルを直すか、{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}で列の型を指定してください。
typing-marks = 記号を欠損値として読んだ列: { $columns }
typing-errors = 表計算のエラーを欠損値として読んだ列: { $columns }
typing-broken-formulas = 壊れた数式のエラーを欠損値として読んだ列: { $columns }。数式を直すか、{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}の `missing` にそのエラーを加えてください。
typing-negatives = 括弧・▲・末尾のマイナスを負の数として読んだ列: { $columns }
typing-debits = Dr（借方）を負、Cr（貸方）を正の数として読んだ列: { $columns }
typing-credits = Cr（貸方）を負、記号のない金額を正の数として読んだ列: { $columns }
typing-some-sides = Dr（借方）を負、Cr（貸方）を正としましたが、どちらの記号もない金額がある列: { $columns }。{ typing-by-recipe }
typing-scaled = K・M・万・億などを数値に展開した列: { $columns }
typing-flags = 速報値の p などの記号を外した列: { $columns }
typing-full-width = 全角数字を数値として読んだ列: { $columns }
typing-eras = 和暦を西暦に直した列: { $columns }
typing-short-years = 2 桁の年を 1969〜2068 年として読んだ列: { $columns }
typing-century = 2 桁の年が遠い未来になり、1900 年代の可能性がある列: { $columns }。{ typing-by-recipe }
typing-nanoseconds = 時刻をマイクロ秒までに切り詰めた列: { $columns }
typing-trimmed = 前後の空白を除き、空文字を欠損とした列: { $columns }
typing-composed = 分かれていた濁点やアクセントを文字に結合した列: { $columns }
typing-unguarded = 文字列を囲む ="…" を外した列: { $columns }
typing-ambiguous-dates = 年月日の順序を決められないため文字列のままにした列: { $columns }。{ typing-by-date-order } で指定してください。
typing-ambiguous-numbers = 桁区切りか小数点かを決められないため文字列のままにした列: { $columns }。{ typing-by-decimal } で指定してください。
typing-codes = 先頭に 0 や + のあるコードを文字列のままにした列: { $columns }
typing-identifiers = 数値に見える ID やバージョンを文字列のままにした列: { $columns }
typing-long = 桁の多い整数を文字列のままにした列: { $columns }
typing-several-units = 単位が混在するため文字列のままにした列: { $columns }。単位を別の列に分けるか、{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}で型を `text` にしてください。
typing-some-zones = タイムゾーンのある時刻とない時刻が混在するため文字列のままにした列: { $columns }。表記をそろえるか、{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}で型を `text` にしてください。
typing-mixed = 数値や日付でないセルがあるため文字列のままにした列: { $columns }。{ typing-by-recipe }
typing-unread-dates = 読めない形式の日付を文字列のままにしたため、時間順に並ばない列: { $columns }。2024-03-14 の形式に直すか、{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}で型を `text` にしてください。
typing-words-among-dates = 日付に混じる語句を欠損値とした列: { $columns }
typing-misfits = 列の型に合わないセルを欠損値とした列: { $columns }。セルを直すか、{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}の `missing` に加えてください。
typing-placeholders = 「期限なし」や「該当なし」を表す 9999-12-31 などを欠損値とした列: { $columns }。有効期間内かを調べるときは、これらの行も含めてください。
typing-far-date = 「該当なし」の意味かもしれない、かけ離れた日付を残した列: { $columns }。その意味なら{ $way ->
   *[cli] レシピ（--recipe）
    [http] データセットの `recipe`
    [page] データセットのレシピ
}の `missing` に加え、実際の日付なら型を `date` にしてください。
typing-serial-dates = 表計算のシリアル値を日付として読んだ列: { $columns }
typing-thousands = 桁区切りを除いた列: { $columns }
typing-decimal-comma = カンマを小数点として読んだ列: { $columns }
typing-inferred-decimal = 小数点の記号を推定した列: { $columns }（{ typing-by-decimal } で指定できます）
typing-percent = % を外した列（12% は 12 になります）: { $columns }
typing-symbols = 通貨や単位の記号を外した列: { $columns }
typing-dates = 文字列を日付として読んだ列: { $columns }
typing-utc = 時差の異なる時刻を UTC に直した列: { $columns }
typing-decimals = 10 進数を浮動小数点数として読んだ列: { $columns }
typing-intervals = 期間を 1 か月 30 日の時間の長さとして読んだ列: { $columns }
typing-order-dmy = 日付を日・月・年の順で読んだ列: { $columns }
typing-assumed-dmy = 日付を日・月・年の順と推定した列: { $columns }（{ typing-by-date-order } で指定できます）
typing-order-mdy = 日付を月・日・年の順で読んだ列: { $columns }
typing-assumed-mdy = 日付を月・日・年の順と推定した列: { $columns }（{ typing-by-date-order } で指定できます）
typing-order-ymd = 日付を年・月・日の順で読んだ列: { $columns }
typing-assumed-ymd = 日付を年・月・日の順と推定した列: { $columns }（{ typing-by-date-order } で指定できます）
typing-periods = 月や時刻が文字列のため、変換しないと時間順に並ばない列: { $columns }
typing-rounded-identifiers = 表計算ソフトで桁が失われ、別々の ID が同じ値になったおそれのある列: { $columns }。文字列として出力し直してください。
