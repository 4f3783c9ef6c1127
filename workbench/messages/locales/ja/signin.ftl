signin-needed = サインインしていません。{ $way ->
   *[http] プロバイダーのトークンかキーを `Authorization: Bearer …` で送ってください。
    [page] もう一度サインインしてください。
    [cli] DSSTAR_API_KEY に、プロバイダーのトークンかキーを設定してください。
}
signin-expired = トークンの有効期限が切れています。プロバイダーから取得し直してください。
signin-not-signed = トークンの形式が正しくないか、このサーバーのプロバイダーによる署名がありません。DSSTAR_OIDC_ISSUER のプロバイダーから取得してください。
signin-wrong-claim = トークンの `{ $claim }` がないか、正しくありません。{ $claim ->
    [aud] 別のアプリケーション用のトークンです。DSSTAR_OIDC_AUDIENCE を対象とするトークンを取得してください。
    [iss] DSSTAR_OIDC_ISSUER とは別のプロバイダーまたはテナントのトークンです。
   *[other] 取得し直したうえで、サーバーの時刻も確認してください。
}
signin-foreign-page = セッションの Cookie で変更を行うには、X-DSStar-Way ヘッダーが必要です。プログラムからはベアラートークンを送ってください。
signin-begin-again = サインインが時間切れになったか、別のウィンドウで開始されました。Cookie を許可して、もう一度サインインしてください。
signin-refused = プロバイダーがサインインを拒否しました（{ $cause }）。{ $cause ->
    [access_denied] もう一度試すか、このアプリケーションの利用権限を運用担当者に依頼してください。
    [invalid_client] 運用担当者は DSSTAR_OIDC_CLIENT_ID と DSSTAR_OIDC_CLIENT_SECRET（有効期限も）を確認してください。
   *[other] もう一度試してください。続く場合は、運用担当者がアプリケーションの登録内容を確認してください。
}
signin-off = このサーバーにはサインインが設定されていません。キーを使うか、DSSTAR_OIDC_ISSUER と DSSTAR_OIDC_AUDIENCE を設定してください。
signin-provider-away = サインインのプロバイダー（{ $url }）から有効な応答がありません（{ $cause }）。もう一度試してください。続く場合は、DSSTAR_OIDC_ISSUER とサーバーのネットワークを確認してください。
signin-other-issuer = DSSTAR_OIDC_ISSUER が、プロバイダーの名乗る発行者と一致しません。{ $issuer } に設定してください。
signin-wrong-issuer = DSSTAR_OIDC_ISSUER には、https://login.microsoftonline.com/TENANT_ID/v2.0 のようなプロバイダーの https アドレスを設定してください。http を使えるのはループバックだけです。
signin-any-tenant = この DSSTAR_OIDC_ISSUER では、Microsoft アカウントを持つ誰でもサインインできてしまいます。https://login.microsoftonline.com/TENANT_ID/v2.0 の形でテナントを指定してください。
signin-no-audience = DSSTAR_OIDC_ISSUER には DSSTAR_OIDC_AUDIENCE も必要です。ないと、どのアプリケーションのトークンでも通ってしまいます。このアプリケーションのクライアント ID を設定してください。
signin-groups-left-out = 所属するグループが多すぎてプロバイダーから通知されないため、グループ宛ての共有は届きません。このアプリケーションに割り当てたグループだけを送る設定にするよう、運用担当者に依頼してください。
