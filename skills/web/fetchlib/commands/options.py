"""The options of one call, and the records that the rest of the program gets in their place."""

from __future__ import annotations

import sys
import time

from fetchlib.base.records import Request
from fetchlib.base.settings import Settings
from fetchlib.base.typed import NamedTuple
from fetchlib.commands import terminal
from fetchlib.errors import misuse
from fetchlib.output.parts import Selection

# The defaults of --max-chars, in characters.
PAGE_CHARS = 8000
FIND_CHARS = 3000
CRAWL_CHARS = 4000
MAX_PAGES = 200  # that one crawl may read
_MAX_WARNINGS = 4  # about the settings file


def field_of(flag: str) -> str:
    return flag[2:].replace("-", "_")


class Options(NamedTuple):
    """A field for each flag, named after it. None means that the flag was not given."""

    urls: tuple[str, ...] = ()
    # Which part to print
    find: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()  # one for each of `find`; "" where none was given
    grep: tuple[str, ...] = ()
    section: tuple[str, ...] = ()
    outline: bool = False
    list_links: bool = False
    max_chars: int | None = None
    offset: int | None = None
    # In which form
    full: bool = False
    raw: bool = False
    no_links: bool = False
    json: bool = False
    # How to get the page
    via: str = "auto"
    fresh: bool = False
    header: tuple[str, ...] = ()
    charset: str | None = None
    allow_private: bool = False
    timeout: float = 45
    stdin: str | None = None
    # The commands other than reading, and their own flags
    check: bool = False
    check_quotes: str | None = None
    saved: str | None = None
    crawl: bool = False
    max_pages: int | None = None
    download: str | None = None
    save: str | None = None
    out: str | None = None
    query: str | None = None
    relevance: str | None = None
    max_sources: int | None = None

    def has(self, flag: str) -> bool:
        """Tell whether a flag, such as "--max-pages", was given."""
        value = getattr(self, field_of(flag))
        if flag in ("--offset", "--query", "--relevance"):
            return bool(value)  # 0 and "" ask for nothing
        return value is not None and value is not False and value != ()


def read_settings() -> Settings:
    settings = Settings()
    for warning in settings.warnings[:_MAX_WARNINGS]:
        terminal.say(warning)
    return settings


def request_of(options: Options) -> Request:
    headers: tuple[tuple[str, str], ...] = ()
    if options.header:
        from fetchlib.commands.headers import parse_headers

        headers = parse_headers(list(options.header))
    if options.charset:
        from fetchlib.formats.charset import codec_of

        if not codec_of(options.charset):
            raise misuse("--charset must name a character set, such as utf-8 or windows-1251")
    return Request(
        deadline=time.monotonic() + options.timeout,
        timeout=options.timeout,
        via=options.via,
        fresh=options.fresh,
        full=options.full or options.list_links,  # menus have links, and may be all there is
        raw=options.raw,
        links=not options.no_links,
        allow_private=options.allow_private,
        charset=(options.charset or "").strip().lower(),
        headers=headers,
        # The text outside the main content is for a search, now or later from the cache.
        with_rest=bool(options.grep) or not (options.crawl or options.list_links),
        with_links=options.crawl or options.list_links,
    )


def selection_of(options: Options, settings: Settings) -> Selection:
    asked = options.max_chars
    if asked is None:
        asked = settings.number("WEB_FETCH_MAX_CHARS")
    if asked is not None:
        max_chars = asked or sys.maxsize
    elif options.find and (options.crawl or options.saved):
        max_chars = CRAWL_CHARS
    else:
        max_chars = FIND_CHARS if options.find else PAGE_CHARS
    return Selection(
        max_chars=max_chars,
        is_budgeted=asked is None,
        find=options.find,
        expect=options.expect,
        grep=options.grep,
        sections=tuple(dict.fromkeys(options.section)),
        outline=options.outline,
        offset=options.offset,
        list_links=options.list_links,
    )
