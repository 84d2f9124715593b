"""The passages that answer a question."""
