"""What is kept: the database of runs and data sets, and the files beside it."""
