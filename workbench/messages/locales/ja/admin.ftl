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
admin-title = 管理
admin-usage = 使用量と予算
admin-trail = 監査ログ
admin-person = ユーザー
admin-runs = 今月の質問数
admin-month-tokens = 今月のトークン数
admin-month-cost = 今月の費用
admin-nothing-spent = 今月はまだ質問がありません。
admin-budget = 予算
admin-budget-of = { $name } の予算
admin-budget-hint = 空欄の項目はサーバーの設定に従います。0 にすると質問できなくなります。
admin-budget-field = { $name ->
    [daily_tokens] 1 日のトークン数
    [monthly_tokens] 1 か月のトークン数
    [daily_cost] 1 日の費用
   *[monthly_cost] 1 か月の費用
}
admin-no-limit = 上限なし
admin-keep = 保存
admin-time = 日時
admin-deed = 操作
admin-data = データセット
admin-particulars = 詳細
admin-tokens = トークン数
admin-cost = 費用
admin-token = 読み取り専用トークン
admin-member-as = { $kind ->
    [dataset] データセット
    [conversation] 会話
    [board] ボード
   *[analysis] 分析
}を { $member } と共有（{ $role ->
    [editor] 編集者
   *[viewer] 閲覧者
}）
admin-every-action = すべての操作
admin-every-person = 全員を表示
admin-all-data = すべてのデータセットを表示
admin-no-entries = 該当する記録はありません。
admin-action = { $action ->
    [ask] 質問
    [view] 閲覧
    [download] ダウンロード
    [create] 作成
    [delete] 削除
    [share] 共有
    [unshare] 共有の終了
    [publish] 公開
    [unpublish] 公開の終了
    [make-token] トークンの発行
    [revoke-token] トークンの失効
    [sign-in] サインイン
    [set-budget] 予算の設定
    [shut-out] アクセスの停止
   *[change] 変更
}
