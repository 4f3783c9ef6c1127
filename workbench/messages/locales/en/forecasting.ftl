## The page's form

forecasting-tab = Forecast
forecasting-no-table = A forecast needs a table with dates, and this data set has no table.
forecasting-target = What to forecast
forecasting-time = Date column
forecasting-by = For each
forecasting-whole = (all together)
forecasting-every = Period
forecasting-period = { $value ->
    [hour] Hour
    [day] Day
    [business_day] Business day
    [week] Week
    [month] Month
    [quarter] Quarter
    [year] Year
   *[other] As the rows come
}
forecasting-horizon = Periods ahead
forecasting-how = Rows of one period
forecasting-combined = { $value ->
   *[sum] Sum
    [mean] Mean
    [last] Last value
    [count] Count
}
forecasting-more = Gaps and the end of the history
forecasting-gaps = Periods with no row
forecasting-gap = { $value ->
    [zero] Zero
    [missing] Unknown
   *[other] Judge by the data
}
forecasting-until = Use rows until
forecasting-make = Make the forecast

## Its result

forecasting-series = Series
forecasting-actual = Actual
forecasting-forecast = Forecast (80% interval)
forecasting-error = Error on its own past
forecasting-naive = Error of { $naive ->
    [year] "same as last year"
    [week] "same as last week"
    [day] "same as yesterday"
   *[period] "same as the last value"
}
forecasting-coverage = Within the interval
forecasting-remarks = How it was made
