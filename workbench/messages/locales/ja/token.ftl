token-title = 外部で使う
token-about = トークンを持つ人は、{ $kind ->
    [boards] このボードのすべてのタイル
   *[analyses] このタイル
}とそのスクリプトを、任意の条件で閲覧できます。ほかのことはできません。
token-name = 使う場所
token-example = 例: 社内ポータル
token-lasts = 有効期間
token-days = { $days } 日間
token-until-revoked = 無効にするまで
token-make = トークンを作成
token-once = 今すぐコピーしてください。表示されるのはこの 1 回だけです。
token-token = トークン
token-frame = Web ページへの埋め込み
token-csv = Excel、Power BI、Grafana 用の CSV（トークンをパスワードに指定）
token-copy = コピー
token-copied = コピーしました
token-made = { $date } に作成
token-expires = { $date } まで
token-revoke = 無効にする
token-none = トークンはありません。
