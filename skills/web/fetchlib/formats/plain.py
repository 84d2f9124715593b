"""HTML, prose and data: whatever is text already."""

from __future__ import annotations

import re

from fetchlib.base.records import Download, Form, Request, Source
from fetchlib.errors import UNREADABLE, Failure
from fetchlib.formats import charset

_OPENING = 2048  # bytes or characters that tell what a file is
_CONTROL_BYTES = bytes([*range(8), *range(14, 27), *range(28, 32)])
_MAGIC = (b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"\x7fELF")
_HTML_OPENING = rb"""(?isx)
    [^<\w]* (?: <\?xml[^>]*> \s* )? (?: <!--.*?--> \s* )?
    < (?: !doctype\ html | html | head | body | title | meta | p | div | h1 ) [\s>]
"""
_FEED_OPENING = r"""(?x)
    (?: \s* < (?: !-- (?: [^-] | -(?!->) )* --         # a comment
                | (?!!--) [?!] [^>]* ) > )*            # a declaration
    \s* < (?: rss | feed | rdf:RDF ) [\s>]
"""
_TIMED_LINE = r"[\w\[][\w/ .-]{0,16}\d\d:\d\d:\d\d"  # Jun  8 23:14:54, or [2026-06-08T23:14:54
_LEAST_TIMED_LINES = 3
_UNTYPED = ("", "application/octet-stream")
_PROSE_ENDINGS = ("", *"md markdown mdx txt text rst adoc html htm php pdf".split())
_FILE_KINDS = {  # the endings of a name, and of a media type
    Form.YAML: "yaml yml openapi",
    Form.DIFF: "diff patch",
    Form.TABLE: "csv tsv tab psv values",
    Form.CODE: (
        "py pyi pyx python js mjs cjs jsx javascript ts mts tsx typescript c h cc cpp cxx hh hpp "
        "cu cs java kt kts scala groovy go rs swift dart rb php pl pm lua sh bash zsh ex exs zig "
        "proto"
    ),
}
_OPENINGS = {
    Form.YAML: r"(?:(?:#.*|---)?\r?\n)*(?:openapi|swagger): ",
    Form.DIFF: r"diff -|From [0-9a-f]{40} |--- .*\n\+\+\+ ",
    Form.CODE: r"#!/|<\?php",
}


def media_type(content_type: str) -> str:
    """Return a type such as `image/png`. Anything else that a server puts there is dropped."""
    kind = content_type.partition(";")[0].strip().lower()
    return kind if re.fullmatch(r"[a-z]{1,12}/[a-z0-9.+_-]{1,80}", kind) else ""


def is_feed(text: str) -> bool:
    opening = text[:_OPENING]
    has_root = any(root in opening for root in ("<rss", "<feed", "<rdf:RDF"))  # spares the pattern
    return has_root and re.match(_FEED_OPENING, opening) is not None


def _is_binary(download: Download, forced_charset: str) -> bool:
    if download.data.startswith(_MAGIC):
        return True
    opening = download.data[:_OPENING]
    controls = len(opening) - len(opening.translate(None, _CONTROL_BYTES))
    if controls <= 2 + len(opening) / 30:  # a log has a few
        return False
    return not charset.is_utf16(opening, download.content_type, forced_charset)


def _is_log(text: str) -> bool:
    """Tell whether many of the first lines start with a time, so that `#` starts no heading."""
    lines = [line for line in text[:_OPENING].split("\n") if line.strip()]
    timed = sum(":" in line and re.match(_TIMED_LINE, line) is not None for line in lines)
    return timed >= max(_LEAST_TIMED_LINES, len(lines) / 4)


def _form_of_file(text: str, kind: str, url: str) -> Form:
    if "markdown" in kind:
        return Form.TEXT
    name = url.partition("?")[0].split("/", 3)[-1].rpartition("/")[2].lower()
    ending = name.rpartition(".")[2] if "." in name and name[-1].isalpha() else ""
    labels = {ending, re.split("[/.+-]", kind)[-1]}
    for form, endings in _FILE_KINDS.items():
        if labels.intersection(endings.split()):
            return form
    for form, opening in _OPENINGS.items():
        if re.match(opening, text[:_OPENING]):
            return form
    if ending in ("", "txt", "dat"):
        from fetchlib.text.files.delimited import looks_like_table

        if looks_like_table(text):
            return Form.TABLE
    is_plain_text = kind in ("text/plain", *_UNTYPED) and ending in _PROSE_ENDINGS
    return Form.TEXT if is_plain_text and not _is_log(text) else Form.DATA


def read(download: Download, request: Request) -> Source:
    kind = download.content_type.partition(";")[0].strip().lower()
    if _is_binary(download, request.charset):
        cause = f"this is a binary file ({media_type(kind) or 'no type'}), not text"
        raise Failure(UNREADABLE, cause, "To get its bytes, use --download FILE.")
    is_html = kind in ("text/html", "application/xhtml+xml")
    if kind in _UNTYPED:
        is_html = re.match(_HTML_OPENING, download.data[:_OPENING]) is not None
    text, notes = charset.decode(download.data, download.content_type, is_html, request.charset)
    if text[:200].lstrip().startswith(('{"', '[{"')) or is_feed(text):
        form = Form.DATA
    elif is_html:
        form = Form.HTML
    else:
        form = _form_of_file(text, kind, download.url)
    return Source(form, text, notes=tuple(notes), is_file=True)
