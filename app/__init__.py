"""The ways in, settings, model providers and the store of runs."""
