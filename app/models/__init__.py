"""Model providers: hosted and embedded."""
