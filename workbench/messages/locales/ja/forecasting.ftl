## The page's form

forecasting-tab = 時系列予測
forecasting-no-table = 予測には日付のある表が必要ですが、このデータセットには表がありません。
forecasting-target = 予測する値
forecasting-time = 日付の列
forecasting-by = 内訳
forecasting-whole = （全体）
forecasting-every = 期間の単位
forecasting-period = { $value ->
    [hour] 時間
    [day] 日
    [business_day] 営業日
    [week] 週
    [month] 月
    [quarter] 四半期
    [year] 年
   *[other] データに合わせる
}
forecasting-horizon = 予測する期間の数
forecasting-how = 期間内の行のまとめ方
forecasting-combined = { $value ->
   *[sum] 合計
    [mean] 平均
    [last] 最後の値
    [count] 件数
}
forecasting-more = 欠けた期間と履歴の終わり
forecasting-gaps = 行のない期間
forecasting-gap = { $value ->
    [zero] ゼロ
    [missing] 不明
   *[other] データから判断
}
forecasting-until = 使う期間の終わり
forecasting-make = 予測する

## Its result

forecasting-series = 系列
forecasting-actual = 実績
forecasting-forecast = 予測（80% 区間）
forecasting-error = 過去での検証の誤差
forecasting-naive = { $naive ->
    [year] 「前年と同じ」
    [week] 「前週と同じ」
    [day] 「前日と同じ」
   *[period] 「直前の値と同じ」
}の誤差
forecasting-coverage = 区間に収まった割合
forecasting-remarks = 予測の前提と検証
