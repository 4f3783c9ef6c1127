forecast-title = { $count ->
    [0] {""}
   *[other] { $by }ごとの
}{ $name }の予測
forecast-step = forecast() が { $rows } 行から { $series } 系列を予測（欠測と集計途中の期間の扱い、検証の結果は回答に表示）
forecast-written = 保存先: { $paths }
forecast-unit = { $unit ->
    [hour] 時間
    [day] 日
    [business_day] 営業日
    [week] 週
    [month] か月
    [quarter] 四半期
    [year] 年
   *[period] 期間
}

## What a forecast says of itself

forecast-scope = 「{ $name }」を { $first } から { $horizon } { $unit }分予測しました{ $series ->
    [1] {""}
   *[other] （{ $series } 系列）
}。実績は 5 回に 4 回ほど lower と upper の間に収まる見込みです。
forecast-accuracy = 過去のデータで { $tests } 回検証したところ、誤差は平均 { $error }でした。{ $naive ->
    [year] 「前年と同じ」
    [week] 「前週と同じ」
    [day] 「前日と同じ」
   *[period] 「直前の値と同じ」
}と見込んだ場合は { $other }です。
forecast-error = { $amount }（{ $share }）
forecast-no-better = この単純な見込みを上回れていません。
forecast-coverage = 検証では実績の { $share } が区間に収まりました。
forecast-untested = 欠測のため検証できず、誤差は分かりません。
forecast-how = { $how ->
   *[sum] 「{ $name }」を 1 { $unit }ごとに合計しました。
    [mean] 「{ $name }」を 1 { $unit }ごとに平均しました。
    [last] 1 { $unit }ごとに「{ $name }」の最後の値を使いました。
    [count] 「{ $name }」のある行を 1 { $unit }ごとに数えました。
}{ $way ->
   *[cli] --every と --how で変更できます。
    [http] `every` と `how` で変更できます。
    [page] 予測のフォームで変更できます。
}
forecast-zeros = 行のない { $count } { $unit }分は 0 としました。データの欠けであれば、{ $way ->
   *[cli] --gaps missing を指定してください。
    [http] `gaps` を `missing` にしてください。
    [page] 「行のない期間」で「不明」を選んでください。
}
forecast-gaps = 値のない { $count } { $unit }分は 0 ではなく不明としました。行がないことが 0 を意味するなら、{ $way ->
   *[cli] --gaps zero を指定してください。
    [http] `gaps` を `zero` にしてください。
    [page] 「行のない期間」で「ゼロ」を選んでください。
}
forecast-unfinished = { $period } はデータが途中までのため履歴から除き、期間全体を予測しました。
forecast-begun-late = { $period } はデータが途中から始まるため除きました。
forecast-untimed = 「{ $name }」が空の { $count } 行を除きました。
forecast-left-out = 予測していない系列: { $names }。
forecast-ended-early = { $count } 系列はほかより早く終わっています。それぞれの最後の期間の次から予測しました。
forecast-no-years = 履歴が 2 年に満たないため、年間の季節変動ははっきりしたものしか見分けられません。
forecast-spikes = 前後の値からも、ほかの年や週の同じ時期からも大きく外れた { $count } 個の値は、一時的なものとして予測に反映していません。
forecast-largest-drawn = グラフには大きい順に { $count } 系列を表示しています。

## Doubts

forecast-strays = 「{ $name }」がほかの行から何年も離れている { $count } 行を除きました。日付を確認してください。
forecast-unread = 「{ $name }」のうち数値でない { $count } 個のセルを除きました。
forecast-short-series = 履歴が { $least } { $unit }に満たない { $count } 系列は予測していません。
forecast-last-is-low = 最後の 1 { $unit }が最近のどの期間よりも大幅に低く、予測を押し下げています。集計途中であれば、{ $way ->
   *[cli] --until で除いてください。
    [http] `until` で除いてください。
    [page] 「使う期間の終わり」で除いてください。
}

## Refusals

forecast-too-short = 履歴が短すぎて予測できません。少なくとも { $least } { $unit }分が必要ですが、データは { $count } { $unit }分です。{ $shorter ->
    [0] より古い行を追加してください。
   *[other] より古い行を追加するか、予測する期間の数を { $shorter } 以下にしてください。
}
forecast-horizon = 予測する期間の数は 1 から { $most } までの整数にしてください。
forecast-choice = `{ $name }` には { $choices } のいずれかを指定してください。
forecast-column-twice = 「{ $name }」が 2 つの役割に使われています。日付、予測対象、系列を分ける列は別々にしてください。forecast、lower、upper は予測の列名です。
forecast-no-column = 「{ $name }」という列がちょうど 1 つ必要です。表の列: { $names }。
forecast-no-rows = 日付と値の両方がある行がないため、予測できません。
forecast-not-times = 「{ $name }」に、日付や期間（2024-03、2024Q1、2024 など）として読めない値があります。別の列を指定するか、セルを修正してください。
forecast-not-numbers = 「{ $name }」は数値の列ではありません。別の列を指定するか、{ $way ->
   *[cli] --how count で行数を数えてください。
    [http] `how` を `count` にして行数を数えてください。
    [page] 「件数」を選んで行数を数えてください。
}
forecast-until = 履歴の終わりは 2024-03-31、2024-03、2024 のいずれかの形で指定してください。
forecast-too-fine = データは 1 { $own }ごとのため、1 { $wanted }ごとには予測できません。より長い期間を選んでください。
forecast-too-large = { $series } 系列 × { $periods } 期間は上限の { $most } 個を超えます。系列を減らすか、最近の行だけを使ってください。
forecast-many-series = 系列が { $count } 個ありますが、この期間数で予測できるのは { $most } 個までです。値の種類が少ない列で分けるか、何回かに分けて予測してください。
forecast-not-csv = 予測は CSV で保存します。{ $path } の代わりに .csv のファイル名を指定してください。
forecast-for-goal = 目的が今後の期間についての内容のため、予測モデルは作らず、時系列の予測を行いました。行ごとの予測モデルを作るには、目的を書かずに予測する列を指定してください。
forecast-goal-no-target = 目的は今後の期間についての予測ですが、予測する列を 1 つに特定できません。{ $hint }目的に列名を書くか、{ $way ->
   *[cli] `dsstar forecast PATH --time COL --target COL --horizon N --out FILE.csv` を使ってください。
    [http] `target` を指定してください。
    [page] フォームで列を選んでください。
}
forecast-goal-undated = 目的は時系列の予測ですが、表に日付や期間の列がありません。列を追加してください。行ごとの予測モデルを作るには、目的を書かずに予測する列を指定してください。
forecast-goal-which-time = 目的は時系列の予測ですが、時間の列の候補が複数あります: { $names }。{ $way ->
   *[cli] 目的に列名を書くか、--time で指定してください。
    [http] 目的に列名を書くか、`time` で指定してください。
    [page] 目的に列名を書いてください。
}
forecast-goal-picks-rows = 目的は「{ $value }」だけが対象のようですが、行を絞り込むには言語モデルが必要です。言語モデルを使うか、その値がある列を挙げて「○○別の」予測としてください。
forecast-instead = 目的は今後の期間についての予測のようですが、予測モデルは将来の期間の値を出しません。{ $way ->
   *[cli] `dsstar forecast PATH --time COL --target COL --horizon N --out FILE.csv` を使ってください。
    [http] /v1/forecasts を使ってください。
    [page] 時系列の予測を使ってください。
}
