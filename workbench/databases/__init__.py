"""Databases on a server: described from their catalogues, and queried without being changed."""
