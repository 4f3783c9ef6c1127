"""Every limit, with its reason. The setting `DSSTAR_<NAME>` overrides each."""

from dataclasses import dataclass

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    # A run
    max_rounds: int = 20  # the paper's limit on plan-code-verify rounds
    max_debug_tries: int = 3  # repairs of one script; later ones rarely succeed
    max_question_chars: int = 20_000  # several pages; longer text belongs in `knowledge` or a file
    max_knowledge_chars: int = 200_000  # a manual of some 60 pages
    description_tokens: int = 8_000  # file descriptions in one prompt
    embedded_description_tokens: int = 2_500  # the same for the embedded model, which reads slowly
    max_analyzed_files: int = 8  # files of unknown formats that get an analyzer call each
    searched_chars: int = 8_000_000  # of document text, shared among the documents; indexing takes seconds

    # The model
    model_timeout: float = 180  # seconds for one reply; reasoning models can take minutes
    model_connect_timeout: float = 5  # seconds for each try to reach the provider
    model_retries: int = 3  # after 408, 429, 5xx or a lost connection
    prefix_memory_mb: int = 1_536  # prompts that the embedded model remembers: 21,000 tokens of the default model
    prefix_disk_mb: int = 512  # system messages that it saves for the next process: 7,000 tokens

    # A script
    script_timeout: float = 120  # seconds; enough to fit a model on a million rows
    script_memory_mb: int = 4_096  # mapped tables do not count
    script_disk_mb: int = 2_048  # artifacts and what DuckDB spills
    script_output_mb: int = 16  # printed text
    script_result_mb: int = 64  # the result as JSON: some 500,000 rows
    script_files: int = 1_000  # files in its folder

    # Reading files
    max_files: int = 20_000  # in one run, archive members included
    max_file_mb: int = 20_480  # one file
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
