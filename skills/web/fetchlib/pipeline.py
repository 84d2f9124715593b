"""One URL to a Page. This is the only place that orders the cache, the sites and the backends."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple

from fetchlib import hints
from fetchlib.backends import BACKENDS, Backend
from fetchlib.base import jobs
from fetchlib.base.records import HTML, Request, Source
from fetchlib.base.urls import Url
from fetchlib.cache import CachedPage
from fetchlib.context import Context
from fetchlib.errors import Failure, NeedsScripts, NoBrowser, StandIn
from fetchlib.sites import SITES, Site
from fetchlib.text.document import Document, from_source
from fetchlib.text.stored import from_data, to_data

# A service adds nothing to these, and bills a document by the page.
_FILE_ENDINGS = frozenset(
    "json jsonl ndjson csv tsv xml rss atom yaml yml toml ini cfg conf lock txt md rst log diff "
    "patch py pyi js mjs ts tsx jsx css c h cc cpp hpp rs go java kt swift rb sh sql lua proto "
    "docx xlsx pptx epub ipynb hwp hwpx".split()
)
_HEAD = 20_000

Converter = Callable[[Source, Request], Document]


class Page(NamedTuple):
    url: Url
    source: Source
    document: Document
    setbacks: tuple[str, ...] = ()  # why each earlier way did not serve

    @property
    def notes(self) -> list[str]:
        return [*hints.on_move(self.url, self.source), *self.source.notes, *self.document.notes]

    def without_source_text(self) -> Page:
        return self._replace(source=self.source._replace(text=""))


class _Way(NamedTuple):
    """A backend, or a site's reader."""

    name: str
    label: str
    site: Site | None = None
    is_service: bool = False
    only_after: type[Failure] | None = None

    @classmethod
    def of(cls, backend: Backend) -> _Way:
        return cls(backend.name, backend.label, None, backend.is_service, backend.only_after)

    def fetch(self, url: Url, context: Context) -> Source:
        if self.site:
            from fetchlib.sites.api import read_site

            return read_site(self.site, url, context)
        source: Source = import_module(f"fetchlib.backends.{self.name}").fetch(url, context)
        return source


def _readers(url: Url, request: Request, html: str = "") -> Iterator[_Way]:
    """Those that claim the URL; with `html`, those that claim it for its maker."""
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
            yield _Way(site.module, f"the {re.sub('[._]', ' ', site.module)} reader", site)


def _is_better_read_here(url: Url) -> bool:
    if url.ending == "pdf" or re.match(r"/pdf/\d", url.path):
        from shutil import which

        return which("pdftotext") is not None
    return url.ending in _FILE_ENDINGS


def _ways(url: Url, context: Context) -> list[_Way]:
    request = context.request
    readers = list(_readers(url, request))[:1]
    if request.via != "auto":
        named = next(row for row in BACKENDS if row.name == request.via)
        return [*readers, _Way.of(named)._replace(only_after=None)]
    takes_service = not (request.raw or request.headers or request.charset)
    rows = [row for row in BACKENDS if takes_service or not row.is_service]
    ways = [_Way.of(row) for row in rows if row.is_automatic(context.settings)]
    services = [way for way in ways if way.is_service and not way.only_after]
    own = [*readers, *(way for way in ways if not (way.is_service or way.only_after))]
    later = [way for way in ways if way.only_after and not request.raw]
    is_file = any(way.site and way.site.is_file for way in readers)
    if services and (is_file or _is_better_read_here(url)):
        return [*own, *services, *later]
    return [*services, *own, *later]


def _cache_key(url: Url, ways: list[_Way], request: Request) -> str:
    """It names the ways, so that one --via never meets another's copy."""
    names = [way.name for way in ways]
    full = request.full and any(way.is_service for way in ways)  # we extract from cached HTML
    is_setting = "=" in url.fragment and any(way.site for way in ways)  # such as a sheet's #gid=7
    address = url.address + (f"#{url.fragment}" if is_setting else url.route)
    return f"{request.via} {names} full={full} charset={request.charset} {address}"


def convert(source: Source, request: Request) -> Document:
    if source.form != HTML or request.raw:
        return from_source(source, request)
    from fetchlib.extract import extract

    with jobs.turn(request.deadline):
        return extract(
            source.text,
            source.final_url,
            request.full,
            request.links,
            request.with_rest,
            with_links=request.with_links,
        )


def _combined(url: Url, failures: list[tuple[_Way, Failure]], context: Context) -> Failure:
    """The page's own failure, with the cause of each other attempt."""
    way, failure = next((pair for pair in failures if pair[0].name == "direct"), failures[-1])
    last_way, last = failures[-1]
    if last_way.only_after and not isinstance(last, NoBrowser):
        way, failure = last_way, last
    if isinstance(failure, NeedsScripts):  # Firecrawl ran the scripts, and may have met a wall
        way, failure = next((p for p in failures if isinstance(p[1], StandIn)), (way, failure))
    if isinstance(failure, NeedsScripts) and isinstance(last, NoBrowser):
        failure.cause += f", and {last.cause}"
        failure.remedy += f" {last.remedy}"
    if way.is_service:
        failure.cause = f"{way.label}: {failure.cause}"
        failure.remedy = failure.remedy or "Try --via direct."
    failure.remedy = hints.next_step(url, failure, context.request)
    others = [
        pair for pair in failures if pair[0] is not way and pair[1].cause not in failure.cause
    ]
    failure.setbacks = _setbacks(others)
    return failure


def _setbacks(failures: list[tuple[_Way, Failure]]) -> tuple[str, ...]:
    return tuple(f"{way.label} did not serve ({failure.cause})" for way, failure in failures)


def _improved(
    url: Url, source: Source, context: Context, failures: list[tuple[_Way, Failure]]
) -> Source:
    """Some sites are known only by their page, and have a reader that gets more of it."""
    if source.form == HTML and source.via == "direct" and source.text:
        final = url.follow(source.final_url)
        for reader in _readers(final, context.request, source.text[:_HEAD]):
            try:
                better = reader.fetch(final, context)
                return better._replace(hops=source.hops + better.hops)
            except Failure as failure:
                failures.append((reader, failure))
    return source


def _first_that_serves(url: Url, ways: list[_Way], context: Context, convert: Converter) -> Page:
    """Converting is inside the loop, since only the extractor can tell that a page is a shell."""
    failures: list[tuple[_Way, Failure]] = []
    for way in ways:
        if way.only_after and not any(isinstance(f, way.only_after) for _, f in failures):
            continue
        try:
            source = _improved(url, way.fetch(url, context), context, failures)
            hints.refuse_login_page(url, source)
            document = convert(source, context.request)
        except Failure as failure:
            failures.append((way, failure))
            continue
        expected = way.only_after or ()
        unexpected = [pair for pair in failures if not isinstance(pair[1], expected)]
        return Page(url, source, document, _setbacks(unexpected))
    raise _combined(url, failures, context)


def _shape(request: Request) -> str:
    """The options that a cached document must have been made with."""
    return f"{request.full} {request.links} {request.with_rest} {request.with_links}"


def read_with_source(url: Url, context: Context, convert: Converter = convert) -> Page:
    request = context.request
    ways = _ways(url, context)
    if request.raw or request.headers or url.has_credentials:
        return _first_that_serves(url, ways, context, convert)
    key, shape = _cache_key(url, ways, request), _shape(request)
    cached = context.cached(key)
    if cached:
        if document := from_data(cached.documents.get(shape)):
            return Page(url, cached.source, document)
        page = Page(url, cached.source, convert(cached.source, request))
    else:
        page = _first_that_serves(url, ways, context, convert)
    entry = cached or CachedPage(page.source, {})
    was_extracted = page.source.form == HTML and page.document.text  # other forms cost little
    if was_extracted:
        entry.documents[shape] = to_data(page.document)
    if page.source.may_store and (was_extracted or not cached):
        context.cache.keep_page(key, entry)
    return page


def read(url: Url, context: Context) -> Page:
    return read_with_source(url, context).without_source_text()
