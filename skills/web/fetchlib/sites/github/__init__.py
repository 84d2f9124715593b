"""A reader for each kind of GitHub page."""
