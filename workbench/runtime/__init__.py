"""What surrounds a script inside the sandbox: its names, what watches it, and its result."""
