# The answer
run-yes = はい
run-no = いいえ
run-none = 該当なし
run-more = … ほか { $count } 件{ $way ->
    [page] （全件は表にあります）
   *[other] （全件は `value` にあります）
}
run-files = 作成したファイル: { $names }
run-assumed = 前提: { $text }
run-otherwise = 別の解釈での結果:
run-two-readings = { $ours } 別の解釈: { $theirs }
run-reading-not-taken = 次の解釈は採りませんでした: { $text }
run-other-answer = 別のスクリプトは異なる回答を出しました:
run-declined = このデータではこの質問に答えられません: { $reason }
run-lacking = このデータではこの質問に答えられない可能性があります。{ $names } にあたる列がありません。
run-no-answer = 回答は得られませんでした。{ $reason }

# Reasons
run-script-failed = スクリプトの実行に失敗しました。{ $detail }
run-environment = 実行環境の問題です。スクリプトの実行環境（DSSTAR_SCRIPT_PYTHON）にライブラリをインストールしてください。{ $detail }
run-no-script = モデルの返答に Python のスクリプトがありませんでした。
run-reply-cut-off = モデルの返答がトークン上限で途切れたため、そのスクリプトは実行しませんでした。
run-rejected = 検証役がこの結果を認めませんでした。{ $detail }
run-verdict-unreadable = 検証役の返答を判定できませんでした。
run-round-limit = ラウンド数の上限（{ $rounds }）に達しました。
run-unchecked = effort が fast のとき、内蔵モデルの回答は照合されません。standard を使ってください。
run-unconfirmed = この回答に一致した独立のスクリプトが足りません（{ $total } 本中 { $agreeing } 本）。
run-unsure = スクリプトの結果は一致しましたが、モデルの確信が低く、同じ読み違いをしているおそれがあります。スクリプトを確かめるか、列名や値を挙げて質問してください。
run-dissent = 独立したスクリプトの結果が一致しません。別の結果: { $other }
run-check-call-failed = モデルの呼び出しに失敗したため、回答を照合できませんでした。{ $cause }
run-format-unmet = 回答を指定の形式にできませんでした。{ $cause }
run-time-limit = 制限時間（{ $seconds } 秒）に達したため、実行を止めました。
run-token-budget = トークンの上限（{ $tokens }）に達したため、実行を止めました。{ $way ->
    [http] max_tokens か DSSTAR_MAX_RUN_TOKENS を上げてください。
   *[other] DSSTAR_MAX_RUN_TOKENS を上げてください。
}
run-cost-budget = 費用の上限（{ $cost }）に達したため、実行を止めました。{ $way ->
    [http] max_cost か DSSTAR_MAX_RUN_COST を上げてください。
   *[other] DSSTAR_MAX_RUN_COST を上げてください。
}
run-no-prices = サーバーに単価（DSSTAR_INPUT_PRICE）の設定がないため、費用では制限できません。max_tokens を使ってください。
run-question-too-long = 質問がこのモデルには長すぎます。短くするか、DSSTAR_CONTEXT_TOKENS を上げてください。

# Notes
run-overruled = 異なる結果は採用しませんでした: { $other }
run-replaced = 最初のスクリプトに誤りが見つかりました。回答とスクリプトは、別のスクリプトでも確かめた照合用のものです。
run-judgement = チェックの対象は数値です。それを説明する文章はモデルの判断です。
run-partly-confirmed = 照合用のスクリプトが選んだ数値は一部だけです。両方にある数値は一致し、残りは検証役だけが確認しました。
run-unexplained = モデルの説明は、空であるか計算にない数値を含むため省きました。
run-explanation-failed = モデルの呼び出しに失敗したため、説明はありません。{ $cause }
run-own-script = スクリプトは指定されたものをそのまま実行しました。
run-filter-rewritten = 絞り込み条件を書き直しました。{ $detail }
run-unconfined = サンドボックスが無効（DSSTAR_SANDBOX=off）のため、スクリプトは隔離されずに実行されました。
run-knowledge-cut = 知識が長すぎるため、質問に近い部分だけを使いました。
run-format-unknown = { $file }: 形式が不明で、解析役も内容を説明できませんでした。
