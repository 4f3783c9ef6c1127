request-follow-up = 追加の指示:
request-empty-question = 質問が空です。ファイルについて知りたいことを書いてください。
request-empty-script = スクリプトが空です。`result` を設定するスクリプトを書くか、指定しないでください。
request-part = { $part ->
   *[question] 質問
    [script] スクリプト
    [column] 列名
    [format] 回答形式
    [knowledge] 用語やルール
}
request-too-long = { $part }が { $most } 文字を超えています。長い文章はファイルの 1 つとして渡してください。
request-not-text = { $part }が正しいテキストではありません。NUL 文字を含まない UTF-8 で送ってください。
request-other-version = データセットの版 { $version } で実行しました。元の実行は版 { $before } でした。
request-no-answer = その実行には、続けて質問できる回答がありません。終わるのを待つか、質問の全文を書いてください。
request-training-not-stored = そのモデルは以前のリリースで学習したもので、設定が保存されていません。モデルを作成し直してください。
request-no-model = このモデルはありません。学習が未完了か、失敗したか、中止されたか、目的から時系列予測が作られました。終わるのを待つか、もう一度学習してください。
