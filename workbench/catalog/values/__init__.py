"""Types whole columns: what each cell could mean, the evidence of all of them, and the rule that follows."""
