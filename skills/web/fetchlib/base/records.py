"""The immutable records that pass between packages."""

from __future__ import annotations

from typing import NamedTuple

# The forms of a text. TEXT is Markdown or prose. DATA is JSON, XML or a log, where a line that
# starts with # is no heading. The next four are data with a structure of their own.
HTML, TEXT, DATA = "html", "text", "data"
CODE, YAML, DIFF, TABLE = "code", "yaml", "diff", "table"
API = "api"  # the operations of an OpenAPI spec, written out
PROSE = (HTML, TEXT, API)

Hop = tuple[str, list[str]]  # a host, and the addresses that it had


class Request(NamedTuple):
    """How to get and convert the pages of one call."""

    deadline: float  # on the clock of time.monotonic()
    timeout: float = 45
    via: str = "auto"
    fresh: bool = False
    full: bool = False
    raw: bool = False
    links: bool = True
    allow_private: bool = False
    charset: str = ""
    headers: tuple[tuple[str, str], ...] = ()
    with_rest: bool = False  # also convert the text outside the main content
    with_links: bool = False  # also list every link


class Download(NamedTuple):
    """A response's body, before anything is known of its format."""

    data: bytes
    content_type: str
    url: str


class Source(NamedTuple):
    """A page as text, not yet extracted. Backends and sites return it, and the cache holds it."""

    form: str
    text: str
    final_url: str = ""
    via: str = ""
    hops: tuple[Hop, ...] = ()
    fetched_at: float = 0
    may_store: bool = True
    title: str = ""
    author: str = ""
    published: str = ""
    notes: tuple[str, ...] = ()
    from_cache: bool = False  # ours or Firecrawl's
    anchor_lines: tuple[tuple[str, int], ...] = ()  # names, and the lines of the text they mean
    is_file: bool = False  # the text is a file's own, so its lines have numbers
    next_page: str = ""


class Finding(NamedTuple):
    """One line of --check."""

    ok: bool
    detail: str
    remedy: str = ""
