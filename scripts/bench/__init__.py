"""Benchmarks and checks on real pages."""
