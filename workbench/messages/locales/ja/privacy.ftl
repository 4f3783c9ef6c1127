privacy-unknown-column = 隠すよう指定された列 { $marks } が見つからないため、モデルには何も送っていません。データの列: { $columns }。{ $way ->
   *[cli] --hide-column の指定を直してください。
    [http] リクエストまたはデータセットの `hide_columns` を直してください。
    [page] データセットの隠す列の指定を直してください。
}
privacy-not-looked-up = 質問に含まれる値を { $table } の非表示の列から探せなかったため、モデルには何も送っていません。{ $cause }
