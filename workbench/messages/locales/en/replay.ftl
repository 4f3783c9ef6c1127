replay-stood-in = { $real } stood in for { $saved }.
replay-was-unverified = The analysis was not verified when it was saved.
replay-not-formatted = The answer is not in the saved format: only a model can put it so.
replay-no-facts = This analysis was saved without facts about its data, so repeated, missing or re-spelt rows are not looked for. Ask the question again and save that, to have them checked.
replay-not-a-condition = The expectation '{ $expression }' is not a Python condition. Write one like 'value > 0'.
replay-expectation-false = The expectation { $expression } is false. The value is { $value }.
replay-expectation-raised = The expectation { $expression } raised { $error }. The value is { $value }.
replay-summary-status = Status: { $status }
replay-summary-more = … and { $count } more rows.
replay-summary-answer = Answer: { $text }
replay-summary-check = Check
replay-summary-outcome = Outcome
replay-summary-passed = passed
replay-summary-failed = FAILED
replay-summary-reason = Reason: { $text }
replay-summary-note = Note: { $text }
replay-no-dataset = { $way ->
   *[other] This analysis has no data set to replay on. Name one as `dataset`, here or with PATCH, or send files.
    [page] This analysis has no data set to replay on. Ask the question about a data set, and save that.
}
replay-result-gone = That result is no longer kept. Replay the analysis again.
replay-summary-analysis = Analysis
replay-summary-changes = Changes
replay-summary-change = Changed: { $text }
replay-summary-tally = { $verified } verified, { $unverified } unverified, { $failed } failed
