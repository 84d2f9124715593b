"""What a page says about itself in meta tags, JSON-LD and microdata."""

from __future__ import annotations

import json

from fetchlib.base.dates import iso_date
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import Any
from fetchlib.markup.parse.tokenizer import unescape
from fetchlib.markup.parse.tree import Element, Tree

_AUTHOR_TAGS = (
    "author citation_author article:author dc.creator parsely-author dable:author".split()
)
_DATE_TAGS = (
    "article:published_time datepublished citation_publication_date citation_date dc.date.issued "
    "dc.date pubdate publish_date date og:regdate".split()
)
_RESPONSES = ("review", "comment", "answer")  # their author and date are not the page's
_NOT_THE_SUBJECT = frozenset(
    "website organization person imageobject videoobject breadcrumblist".split()
).union(_RESPONSES)
_LONGEST_TITLE = 300  # characters
_LONGEST_AUTHOR = 120  # characters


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
        children = value.values() if isinstance(value, dict) else as_list(value)
        pending += [child for child in children if isinstance(child, (dict, list))]
    return [value for value in pending if isinstance(value, dict)]


def _meta_tags(tree: Tree) -> dict[str, str]:
    tags: dict[str, str] = {}
    for meta in tree.by_tag["meta"]:
        attrs = meta.attrs
        name = attrs.get("property") or attrs.get("name") or attrs.get("itemprop", "")
        tags.setdefault(name.lower(), meta.get("content"))
    return tags


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _types(item: dict[str, Any]) -> set[str]:
    return {name.lower() for name in as_list(item.get("@type")) if isinstance(name, str)}


def _value(element: Element) -> str:
    return element.get("content") or element.get("datetime") or element.text()


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "://" not in value


def _is_in_response(element: Element) -> bool:
    scope = element.parent
    while scope and "itemtype" not in scope.attrs:
        scope = scope.parent
    return scope is not None and scope.attrs["itemtype"].lower().endswith(_RESPONSES)


class Metadata:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.items = _linked_data(tree)
        self.tags = _meta_tags(tree)
        self.types: set[str] = set().union(*map(_types, self.items))
        titles = tree.by_tag["title"]
        self.window_title = one_line(unescape(titles[0].text())) if titles else ""

    def stated(self, *keys: str) -> list[str]:
        """The JSON-LD strings under these keys."""
        items = (item for item in self.items if not _types(item) & _NOT_THE_SUBJECT)
        return [item[key] for item in items for key in keys if isinstance(item.get(key), str)]

    def _microdata(self, name: str) -> Element | None:
        for element in self._tree.with_attribute["itemprop"]:
            if name in element.attrs["itemprop"].split():
                return None if _is_in_response(element) else element
        return None

    def titles(self) -> list[str]:
        stated = [self.tags.get("og:title", ""), *self.stated("headline")[:1], self.window_title]
        return [one_line(unescape(title))[:_LONGEST_TITLE] for title in stated if title.strip()]

    def _linked_authors(self) -> list[str]:
        named = {str(item["@id"]): item for item in self.items if "@id" in item and "name" in item}

        def name_of(person: Any) -> Any:
            if isinstance(person, dict):
                return named.get(str(person.get("@id")), person).get("name")
            return person

        for item in self.items:
            if "author" in item and _types(item).isdisjoint(_RESPONSES):
                names = list(filter(_is_name, map(name_of, as_list(item["author"]))))
                if names:
                    return names
        return []

    def _marked_author(self) -> str:
        links = (a for a in self._tree.by_tag["a"] if a.attrs.get("rel") == "author")
        marked = self._microdata("author") or next(links, None)
        if not marked:
            return ""
        inside = (node for node in marked.walk() if not isinstance(node, str))
        return _value(next((e for e in inside if e.get("itemprop") == "name"), marked))

    def author(self) -> str:
        names = self._linked_authors()
        if names:
            return one_line(unescape(", ".join(dict.fromkeys(names))), _LONGEST_AUTHOR)
        found = [*(self.tags.get(name, "") for name in _AUTHOR_TAGS), self._marked_author()]
        return one_line(next(filter(_is_name, found), ""), _LONGEST_AUTHOR)

    def published(self) -> str:
        found = self.stated("datePublished", "dateCreated")[:1]
        found += [self.tags.get(name, "") for name in _DATE_TAGS]
        marked = self._microdata("datePublished")
        if marked:
            found.append(_value(marked))
        return next(filter(None, map(iso_date, found)), "")
