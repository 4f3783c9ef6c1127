schedule-missing = There is no such schedule. It may have been removed; list the analysis's schedules.
schedule-never = { $way ->
   *[other] This schedule would never fire. Give it a `cron`, or set `on_change`.
    [page] This schedule would never run. Choose a time, or have it run when the data changes.
}
schedule-no-cron = '{ $cron }' is not a cron that ever comes due. Give minute, hour, day, month and weekday, as in '0 9 * * MON-FRI'.
schedule-no-zone = There is no time zone '{ $zone }'. Name one such as Asia/Tokyo, Europe/London or UTC.
schedule-no-version = A database does not tell when its data changes. Schedule it by time instead.
schedule-no-target = There is no alert target '{ $name }'. Choose among { $known }.
schedule-no-targets = There is no alert target '{ $name }', since none is set up for you. The operator names them in DSSTAR_ALERT_TARGETS.
schedule-too-many = You have { $most } schedules, which is the most. Remove one, or ask the operator to raise DSSTAR_MAX_SCHEDULES.
schedule-targets-wrong = Entry { $number } of DSSTAR_ALERT_TARGETS is wrong, or its name is taken. Write NAME=https://… for each, with commas between.
schedule-no-secret = Alerts are signed, so DSSTAR_ALERT_SECRET needs a secret of 24 characters or more. Make one with: echo whsec_$(openssl rand -base64 32)
schedule-lost-data = Its data set has been deleted or is no longer shared, so the schedule is paused. Give the analysis another data set, and resume it.
schedule-broke = The server could not replay it ({ $error }). The operator finds it in the log.
schedule-stale = The data has not changed since { $since }.
schedule-as-of = Data as of { $time }
schedule-alert = Alert: { $name }
schedule-recovery = Recovered: { $name }
schedule-title = Schedules and alerts
schedule-about = The analysis is replayed with no model. An alert goes out when it fails, is no longer verified, breaks a condition or has stale data, and again when it recovers.
schedule-filters = It runs with { $values }.
schedule-when = Repeat
schedule-every-hourly = Every hour
schedule-every-daily = Every day
schedule-every-weekdays = Monday to Friday
schedule-every-weekly = Every Monday
schedule-every-monthly = On the 1st of each month
schedule-every-cron = By a cron expression
schedule-every-never = Not by time
schedule-time = Time
schedule-cron = Minute, hour, day, month, weekday
schedule-zone = Time zone
schedule-on-change = Whenever the data changes
schedule-expect = Conditions that the result must meet
schedule-expect-hint = In Python, one a line, such as value > 0 or len(value) == 47.
schedule-stale-after = Hours without new data before an alert
schedule-tell = Alert { $name }
schedule-nobody-to-tell = Results are kept, but there is nowhere to send an alert yet. The operator can add Teams or Slack.
schedule-add = Add a schedule
schedule-edit = Change
schedule-run-now = Run now
schedule-pause = Pause
schedule-resume = Resume
schedule-remove = Remove
schedule-remove-title = Remove this schedule?
schedule-remove-text = Its results go with it. The analysis stays.
schedule-paused = Paused
schedule-next = Next: { $time }
schedule-no-results = It has not run yet.
schedule-earlier = Show earlier results
schedule-told-pending = Alerting { $name }…
schedule-told-delivered = { $name } was told
schedule-told-failed = { $name } could not be told ({ $outcome })
