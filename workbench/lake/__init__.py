"""Chooses what a model is told about a set of files."""
