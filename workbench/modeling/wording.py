"""The sentences of a training, in English and in Japanese. Fixed code fills in every number."""

import math

PHRASES = {
    # The plan
    "plan target": ("Target: {target}. {reason}", "目的変数: {target}。{reason}"),
    "plan task": ("Task: {task}. {reason}", "タスク: {task}。{reason}"),
    "plan metric": ("Metric: {metric}. {reason}", "評価指標: {metric}。{reason}"),
    "plan split": (
        "Split: {split}; {test_rows:,} of {rows:,} rows are sealed for the test, and the rest make {folds} folds. "
        "{reason}",
        "分割: {split}。{rows:,} 行のうち {test_rows:,} 行をテスト用に封じ、残りを {folds} 分割します。{reason}",
    ),
    "task binary": ("two classes", "2 クラス分類"),
    "task multiclass": ("several classes", "多クラス分類"),
    "task regression": ("regression", "回帰"),
    "split random": ("random", "無作為"),
    "split stratified": ("stratified", "層化"),
    "split time": ("by time ({by})", "時間順（{by}）"),
    "split group": ("by group ({by})", "グループ単位（{by}）"),
    # Its reasons
    "chosen": ("You chose it.", "指定されたものです。"),
    "named": ("The goal names this column.", "目的の文がこの列を挙げています。"),
    "inferred": ("The language model took it from the goal.", "言語モデルが目的の文から選びました。"),
    "by metric": ("It follows from the metric that you chose.", "指定された評価指標から決まります。"),
    "labels": ("The target holds labels.", "目的変数はラベルです。"),
    "codes": ("The target has only {count} different whole numbers.", "目的変数は {count} 種類の整数だけです。"),
    "quantity": ("The target is a quantity.", "目的変数は数量です。"),
    "rmse": (
        "It is in the target's units, and counts large errors most.",
        "目的変数と同じ単位で、大きな誤差を重く見ます。",
    ),
    "even": (
        "The classes are even enough: the rarest has {share:.1%} of the rows.",
        "クラスの偏りは小さく、最少のクラスは {share:.1%} です。",
    ),
    "uneven": (
        "The rarest class has only {share:.1%} of the rows, and this metric does not overlook it.",
        "最少のクラスは {share:.1%} しかなく、この指標はそれを見落としません。",
    ),
    "random": (
        "Nothing was found that orders or groups the rows.",
        "行の順序やまとまりを示す列は見つかりませんでした。",
    ),
    "stratified": ("Each part gets the same share of each class.", "どの部分にも各クラスが同じ割合で入ります。"),
    "time": (
        "{name!r} orders the rows, so the model is tested on later rows than it learns from.",
        "{name!r} が行の順序を示すため、学習した行より後の行でテストします。",
    ),
    "group": (
        "Rows repeat for each {name!r}, so the model is tested on ones that it has not seen.",
        "{name!r} ごとに行が繰り返すため、学習に出てこないものでテストします。",
    ),
    # Rows and columns that were left out
    "no target": (
        "{count:,} rows were dropped: they have no usable target.",
        "目的変数が使えない {count:,} 行を除きました。",
    ),
    "no time value": (
        "{count:,} rows were dropped: they have no {name!r}.",
        "{name!r} のない {count:,} 行を除きました。",
    ),
    "twins": (
        "{count:,} rows were dropped: each repeats another, and a test on it would flatter the model.",
        "ほかの行と重複する {count:,} 行を除きました。テストに入ると成績が過大になるためです。",
    ),
    "rare classes": (
        "These classes have under {least} rows, too few to learn and test, and were dropped: {names}",
        "次のクラスは {least} 行未満で、学習とテストに足りないため除きました: {names}",
    ),
    "user": ("You left it out.", "指定により除きました。"),
    "type": ("It is empty, or holds lists, objects or bytes.", "空であるか、リスト・オブジェクト・バイナリの列です。"),
    "constant": ("It has one value in all training rows.", "学習用のすべての行で同じ値です。"),
    "id": ("It is an ID: nearly every row has its own value.", "ID です。ほぼすべての行で値が異なります。"),
    "text": ("It is free text.", "自由記述の列です。"),
    "group column": (
        "It names the groups, and new ones are to be predicted.",
        "グループを表す列で、予測の対象は新しいグループです。",
    ),
    "leak": (
        "It leaks the target: alone it explains {share:.1%} of it.",
        "リークです。この列だけで目的変数の {share:.1%} を説明できます。",
    ),
    "formula": ("It leaks the target: {formula}.", "リークです: {formula}"),
    "suspect": (
        "{name!r} alone explains {share:.0%} of the target. If it is not known when you predict, leave it out.",
        "{name!r} だけで目的変数の {share:.0%} を説明できます。予測の時点で分からない値なら除いてください。",
    ),
    "left out": ("{name!r} was left out. {detail}", "{name!r} を除きました。{detail}"),
    # Features
    "gained": ("Cross-validation gained.", "交差検証で改善しました。"),
    "no gain": ("Cross-validation did not gain.", "交差検証で改善しませんでした。"),
    "no time": ("The budget left no time to try it.", "試す時間がありませんでした。"),
    "unusable": ("It cannot be used. {detail}", "使えません。{detail}"),
    # The outcome
    "score": (
        "On {rows:,} test rows, the model ({name}) predicts {target} with {metric} {value} (95% interval {low} to "
        "{high}). The baseline, which uses no column, scores {baseline}.",
        "テスト用の {rows:,} 行で、{target} を予測するモデル（{name}）の {metric} は {value}"
        "（95% 区間 {low}〜{high}）です。列を使わないベースラインは {baseline} です。",
    ),
    "unscored": (
        "The test rows do not define {metric}: they hold one value of the target. Give more rows, or another split.",
        "テスト用の行は目的変数が 1 種類だけのため、{metric} を計算できません。"
        "行を増やすか、分割方法を変えてください。",
    ),
    "better": ("The model is better than the baseline.", "モデルはベースラインより優れています。"),
    "no better": (
        "The model is no better than the baseline: any difference could be chance.",
        "モデルはベースラインより優れているとは言えません。差は偶然の可能性があります。",
    ),
    "leans": ("It leans most on {names}.", "特に効いている列は {names} です。"),
    "refitted": (
        "The test rows were scored once. The saved model was then refitted on all {rows:,} rows.",
        "テスト用の行での評価は一度だけです。保存したモデルは、その後に全 {rows:,} 行で学習し直したものです。",
    ),
    "sampled": (
        "To keep to the budget, candidates were compared on a sample of {rows:,} training rows.",
        "時間内に収めるため、候補の比較には学習用の {rows:,} 行を抽出して使いました。",
    ),
    "untried": ("The budget left no time for: {names}.", "時間が足りず試していない候補: {names}"),
    "unshuffled": (
        "The budget allowed the importance of only {count} columns to be measured.",
        "時間の都合で、重要度は {count} 列についてだけ測りました。",
    ),
    "tilted": (
        "For the sake of F1, `prediction` favours rare classes, so it is not always the likeliest class.",
        "F1 を高めるため、`prediction` は少数のクラスを優先します。確率が最大のクラスとは限りません。",
    ),
    # Predictions
    "unseen": (
        "{name!r} has values that were unseen or rare in training, in {count:,} rows: {examples}",
        "{name!r} の {count:,} 行に、学習時になかった（またはまれな）値があります: {examples}",
    ),
    "outside": (
        "{name!r} is outside the range of training in {count:,} rows.",
        "{name!r} の {count:,} 行が学習時の範囲の外にあります。",
    ),
    "all empty": ("{name!r} is empty in every row.", "{name!r} はすべての行で空です。"),
    "drift": (
        "{name!r} has drifted from training: its population stability index is {index:.2f}.",
        "{name!r} の分布が学習時から変化しています（PSI {index:.2f}）。",
    ),
}
METRICS = {
    "roc_auc": "ROC-AUC",
    "pr_auc": "PR-AUC",
    "log_loss": "log loss",
    "f1_macro": "macro F1",
    "f1_weighted": "weighted F1",
    "accuracy": "accuracy",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
}

_IN_JAPANESE = {
    "baseline": "ベースライン",
    "ensemble": "アンサンブル",
    "linear": "線形モデル",
    " with splines": "（スプライン）",
    "extra trees": "エクストラツリー",
    "random forest": "ランダムフォレスト",
    "histogram boosting": "ヒストグラム勾配ブースティング",
    "neural network": "ニューラルネットワーク",
    "kernel": "カーネル回帰",
    ", smooth": "（滑らか）",
    ", random splits": "（ランダム分割）",
    ", light penalty": "（弱い正則化）",
    ", heavy penalty": "（強い正則化）",
    ", deep": "（深い木）",
    ", shallow": "（浅い木）",
    ", log target": "（対数）",
    ", tuned": "（調整済み）",
}


def candidate_name(name: str, japanese: bool) -> str:
    for english, translated in _IN_JAPANESE.items() if japanese else []:
        name = name.replace(english, translated)
    return name


def say(key: str, japanese: bool, /, **variables: object) -> str:
    return PHRASES[key][japanese].format(**variables)


def figure(number: float | None, beside: float | None = None) -> str:
    """A score with as many digits as mean something; or with as many decimals as the score `beside` it."""
    if number is None:
        return "—"
    size = abs(beside or number) or 1
    decimals = 3 if 0.01 <= size < 10 else max(0, 3 - math.floor(math.log10(size)))
    return f"{number:z,.{decimals}f}"
