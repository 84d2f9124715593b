"""Chromium as a renderer that has no network: each request of a page is served by our client."""
