"""Markdown as text, wherever it came from."""
