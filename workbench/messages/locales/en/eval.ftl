eval-figure-tasks = Tasks
eval-figure-accuracy = { $suite ->
    [programs] Success rate, SR (95% interval)
   *[questions] Right (95% interval)
}
eval-figure-verified-share = Verified
eval-figure-wrong-among-verified = Wrong among the verified
eval-figure-verified-among-right = Verified among the right
eval-figure-silently-wrong = Wrong with no warning or right assumption
eval-figure-assumption-share = With an assumption
eval-figure-waits-to-answer = Waits until an answer
eval-figure-waits-to-verdict = Waits until the verdict
eval-figure-valid-execution-rate = { $suite ->
    [programs] Valid execution, VER
   *[questions] Valid execution
}
eval-figure-calls-per-task = Calls a task
eval-figure-tokens-per-task = Tokens a task
eval-figure-tokens-per-right-answer = Tokens a right answer
eval-figure-median-seconds = Median seconds
eval-figure-seconds-per-right-answer = Seconds a right answer
eval-figure-cost = Cost
eval-figure-not-scored = Not scored
eval-figure-codebert-score = CodeBERTScore
eval-figure-model-labelled-rubric = Rubric (model-labelled)
eval-figure-model-labelled-stages = Rubric: { $stage }
eval-figure-failures = Failed in { $stage }
eval-interval = { $figure } ({ $low } to { $high })
eval-title = Evaluation of { $suite }
eval-differences = Differences in environment and set-up
eval-no-difference = none
eval-before = before
eval-after = after
eval-gained-and-lost = { $gained } gained, { $lost } lost (p = { $p })
eval-right = right
eval-wrong = wrong
eval-wrong-in = wrong ({ $stage })
eval-not-scored = not scored
eval-task-done = { $id }: { $verdict }, { $status }, { $seconds } s
eval-suite-or-compare = Give either a SUITE to run, or --compare BEFORE AFTER.
eval-not-positive = --jobs, --sample, --seconds and --best-of must be above 0.
eval-unfit-option = --{ $option } is for a suite of { $suite ->
   *[questions] questions
    [programs] programs, in ScienceAgentBench's layout
}. Leave it out.
eval-no-task-on-files = No task of { $suite } is on { $files }. Spell --files as the suite does.
eval-programs-not-a-folder = { $path } is not a folder. --programs takes one that holds a program for each task.
eval-not-results = { $path } is not a result file of `dsstar eval`. Name another file.
eval-other-setup = { $path } holds an evaluation with another suite, model or set-up. Name another --out.
eval-nothing-in-common = The two result files have no task in common. Compare results of the same suite.
eval-no-scorer = { $path } must define is_right(task, value).
eval-bad-line = { $path }, line { $line }, is not a task. { $problem }.
eval-no-task = { $path } holds no task. A suite has one JSON object a line.
eval-same-id = { $path } has { $count } tasks with the id { $id }. Give each its own.
eval-one-table = { $path } must hold one task table, as CSV or Parquet; it has { $count }. Name the table.
eval-no-datasets = There is no benchmark/datasets beside { $path }. Unpack the benchmark's archive there.
eval-bad-row = { $path }, row { $row }, is not a task. { $problem }.
eval-bad-tree = { $path }, row { $row }: dataset_folder_tree must begin with a folder of benchmark/datasets.
eval-no-scoring-script = benchmark/eval_programs has no { $name }. Unpack the whole archive.
eval-no-row = { $path } holds no task, or two with the same instance_id.
eval-bad-table = { $path } cannot be read as a task table ({ $problem }). Save it as CSV in UTF-8.
eval-bad-rubric = { $path } is not a rubric: each stage lists items with a description and points.
eval-no-codebert = CodeBERTScore needs the extra `codebert`. Install "dsstar[codebert]".
eval-bad-encoder = The encoder { $name } cannot be loaded ({ $problem }). Check its name.
eval-not-written = The program did not write { $name }.
eval-no-judge = Not scored: its figure needs a vision model. Set DSSTAR_JUDGE_MODEL.
eval-no-score = Not scored: the judge gave no score.
eval-scoring-failed = The scoring script failed. { $problem }
eval-no-program = There is no { $name }.
eval-scores = Scores
eval-measure = Measure
eval-tasks = Tasks
eval-changed-tasks = Tasks that changed, as they are after
eval-expected = Expected
eval-given = Given
eval-environment = Environment
eval-setup = Set-up
eval-no-database = The suite asks about the database { $name }. Name it in DSSTAR_DATABASES, or put its dump at { $path }.
eval-bad-dump = { $path } could not be loaded: { $cause }. It must be plain SQL with INSERT, which an ordinary owner may run.
eval-no-postgres = No PostgreSQL could be started for the suite's dumps ({ $cause }). Install its server, or load the dumps yourself and name them in DSSTAR_DATABASES.
eval-bad-reference = A reference query of the task { $id } failed: { $cause }
