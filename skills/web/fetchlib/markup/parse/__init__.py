"""HTML to a tree."""
