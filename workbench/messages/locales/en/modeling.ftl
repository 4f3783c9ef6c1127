## A training's options

modeling-no-goal = Say what to predict: { $way ->
   *[cli] name the column with --target, or give a --goal.
    [http] name the column in `target`, or give a `goal`.
    [page] choose the column, or describe your goal.
}
modeling-budget = The budget must be above 0 and at most { $most } seconds.
modeling-share-or-seed = The test share must be from 0.05 to 0.5, and the seed from 0 to a billion.
modeling-two-splits = A random split has no column of times or groups. Leave out one or the other.
modeling-long-goal = The goal is over { $most } characters. Say it in a sentence or two.
modeling-give-target = { $way ->
   *[cli] Give --target.
    [http] Give `target`.
    [page] Choose the column to predict.
}
modeling-goal-names-none = The goal names no single column. { modeling-give-target } { $hint }
modeling-goal-not-held = No column holds what the goal asks to predict. { modeling-give-target } { $hint }

## Tables and columns

modeling-no-table = No table was found in the input. { $way ->
   *[cli] `dsstar describe` shows how it was read.
    [http] A data set's description shows how it was read.
    [page] The data set's page shows how it was read.
}
modeling-unknown-table = There is no table '{ $name }'. { $hint }
modeling-several-tables = There are several tables: { $names }. { $way ->
   *[cli] Choose one with --table.
    [http] Name one in `table`.
    [page] Choose one, or give a file that has only one.
}
modeling-unknown-column = There is no column '{ $name }'. { $hint }
modeling-did-you-mean = Did you mean { $names }?
modeling-there-are = There are { $names }.
modeling-many-columns = The table has over { $most } columns. Give fewer.
modeling-ambiguous-dates = '{ $name }' holds ambiguous dates. Settle them with { $way ->
   *[cli] --date-order.
    [http] `date_order`.
    [page] the choice of date order, or write them year first.
}
modeling-ambiguous-numbers = '{ $name }' holds ambiguous numbers. Settle them with { $way ->
   *[cli] --decimal.
    [http] `decimal`.
    [page] the choice of decimal mark, or write them without separators.
}
modeling-unlike-files = The files of this table differ in a column's type ({ $error }). Make them alike.
modeling-kind-number = numbers
modeling-kind-mixed = numbers
modeling-kind-date = dates
modeling-stray-text = '{ $name }' should hold { $kind }, but has '{ $example }'. Correct or empty such cells.
modeling-other-kind = '{ $name }' should hold { $kind }, as it did in training. Correct that column.
modeling-no-inputs = No column is left to predict from. { $why } { $remedy }

## The target and the split

modeling-target-twice = '{ $name }' is the target, so it can have no other part. Name another column there.
modeling-target-kind = '{ $name }' holds neither numbers nor classes. Name another target.
modeling-target-text = '{ $name }' holds text, so it cannot be predicted as a number. Name another metric.
modeling-target-constant = '{ $name }' has one value in all training rows, so there is nothing to learn.
modeling-unsuited-metric = The metric { $metric } does not suit the task, which is { $task }. Leave out one of the two.
modeling-many-classes = '{ $name }' has { $count } classes; the most is { $most }. Merge some of them.
modeling-few-classes = '{ $name }' needs two classes with at least { $least } rows each. Give more rows.
modeling-few-rows = Only { $count } rows have a value of '{ $name }'. A model needs at least { $least }.
modeling-few-keys = '{ $name }' has under 4 different values, too few to split by. Name another column.
modeling-one-key = Nearly all rows have the same '{ $name }', so it cannot split them. Name another.
modeling-unordered = '{ $name }' holds neither dates nor numbers, so it cannot order the rows. Name another.

## The sandbox

modeling-step-failed = The step `{ $step }` failed. { $cause } { $way ->
   *[cli] `dsstar doctor` checks the libraries.
    [http] The server's operator can check its libraries.
    [page] The server's operator can check its libraries.
}
modeling-step-stopped = { $cause } Give fewer rows, or raise the budget or DSSTAR_TRAINING_MEMORY_MB.

## Costs

modeling-costs-need-two-classes = Costs choose between two classes, and this target has more, or is a number. Leave them out.
modeling-costs = Give both the cost of a miss and that of a false alarm, each a number over 0. Only their ratio sets the threshold.
