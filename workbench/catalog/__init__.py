"""Reads files into described, typed tables."""
