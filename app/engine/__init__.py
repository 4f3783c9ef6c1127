"""The process that does the work of the `dsstar` package's functions. `dsstar/engine.py` describes how they speak."""
