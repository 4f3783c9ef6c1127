"""Checks of a script and its result that need no model."""
