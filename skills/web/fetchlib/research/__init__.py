"""Saved pages and quotations."""
