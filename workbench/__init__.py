"""Everything that needs no language model."""
