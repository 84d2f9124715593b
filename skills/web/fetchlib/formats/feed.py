"""RSS and Atom as entries: title, date, link and text."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from html import escape, unescape
from itertools import accumulate
from xml.etree.ElementTree import Element

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Form, Request, Source
from fetchlib.base.sanitize import clean, one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import joined
from fetchlib.errors import Failure
from fetchlib.formats import xml_tree
from fetchlib.markdown.nest import nested
from fetchlib.markdown.write import POST_LEVEL, heading
from fetchlib.markup.fragment import markdown_of
from fetchlib.text.document import Document, Wanted, from_source

_LONGEST_URL = 2000  # characters
_ENTRY_TAGS = ("entry", "item")
_TECHNICAL = ("type", "rel", "isPermaLink", "length", "width", "height")  # attributes
_BODIES = ("encoded", "content", "description", "summary", "group/description")
_VOID = ("br", "hr", "img")


class _Entry(NamedTuple):
    shown: str
    rest: str  # its other fields, such as a summary beside the whole text


def _field(element: Element, *names: str) -> str:
    child = next((child for name in names for child in element.findall(name) if child.text), None)
    if child is None:
        return ""
    text = "".join(child.itertext())
    if child.get("type") == "html":
        text = re.sub("<[^<>]*>", "", text)
    return one_line(unescape(text), _LONGEST_URL)


def _html(element: Element) -> str:
    """Of XHTML that stands in the feed as elements."""
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items())
    inner = escape(element.text or "") + "".join(_html(c) + escape(c.tail or "") for c in element)
    closing = "" if element.tag in _VOID else f"</{element.tag}>"
    return f"<{element.tag}{attributes}>{inner}{closing}"


def _absolute(base: str, reference: str) -> str:
    return one_line(joined(base, reference), _LONGEST_URL) if reference else ""


def _link(element: Element, relation: str) -> str:
    links = (link for link in element.findall("link") if link.get("rel", "alternate") == relation)
    return next(filter(None, (link.get("href") or link.text for link in links)), "")


def _markdown(body: Element, base: str, is_atom: bool) -> str:
    text = "".join(body.itertext())
    is_html = "html" in body.get("type", "") if is_atom else re.search(r"</?\w+[ />]|&", text)
    if is_html or len(body):
        return markdown_of(_html(body) if len(body) else text, base, POST_LEVEL)
    return nested("\n".join(map(str.strip, text.split("\n"))), POST_LEVEL)


def _other_fields(holder: Element, shown: str, passed: Container[Element]) -> Iterator[str]:
    """Yield a line such as `category: security` for each value that `shown` lacks."""
    for field in holder:
        if field in passed or field.tag in _ENTRY_TAGS:
            continue
        attributes = [value for name, value in field.items() if name not in _TECHNICAL]
        values = (" ".join(value.split()) for value in [field.text or "", *attributes])
        lacking = [value for value in values if value not in shown]
        if lacking:
            yield nested(f"{field.tag}: {', '.join(lacking)}", POST_LEVEL)
        yield from _other_fields(field, shown, passed)


def _entry(entry: Element, base: str) -> _Entry:
    """Its text is the longest of its content, its summary and its captions."""
    base = _absolute(base, entry.get("base", "")) or base
    identifier = _field(entry, "guid", "id")
    link = _link(entry, "alternate") or (identifier if identifier.startswith("http") else "")
    link = _absolute(base, link)
    date = _field(entry, "published", "pubDate", "date", "issued", "updated", "modified")
    files = [_link(entry, "enclosure"), *(e.get("url", "") for e in entry.findall("enclosure"))]
    facts = [iso_date(date) or date, _field(entry, "author/name", "creator", "author"), link]
    facts += [f"file: {_absolute(base, file)}" for file in files if file]
    bodies = [body for name in _BODIES for body in entry.findall(name) if "url" not in body.attrib]
    bodies.sort(key=lambda body: -len("".join(body.itertext())))
    texts = [_markdown(body, link or base, is_atom=entry.tag == "entry") for body in bodies]
    title = heading(POST_LEVEL, _field(entry, "title") or "(no title)")
    blocks = [title, nested(" · ".join(filter(None, facts)), POST_LEVEL), *texts[:1]]
    shown = "\n\n".join(filter(None, blocks))
    summaries = [text for text in texts[1:] if text not in shown]
    fields = "\n".join(_other_fields(entry, f"{shown} {date}", [*bodies, *entry.findall("title")]))
    return _Entry(shown, "\n\n".join(filter(None, [*summaries, fields])))


def _document(entries: list[_Entry], source: Source, request: Request) -> Document:
    """What the entries leave out is searched too, and --full prints it."""
    blocks = [clean(text) + "\n\n" if text else "" for entry in entries for text in entry]
    ends = list(accumulate(map(len, blocks)))
    left_out = [(start, end) for start, end in zip(ends[::2], ends[1::2]) if start < end]
    full_text = "".join(blocks)
    if request.full:
        return from_source(source._replace(text=full_text.strip()), request)
    text = "\n\n".join(entry.shown for entry in entries if entry.shown)
    document = from_source(source._replace(text=text), request)
    return document._replace(full_text=full_text, left_out=left_out)


def rewrite(document: Document, wanted: Wanted) -> Document | None:
    """Return None for XML that is malformed or has no entries, which stays as it is."""
    try:  # the text is decoded already, so its declaration of a charset no longer holds
        root = xml_tree.parse([re.sub(r"^\s*<\?xml\s[^>]*>", "", document.text).encode()])
    except Failure:
        return None
    channel = next(root.iter("channel"), root)
    base = _absolute(wanted.url, root.get("base", "")) or wanted.url
    entries = [_entry(entry, base) for tag in _ENTRY_TAGS for entry in root.iter(tag)]
    if not entries:
        return None
    title = _field(channel, "title")
    blocks = [title and heading(1, title), nested(_field(channel, "subtitle", "description"), 1)]
    shown = "\n\n".join(filter(None, blocks))
    opening = _Entry(shown, "\n".join(_other_fields(channel, shown, ())))
    next_page = _absolute(wanted.url, _link(channel, "next")) or document.next_page
    source = Source(Form.TEXT, "", wanted.url, title=one_line(title), next_page=next_page)
    return _document([opening, *entries], source, wanted.request)
