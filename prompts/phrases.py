"""The sentences that fixed code puts in a run, in English and in Japanese."""

PHRASES = {
    "yes": ("Yes", "はい"),
    "no": ("No", "いいえ"),
    "more": ("… and {count} more; `value` holds them all.", "… ほか {count} 件（全件は `value` にあります）"),
    "files": ("Files made: {names}", "作成したファイル: {names}"),
    "declined": ("The data cannot answer this question: {reason}", "このデータではこの質問に答えられません: {reason}"),
    "lacking": (
        "The data may not be able to answer this question: it has no column for {names}.",
        "このデータではこの質問に答えられない可能性があります。{names} にあたる列がありません。",
    ),
    "no answer": ("No answer was found. {reason}", "回答は得られませんでした。{reason}"),
    "error": ("The script failed. {detail}", "スクリプトの実行に失敗しました。{detail}"),
    "environment": (
        "This is a fault of the environment: install the library where scripts run (DSSTAR_SCRIPT_PYTHON). {detail}",
        "実行環境の問題です。スクリプトの実行環境（DSSTAR_SCRIPT_PYTHON）にライブラリをインストールしてください。{detail}",
    ),
    "finding": ("{detail}", "自動チェックの指摘: {detail}"),
    "rejected": ("The verifier did not accept the result. {detail}", "検証役がこの結果を認めませんでした。{detail}"),
    "unreadable": ("The verifier's reply could not be read as Yes or No.", "検証役の返答を判定できませんでした。"),
    "round limit": ("The round limit of {rounds} was reached.", "ラウンド数の上限（{rounds}）に達しました。"),
    "unchecked": (
        "At effort fast nothing confirms the embedded model's answer. Use effort standard.",
        "effort が fast のとき、内蔵モデルの回答は照合されません。standard を使ってください。",
    ),
    "unconfirmed": (
        "Too few independent scripts gave this answer: {agreeing} of {total}.",
        "この回答に一致した独立のスクリプトが足りません（{total} 本中 {agreeing} 本）。",
    ),
    "unsure": (
        "The scripts agree, but the model was unsure of them, and they may share a misreading. "
        "Check the script, or name the columns and values that you mean.",
        "スクリプトの結果は一致しましたが、モデルの確信が低く、同じ読み違いをしているおそれがあります。"
        "スクリプトを確かめるか、列名や値を挙げて質問してください。",
    ),
    "dissent": (
        "Independent scripts disagree. Another gave: {other}",
        "独立したスクリプトの結果が一致しません。別の結果: {other}",
    ),
    "other answer": ("Another script gave a different answer:", "別のスクリプトは異なる回答を出しました:"),
    "overruled": (
        "One script gave another answer, and was overruled: {other}",
        "異なる結果は採用しませんでした: {other}",
    ),
    "format": ("The answer could not be put in the format asked for.", "回答を指定の形式にできませんでした。"),
    "unexplained": (
        "The model's explanation was left out: it was empty or held numbers that were not computed.",
        "モデルの説明は、空であるか計算にない数値を含むため省きました。",
    ),
    "own script": (
        "The script is your own, and was run as it is.",
        "スクリプトは指定されたものをそのまま実行しました。",
    ),
    "claims refused": (
        "Sentences of the model that were left out, because the results do not support them: {count}.",
        "結果に裏付けがないため省いたモデルの文: {count} 件",
    ),
    "doubted": ("These findings are not verified: {numbers}.", "次の分析結果は未検証です: {numbers}"),
    "filter changed": ("A filter was rewritten. {detail}", "絞り込み条件を書き直しました。{detail}"),
    "unconfined": (
        "The sandbox is off (DSSTAR_SANDBOX=off): scripts ran unconfined.",
        "サンドボックスが無効（DSSTAR_SANDBOX=off）のため、スクリプトは隔離されずに実行されました。",
    ),
    "knowledge cut": (
        "The knowledge is too long for the model, so only the parts nearest to the question were used.",
        "知識が長すぎるため、質問に近い部分だけを使いました。",
    ),
}


def say(key: str, japanese: bool, **variables: object) -> str:
    return PHRASES[key][japanese].format(**variables).strip()
