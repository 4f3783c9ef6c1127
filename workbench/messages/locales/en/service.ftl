service-broke = The server failed. Its log has the cause; try again, and report it if it stays.
service-shutting-down = The server is shutting down. Try again shortly.
service-run-goes-on = The server is shutting down. The run goes on: { $way ->
   *[http] GET /v1/runs/{ $run } has it.
    [page] open it from the list later.
    [cli] its ID is { $run }.
}
service-no-database = The server's database is not available. Try again shortly.
service-disk-full = The server's disk is full. Delete runs or data sets, or try again when its operator has freed some space.
service-queue-full = You have { $most } unfinished runs, the most that DSSTAR_MAX_QUEUED_RUNS allows. Wait for some, or cancel them.
service-no-script = This run has no script that gave an answer. Wait for it, or ask again.
service-past-excel = The table has more rows, columns or text in a cell than Excel takes. Download it as CSV.
service-run-broke = The server failed. Its log has the cause, under this run's ID.
service-too-many-recoveries = Its worker stopped too often. See the server's log and memory.
service-run-cancelled = The run was cancelled.
service-table-failed = The table could not be prepared ({ $cause }). Try again, or take the run's whole result.
