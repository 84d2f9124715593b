"""Our Markdown as a format: `write` makes each mark, and `read` and `inline` find it again."""
