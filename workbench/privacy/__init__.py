"""Stand-ins for private values, in all that a hosted model is sent."""
