"""The message catalogue: codes inside, words at the edge."""
