"""What a page carries as data beside its visible text."""
