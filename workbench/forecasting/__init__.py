"""Forecasts of series in time, by fixed code. A script calls it as `forecast`, so it runs in the sandbox."""
