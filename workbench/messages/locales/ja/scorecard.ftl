## The page that reports on a prediction model

scorecard-worded-by-model = （言語モデルによる説明）
scorecard-scores = テストの成績
scorecard-metric = 指標
scorecard-score = 値
scorecard-interval = 95% 区間
scorecard-range = { $low }〜{ $high }
scorecard-positive = 正例とするクラス: { $name }
scorecard-pooled = 曲線は、各クラス対その他をすべて合わせたものです。
scorecard-confusion = 混同行列
scorecard-confusion-axes = 実際 ↓ 予測 →
scorecard-importance = 並べ替え重要度
scorecard-importance-caption = 1 つの列を並べ替えたときの { $metric } の悪化です（テスト用の { $rows } 行）。モデルが何を使うかを示すもので、原因を示すものではありません。
scorecard-leaderboard = 候補の比較
scorecard-leaderboard-caption = { $metric }（{ $folds } 分割の交差検証、学習用の { $rows } 行）と、95% 区間の半幅です。調整の試行は { $trials } 回でした。太字が選んだモデルです。単独の候補が明らかに優れる場合を除き、アンサンブルを選びます。
scorecard-candidate = 候補
scorecard-weight = 重み
scorecard-seconds = 秒
scorecard-plan = 計画
scorecard-left-out = 除いた列
scorecard-none-left-out = 除いた列はありません。
scorecard-features = 言語モデルが提案した特徴量
scorecard-kept = 採用。
scorecard-not-kept = 不採用。
scorecard-notes = 注記

## Each chart's name, axes and caption

scorecard-chart-roc = ROC 曲線
scorecard-chart-roc-x = 偽陽性率
scorecard-chart-roc-y = 真陽性率
scorecard-chart-roc-caption = 破線は当て推量の場合です。
scorecard-chart-pr = PR 曲線
scorecard-chart-pr-x = 再現率
scorecard-chart-pr-y = 適合率
scorecard-chart-pr-caption = 破線は当て推量の場合です。
scorecard-chart-probabilities = 較正
scorecard-chart-probabilities-x = 予測した確率
scorecard-chart-probabilities-y = 実際の割合
scorecard-chart-probabilities-caption = 破線に近いほど、確率をそのまま信頼できます。
scorecard-chart-means = 較正
scorecard-chart-means-x = 予測の平均
scorecard-chart-means-y = 実際の値の平均
scorecard-chart-means-caption = 点は予測値の区間ごとの平均です。破線上なら平均として正確です。
scorecard-chart-residuals = 残差
scorecard-chart-residuals-x = 予測値
scorecard-chart-residuals-y = 実際 − 予測
scorecard-chart-residuals-caption = 太線は中央値で、細線の間に 80% の行が入ります。
scorecard-chart-spread = 残差の分布
scorecard-chart-spread-x = 実際 − 予測
scorecard-chart-spread-y = 行数
scorecard-chart-spread-caption = 最も外れた 1% は両端に数えています。
