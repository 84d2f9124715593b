"""A page as it was received, decoded but not yet extracted. This is what the cache holds."""

from __future__ import annotations

from typing import NamedTuple

# TEXT is Markdown or prose. DATA is JSON, XML or source code, where a line that starts with # is no heading.
HTML, TEXT, DATA = "html", "text", "data"

Hop = tuple[str, list[str]]  # a host, and the addresses that it had


class Source(NamedTuple):
    form: str
    text: str
    final_url: str
    via: str
    hops: list[Hop]
    fetched_at: float
    may_store: bool = True
    title: str = ""
    author: str = ""
    published: str = ""
