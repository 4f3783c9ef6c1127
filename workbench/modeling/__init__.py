"""Prediction models: all splitting, training and scoring, by fixed code. `jobs` is the way in."""
