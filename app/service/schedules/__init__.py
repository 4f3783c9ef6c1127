"""Replays that happen by themselves, and the alerts that come of them."""
