"""The files in which sites list their pages. What is not such a file gives no entries.

An entry is a Link whose URL is as the file gives it, and may be relative to the site's root.
"""

from __future__ import annotations

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from fetchlib.base.limits import MEGABYTE
from fetchlib.base.replies import Reply
from fetchlib.base.typed import Any, NamedTuple
from fetchlib.find.relevance import Relevance
from fetchlib.markdown.inline import Link

MAX_SIZE = 12 * MEGABYTE  # unpacked
_GZIP = b"\x1f\x8b"
_INVENTORY = b"# Sphinx inventory version 2"
_INVENTORY_HEAD = 4  # lines
# Name, kind, priority, address and title: "q.retry py:function 1 w.html#$ -".
_INVENTORY_ROW = r"(.{1,300}?) \w+:\S+ -?\d+ (\S*) (.*)"
# The URL in <loc>, which may have a prefix or stand in CDATA.
_LOCATION = r"<(?:\w{1,20}:)?loc>\s{0,200}(?:<!\[CDATA\[\s{0,200})?([^<\s\]]{1,2000})"
# In a JavaScript object: a whole string, which is left alone, or a key without quotes.
_STRING_OR_BARE_KEY = r'("(?:[^"\\]|\\.)*"?)|(?<=[{,])(\w+)(?=:)'

# The programs that make sites, and the signs by which a page gives them away.
SPHINX = "Sphinx"
MKDOCS = "MkDocs"
ZENSICAL = "Zensical"
MDBOOK = "mdBook"
DOXYGEN = "Doxygen"
_PATH = r"""([^"'<>\s]{0,300}?)"""  # such as ../../
# The group is the way from the page to the root. The first match wins.
_SIGNS = (
    (SPHINX, rf"""data-(?:content|url)_root=["']{_PATH}["']"""),
    (SPHINX, rf"""src=["']{_PATH}_static/(?:documentation_options|doctools)\.js"""),
    (SPHINX, rf"""<link rel="search" title="[^"]{{0,50}}" href="{_PATH}search(?:\.html|/)\""""),
    (MKDOCS, rf"""id=["']?__config[^{{<]{{0,50}}\{{[^<]{{0,500}}?"base": ?"{_PATH}\""""),
    (MKDOCS, rf"""var base_url ?= ?["']{_PATH}["']"""),
    (MDBOOK, rf"""path_to_root ?= ?["']{_PATH}["']"""),
    (DOXYGEN, r"""content=["']Doxygen ()"""),
)


class Generator(NamedTuple):
    """The program that made a site, and where that puts its lists."""

    name: str = ""
    root: str = ""  # relative to the page
    index_name: str = ""  # of the search index, where the page gives it
    sitemap: str = ""  # relative to the page, where it links to one


def generator_of(html: str) -> Generator:
    for name, sign in _SIGNS:
        match = re.search(sign, html)
        if not match:
            continue
        root = (match[1].strip("#") or ".").removesuffix("/") + "/"
        if name == MKDOCS and re.search(r"""content=["']?zensical""", html):
            return Generator(ZENSICAL, root)
        hashed = re.search(r"searchindex-[0-9a-f]{8}\.js", html) if name == MDBOOK else None
        return Generator(name, root, hashed[0] if hashed else "")
    link = re.search(r"""<link\s[^<>]{0,300}?rel=["']?sitemap\b[^<>]{0,300}>""", html)
    sitemap = re.search(r"""href=["']?([^"'<>\s]+)""", link[0]) if link else None
    return Generator(sitemap=sitemap[1] if sitemap else "")


def _inflated(data: bytes) -> bytes:
    with suppress(zlib.error):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_SIZE)
    return b""


def text_of(data: bytes) -> str:
    """All these formats are UTF-8. A sitemap may be packed, and Sphinx's inventory always is."""
    if data.startswith(_GZIP):
        data = _inflated(data)
    elif data.startswith(_INVENTORY):
        data = _INVENTORY + b"\n" + _inflated(data.split(b"\n", _INVENTORY_HEAD)[-1])
    return data.decode("utf-8-sig", "replace")


def sitemap(text: str) -> tuple[list[Link], list[str]]:
    """Return a sitemap's pages, and the further sitemaps that it names."""
    found = [unescape(match[1]) for match in re.finditer(_LOCATION, text)]
    if re.search(r"<(?:\w{1,20}:)?sitemapindex", text):
        return [], found
    if text.startswith("http"):  # the protocol also allows one URL a line
        found = text.split()
    return [Link(url, "") for url in found], []


def inventory(text: str) -> Iterator[Link]:
    """Sphinx's objects.inv: every page, label and documented name."""
    if not text.startswith(_INVENTORY.decode()):
        return
    for line in text.split("\n"):
        row = re.match(_INVENTORY_ROW, line[:1000])
        if row:
            name, address, title = row.groups()
            yield Link(address.removesuffix("$"), name if title == "-" else f"{title} {name}")


def mkdocs(text: str) -> Iterator[Link]:
    """MkDocs, Material and Zensical list each section with its text."""
    index = Reply.parse(text)
    for entry in index["docs"].items or index["items"].items:
        words = re.sub(r"<[^<>]{1,200}>", " ", entry["text"].text)
        yield Link(entry["location"].text, entry["title"].text, words)


def _value_after(key: str, text: str) -> Reply:
    """Return one value out of a script, without the cost of parsing the rest."""
    start = text.find(f'"{key}":')
    if start >= 0:
        with suppress(ValueError, RecursionError):
            return Reply(json.JSONDecoder().raw_decode(text[start + len(key) + 3 :].lstrip())[0])
    return Reply()


def mdbook(text: str) -> Iterator[Link]:
    if "JSON.parse('" in text[:200]:
        text = re.sub(r"\\(['\\])", r"\1", text)
    sections = _value_after("documentStore", text)["docs"]
    for number, address in enumerate(_value_after("doc_urls", text).items):
        section = sections[str(number)]
        yield Link(address.text, section["title"].text, section["body"].text)


class SphinxPage(NamedTuple):
    name: str  # its address, less the ending
    labels: set[int]  # the questions' words in each heading and documented name
    in_text: int
    vocabulary: int  # how many different words it has


def _sphinx_json(text: str) -> Reply:
    inside = text[text.find("(") + 1 : text.rfind(")")]
    if not inside.startswith('{"'):  # before Sphinx 5
        inside = re.sub(_STRING_OR_BARE_KEY, lambda match: match[1] or f'"{match[2]}"', inside)
    return Reply.parse(inside)


def _numbers(value: object) -> list[int]:
    """A word of one page has a number, and any other a list."""
    listed: list[Any] = value if isinstance(value, list) else [value]
    return listed if set(map(type, listed)) == {int} else []


def _table(reply: Reply) -> dict[str, Any]:
    """Return an object's fields bare, since a Reply for each of 20,000 would be slow."""
    return reply.value if isinstance(reply.value, dict) else {}


def _sphinx_labels(index: Reply) -> Iterator[tuple[str, object]]:
    """Yield each heading and documented name, with rows that start with the number of a page."""
    for number, title in enumerate(index["titles"].items):
        yield re.sub(r"<[^<>]{1,200}>", "", title.text), [[number]]
    yield from _table(index["alltitles"]).items()
    yield from _table(index["indexentries"]).items()
    for prefix, objects in index["objects"].fields.items():
        for name, row in _table(objects).items():  # before Sphinx 4.3
            yield f"{prefix}.{name}", [row]
        rows = objects.value if isinstance(objects.value, list) else []
        for row in rows:
            if isinstance(row, list) and row:  # it ends with the name
                yield f"{prefix}.{row[-1]}", [row]


def sphinx(text: str, relevance: Relevance) -> list[SphinxPage]:
    """searchindex.js has no text, but says which pages have each word."""
    if not text.startswith("Search.setIndex("):
        return []
    index = _sphinx_json(text)
    names = [name.text for name in index["docnames"].items]
    labels: dict[int | None, set[int]] = {}
    for label, rows in _sphinx_labels(index):
        words = relevance.of_text(label)
        if not words:
            continue
        for row in Reply(rows).items:
            for page in row.items[:1]:
                labels.setdefault(page.number, set()).add(words)
    in_text: dict[int, int] = {}
    mentions: list[int] = []
    for table in ("terms", "titleterms"):
        for stem, pages in _table(index[table]).items():
            numbers = _numbers(pages)
            words = relevance.of_stem(stem)
            mentions += numbers
            if not words:
                continue
            for number in numbers:
                in_text[number] = in_text.get(number, 0) | words
    vocabulary = Counter(mentions)
    return [
        SphinxPage(name, labels.get(number, set()), in_text.get(number, 0), vocabulary[number])
        for number, name in enumerate(names)
    ]
