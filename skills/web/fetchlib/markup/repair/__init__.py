"""Make the tree show what a reader could see, at once or after a click. For tabs, see tabs.py."""
