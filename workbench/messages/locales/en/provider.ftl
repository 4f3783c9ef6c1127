# Settings
provider-both-set = Both AZURE_OPENAI_MODEL and OPENAI_MODEL are set. Unset the one that should get no data.
provider-no-endpoint = AZURE_OPENAI_MODEL is set without AZURE_OPENAI_ENDPOINT. Set it to your resource's URL.
provider-no-key = OPENAI_MODEL is set, but not OPENAI_API_KEY. Set it, or OPENAI_BASE_URL for a server.
provider-bad-address = { $setting } is not a web address. Set it to one that starts with https:// or http://.
provider-bad-key = { $setting } holds a space or a character that no key has. Copy the key again.
provider-not-signed-in = No Azure identity is signed in. Run `az login`, assign a managed identity, or set AZURE_OPENAI_API_KEY.
provider-unreachable = { $host } cannot be reached ({ $reason }). Check { $setting } and the network.
provider-refused-key = The provider refused access to { $model } ({ $said }). Check { $setting }, and the resource's network rules.
provider-refused-identity = The provider refused access to { $model } ({ $said }). Give the signed-in identity the role Cognitive Services OpenAI User, or set AZURE_OPENAI_API_KEY.
provider-only-responses = { $model } does not take this kind of call ({ $said }). If it is offered only through the Responses API, set DSSTAR_MODEL_API=responses.
provider-no-model = The provider has no model or deployment { $model } ({ $said }). Check { $settings }.
provider-no-credit = The account of { $setting } has no credit left ({ $said }). Check its billing.

# Calls
provider-timeout = The model gave no reply in { $seconds } seconds. Try again, or raise DSSTAR_MODEL_TIMEOUT.
provider-no-completion = The reply from { $host } is not a chat completion. Try again, or check { $setting }.
provider-connection-broke = The connection to { $host } broke before the model had replied. Try again.
provider-filtered = The provider's content filter blocked the request or its reply. Reword the question, or relax the filter.
provider-refusal = The model refused to answer ({ $said }). Reword the question.
provider-empty-reply = The model's reply was empty. Try again, or use another model.
provider-overflow = The prompt exceeds the model's context ({ $said }). Lower DSSTAR_CONTEXT_TOKENS.
provider-prompt-cut = The server cut the prompt to { $tokens } tokens, so the model did not see all of it. Raise the server's context (Ollama: OLLAMA_CONTEXT_LENGTH), or set DSSTAR_CONTEXT_TOKENS to it.
provider-rate-limit = The provider's rate limit did not lift in time ({ $said }). Wait, or raise the quota.
provider-kept-failing = The provider kept failing ({ $said }). Try again later.
provider-rejected = The provider rejected the request ({ $said }). Check that { $setting } is a chat model.
