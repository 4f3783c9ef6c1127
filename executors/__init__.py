"""The nodes of the graphs, and their Shared State."""
