## The plan

training-title = Predict { $target }
training-plan-target = Target: { $target }. { $reason }
training-plan-task = Task: { $task }. { $reason }
training-plan-metric = Metric: { $metric }. { $reason }
training-plan-split = Split: { $split }; { $test_rows } of { $rows } rows are sealed for the test, and the rest make { $folds } folds. { $reason }
training-task-binary = two classes
training-task-multiclass = several classes
training-task-regression = regression
training-split-random = random
training-split-stratified = stratified
training-split-time = by time ({ $by })
training-split-group = by group ({ $by })

## Its reasons

training-chosen = You chose it.
training-named = The goal names this column.
training-inferred = The language model took it from the goal.
training-by-metric = It follows from the metric that you chose.
training-labels = The target holds labels.
training-codes = The target has only { $count } different whole numbers.
training-quantity = The target is a quantity.
training-rmse = It is in the target's units, and counts large errors most.
training-even = The classes are even enough: the rarest has { $share } of the rows.
training-uneven = The rarest class has only { $share } of the rows, and this metric does not overlook it.
training-random = Nothing was found that orders or groups the rows.
training-stratified = Each part gets the same share of each class.
training-ordered = '{ $name }' orders the rows, so the model is tested on later rows than it learns from.
training-grouped = Rows repeat for each '{ $name }', so the model is tested on ones that it has not seen.

## Rows and columns that were left out

training-no-target = { $count } rows were dropped: they have no usable target.
training-no-time = { $count } rows were dropped: they have no '{ $name }'.
training-twins = { $count } rows were dropped: each repeats another, and a test on it would flatter the model.
training-rare-classes = These classes have under { $least } rows, too few to learn and test, and were dropped: { $names }
training-left-out = '{ $name }' was left out. { $detail }
training-column-user = You left it out.
training-column-type = It is empty, or holds lists, objects or bytes.
training-column-constant = It has one value in all training rows.
training-column-id = It is an ID: nearly every row has its own value.
training-column-text = It is free text.
training-column-group = It names the groups, and new ones are to be predicted.
training-leak = It leaks the target: alone it explains { $share } of it.
training-formula = It leaks the target: { $formula }.
training-suspect = '{ $name }' alone explains { $share } of the target. If it is not known when you predict, leave it out.
training-put-back = To put a column back, train again { $way ->
   *[cli] with --keep COLUMN.
    [http] with its name in `keep`.
    [page] and keep it under "Override the plan".
}

## Features

training-gained = Cross-validation gained.
training-no-gain = Cross-validation did not gain.
training-not-tried = The budget left no time to try it.
training-unusable = It cannot be used. { $detail }
training-feature-long = It is too long.
training-feature-syntax = It is not an expression.
training-feature-constant = It uses no column.
training-feature-empty = It has no value in any row.
training-feature-text = '{ $name }' is not a number.
training-feature-unknown = '{ $name }' is not one of the inputs.
training-feature-not-arithmetic = { $part } is not arithmetic on one row.

## The outcome

training-score = On { $rows } test rows, the model ({ $name }) predicts { $target } with { $metric } { $value } (95% interval { $low } to { $high }). The baseline, which uses no column, scores { $baseline }.
training-unscored = The test rows do not define { $metric }: they hold one value of the target. Give more rows, or another split.
training-better = The model is better than the baseline.
training-no-better = The model is no better than the baseline: any difference could be chance.
training-unfitted = The model is not fully fitted: its outputs vary far less than the outcomes that go with them, as when training runs out of time. Train again with { $way ->
   *[cli] a larger --budget.
    [http] a larger `budget`.
    [page] more seconds.
}
training-hurried = Time ran out before most candidates were fitted. Train again with { $way ->
   *[cli] a larger --budget.
    [http] a larger `budget`.
    [page] more seconds.
}
training-one-class = The model's `prediction` is '{ $name }' for { $share } of the test rows, and tells the classes apart hardly better than a guess.
training-favour-rare = Rank rows by their probabilities, or have rare classes favoured: train again with { $way ->
   *[cli] --metric f1_macro.
    [http] `metric` set to f1_macro.
    [page] the metric macro F1.
}
training-leans = It leans most on { $names }.
training-refitted = The test rows were scored once. The saved model was then refitted on all { $rows } rows.
training-not-refitted = The test rows were scored once. The saved model is the one that was tested: refitted on all { $rows } rows within the budget, it came out worse.
training-sampled = To keep to the budget, candidates were compared on a sample of { $rows } training rows.
training-untried = The budget left no time for { $count } candidates, of these kinds: { $names }.
training-unshuffled = The budget allowed the importance of only { $count } columns to be measured.
training-tilted = For the sake of F1, `prediction` favours rare classes, so it is not always the likeliest class.

## Candidates, whose stored names are a family and its variants

training-with-variant = { $name }, { $variant }
training-candidate-baseline = baseline
training-candidate-ensemble = ensemble
training-candidate-lightgbm = LightGBM
training-candidate-xgboost = XGBoost
training-candidate-linear = linear
training-candidate-linear-with-splines = linear with splines
training-candidate-extra-trees = extra trees
training-candidate-random-forest = random forest
training-candidate-histogram-boosting = histogram boosting
training-candidate-neural-network = neural network
training-candidate-neural-network-with-splines = neural network with splines
training-candidate-kernel = kernel
training-candidate-kernel-with-splines = kernel with splines
training-candidate-smooth = smooth
training-candidate-random-splits = random splits
training-candidate-light-penalty = light penalty
training-candidate-heavy-penalty = heavy penalty
training-candidate-deep = deep
training-candidate-shallow = shallow
training-candidate-log-target = log target
training-candidate-tuned = tuned
