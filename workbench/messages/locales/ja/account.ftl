account-sign-in = サインイン
account-sign-out = サインアウト
account-key = キー
account-key-hint = 管理者から受け取ったシークレットです。このタブを閉じるまで保持します。
account-wrong-key = そのキーは登録されていません。確かめて、もう一度試してください。
