"""The database's tables, as migrations. Add to the list; never change an entry that has been released.

The same SQL serves SQLite and PostgreSQL. DBOS keeps its queue in tables of its own, and migrates them itself.
"""

MIGRATIONS: list[list[str]] = [
    [
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            kind TEXT NOT NULL,
            status TEXT NOT NULL,
            dataset TEXT,
            lease INTEGER NOT NULL DEFAULT 0,  -- counts the workers that began it; only the last may write
            events INTEGER NOT NULL DEFAULT 0,
            seconds DOUBLE PRECISION NOT NULL DEFAULT 0,
            idempotency_key TEXT,
            fingerprint TEXT,  -- of the request that came with that key
            query TEXT NOT NULL,
            effort TEXT NOT NULL
        )""",
        "CREATE INDEX runs_by_owner ON runs (owner, id)",
        "CREATE INDEX runs_by_status ON runs (owner, status, id)",
        "CREATE INDEX runs_by_dataset ON runs (owner, dataset, id) WHERE dataset IS NOT NULL",
        "CREATE UNIQUE INDEX runs_by_key ON runs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL",
        # What an unfinished run has: the work to do, the calls that it made and its trace so far.
        "CREATE TABLE jobs (run TEXT PRIMARY KEY, body TEXT NOT NULL)",
        "CREATE TABLE steps (run TEXT, name TEXT, body TEXT NOT NULL, PRIMARY KEY (run, name))",
        "CREATE TABLE events (run TEXT, number INTEGER, body TEXT NOT NULL, PRIMARY KEY (run, number))",
        # What a finished one has.
        "CREATE TABLE results (run TEXT PRIMARY KEY, analysis TEXT, body TEXT NOT NULL)",
        "CREATE TABLE datasets (id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL)",
        "CREATE INDEX datasets_by_owner ON datasets (owner, id)",
        """CREATE TABLE versions (
            id TEXT PRIMARY KEY,
            dataset TEXT NOT NULL,
            number INTEGER NOT NULL,
            source TEXT NOT NULL,
            UNIQUE (dataset, number)
        )""",
        # Which run, version or request needs which uploaded files.
        "CREATE TABLE holds (holder TEXT PRIMARY KEY, owner TEXT NOT NULL, digest TEXT NOT NULL)",
        "CREATE INDEX holds_by_digest ON holds (owner, digest)",
        """CREATE TABLE analyses (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            name TEXT NOT NULL,
            dataset TEXT,
            body TEXT NOT NULL
        )""",
        "CREATE INDEX analyses_by_owner ON analyses (owner, id)",
        "CREATE TABLE workers (name TEXT PRIMARY KEY, beats BIGINT NOT NULL)",
    ],
    [
        "CREATE INDEX runs_by_kind ON runs (owner, kind, id)",
        "ALTER TABLE runs ADD COLUMN source TEXT",  # which files it had, for a follow-up or an export
        "CREATE TABLE briefs (run TEXT PRIMARY KEY, body TEXT NOT NULL)",  # a large result's run, with its first rows
    ],
    [
        "ALTER TABLE datasets ADD COLUMN marks TEXT NOT NULL DEFAULT '{}'",  # on its columns, in every version
        "CREATE TABLE purges (run TEXT PRIMARY KEY, owner TEXT NOT NULL, whole INTEGER NOT NULL)",
    ],
    [
        # Sharing, sign-in and tokens
        #
        # Audit and budgets
        #
        # Saved analyses, schedules and alerts
        #
        # Boards
        #
        # Data sets and their definitions
        #
        # Conversations
        #
    ],
]
