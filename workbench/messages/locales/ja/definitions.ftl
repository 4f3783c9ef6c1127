definitions-used = 使用した定義: { $text }
definitions-used-more = ほかに { $count } 件の定義を使いました。
definitions-example = 次の質問の承認済み分析を例として使いました: { $text }
definitions-some = データセットの定義 { $count } 件のうち、質問に近い { $told } 件だけをモデルに渡しました。
definitions-unheeded = 質問に関係しうる定義 { $count } 件がモデルのコンテキストに入りませんでした。定義を短くするか、コンテキストの大きいモデルを使ってください。
definitions-replayed = 承認済みの分析と同じ質問のため、モデルを使わずにその分析を再実行しました。
definitions-approval-outdated = この質問の分析は承認後に定義が変わったため、あらためて回答しました。編集者は再承認できます。
definitions-approved-unfit = この質問の承認済み分析は今のデータに合わないため、あらためて回答しました。{ $cause }
definitions-not-yaml = { $line ->
    [0] 定義が UTF-8 の YAML ではありません。ファイルを UTF-8 で保存してください。
   *[other] 定義の { $line } 行目付近が正しい YAML ではありません。各項目はハイフンで始め、同じフィールドは 1 回だけ書き、コロンを含む文は引用符で囲んでください。
}
definitions-something-else = 定義のファイルではありません。`version: 1` と、`definitions` というリストが必要です。
definitions-newer = この定義は新しい dsstar で書かれています。この dsstar が読めるのはバージョン { $known } です。更新してください。
definitions-wrong = 定義に誤りがあります: { $problems }。
definitions-twice = 同じものについての定義が 2 つあります: { $text }。1 つにしてください。
definitions-too-many = 1 つのデータセットに登録できる定義は { $most } 件までです。先にいくつか削除してください。
definitions-too-long = 定義が { $most } 文字を超えています。長い文章はファイルの 1 つとして渡してください。
definitions-exists = 既に定義されています（定義 { $id }）: { $text } そちらを変更してください。
definitions-missing = このデータセットにその定義はありません。削除された可能性があります。履歴を確認してください。
definitions-run-alone = 実行はそのまま承認します。実行か、文章の定義のどちらか一方を指定してください。
definitions-other-data = その実行はこのデータセットのものではありません。このデータセットで質問し、その回答を承認してください。
definitions-large-file = 定義のファイルは { $most } MB までです。長い文章はデータのファイルとして渡してください。
