"""The ways to get a URL, in order, and the search for the first that gives a readable page.

For a GitHub issue, with Firecrawl configured, the ways are GitHub's reader, Firecrawl, the direct
fetch, and last the browser, which is tried only if the page proved to be a JavaScript shell.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from fetchlib import hints
from fetchlib.backends import BACKENDS, may_ask_site
from fetchlib.base import jobs
from fetchlib.base.records import Form, Request, Source
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.errors import UNREADABLE, Failure, NeedsScripts, NoBrowser, StandIn
from fetchlib.pipeline.page import Converter, Page, warm_up
from fetchlib.sites import SITES, Site

# A service adds nothing to these, and bills a document by the page.
_FILE_ENDINGS = frozenset(
    "json jsonl ndjson csv tsv xml rss atom yaml yml toml ini cfg conf lock txt md rst log diff "
    "patch py pyi js mjs ts tsx jsx css c h cc cpp hpp rs go java kt swift rb sh sql lua proto "
    "docx xlsx pptx epub ipynb hwp hwpx".split()
)
_HEAD = 20_000  # characters in which a page names the program that made it
_STILL_LOADING = "a part of the page was still loading when it was read"


class Way(NamedTuple):
    """A backend, or a site's reader."""

    name: str
    label: str
    site: Site | None = None
    is_service: bool = False
    only_after: type[Failure] | None = None
    held: Source | None = None  # the stale copy that this way gave

    def fetch(self, url: Url, context: Context) -> Source:
        if self.site:
            from fetchlib.sites.api import read_site

            return read_site(self.site, url, context)
        backend = import_module(f"fetchlib.backends.{self.name}")
        if self.held and hasattr(backend, "renew"):
            source: Source = backend.renew(url, self.held, context)
        else:
            source = backend.fetch(url, context)
        return source

    def second_try(self, url: Url, first: Source, context: Context) -> Source | None:
        if self.site or first.form != Form.HTML or context.request.raw:
            return None
        again = getattr(import_module(f"fetchlib.backends.{self.name}"), "second_try", None)
        return again(url, first, context) if again else None


class _Attempt(NamedTuple):
    way: Way
    failure: Failure


def _readers(url: Url, request: Request, html: str = "") -> Iterator[Way]:
    """Yield the readers for the URL; with `html`, those for the program that made the page."""
    if request.headers or url.has_credentials:
        return
    for site in SITES:
        is_wanted = request.via == "auto" and not request.raw
        if not (is_wanted or (site.is_file and request.via in ("auto", "direct"))):
            continue
        if site.generator:
            tags = re.findall(r"<meta\s[^<>]{0,400}>", html) if site.generator in html else ()
            claims = any("generator" in tag and site.generator in tag for tag in tags)
        else:
            claims = not html and site.serves(url.authority)
        if claims and re.match(site.target, url.target):
            yield Way(site.module, f"the {re.sub('[._]', ' ', site.module)} reader", site)


def _is_better_read_here(url: Url) -> bool:
    if url.ending == "pdf" or re.match(r"/pdf/\d", url.path):
        from shutil import which

        return which("pdftotext") is not None
    return url.ending in _FILE_ENDINGS


def ways_for(url: Url, context: Context) -> list[Way]:
    request = context.request
    readers = list(_readers(url, request))[:1]
    if request.via != "auto":
        named = next(row for row in BACKENDS if row.name == request.via)
        return [*readers, Way(named.name, named.label, is_service=named.is_service)]
    takes_service = not (request.raw or request.headers or request.charset)
    rows = [row for row in BACKENDS if takes_service or not row.is_service]
    ways = [
        Way(row.name, row.label, None, row.is_service, row.only_after)
        for row in rows
        if row.is_automatic(context.settings)
    ]
    services = [way for way in ways if way.is_service and not way.only_after]
    own = [way for way in ways if not (way.is_service or way.only_after)]
    later = [way for way in ways if way.only_after and not request.raw]
    is_file = any(way.site and way.site.is_file for way in readers)
    if services and (is_file or _is_better_read_here(url)):
        return [*readers, *own, *services, *later]
    return [*readers, *services, *own, *later]


def _combined(url: Url, attempts: list[_Attempt], context: Context) -> Failure:
    """Return the page's own failure, with the cause of each other attempt."""
    last = attempts[-1]
    main = next((each for each in attempts if each.way.name == "direct"), last)
    if last.way.only_after and not isinstance(last.failure, NoBrowser):
        main = last
    if isinstance(main.failure, NeedsScripts):  # Firecrawl ran the scripts, and may have met a wall
        main = next((each for each in attempts if isinstance(each.failure, StandIn)), main)
    way, failure = main
    if isinstance(failure, NeedsScripts) and isinstance(last.failure, NoBrowser):
        failure.cause += f", and {last.failure.cause}"
        failure.remedy += f" {last.failure.remedy}"
    if way.is_service:
        failure.cause = f"{way.label}: {failure.cause}"
        failure.remedy = failure.remedy or "Try --via direct."
    failure.remedy = hints.next_step(url, failure, context.request)
    others = [each for each in attempts if each.failure.cause not in failure.cause]
    failure.setbacks = _setbacks(others)
    return failure


def _setbacks(attempts: list[_Attempt]) -> tuple[str, ...]:
    return tuple(f"{way.label} did not serve ({failure.cause})" for way, failure in attempts)


class Search:
    """Each try includes converting, since only that shows a page to be a shell."""

    def __init__(self, url: Url, context: Context, convert: Converter) -> None:
        self._url = url
        self._context = context
        self._convert = convert
        self._failed: list[_Attempt] = []

    def _improved(self, source: Source) -> Source:
        """Some sites are known only by their page, and have a reader that gets more of it."""
        if source.form != Form.HTML or not source.text:
            return source
        final = self._url.follow(source.final_url)
        for reader in _readers(final, self._context.request, source.text[:_HEAD]):
            if any(attempt.way == reader for attempt in self._failed):
                continue
            try:
                better = reader.fetch(final, self._context)
                return better._replace(hops=source.hops + better.hops)
            except Failure as failure:
                self._failed.append(_Attempt(reader, failure))
        return source

    def _page_of(self, source: Source) -> Page:
        source = self._improved(source)
        hints.refuse_login_page(self._url, source)
        return Page(self._url, source, self._convert(source, self._context.request))

    def _with_second_try(self, way: Way, first: Source) -> Page:
        try:
            page = self._page_of(first)
        except Failure as failure:
            is_blank = failure.code == UNREADABLE
            if is_blank and (second := way.second_try(self._url, first, self._context)):
                return self._page_of(second)
            raise
        # A crawl takes a page without text for its links, so that comes here too.
        if not page.document.text or (way.is_service and _is_still_loading(page)):
            with suppress(Failure):
                if second := way.second_try(self._url, first, self._context):
                    return self._page_of(second)
        return page

    def _with_linked_sheets(self, page: Page) -> Page:
        """Two prices side by side may be an old and a new one, which only the site's CSS tells."""
        from fetchlib.extract import linked_sheets

        source, context = page.source, self._context
        if not linked_sheets.has_rival_prices(page.document.text, source.text):
            return page
        from fetchlib.backends.direct import style_sheets

        addresses = linked_sheets.own_sheets(source.text, source.final_url)
        may_ask = may_ask_site(context.request, context.settings)
        sheets = style_sheets(addresses, self._url, context) if may_ask else []
        html = linked_sheets.with_sheets(source.text, sheets)
        if html != source.text:
            source = source._replace(text=html)
            page = Page(self._url, source, self._convert(source, context.request))
        has_all_sheets = addresses and len(sheets) == len(addresses)
        if not has_all_sheets and linked_sheets.has_rival_prices(page.document.text, html):
            return page.with_note(linked_sheets.UNREAD_NOTE)
        return page

    def _page_by(self, way: Way) -> Page:
        request = self._context.request
        source = way.fetch(self._url, self._context)
        if way.held and source.text is way.held.text:  # confirmed, and all that follows was done
            return Page(self._url, source, self._convert(source, request))
        page = self._with_second_try(way, source)
        if page.source.form != Form.HTML or request.raw:
            return page
        if way.is_service and _is_still_loading(page):
            page = page.with_note(_STILL_LOADING)
        if page.source.via in ("direct", "firecrawl") and "stylesheet" in page.source.text:
            page = self._with_linked_sheets(page)
        return page

    def first_that_serves(self, ways: list[Way]) -> Page:
        if not self._context.request.raw and self._url.ending not in (*_FILE_ENDINGS, "pdf"):
            jobs.while_waiting(warm_up)
        for way in ways:
            expected = way.only_after or ()
            if expected and not any(isinstance(each.failure, expected) for each in self._failed):
                continue
            try:
                page = self._page_by(way)
            except Failure as failure:
                self._failed.append(_Attempt(way, failure))
                continue
            unexpected = [each for each in self._failed if not isinstance(each.failure, expected)]
            return page._replace(setbacks=_setbacks(unexpected))
        raise _combined(self._url, self._failed, self._context)


def _is_still_loading(page: Page) -> bool:
    from fetchlib.text import walls

    has_scripts = page.source.form == Form.HTML and "<script" in page.source.text
    return has_scripts and walls.is_still_loading(page.document.text)
