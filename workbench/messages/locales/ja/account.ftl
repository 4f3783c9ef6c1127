account-sign-in = サインイン
account-sign-out = サインアウト
account-key = キー
account-key-hint = 管理者から受け取ったシークレットです。このタブを閉じるまで保持します。
account-wrong-key = そのキーは登録されていません。確かめて、もう一度試してください。
account-with-provider = 組織のアカウントでサインイン
account-with-key = キーを使う
account-name = 共有用の ID: { $name }
account-today = 今日
account-month = 今月
account-spent = { $unit ->
    [tokens] { $spent } トークン
   *[cost] 費用 { $spent }
}
account-spent-of = { $unit ->
    [tokens] { $spent } / { $most } トークン
   *[cost] 費用 { $spent } / { $most }
}
account-used-up = 上限に到達
