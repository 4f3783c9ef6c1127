"""Every limit, with its reason. The setting `DSSTAR_<NAME>` overrides each."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

MB = 1024 * 1024


def cores() -> int:
    """That this process may use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    with contextlib.suppress(OSError, ValueError):  # a container's quota; it reads "max" where there is none
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(1, min(count, round(quota / period)))
    return count


@dataclass(frozen=True)
class Limits:
    # A run
    max_rounds: int = 20  # the paper's limit on plan-code-verify rounds
    run_timeout: float = 3_600  # seconds for a whole run, its wait in the queue aside
    max_run_tokens: int = 2_000_000  # in and out; twenty rounds with repairs take about half as many
    max_run_cost: float = 0  # in the currency of the prices; 0 sets no limit
    max_debug_tries: int = 3  # repairs of one script; later ones rarely succeed
    max_looks: int = 4  # times that an agent may stop to look at the data before one reply; 0 allows none
    max_question_chars: int = 20_000  # several pages; longer text belongs in `knowledge` or a file
    max_knowledge_chars: int = 200_000  # a manual of some 60 pages
    description_tokens: int = 2_500  # file descriptions in one prompt
    embedded_description_tokens: int = 2_500  # the same for the embedded model, which reads slowly
    max_analyzed_files: int = 8  # files of unknown formats, and tables of doubtful layout, that get the analyzer
    max_report_questions: int = 6  # in a report's first round; a further round has half as many
    max_report_rounds: int = 2  # the second fills the gaps of the first
    searched_chars: int = 8_000_000  # of document text, shared among the documents; indexing takes seconds

    # The model
    model_timeout: float = 180  # seconds for one try at a reply; reasoning models can take minutes
    model_connect_timeout: float = 5  # seconds for each try to reach the provider
    model_retries: int = 3  # after 408, 409, 5xx or a lost connection
    rate_limit_wait: float = 120  # seconds that one call waits in all for a quota, which is counted by the minute
    model_calls_per_minute: int = 0  # of this process; 0 sets no limit
    prefix_memory_mb: int = 1_536  # prompts that the embedded model remembers: 21,000 tokens of the default model
    prefix_disk_mb: int = 512  # system messages that it saves for the next process: 7,000 tokens

    # A script
    script_timeout: float = 120  # seconds; enough to fit a model on a million rows
    script_memory_mb: int = 4_096  # mapped tables do not count
    script_disk_mb: int = 2_048  # artifacts and what DuckDB spills
    script_output_mb: int = 16  # printed text
    script_result_mb: int = 64  # the result as JSON: some 500,000 rows
    script_files: int = 1_000  # files in its folder

    # A database
    query_timeout: float = 60  # seconds for one statement; a script may need a second one within its own limit
    max_query_rows: int = 2_000_000  # of one result or loaded table; more is for the database to aggregate
    sample_timeout: float = 10  # seconds for the samples of one description; further tables go without
    sample_max_age: float = 3_600  # seconds that a cached sample stands, unless the database says that it changed

    # A prediction model
    max_training_seconds: float = 3_000  # the largest budget; a run must end within `run_timeout`
    training_memory_mb: int = 12_288  # for training and for predicting
    max_training_columns: int = 2_000  # each is screened on its own, and shuffled for its importance

    # Reading files
    max_files: int = 20_000  # in one run, archive members included
    max_file_mb: int = 20_480  # one file
    max_bucket_mb: int = 10_240  # the objects under one prefix; their copy and its tables must fit in `cache_mb`
    max_archive_mb: int = 10_240  # what one archive expands to
    max_archive_ratio: int = 200  # expanded to packed size, once past 64 MB; tables reach about 50, bombs 1,000
    max_archive_depth: int = 3  # archives within archives
    max_spanned_cells: int = 5_000_000  # covered by the merged cells of one table in a document
    pdf_table_pages: int = 1_000  # pages searched for tables, which is far slower than reading their text
    view_timeout: float = 20  # seconds to compute one view of a database, which may never end
    ocr_timeout: float = 300  # seconds for Document Intelligence to read one file
    max_nesting: int = 100  # levels of JSON or XML
    max_searched_mb: int = 32  # a delimited file up to this size is searched whole for further tables and totals
    max_sheet_cells: int = 100_000_000  # a sheet is held in memory, blanks included
    read_timeout: float = 900  # seconds for one file
    read_memory_mb: int = 4_096  # one reader
    read_disk_mb: int = 102_400  # the tables of one file; Parquet can grow tenfold and more

    # What is kept
    cache_mb: int = 20_480  # tables that were read; past this, those unused the longest are dropped
    cached_replays: int = 200  # results of one saved analysis on one data set; those unused the longest go first
    cached_replays_mb: int = 1_024  # the same, with their files
    max_choices: int = 1_000  # of a parameter; a column with more values is typed in
    kept_firings: int = 1_000  # in the history of one schedule; the oldest go first
    retention_days: float = 0  # after which a server deletes runs and replaced versions of data sets; 0 keeps all
    max_notes: int = 500  # on one data set
    max_definitions: int = 2_000  # of one data set; a model is told those that fit, the nearest first
    max_note_chars: int = 20_000  # a longer text belongs among the files
    max_tiles: int = 100  # on one board; opening it replays each of them
    remembered_scripts: int = 100  # verified scripts of one data set; the oldest go first

    # The service
    max_upload_mb: int = 2_048  # one request with files
    max_request_mb: int = 4  # all of a request but its files
    max_queued_runs: int = 1_000  # unfinished runs of one key
    session_hours: float = 8  # of a sign-in on the page; the person's groups are read again at the next
    max_running_runs: int = 256  # in one process; most of a run is waiting for the model
    max_schedules: int = 200  # of one owner; each may replay every minute
    watch_interval: float = 30  # seconds between looks at whether a schedule's data has changed or gone stale
    alert_retry_wait: float = 5  # seconds before an alert's second try; each wait is thrice the last
    alert_tries: int = 9  # which take four and a half hours
    max_recoveries: int = 50  # of one run, so that a run which kills its worker cannot do so for ever
    worker_timeout: float = 10  # seconds of silence after which a worker's runs are taken over
    shutdown_timeout: float = 8  # seconds that runs get to finish after SIGTERM; Docker kills at 10

    @property
    def loadable_bytes(self) -> int:
        """The largest table for pandas, which needs a few times a table's size to work on it."""
        return self.script_memory_mb * MB // 4
