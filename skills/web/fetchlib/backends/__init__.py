"""Ways to get any URL."""
