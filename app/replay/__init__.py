"""Saved analyses and their replay. Nothing here imports a model, the agent framework or the database."""
