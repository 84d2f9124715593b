"""The parts of web_fetch.py. Data flows one way: URL, bytes, text, tree, blocks, Markdown, the part asked for."""

VERSION = "1.0.0"
