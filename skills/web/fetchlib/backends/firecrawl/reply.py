"""Turn the `data` of a scrape into a Source.

`rawHtml` holds different things, and only `metadata.contentType` tells which:

    a web page          the DOM after scripts, already decoded       it is read by our own reader
    JSON, text, a feed  bare, or in the <pre> of Chromium's viewer   it is unwrapped
    XML, a binary       Chromium's XML viewer, or bytes as letters   it is refused
    PDF, Office, video  HTML made from the Markdown                  the Markdown is taken
"""

from __future__ import annotations

import re
import time
from contextlib import suppress
from html import unescape

from fetchlib.base import limits
from fetchlib.base.dates import iso_date
from fetchlib.base.records import Download, Form, Request, Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import one_line
from fetchlib.errors import UNREADABLE, Failure, HttpError
from fetchlib.formats import charset, plain
from fetchlib.text import walls

_OWN_CONVERSION = "this text is Firecrawl's own conversion, which may lose or alter details"
_BY_A_MODEL = "a language model at Firecrawl wrote this text from the page, so do not quote it"
_SHADOW_TEXT = "text that scripts put into shadow roots is missing; --via browser reads it"
_WEB_PAGES = ("text/html", "application/xhtml+xml")
_TEXT_TYPE = r"text/.*|application/(?:.*\+)?(?:json|x-ndjson|xml|(?:x-)?yaml|toml|javascript)"
_TEXT_VIEWER = r"(?s)<html><head>.{0,300}?</head><body><pre[^<>]*>([^<]*)</pre>"
_XML_VIEWER = "xml-viewer-style"
# A file that the site sent as text/html, which the browser then put into a body.
_FILE_AS_PAGE = r'<html><head></head><body>\s*(?:%PDF-|PK\x03|\[?\{"|<(?:rss|feed|rdf:rdf)\b)'
_CHARSET = r"""(?i)charset=["']?([\w.:-]{1,40})"""
_OPENING = 4096  # characters
_EXCERPT = 500  # characters
_LOST = "\ufffd"
_MOST_LOST = 0.1  # share of the characters


def _garbled(cause: str = "it garbles this kind of file") -> Failure:
    return Failure(UNREADABLE, cause, "Try --via direct.")


def first(record: Reply, *keys: str) -> str:
    """Return the first text under the keys. A meta tag that a page has twice comes as a list."""
    values = [value.text for key in keys for value in [record[key], *record[key].items[:1]]]
    return next(filter(None, values), "")


def _as_download(text: str, kind: str, url: str) -> Download:
    """The text is decoded already, so the charset stated here must outrank its old <meta>."""
    return Download(text.encode(errors="replace"), f"{kind}; charset=utf-8", url)


def _refuse_error(data: Reply, url: str) -> None:
    """The site's own error arrives as a successful scrape."""
    status = str(data["metadata"]["statusCode"].value)
    if re.fullmatch(r"[45]\d\d|999", status):
        from fetchlib.formats.excerpt import first_lines

        error = HttpError(int(status), {}, f"the site answered HTTP {status}", "")
        if html := data["rawHtml"].text:
            error.quoted = first_lines(_as_download(html, "text/html", url), str)
        else:
            error.quoted = one_line(data["markdown"].text, _EXCERPT)
        raise error


def _notes_on_letters(html: str, content_type: str) -> list[str]:
    """The browser obeys a wrong charset header, and Firecrawl says nothing of it."""
    if html.isascii():
        return []
    if html.count(_LOST) > len(html) * _MOST_LOST:
        raise _garbled("it could not decode the page")
    in_header = re.search(_CHARSET, content_type)
    in_page = re.search(_CHARSET, "".join(re.findall(r"<meta\b[^<>]*", html[:_OPENING])))
    if in_header and in_page and charset.codec_of(in_header[1]) != charset.codec_of(in_page[1]):
        doubt = f"the header says {in_header[1]}, which was used, but the page says {in_page[1]}"
        return [f"{doubt}; if letters look wrong, add --charset {in_page[1]}"]
    if _LOST in html:
        return [
            "some characters are lost; if the page's charset is to blame, name it with --charset"
        ]
    return []


def _web_page(html: str, content_type: str) -> Source:
    if re.search(_FILE_AS_PAGE, html[:_OPENING]):
        raise _garbled()
    notes = _notes_on_letters(html, content_type)
    if ".attachShadow(" in html:
        notes.append(_SHADOW_TEXT)
    return Source(Form.HTML, html, notes=tuple(notes))


def _file(raw: str, kind: str, url: str, request: Request) -> Source:
    if _XML_VIEWER in raw[:_OPENING]:
        raise _garbled()
    wrapped = re.match(_TEXT_VIEWER, raw)
    text = unescape(wrapped[1]) if wrapped else raw
    return plain.read(_as_download(text, kind, url), request._replace(charset="utf-8"))


def _its_markdown(data: Reply, url: str) -> Source:
    metadata, markdown = data["metadata"], data["markdown"].text
    title = one_line(first(metadata, "title", "ogTitle"))
    if not one_line(markdown.strip()):
        raise Failure(UNREADABLE, "empty Markdown")
    walls.refuse_markdown(url, title, markdown)
    is_by_a_model = "x-twitter" in str(metadata["postprocessorsUsed"].value)
    return Source(
        Form.TEXT,
        markdown,
        title=title,
        author=one_line(first(metadata, "author"), 120),
        published=iso_date(first(metadata, "publishedTime", "article:published_time")),
        notes=(
            _BY_A_MODEL if is_by_a_model else _OWN_CONVERSION,
            *walls.notes_on_markdown(markdown),
        ),
    )


def _content(data: Reply, url: str, request: Request) -> Source:
    metadata, raw = data["metadata"], data["rawHtml"].text
    content_type = first(metadata, "contentType")
    kind = plain.media_type(content_type)
    if not raw.strip() or metadata["postprocessorsUsed"] or metadata["numPages"]:
        return _its_markdown(data, url)
    if kind in _WEB_PAGES:
        return _web_page(raw, content_type)
    is_partners_data = kind == "text/markdown" and re.search(r"<body>\s*</body>", raw[:_OPENING])
    if re.fullmatch(_TEXT_TYPE, kind) and not is_partners_data:
        return _file(raw, kind, url, request)
    return _its_markdown(data, url)


def _cached_at(metadata: Reply) -> float | None:
    """Return when Firecrawl loaded the page, if this is a copy from its cache."""
    if metadata["cachedAt"]:
        import calendar

        with suppress(ValueError):
            moment = time.strptime(first(metadata, "cachedAt")[:19], "%Y-%m-%dT%H:%M:%S")
            return min(calendar.timegm(moment), time.time())
    return None


def source_of(data: Reply, url: str, request: Request) -> Source:
    _refuse_error(data, url)
    source = _content(data, url, request)
    if len(source.text) > limits.MAX_PAGE:
        raise limits.over(limits.MAX_PAGE)
    cached_at = _cached_at(data["metadata"])
    return source._replace(
        via="firecrawl", fetched_at=cached_at or time.time(), from_cache=cached_at is not None
    )
