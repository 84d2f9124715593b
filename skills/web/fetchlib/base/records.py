"""The immutable records that pass between packages."""

from __future__ import annotations

from enum import Enum

from fetchlib.base.typed import NamedTuple


class Form(str, Enum):
    """What kind of text a page is. It decides how the text divides into sections."""

    HTML = "html"  # in a Source, the markup; in a Document, the Markdown that we made of it
    TEXT = "text"  # someone else's Markdown, or plain prose
    PAGED = "paged"  # the text of a PDF, with a mark at the start of each page
    API = "api"  # the operations of an OpenAPI spec, written out
    DATA = "data"  # JSON, XML or a log, where a line that starts with # is no heading
    CODE = "code"
    YAML = "yaml"
    DIFF = "diff"
    TABLE = "table"  # CSV and its like

    __str__ = str.__str__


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


class Freshness(NamedTuple):
    """How long a copy of a page may be used, and how to learn whether it is still current."""

    lifetime: float | None = None  # seconds; None for as long as the cache allows
    etag: str = ""
    last_modified: str = ""
    digest: str = ""  # of the words that the site sent, where the copy is a rendering of them


class Source(NamedTuple):
    """A page as text, not yet extracted. Backends and sites return it, and the cache holds it."""

    form: Form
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
    freshness: Freshness = Freshness()
    frames: tuple[str, ...] = ()  # the addresses of the other frames of the page's frameset


class Finding(NamedTuple):
    """One line of --check."""

    ok: bool
    detail: str
    remedy: str = ""
