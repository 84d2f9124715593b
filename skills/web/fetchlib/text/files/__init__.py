"""The structure of files that are not prose."""
