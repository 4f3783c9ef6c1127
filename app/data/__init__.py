"""Opening data for a run, and telling callers what was read."""
