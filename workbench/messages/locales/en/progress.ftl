progress-working = working
progress-writing = the { $role } is writing
progress-answer = Answer so far: being checked
progress-answer-replaced = New answer, in place of the last: being checked
progress-seconds = { $used } of { $budget } s
progress-error = error: { $error }
progress-reply = { $seconds } s, { $tokens } tokens
progress-finding = finding: { $finding }
progress-sufficient = sufficient
progress-insufficient = insufficient: { $reason }
progress-votes = { $agreeing } agree, { $dissenting } dissent
progress-read = files: { $files }, tables: { $tables }
progress-claims = { $standing } stand, { $refused } refused
progress-left-out = left out: { $count ->
    [0] nothing
   *[other] { $columns }
}
progress-features = { $kept } of { $proposed } kept
