"""The whole store as one file, and back. Both ways work while servers run, on SQLite and on PostgreSQL alike."""
