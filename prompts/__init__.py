"""One template per role, and the parsing of each role's reply."""
