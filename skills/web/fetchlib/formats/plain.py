"""HTML, prose and data: whatever is text already."""

from __future__ import annotations

import re

from fetchlib.base.records import DATA, HTML, TEXT, Download, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import charset

_OPENING = 2048
_CONTROL_BYTES = bytes([*range(8), *range(14, 27), *range(28, 32)])
_MAGIC = (b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"\x7fELF")
_HTML_OPENING = (
    rb"(?is)[^<\w]*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?"
    rb"<(?:!doctype html|html|head|body|title|meta|p|div|h1)[\s>]"
)
_UNTYPED = ("", "application/octet-stream")
_PROSE_ENDINGS = ("", *"md markdown mdx txt text rst adoc html htm php pdf".split())


def media_type(content_type: str) -> str:
    """Such as `image/png`. Anything else that a server puts there is dropped."""
    kind = content_type.partition(";")[0].strip().lower()
    return kind if re.fullmatch(r"[a-z]{1,12}/[a-z0-9.+_-]{1,80}", kind) else ""


def _is_binary(download: Download, forced_charset: str) -> bool:
    if download.data.startswith(_MAGIC):
        return True
    opening = download.data[:_OPENING]
    controls = len(opening) - len(opening.translate(None, _CONTROL_BYTES))
    if controls * 30 <= len(opening) + 60:
        return False
    return not charset.is_utf16(opening, download.content_type, forced_charset)


def _is_prose(kind: str, url: str) -> bool:
    if "markdown" in kind:
        return True
    name = url.partition("?")[0].split("/", 3)[-1].rpartition("/")[2].lower()
    ending = name.rpartition(".")[2] if "." in name and name[-1].isalpha() else ""
    return kind in ("text/plain", *_UNTYPED) and ending in _PROSE_ENDINGS


def read(download: Download, request: Request) -> Source:
    kind = download.content_type.partition(";")[0].strip().lower()
    if _is_binary(download, request.charset):
        cause = f"this is a binary file ({media_type(kind) or 'no type'}), not text"
        raise Failure(UNREADABLE, cause, "To get its bytes, use --download FILE.")
    is_html = kind in ("text/html", "application/xhtml+xml")
    if kind in _UNTYPED:
        is_html = re.match(_HTML_OPENING, download.data[:_OPENING]) is not None
    text, notes = charset.decode(download.data, download.content_type, is_html, request.charset)
    if text[:200].lstrip().startswith(('{"', '[{"')):
        form = DATA
    elif is_html:
        form = HTML
    else:
        form = TEXT if _is_prose(kind, download.url) else DATA
    return Source(form, text, notes=tuple(notes))
