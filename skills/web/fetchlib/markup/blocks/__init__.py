"""The visible part of a tree as a flat list of blocks."""
