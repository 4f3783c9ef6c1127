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
        """CREATE TABLE people (
            id TEXT PRIMARY KEY,
            subject TEXT NOT NULL,
            name TEXT NOT NULL,
            email TEXT,
            issued BIGINT NOT NULL  -- when the newest token that was seen was; the groups are those that it named
        )""",
        "CREATE INDEX people_by_email ON people (email)",
        "CREATE TABLE memberships (person TEXT, team TEXT, PRIMARY KEY (person, team))",
        "CREATE TABLE sessions (digest TEXT PRIMARY KEY, person TEXT NOT NULL, expires BIGINT NOT NULL)",
        """CREATE TABLE members (
            kind TEXT,
            thing TEXT,
            member TEXT,  -- a person or a group
            name TEXT NOT NULL,  -- as it was given
            role TEXT NOT NULL,
            PRIMARY KEY (kind, thing, member)
        )""",
        "CREATE INDEX members_by_member ON members (member, kind, thing)",
        "CREATE TABLE publications (thing TEXT PRIMARY KEY)",  # a run or a saved analysis
        """CREATE TABLE tokens (
            id TEXT PRIMARY KEY,
            digest TEXT NOT NULL UNIQUE,
            owner TEXT NOT NULL,
            kind TEXT NOT NULL,
            thing TEXT NOT NULL,
            name TEXT NOT NULL,
            expires BIGINT
        )""",
        "CREATE INDEX tokens_by_thing ON tokens (thing)",
        "ALTER TABLE runs ADD COLUMN conversation TEXT",  # the ID of its first run; null in runs of earlier schemas
        "CREATE INDEX runs_by_conversation ON runs (conversation, id)",
        "CREATE INDEX runs_on_dataset ON runs (dataset) WHERE dataset IS NOT NULL",
        #
        # Audit and budgets
        """CREATE TABLE audit (
            id TEXT PRIMARY KEY,
            person TEXT NOT NULL,
            action TEXT NOT NULL,
            dataset TEXT,
            body TEXT NOT NULL,
            input_tokens BIGINT NOT NULL DEFAULT 0,
            output_tokens BIGINT NOT NULL DEFAULT 0,
            cost DOUBLE PRECISION
        )""",
        "CREATE INDEX audit_by_person ON audit (person, id)",
        "CREATE INDEX audit_by_action ON audit (action, id)",
        "CREATE INDEX audit_by_dataset ON audit (dataset, id)",
        """CREATE TABLE spending (
            person TEXT,
            day TEXT,
            runs INTEGER NOT NULL,
            input_tokens BIGINT NOT NULL,
            output_tokens BIGINT NOT NULL,
            cost DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (person, day)
        )""",
        "CREATE TABLE budgets (person TEXT PRIMARY KEY, body TEXT NOT NULL)",  # in place of the server's own
        #
        # Saved analyses, schedules and alerts
        "ALTER TABLE analyses ADD COLUMN run TEXT",  # that it was saved from
        """CREATE TABLE schedules (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            analysis TEXT NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
            body TEXT NOT NULL,
            due DOUBLE PRECISION,  -- the next time of its cron, in seconds since 1970
            seen TEXT,  -- the version of the data when it was last looked at
            turn BIGINT NOT NULL DEFAULT 0,  -- counts its firings; whoever raises it has made the next
            alerted TEXT NOT NULL DEFAULT '{}'  -- what its targets were last told
        )""",
        "CREATE INDEX schedules_by_analysis ON schedules (analysis)",
        """CREATE TABLE firings (
            id TEXT PRIMARY KEY,
            schedule TEXT NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
            version TEXT REFERENCES versions (id) ON DELETE CASCADE,  -- of an upload
            body TEXT NOT NULL
        )""",
        "CREATE INDEX firings_by_schedule ON firings (schedule, id)",
        "CREATE INDEX firings_by_version ON firings (version)",
        """CREATE TABLE alerts (
            id TEXT PRIMARY KEY,
            firing TEXT NOT NULL REFERENCES firings (id) ON DELETE CASCADE,
            target TEXT NOT NULL,
            body TEXT NOT NULL,
            tries INTEGER NOT NULL DEFAULT 0,
            due DOUBLE PRECISION,  -- of the next try; null once it is delivered or given up
            outcome TEXT NOT NULL DEFAULT ''
        )""",
        "CREATE INDEX alerts_by_firing ON alerts (firing)",
        "CREATE INDEX alerts_by_due ON alerts (due) WHERE due IS NOT NULL",
        #
        # Boards
        """CREATE TABLE boards (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            name TEXT NOT NULL,  -- empty until it is named, in the board that an upgrade made
            filters TEXT NOT NULL DEFAULT '{}'
        )""",
        "CREATE INDEX boards_by_owner ON boards (owner, id)",
        """CREATE TABLE tiles (
            board TEXT NOT NULL REFERENCES boards (id) ON DELETE CASCADE,
            analysis TEXT NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
            place INTEGER NOT NULL,
            name TEXT,  -- else that of the analysis
            width INTEGER NOT NULL DEFAULT 1,
            height INTEGER NOT NULL DEFAULT 1,
            PRIMARY KEY (board, analysis)
        )""",
        "CREATE INDEX tiles_by_analysis ON tiles (analysis)",
        # Until now each owner had one board, which showed all their saved analyses, the newest first.
        """INSERT INTO boards (id, owner, name)
            SELECT substr(min(id), 1, 24) || '00000000', owner, '' FROM analyses GROUP BY owner""",
        """INSERT INTO tiles (board, analysis, place)
            SELECT boards.id, analyses.id, row_number() OVER (PARTITION BY boards.id ORDER BY analyses.id DESC)
            FROM analyses JOIN boards ON boards.owner = analyses.owner""",
        #
        # Data sets and their definitions
        "CREATE TABLE readings (scope TEXT PRIMARY KEY, body TEXT NOT NULL)",  # of the server's own data sets
        """CREATE TABLE definitions (
            scope TEXT,  -- the data set, by a name that is the same for all who reach it
            id TEXT,
            latest TEXT NOT NULL,  -- its last change
            author TEXT NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (scope, id)
        )""",
        """CREATE TABLE definition_changes (
            scope TEXT,
            id TEXT,
            definition TEXT NOT NULL,
            author TEXT NOT NULL,
            earlier TEXT,
            later TEXT,
            PRIMARY KEY (scope, id)
        )""",
        #
        # Conversations
        "CREATE TABLE conversations (id TEXT PRIMARY KEY, owner TEXT NOT NULL, latest TEXT NOT NULL)",  # IDs of runs
        "CREATE INDEX conversations_by_owner ON conversations (owner, latest)",
        #
    ],
]
