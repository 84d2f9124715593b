"""Training of the weights that the skill ships."""
