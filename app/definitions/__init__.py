"""What a team has agreed about a data set: terms, rules, column notes, the fiscal year and approved analyses."""
