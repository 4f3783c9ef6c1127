"""The runner seam: where scripts run."""
