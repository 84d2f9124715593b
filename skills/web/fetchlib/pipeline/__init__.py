"""One URL to a Page. This is the only place that orders the cache, the sites and the backends.

A fresh copy in the cache ends the matter. Otherwise the ways of `ways.py` are tried. A stale copy
is handed to the way that gave it, which asks the server whether the page has changed. If it has
not, the copy and its converted documents are used again.
"""

from __future__ import annotations

import time

from fetchlib.backends import is_setting
from fetchlib.base.records import Form, Request, Source
from fetchlib.base.urls import Url
from fetchlib.cache import PAGE_LIFETIME, CachedPage
from fetchlib.context import Context
from fetchlib.pipeline.page import Converter, Page, convert
from fetchlib.pipeline.ways import Search, Way, ways_for
from fetchlib.text.document import Document, from_data, to_data

__all__ = ["Page", "convert", "read", "read_with_source"]

_HAS_CHANGED = "the page changed after an earlier read; if the offset is from that one, start again"
_NO_COPY = "this page is never cached, so if it has changed since the last part, the offset is off"


def _cache_key(url: Url, ways: list[Way], request: Request) -> str:
    """It names the ways, so that one --via never meets another's copy."""
    names = [way.name for way in ways]
    chooses = is_setting(url.fragment) and any(way.site for way in ways)  # such as a sheet's #gid=7
    address = url.address + (f"#{url.fragment}" if chooses else url.route)
    return f"{request.via} {names} charset={request.charset} {address}"


def _depends_on_fragment(source: Source, url: Url) -> bool:
    """Scripts can read the fragment, and may show other text for `#version=2`."""
    if source.via == "browser" and url.fragment:
        return not any(f'{name}="{url.fragment}"' in source.text for name in (" id", " name"))
    return source.via == "firecrawl" and is_setting(url.fragment)


def _shape(request: Request) -> str:
    """Name the options that a cached document must have been made with."""
    return f"{request.full} {request.links} {request.with_rest} {request.with_links}"


def _renewing(ways: list[Way], held: CachedPage) -> list[Way]:
    """Hand the stale copy to the way that gave it, and put that way first if it did so lately."""
    way = next((way for way in ways if way.name == held.source.via), None)
    if way is None or way.only_after:
        return ways
    renewing = way._replace(held=held.source)
    if held.is_recent:
        return [renewing, *(each for each in ways if each is not way)]
    # By now a way that failed deserves a new try, and what scripts once drew may be out of date.
    return ways if way.is_service else [renewing if each is way else each for each in ways]


def _is_same_source(one: Source, other: Source) -> bool:
    return (one.form, one.final_url, one.text) == (other.form, other.final_url, other.text)


def _offsets_hold(held: CachedPage, page: Page, shape: str) -> bool:
    """They do if the text is the same, or has only grown at its end, as a log does."""
    if page.source.text.startswith(held.source.text):
        return True
    earlier = from_data(held.documents.get(shape))
    return earlier is not None and page.document.text.startswith(earlier.text)


def _entry_for(page: Page, held: CachedPage | None, shape: str, asked_at: float) -> CachedPage:
    if not held:
        return CachedPage(page.source, {}, asked_at)
    if page.source.from_cache and page.source.text is held.source.text:
        return held
    if _is_same_source(page.source, held.source):
        return held._replace(source=page.source, asked_at=asked_at)
    changed_at = held.changed_at if _offsets_hold(held, page, shape) else asked_at
    return CachedPage(page.source, {}, asked_at, changed_at)


def _with_document(entry: CachedPage, page: Page, shape: str) -> CachedPage:
    """Only a document that was extracted from HTML is worth keeping; the others cost little."""
    if page.source.form != Form.HTML or not page.document.text or shape in entry.documents:
        return entry
    return entry._replace(documents={**entry.documents, shape: to_data(page.document)})


def _through_cache(url: Url, context: Context, convert: Converter, offset: int) -> Page:
    request = context.request
    ways, shape = ways_for(url, context), _shape(request)
    key = _cache_key(url, ways, request)
    key_with_fragment = f"{key} #{url.fragment}"
    held = context.held(key)
    if url.fragment and (not held or _depends_on_fragment(held.source, url)):
        held = context.held(key_with_fragment)

    def convert_once(source: Source, request: Request) -> Document:
        if held and _is_same_source(source, held.source):
            return from_data(held.documents.get(shape)) or convert(source, request)
        return convert(source, request)

    asked_at, page = time.time(), None
    if held and (held.is_fresh or (offset > 0 and held.is_recent)):
        page = Page(url, held.source, convert_once(held.source, request))
        if not held.is_fresh and offset >= len(page.document.text):
            page = None  # an offset at the end asks what has been added since
    if page is None:
        search = Search(url, context, convert_once)
        page = search.first_that_serves(_renewing(ways, held) if held else ways)
    entry = _with_document(_entry_for(page, held, shape, asked_at), page, shape)
    own_key = key_with_fragment if _depends_on_fragment(page.source, url) else key
    if held and not page.source.may_store:
        context.cache.forget(own_key)
    elif page.source.may_store and entry is not held:
        context.cache.keep_page(own_key, entry)
    has_changed_lately = time.time() - entry.changed_at < PAGE_LIFETIME
    return page.with_note(_HAS_CHANGED) if offset > 0 and has_changed_lately else page


def read_with_source(
    url: Url, context: Context, convert: Converter = convert, offset: int = 0
) -> Page:
    """A positive `offset` continues an earlier read, so it stays on that copy even if stale."""
    request = context.request
    is_private = request.raw or bool(request.headers) or url.has_credentials
    if is_private:
        page = Search(url, context, convert).first_that_serves(ways_for(url, context))
    else:
        page = _through_cache(url, context, convert, offset)
    if offset > 0 and (is_private or not page.source.may_store):
        return page.with_note(_NO_COPY)
    return page


def read(url: Url, context: Context, offset: int = 0) -> Page:
    return read_with_source(url, context, offset=offset).without_source_text()
