embedded-not-installed = The embedded model is not installed. Install dsstar with its extra, as dsstar[local], or name a hosted model in AZURE_OPENAI_MODEL or OPENAI_MODEL.
embedded-no-file = There is no model file { $file }. Set DSSTAR_EMBEDDED_MODEL to a GGUF file or repository.
embedded-no-repository = Hugging Face has no model { $model }, or it needs a login. Check DSSTAR_EMBEDDED_MODEL, or set HF_TOKEN.
embedded-not-downloaded = The model { $model } could not be downloaded ({ $cause }). Connect to the network and try again, or set DSSTAR_EMBEDDED_MODEL to a GGUF file.
embedded-not-stored = The model { $model } could not be stored under { $folder } ({ $cause }). { $full ->
    [yes] Free some disk space
   *[no] Check that folder
}, or set HF_HOME to another folder.
embedded-choose-file = Set DSSTAR_EMBEDDED_MODEL to { $model }:FILE, with one of { $files }.
embedded-no-weights = { $model } has neither safetensors nor a whole GGUF file. Check DSSTAR_EMBEDDED_MODEL.
embedded-other-architecture = Only { $known } models can be converted, not { $found }. Set DSSTAR_EMBEDDED_MODEL to a GGUF file or repository.
embedded-has-part = A model with { $part } cannot be converted. Set DSSTAR_EMBEDDED_MODEL to a GGUF file or repository.
embedded-lacks-part = The model has no { $part }, so it cannot be converted. Set DSSTAR_EMBEDDED_MODEL to a GGUF file or repository.
embedded-other-tokenizer = The model's tokenizer cannot be converted. Set DSSTAR_EMBEDDED_MODEL to a GGUF file or repository.
embedded-no-template = The model has no chat template. Set DSSTAR_EMBEDDED_MODEL to an instruction-tuned model.
embedded-template-unreadable = The model's chat template cannot be read ({ $cause }). Set DSSTAR_EMBEDDED_MODEL to another model.
embedded-template-refused = The model's chat template refused the messages ({ $cause }). Set DSSTAR_EMBEDDED_MODEL to another model.
embedded-unloadable = llama.cpp cannot load { $file }: it is damaged, not a GGUF file, or of an unsupported architecture. Delete it to have it downloaded again, or set DSSTAR_EMBEDDED_MODEL to another model.
embedded-unfit = { $file } has no chat template, or is a recurrent model, whose cache cannot be shared. Set DSSTAR_EMBEDDED_MODEL to an instruction-tuned transformer.
embedded-no-memory = There is no memory for { $tokens } tokens. Lower DSSTAR_CONTEXT_TOKENS.
embedded-prompt-too-long = The prompt has { $tokens } tokens, but the embedded model's context holds { $context }. Give fewer files or less knowledge, or raise DSSTAR_CONTEXT_TOKENS.
embedded-failed = The embedded model failed (llama.cpp status { $status }). Check the free memory.
embedded-timeout = The embedded model gave no whole reply in { $seconds } seconds. Raise DSSTAR_MODEL_TIMEOUT.
embedded-closed = The embedded model was closed before it replied.
