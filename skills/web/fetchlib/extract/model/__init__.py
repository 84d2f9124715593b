"""The trained model, which gives each block its chance of being main content."""
