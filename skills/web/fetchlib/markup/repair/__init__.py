"""Make the tree show what a browser would show."""
