"""Text and tables as others take them: counted in tokens, and as spreadsheets."""
