## The plan

training-title = { $target } を予測
training-plan-target = 目的変数: { $target }。{ $reason }
training-plan-task = タスク: { $task }。{ $reason }
training-plan-metric = 評価指標: { $metric }。{ $reason }
training-plan-split = 分割: { $split }。{ $rows } 行のうち { $test_rows } 行をテスト用に封じ、残りを { $folds } 分割します。{ $reason }
training-task-binary = 2 クラス分類
training-task-multiclass = 多クラス分類
training-task-regression = 回帰
training-split-random = 無作為
training-split-stratified = 層化
training-split-time = 時間順（{ $by }）
training-split-group = グループ単位（{ $by }）

## Its reasons

training-chosen = 指定されたものです。
training-named = 目的の文がこの列を挙げています。
training-inferred = 言語モデルが目的の文から選びました。
training-by-metric = 指定された評価指標から決まります。
training-labels = 目的変数はラベルです。
training-codes = 目的変数は { $count } 種類の整数だけです。
training-quantity = 目的変数は数量です。
training-rmse = 目的変数と同じ単位で、大きな誤差を重く見ます。
training-even = クラスの偏りは小さく、最少のクラスは { $share } です。
training-uneven = 最少のクラスは { $share } しかなく、この指標はそれを見落としません。
training-random = 行の順序やまとまりを示す列は見つかりませんでした。
training-stratified = どの部分にも各クラスが同じ割合で入ります。
training-ordered = 「{ $name }」が行の順序を示すため、学習した行より後の行でテストします。
training-grouped = 「{ $name }」ごとに行が繰り返すため、学習に出てこないものでテストします。

## Rows and columns that were left out

training-no-target = 目的変数が使えない { $count } 行を除きました。
training-no-time = 「{ $name }」のない { $count } 行を除きました。
training-twins = ほかの行と重複する { $count } 行を除きました。テストに入ると成績が過大になるためです。
training-rare-classes = 次のクラスは { $least } 行未満で、学習とテストに足りないため除きました: { $names }
training-left-out = 「{ $name }」を除きました。{ $detail }
training-column-user = 指定により除きました。
training-column-type = 空であるか、リスト・オブジェクト・バイナリの列です。
training-column-constant = 学習用のすべての行で同じ値です。
training-column-id = ID です。ほぼすべての行で値が異なります。
training-column-text = 自由記述の列です。
training-column-group = グループを表す列で、予測の対象は新しいグループです。
training-leak = リークです。この列だけで目的変数の { $share } を説明できます。
training-formula = リークです: { $formula }
training-suspect = 「{ $name }」だけで目的変数の { $share } を説明できます。予測の時点で分からない値なら除いてください。
training-put-back = 列を戻すには、{ $way ->
   *[cli] --keep 列名 を付けて
    [http] `keep` に列名を指定して
    [page] 「計画を指定する」でその列を選んで
}学習し直してください。

## Features

training-gained = 交差検証で改善しました。
training-no-gain = 交差検証で改善しませんでした。
training-not-tried = 試す時間がありませんでした。
training-unusable = 使えません。{ $detail }
training-feature-long = 式が長すぎます。
training-feature-syntax = 式になっていません。
training-feature-constant = 列を使っていません。
training-feature-empty = どの行でも値が求まりません。
training-feature-text = 「{ $name }」は数値ではありません。
training-feature-unknown = 「{ $name }」は入力の列ではありません。
training-feature-not-arithmetic = { $part } は 1 行の中の計算ではありません。

## The outcome

training-score = テスト用の { $rows } 行で、{ $target } を予測するモデル（{ $name }）の { $metric } は { $value }（95% 区間 { $low }〜{ $high }）です。列を使わないベースラインは { $baseline } です。
training-unscored = テスト用の行は目的変数が 1 種類だけのため、{ $metric } を計算できません。行を増やすか、分割方法を変えてください。
training-better = モデルはベースラインより優れています。
training-no-better = モデルはベースラインより優れているとは言えません。差は偶然の可能性があります。
training-unfitted = モデルの学習が足りません。時間切れのときのように、出力の幅が実際の結果の幅よりずっと小さくなっています。{ $way ->
   *[cli] --budget 
    [http] `budget` 
    [page] 学習の秒数
}を増やして学習し直してください。
training-hurried = 大半の候補を学習する前に時間切れになりました。{ $way ->
   *[cli] --budget 
    [http] `budget` 
    [page] 学習の秒数
}を増やして学習し直してください。
training-one-class = モデルの `prediction` はテスト用の行の { $share } で「{ $name }」となり、当て推量とほとんど変わりません。
training-favour-rare = 確率の順に行を並べて使うか、少数のクラスを優先するよう、{ $way ->
   *[cli] --metric f1_macro を付けて
    [http] `metric` を f1_macro にして
    [page] 評価指標を macro F1 にして
}学習し直してください。
training-leans = 特に効いている列は { $names } です。
training-refitted = テスト用の行での評価は一度だけです。保存したモデルは、その後に全 { $rows } 行で学習し直したものです。
training-not-refitted = テスト用の行での評価は一度だけです。時間内に全 { $rows } 行で学習し直すと成績が落ちたため、テストしたモデルをそのまま保存しました。
training-sampled = 時間内に収めるため、候補の比較には学習用の { $rows } 行を抽出して使いました。
training-untried = 時間が足りず、{ $count } 個の候補（{ $names }）は試していません。
training-unshuffled = 時間の都合で、重要度は { $count } 列についてだけ測りました。
training-tilted = F1 を高めるため、`prediction` は少数のクラスを優先します。確率が最大のクラスとは限りません。

## Candidates, whose stored names are a family and its variants

training-with-variant = { $name }（{ $variant }）
training-candidate-baseline = ベースライン
training-candidate-ensemble = アンサンブル
training-candidate-lightgbm = LightGBM
training-candidate-xgboost = XGBoost
training-candidate-linear = 線形モデル
training-candidate-linear-with-splines = スプライン線形モデル
training-candidate-extra-trees = エクストラツリー
training-candidate-random-forest = ランダムフォレスト
training-candidate-histogram-boosting = ヒストグラム勾配ブースティング
training-candidate-neural-network = ニューラルネットワーク
training-candidate-neural-network-with-splines = スプライン付きニューラルネットワーク
training-candidate-kernel = カーネル回帰
training-candidate-kernel-with-splines = スプライン付きカーネル回帰
training-candidate-smooth = 滑らか
training-candidate-random-splits = ランダム分割
training-candidate-light-penalty = 弱い正則化
training-candidate-heavy-penalty = 強い正則化
training-candidate-deep = 深い木
training-candidate-shallow = 浅い木
training-candidate-log-target = 対数
training-candidate-tuned = 調整済み
