"""Show whom to trust in a thread: each post starts with its author, date and score."""
