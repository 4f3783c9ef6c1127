forecast-title = Forecast of { $name }{ $count ->
    [0] {""}
   *[other] {" "}by { $by }
}
forecast-step = forecast() made { $series } series of { $rows } rows. It is fixed code that minds gaps, starts at an unfinished last period, tests itself, and reports all that with the answer
forecast-written = Written: { $paths }
forecast-unit = { $unit ->
    [hour] hour
    [day] day
    [business_day] business day
    [week] week
    [month] month
    [quarter] quarter
    [year] year
   *[period] period
}{ $count ->
    [1] {""}
   *[other] s
}

## What a forecast says of itself

forecast-scope = '{ $name }' is forecast for { $horizon } { $unit } from { $first }{ $series ->
    [1] {""}
   *[other] , in { $series } series
}. Four outcomes in five should fall between lower and upper.
forecast-accuracy = In { $tests ->
    [1] one test
   *[other] { $tests } tests
} on its own past, it was off by { $error } on average; { $naive ->
    [year] "the same as last year"
    [week] "the same as last week"
    [day] "the same as yesterday"
   *[period] "the same as the last value"
} was off by { $other }.
forecast-error = { $amount } ({ $share })
forecast-no-better = So it did no better than that.
forecast-coverage = { $share } of those outcomes fell within the interval.
forecast-untested = Gaps leave nothing to test the forecast on, so its error is not known.
forecast-how = { $how ->
   *[sum] '{ $name }' was added up for each { $unit }.
    [mean] '{ $name }' was averaged for each { $unit }.
    [last] The last '{ $name }' of each { $unit } was taken.
    [count] The rows that have '{ $name }' were counted for each { $unit }.
} { $way ->
   *[cli] --every and --how change that.
    [http] `every` and `how` change that.
    [page] The forecast's form can change that.
}
forecast-zeros = { $count } { $unit } with no row counted as zero. If data is missing there, { $way ->
   *[cli] pass --gaps missing.
    [http] set `gaps` to `missing`.
    [page] choose "Unknown" for periods with no row.
}
forecast-gaps = { $count } { $unit } with no value counted as unknown, not as zero. If no row means zero, { $way ->
   *[cli] pass --gaps zero.
    [http] set `gaps` to `zero`.
    [page] choose "Zero" for periods with no row.
}
forecast-unfinished = The rows stop before the end of { $period }, so it was left out of the history, and is forecast whole.
forecast-begun-late = The rows begin partway through { $period }, so it was left out.
forecast-untimed = Rows with no '{ $name }' were left out: { $count }.
forecast-left-out = Not forecast: { $names }.
forecast-ended-early = { $count } series ended before the others. Each is forecast from its own end.
forecast-no-years = The history is under two years, so only a strong yearly season can be found.
forecast-spikes = Values far from their neighbours, and unlike other seasons, were taken as one-offs and not carried forward: { $count }.
forecast-largest-drawn = The chart shows the { $count } largest series.

## Doubts

forecast-strays = Rows whose '{ $name }' is years away from all the others were left out: { $count }. Correct those dates.
forecast-unread = Cells of '{ $name }' that are not numbers were left out: { $count }.
forecast-short-series = { $count } series with fewer than { $least } { $unit } of history got no forecast.
forecast-last-is-low = The last { $unit } is far below all recent ones, and pulls the forecast down. If it is unfinished, leave it out { $way ->
   *[cli] with --until.
    [http] with `until`.
    [page] with "Use rows until".
}

## Refusals

forecast-too-short = There is too little history to forecast: this needs at least { $least } { $unit }, and the data has { $count }. { $shorter ->
    [0] Add earlier rows.
   *[other] Add earlier rows, or shorten the horizon to { $shorter } or less.
}
forecast-horizon = The horizon must be a whole number of periods from 1 to { $most }.
forecast-choice = `{ $name }` must be one of { $choices }.
forecast-column-twice = '{ $name }' has two roles. The time, the target and the columns that name a series must differ, and a forecast adds forecast, lower and upper.
forecast-no-column = The table needs exactly one column '{ $name }'. It has { $names }.
forecast-no-rows = No row has both a time and a value, so there is nothing to forecast.
forecast-not-times = '{ $name }' does not hold dates, or periods such as 2024-03, 2024Q1 or 2024, in every filled cell. Name another column for the time, or correct the cells.
forecast-not-numbers = '{ $name }' does not hold numbers. Name another target, or count its rows { $way ->
   *[cli] with --how count.
    [http] by setting `how` to `count`.
    [page] by choosing "Count".
}
forecast-until = Give the end of the history as 2024-03-31, 2024-03 or 2024.
forecast-too-fine = The rows come once a { $own }, so they cannot be forecast by the { $wanted }. Choose a longer period.
forecast-too-large = { $series } series of { $periods } periods are more than { $most } values. Use fewer series, or only recent rows.
forecast-many-series = There are { $count } series, and at this horizon a forecast takes up to { $most }. Group by a column with fewer values, or forecast them in parts.
forecast-not-csv = A forecast is written as CSV, so name a .csv file in place of { $path }.
forecast-for-goal = The goal asks about periods to come, so a forecast was made, and no prediction model. For one that predicts each row, give the target and no goal.
forecast-goal-no-target = The goal asks about periods to come, but does not name one column to forecast. { $hint } Name it in the goal, or { $way ->
   *[cli] use `dsstar forecast PATH --time COL --target COL --horizon N --out FILE.csv`.
    [http] set `target`.
    [page] choose it in the form.
}
forecast-goal-undated = The goal asks for a forecast, but the table has no column of dates or periods. Add one, or for a model that predicts each row, give the target and no goal.
forecast-goal-which-time = The goal asks for a forecast, and its time could be any of { $names }. Name one in the goal{ $way ->
   *[cli] , or with --time.
    [http] , or as `time`.
    [page] .
}
forecast-goal-picks-rows = The goal seems to be about '{ $value }' alone, and choosing rows takes the language model. Allow it, or ask for a forecast "by" the column that has that value.
forecast-instead = The goal seems to ask about periods to come, which a prediction model does not give. { $way ->
   *[cli] For those, use `dsstar forecast PATH --time COL --target COL --horizon N --out FILE.csv`.
    [http] For those, use /v1/forecasts.
    [page] For those, make a forecast.
}
