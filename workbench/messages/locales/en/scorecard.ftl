## The page that reports on a prediction model

scorecard-worded-by-model = (Worded by the language model.)
scorecard-scores = Test scores
scorecard-metric = Metric
scorecard-score = Score
scorecard-interval = 95% interval
scorecard-range = { $low } to { $high }
scorecard-positive = The positive class is: { $name }
scorecard-pooled = The curves pool all classes, each against the rest.
scorecard-confusion = Confusion matrix
scorecard-confusion-axes = Actual ↓ Predicted →
scorecard-importance = Permutation importance
scorecard-importance-caption = How much { $metric } worsens on { $rows } test rows when one column is shuffled. It shows what the model uses, not what causes the outcome.
scorecard-leaderboard = Leaderboard
scorecard-leaderboard-caption = { $metric } in { $folds }-fold cross-validation on { $rows } training rows, with half of its 95% interval. Tuning ran { $trials } trials. The model in bold was chosen; an ensemble is preferred unless one candidate is clearly better.
scorecard-candidate = Candidate
scorecard-weight = Weight
scorecard-seconds = Seconds
scorecard-plan = Plan
scorecard-left-out = Left out
scorecard-none-left-out = No column was left out.
scorecard-features = Features that the language model proposed
scorecard-kept = Kept.
scorecard-not-kept = Not kept.
scorecard-notes = Notes

## Each chart's name, axes and caption

scorecard-chart-roc = ROC curve
scorecard-chart-roc-x = False positive rate
scorecard-chart-roc-y = True positive rate
scorecard-chart-roc-caption = The dashed line is chance.
scorecard-chart-pr = PR curve
scorecard-chart-pr-x = Recall
scorecard-chart-pr-y = Precision
scorecard-chart-pr-caption = The dashed line is chance.
scorecard-chart-probabilities = Calibration
scorecard-chart-probabilities-x = Predicted probability
scorecard-chart-probabilities-y = Observed share
scorecard-chart-probabilities-caption = On the dashed line, probabilities mean what they say.
scorecard-chart-means = Calibration
scorecard-chart-means-x = Mean prediction
scorecard-chart-means-y = Mean of the actual values
scorecard-chart-means-caption = Each dot is a band of predictions. On the dashed line they are right on average.
scorecard-chart-residuals = Residuals
scorecard-chart-residuals-x = Prediction
scorecard-chart-residuals-y = Actual less predicted
scorecard-chart-residuals-caption = The median; 80% of rows lie between the thin lines.
scorecard-chart-spread = Spread of the residuals
scorecard-chart-spread-x = Actual less predicted
scorecard-chart-spread-y = Rows
scorecard-chart-spread-caption = The furthest 1% are counted at the ends.
