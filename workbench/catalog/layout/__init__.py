"""Finds the table among raw cells: its header, its rows, and what only stands around it."""
