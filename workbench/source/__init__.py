"""The source seam: where the data is."""
