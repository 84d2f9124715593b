"""RSS and Atom as entries: title, date, link and text."""

from __future__ import annotations

import re
from contextlib import suppress
from html import escape, unescape
from urllib.parse import urljoin
from xml.etree.ElementTree import Element

from fetchlib.base.dates import iso_date
from fetchlib.base.records import Form, Source
from fetchlib.base.sanitize import one_line
from fetchlib.errors import Failure
from fetchlib.formats import xml_tree
from fetchlib.markdown.nest import nested
from fetchlib.markdown.write import POST_LEVEL
from fetchlib.markup.fragment import markdown_of
from fetchlib.text.document import Document, Wanted, from_source

_LONGEST_URL = 2000
_BODIES = ("encoded", "content", "description", "summary", "group/description")
_VOID = ("br", "hr", "img")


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
    with suppress(ValueError):
        return one_line(urljoin(base, reference.strip()), _LONGEST_URL) if reference else ""
    return ""


def _link(element: Element, relation: str) -> str:
    links = (link for link in element.findall("link") if link.get("rel", "alternate") == relation)
    return next(filter(None, (link.get("href") or link.text for link in links)), "")


def _text(entry: Element, base: str, is_atom: bool) -> str:
    """The longest of its content, summary and captions."""
    bodies = [body for name in _BODIES for body in entry.findall(name) if "url" not in body.attrib]
    body = max(bodies, key=lambda body: len("".join(body.itertext())), default=Element(""))
    text = "".join(body.itertext())
    is_html = "html" in body.get("type", "") if is_atom else re.search(r"</?\w+[ />]|&", text)
    if is_html or len(body):
        return markdown_of(_html(body) if len(body) else text, base, POST_LEVEL)
    return nested("\n".join(map(str.strip, text.split("\n"))), POST_LEVEL)


def _entry(entry: Element, base: str) -> str:
    base = _absolute(base, entry.get("base", "")) or base
    identifier = _field(entry, "guid", "id")
    link = _link(entry, "alternate") or (identifier if identifier.startswith("http") else "")
    link = _absolute(base, link)
    date = _field(entry, "published", "pubDate", "date", "issued", "updated", "modified")
    files = [_link(entry, "enclosure"), *(e.get("url", "") for e in entry.findall("enclosure"))]
    facts = [iso_date(date) or date, _field(entry, "author/name", "creator", "author"), link]
    facts += [f"file: {_absolute(base, file)}" for file in files if file]
    blocks = [
        f"{'#' * POST_LEVEL} {_field(entry, 'title') or '(no title)'}",
        nested(" · ".join(filter(None, facts)), POST_LEVEL),
        _text(entry, link or base, is_atom=entry.tag == "entry"),
    ]
    return "\n\n".join(filter(None, blocks))


def as_entries(xml: str, url: str) -> Source | None:
    """None for XML that is malformed or has no entries, which stays as it is."""
    try:  # the text is decoded already, so its declaration of a charset no longer holds
        root = xml_tree.parse([re.sub(r"^\s*<\?xml\s[^>]*>", "", xml).encode()])
    except Failure:
        return None
    channel = next(root.iter("channel"), root)
    base = _absolute(url, root.get("base", "")) or url
    entries = [_entry(entry, base) for entry in (*root.iter("entry"), *root.iter("item"))]
    title = _field(channel, "title")
    opening = [title and f"# {title}", nested(_field(channel, "subtitle", "description"), 1)]
    text = "\n\n".join(filter(None, [*opening, *entries]))
    next_page = _absolute(url, _link(channel, "next"))
    source = Source(Form.TEXT, text, url, title=one_line(title), next_page=next_page)
    return source if entries else None


def rewrite(document: Document, wanted: Wanted) -> Document | None:
    source = as_entries(document.text, wanted.url)
    if not source:
        return None
    source = source._replace(next_page=source.next_page or document.next_page)
    return from_source(source, wanted.request)
