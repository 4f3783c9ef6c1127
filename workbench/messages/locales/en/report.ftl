## Its pages

report-summary = Summary
report-findings = Findings
report-notes = Notes
report-status-verified = Verified
report-status-unverified = Not verified
report-status-failed = No answer
report-script = The script
report-run = The whole run
report-cut = { $shown } of { $total } rows are shown: the first, with the highest and the lowest. The run has them all.
report-assumed-otherwise = Assumed: { $text } (Under the other reading: { $otherwise })

## Sentences by fixed code

report-ends = Highest: { $highest } ({ $most }). Lowest: { $lowest } ({ $least }).
report-see-table = See the table.

## Its notes and reasons

report-unanswered = None of the report's questions could be answered. { $reason }
report-doubted = These findings are not verified: { $numbers }.
report-refused = Sentences of the model that were left out, because the results do not support them: { $count }.
report-no-writer = Fixed code wrote the summary: the embedded model cannot check its own sentences.
report-writer-failed = The writer gave no usable reply, so the summary may lack what it would have said. Run the report again.
report-check-failed = The check of the writer's sentences failed, so those that it did not approve were left out. Run the report again.
report-none-stands = The results support none of the writer's sentences, so fixed code wrote the summary. Run the report again.
