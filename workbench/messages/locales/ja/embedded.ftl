embedded-not-installed = 内蔵モデルがインストールされていません。dsstar[local] としてインストールするか、AZURE_OPENAI_MODEL か OPENAI_MODEL でホスト型のモデルを指定してください。
embedded-no-file = モデルのファイル { $file } がありません。DSSTAR_EMBEDDED_MODEL に GGUF のファイルかリポジトリを指定してください。
embedded-no-repository = Hugging Face に { $model } がないか、ログインが必要です。DSSTAR_EMBEDDED_MODEL を確認するか、HF_TOKEN を設定してください。
embedded-not-downloaded = { $model } をダウンロードできませんでした（{ $cause }）。ネットワークに接続してやり直すか、DSSTAR_EMBEDDED_MODEL に GGUF ファイルを指定してください。
embedded-not-stored = { $model } を { $folder } に保存できませんでした（{ $cause }）。{ $full ->
    [yes] ディスクの空きを増やす
   *[no] フォルダーを確認する
}か、HF_HOME に別のフォルダーを指定してください。
embedded-choose-file = DSSTAR_EMBEDDED_MODEL に { $model }:ファイル名 を指定してください。候補: { $files }
embedded-no-weights = { $model } には safetensors も、分割されていない GGUF ファイルもありません。DSSTAR_EMBEDDED_MODEL を確認してください。
embedded-other-architecture = 変換できるのは { $known } のモデルだけで、{ $found } は変換できません。DSSTAR_EMBEDDED_MODEL に GGUF のファイルかリポジトリを指定してください。
embedded-has-part = { $part } を持つモデルは変換できません。DSSTAR_EMBEDDED_MODEL に GGUF のファイルかリポジトリを指定してください。
embedded-lacks-part = { $part } がないため、モデルを変換できません。DSSTAR_EMBEDDED_MODEL に GGUF のファイルかリポジトリを指定してください。
embedded-other-tokenizer = このモデルのトークナイザーは変換できません。DSSTAR_EMBEDDED_MODEL に GGUF のファイルかリポジトリを指定してください。
embedded-no-template = モデルにチャットテンプレートがありません。DSSTAR_EMBEDDED_MODEL に指示調整済みのモデルを指定してください。
embedded-template-unreadable = モデルのチャットテンプレートを読めません（{ $cause }）。DSSTAR_EMBEDDED_MODEL に別のモデルを指定してください。
embedded-template-refused = モデルのチャットテンプレートがメッセージを受け付けませんでした（{ $cause }）。DSSTAR_EMBEDDED_MODEL に別のモデルを指定してください。
embedded-unloadable = llama.cpp が { $file } を読み込めません。壊れているか、GGUF でないか、未対応の構造です。削除してダウンロードし直すか、DSSTAR_EMBEDDED_MODEL に別のモデルを指定してください。
embedded-unfit = { $file } はチャットテンプレートがないか、キャッシュを共有できない再帰型のモデルです。DSSTAR_EMBEDDED_MODEL に指示調整済みの Transformer を指定してください。
embedded-no-memory = { $tokens } トークン分のメモリがありません。DSSTAR_CONTEXT_TOKENS を下げてください。
embedded-prompt-too-long = プロンプトが { $tokens } トークンあり、内蔵モデルのコンテキスト（{ $context }）を超えています。ファイルや知識を減らすか、DSSTAR_CONTEXT_TOKENS を上げてください。
embedded-failed = 内蔵モデルの実行に失敗しました（llama.cpp のステータス { $status }）。空きメモリを確認してください。
embedded-timeout = 内蔵モデルが { $seconds } 秒以内に返答を書き終えませんでした。DSSTAR_MODEL_TIMEOUT を上げてください。
embedded-closed = 内蔵モデルは返答する前に終了しました。
