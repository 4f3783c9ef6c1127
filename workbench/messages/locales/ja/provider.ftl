# Settings
provider-both-set = AZURE_OPENAI_MODEL と OPENAI_MODEL の両方が設定されています。データを送らないほうの設定を外してください。
provider-no-endpoint = AZURE_OPENAI_MODEL がありますが、AZURE_OPENAI_ENDPOINT がありません。リソースの URL を設定してください。
provider-no-key = OPENAI_MODEL がありますが、OPENAI_API_KEY がありません。キーを設定するか、互換サーバーなら OPENAI_BASE_URL を設定してください。
provider-bad-address = { $setting } が Web のアドレスではありません。https:// か http:// で始まる値にしてください。
provider-bad-key = { $setting } に空白など、キーにはない文字が含まれています。キーをコピーし直してください。
provider-not-signed-in = Azure にサインインしていません。`az login` を実行するか、マネージド ID を割り当てるか、AZURE_OPENAI_API_KEY を設定してください。
provider-unreachable = { $host } に接続できません（{ $reason }）。{ $setting } とネットワークを確認してください。
provider-refused-key = { $model } へのアクセスを拒否されました（{ $said }）。{ $setting } と、リソースのネットワーク規則を確認してください。
provider-refused-identity = { $model } へのアクセスを拒否されました（{ $said }）。サインイン中の ID にロール Cognitive Services OpenAI User を付けるか、AZURE_OPENAI_API_KEY を設定してください。
provider-only-responses = { $model } はこの呼び出し方を受け付けません（{ $said }）。Responses API 専用のモデルなら DSSTAR_MODEL_API=responses を設定してください。
provider-no-model = モデルまたはデプロイ { $model } が見つかりません（{ $said }）。{ $settings } を確認してください。
provider-no-credit = { $setting } のアカウントに残高がありません（{ $said }）。請求の設定を確認してください。

# Calls
provider-timeout = モデルから { $seconds } 秒以内に返答がありませんでした。やり直すか、DSSTAR_MODEL_TIMEOUT を上げてください。
provider-no-completion = { $host } の応答がチャットの返答ではありません。やり直すか、{ $setting } を確認してください。
provider-connection-broke = モデルが返答する前に { $host } との接続が切れました。やり直してください。
provider-filtered = プロバイダーのコンテンツフィルターが要求か返答を止めました。質問の表現を変えるか、フィルターを緩めてください。
provider-refusal = モデルが回答を拒否しました（{ $said }）。質問の表現を変えてください。
provider-empty-reply = モデルの返答が空でした。やり直すか、別のモデルを使ってください。
provider-overflow = プロンプトがモデルのコンテキストを超えています（{ $said }）。DSSTAR_CONTEXT_TOKENS を下げてください。
provider-prompt-cut = サーバーがプロンプトを { $tokens } トークンに切り詰めたため、モデルは全体を見ていません。サーバーのコンテキスト長（Ollama では OLLAMA_CONTEXT_LENGTH）を上げるか、DSSTAR_CONTEXT_TOKENS をその長さにしてください。
provider-rate-limit = プロバイダーのレート制限が時間内に解除されませんでした（{ $said }）。しばらく待つか、クォータを上げてください。
provider-kept-failing = プロバイダーで障害が続いています（{ $said }）。あとでやり直してください。
provider-rejected = プロバイダーが要求を受け付けませんでした（{ $said }）。{ $setting } がチャットモデルであることを確認してください。
