# The answer
run-yes = Yes
run-no = No
run-none = None
run-more = … and { $count } more; { $way ->
    [page] the table has them all.
   *[other] `value` holds them all.
}
run-files = Files made: { $names }
run-assumed = Assumed: { $text }
run-otherwise = Under the other reading:
run-two-readings = { $ours } The other reading: { $theirs }
run-reading-not-taken = This reading was not taken: { $text }
run-other-answer = Another script gave a different answer:
run-declined = The data cannot answer this question: { $reason }
run-lacking = The data may not be able to answer this question: it has no column for { $names }.
run-no-answer = No answer was found. { $reason }

# Reasons
run-script-failed = The script failed. { $detail }
run-environment = This is a fault of the environment: install the library where scripts run (DSSTAR_SCRIPT_PYTHON). { $detail }
run-no-script = The model's reply held no Python script.
run-reply-cut-off = The model's reply was cut off at its token limit, so its script was not run. Write a shorter one.
run-rejected = The verifier did not accept the result. { $detail }
run-verdict-unreadable = The verifier's reply could not be read as Yes or No.
run-round-limit = The round limit of { $rounds } was reached.
run-unchecked = At effort fast nothing confirms the embedded model's answer. Use effort standard.
run-unconfirmed = Too few independent scripts gave this answer: { $agreeing } of { $total }.
run-unsure = The scripts agree, but the model was unsure of them, and they may share a misreading. Check the script, or name the columns and values that you mean.
run-dissent = Independent scripts disagree. Another gave: { $other }
run-check-call-failed = The answer could not be checked, because a call of the model failed. { $cause }
run-format-unmet = The answer could not be put in the format asked for. { $cause }
run-time-limit = The run was stopped at its time limit of { $seconds } seconds.
run-token-budget = The run was stopped at its budget of { $tokens } tokens. Raise { $way ->
    [http] max_tokens or DSSTAR_MAX_RUN_TOKENS.
   *[other] DSSTAR_MAX_RUN_TOKENS.
}
run-cost-budget = The run was stopped at its cost budget of { $cost }. Raise { $way ->
    [http] max_cost or DSSTAR_MAX_RUN_COST.
   *[other] DSSTAR_MAX_RUN_COST.
}
run-no-prices = The server has no prices (DSSTAR_INPUT_PRICE), so it cannot bound cost. Use max_tokens.
run-question-too-long = The question is too long for the model. Shorten it, or raise DSSTAR_CONTEXT_TOKENS.

# Notes
run-overruled = One script gave another answer, and was overruled: { $other }
run-replaced = The first script was shown to be wrong. The answer and the script are those of a check, which another confirmed.
run-judgement = The checks cover the figures. The words that explain them are the model's judgement.
run-partly-confirmed = The independent script chose fewer figures. It confirms those that both give; the rest were checked by the verifier alone.
run-unexplained = The model's explanation was left out: it was empty or held numbers that were not computed.
run-explanation-failed = There is no explanation, because a call of the model failed. { $cause }
run-own-script = The script is your own, and was run as it is.
run-filter-rewritten = A filter was rewritten. { $detail }
run-unconfined = The sandbox is off (DSSTAR_SANDBOX=off): scripts ran unconfined.
run-knowledge-cut = The knowledge is too long for the model, so only the parts nearest to the question were used.
run-format-unknown = { $file }: its format is unknown, and the analyzer could not describe it.
