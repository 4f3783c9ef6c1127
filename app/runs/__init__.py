"""Performing a run, whichever way it came in."""
