"""What a page says about itself in meta tags, JSON-LD and microdata."""

from __future__ import annotations

import json
from typing import Any

from fetchlib.base.dates import iso_date
from fetchlib.base.sanitize import one_line
from fetchlib.markup.tokenizer import unescape
from fetchlib.markup.tree import Element, Tree

_AUTHOR_TAGS = (
    "author",
    "citation_author",
    "article:author",
    "dc.creator",
    "parsely-author",
    "dable:author",
    "byl",
)
_DATE_TAGS = (
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dc.date.issued",
    "dc.date",
    "pubdate",
    "publish_date",
    "date",
    "og:regdate",
)
_NOT_THE_SUBJECT = frozenset(
    {"website", "organization", "person", "imageobject", "videoobject", "breadcrumblist"}
)
_RESPONSES = ("review", "comment", "answer")  # their author is not the page's


def _linked_data(tree: Tree) -> list[dict[str, Any]]:
    """Every JSON-LD object, outer ones first."""
    pending: list[Any] = []
    for script in tree.by_tag["script"]:
        if "ld+json" in script.attrs.get("type", "").lower():
            try:
                pending.append(json.loads(script.text().strip().rstrip(";"), strict=False))
            except (ValueError, RecursionError):
                continue  # broken JSON-LD is common, and the page reads well without it
    for value in pending:
        children = (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        )
        pending += [child for child in children if isinstance(child, (dict, list))]
    return [value for value in pending if isinstance(value, dict)]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _types(item: dict[str, Any]) -> set[str]:
    return {name.lower() for name in _as_list(item.get("@type")) if isinstance(name, str)}


def _value(element: Element) -> str:
    return element.get("content") or element.get("datetime") or element.text()


class Metadata:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.items = _linked_data(tree)
        self.tags: dict[str, str] = {}
        for meta in tree.by_tag["meta"]:
            name = (
                meta.attrs.get("property")
                or meta.attrs.get("name")
                or meta.attrs.get("itemprop")
                or ""
            )
            self.tags.setdefault(name.lower(), meta.get("content"))
        self.types = set().union(*map(_types, self.items))
        self.description = self.tags.get("description") or self.tags.get("og:description", "")
        self.window_title = (
            one_line(unescape(tree.by_tag["title"][0].text())) if tree.by_tag["title"] else ""
        )

    def stated(self, *keys: str) -> list[str]:
        """The JSON-LD strings under these keys."""
        items = (item for item in self.items if not _types(item) & _NOT_THE_SUBJECT)
        return [item[key] for item in items for key in keys if isinstance(item.get(key), str)]

    def _microdata(self, name: str) -> Element | None:
        first = next(
            (
                el
                for el in self._tree.with_attribute["itemprop"]
                if name in el.attrs["itemprop"].split()
            ),
            None,
        )
        scope = first and first.parent
        while scope and "itemtype" not in scope.attrs:
            scope = scope.parent
        return None if scope and scope.attrs["itemtype"].lower().endswith(_RESPONSES) else first

    def title(self, headings: list[str]) -> str:
        """The page's own heading where the window title bears it out, since that title also carries the site's name."""
        stated = [self.tags.get("og:title", ""), *self.stated("headline")[:1], self.window_title]
        titles = [one_line(unescape(title)) for title in stated if title.strip()]
        site = self.tags.get("og:site_name", "")
        for heading in headings[:5]:
            if heading != site and any(
                heading in title and len(heading) * 3 > len(title) for title in titles
            ):
                return one_line(heading)
        return next((title for title in titles + headings[:1] if title != site), one_line(site))[
            :300
        ]

    def author(self) -> str:
        named = {
            item["@id"]: item
            for item in self.items
            if isinstance(item.get("@id"), str) and "name" in item
        }
        for item in self.items:
            if "author" in item and _types(item).isdisjoint(_RESPONSES):
                people = [
                    named.get(str(p.get("@id")), p).get("name") if isinstance(p, dict) else p
                    for p in _as_list(item["author"])
                ]
                names = [
                    name
                    for name in people
                    if isinstance(name, str) and name.strip() and "://" not in name
                ]
                if names:
                    return one_line(unescape(", ".join(dict.fromkeys(names))), 120)
        found = [self.tags.get(name, "") for name in _AUTHOR_TAGS]
        marked = self._microdata("author") or next(
            (a for a in self._tree.by_tag["a"] if a.attrs.get("rel") == "author"), None
        )
        if marked:
            name = next(
                (
                    n
                    for n in marked.walk()
                    if not isinstance(n, str) and n.get("itemprop") == "name"
                ),
                marked,
            )
            found.append(_value(name))
        return next(
            (one_line(name, 120) for name in found if name.strip() and "://" not in name), ""
        )

    def published(self) -> str:
        found = self.stated("datePublished", "dateCreated")[:1] + [
            self.tags.get(name, "") for name in _DATE_TAGS
        ]
        marked = self._microdata("datePublished")
        if marked:
            found.append(_value(marked))
        return next(filter(None, map(iso_date, filter(None, found))), "")
