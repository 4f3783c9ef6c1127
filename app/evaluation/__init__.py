"""Scoring the product on task suites."""
