"""A run as a program or a notebook that needs nothing of dsstar."""
