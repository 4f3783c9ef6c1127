## What a score means

plain-roc-auc = Of two rows, one where { $target } is “{ $name }” and one where it is not, the model ranks the first higher { $score } of the time; a guess would 50%.
plain-roc-auc-classes = Of two rows, one of a class and one not, the model gives that class the higher chance in the first { $score } of the time; a guess would 50%.
plain-pr-auc = Going down the model's ranking, on average { $score } of the rows picked so far are “{ $name }”; picked at random, { $baseline } are.
plain-pr-auc-classes = Going down the model's ranking for a class, on average { $score } of the rows picked so far are of it; picked at random, { $baseline } are.
plain-log-loss = The model typically gives the true class a chance of { $score }; knowing only how common each class is gives it { $baseline }.
plain-accuracy = The model names the right class for { $score } of the rows; always naming the commonest is right for { $baseline }.
plain-f1 = Over the classes, finding their rows and being right when naming them come to { $score } together; always naming the commonest comes to { $baseline }.
plain-mae = A prediction is off by { $usual } on average; always giving the median is off by { $baseline }.
plain-rmse = A prediction is off by { $usual } on average. Counting large misses more, it is off by { $score }, where always giving the mean is off by { $baseline }.
plain-r2 = The model accounts for { $share } of how { $target } varies between rows.

## Lift

plain-lift = The top tenth of rows by the model holds { $tenth } of those where { $target } is “{ $name }”, { $times } times what chance would; the top three tenths hold { $third }.
plain-lift-total = The top tenth of rows by the model holds { $tenth } of the total of { $target }; the top three tenths hold { $third }.

## Effects

plain-chance = the chance that { $target } is “{ $name }”
plain-amount = the predicted { $target }
plain-effect-rises = As { $column } goes up, { $outcome } rises: from { $at_first } at { $first } to { $at_second } at { $second }.
plain-effect-falls = As { $column } goes up, { $outcome } falls: from { $at_first } at { $first } to { $at_second } at { $second }.
plain-effect-peak = As { $column } goes up, { $outcome } rises and then falls: it is { $at_first } at { $first }, and { $at_second } at { $second }.
plain-effect-trough = As { $column } goes up, { $outcome } falls and then rises: it is { $at_first } at { $first }, and { $at_second } at { $second }.
plain-effect-levels = By { $column }, { $outcome } is highest for “{ $first }” ({ $at_first }) and lowest for “{ $second }” ({ $at_second }).
plain-not-causes = Each effect is what the model expects with the other columns unchanged. It does not show what causes the outcome.

## Costs

plain-threshold = For your costs, `prediction` is “{ $name }” where its chance is over { $threshold }. On the test rows that flags { $flagged } of all, and catches { $caught } of the “{ $name }”. Mistakes then cost { $cost } for each 100 rows, against { $cost_at_half } at 50%, { $cost_of_none } with no row flagged, and { $cost_of_all } with all.
plain-threshold-no-gain = At these costs the model saves nothing over treating all rows alike.

## Headings

plain-heading = In plain words
plain-heading-lift = Lift
plain-lift-top = Top rows by the model
plain-lift-held = Share that they hold
