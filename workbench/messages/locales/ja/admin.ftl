admin-only = この操作ができるのは管理者だけです。管理者は、運用担当者が DSSTAR_ADMINS で指定します。
admin-no-prices = 費用の予算には単価が必要です。DSSTAR_INPUT_PRICE と DSSTAR_OUTPUT_PRICE を設定するか、予算をトークン数で指定してください。
admin-days-reversed = `since` が `until` より後になっています。`since` に早いほうの日付を指定してください。
admin-over-budget = { $period ->
    [day] 本日
   *[month] 今月
}の予算（{ $unit ->
    [tokens] { $most } トークン
   *[cost] 費用 { $most }
}）を使い切りました。{ $when } に更新されます。それまでに必要な場合は、管理者に引き上げを依頼してください。保存済みの分析とボードは引き続き使えます。
