stage-stages = Stages
stage-read = Read
stage-plan = Plan
stage-code = Code and run
stage-verify = Verify
stage-compare = Cross-check
stage-answer = Answer
stage-split = Split
stage-analyse = Analyse
stage-write = Write
stage-claims = Check claims
stage-seal = Seal test rows
stage-features = Features
stage-search = Compare
stage-test = Test and refit
stage-branches = { $kind ->
    [report] Questions answered: { $done } of { $total }
   *[other] Independent scripts run: { $done } of { $total }
}
stage-dropped = dropped
stage-looked = Looked at the data:
stage-seconds = { $seconds } s
stage-cancel = Cancel
stage-queued = It is waiting for its turn, or for the model to load.
stage-running = You can leave this page; the run goes on.
stage-offline = The connection was lost. Trying again…
