"""Tell a page that waits hidden for its scripts from hidden text beside a real article."""

from __future__ import annotations

import re

from fetchlib.markup.parse.tree import BLOCK_TAGS, NEVER_SHOWN, Element, Hides, Tree

_SMALLEST_PAGE = 500  # characters
_SMALLEST_BOARD = 250  # characters of a hidden table
_SENTENCE = 50  # bytes of UTF-8, so that a sentence in Chinese counts too
_ARTICLE = 300  # bytes of visible prose, with which the page is not hidden
_TITLED_ARTICLE = 100  # the same, where a title or an <article> is visible
# How many times the visible text a wrapper must hold, by the element that it was found through.
_LEAST_RATIOS = {"main": 0.5, "h1": 0.5, "p": 3, "a": 3}
_UNREAD = NEVER_SHOWN | {"svg", "select", "textarea", "iframe"}
_FURNITURE = frozenset("nav footer aside noscript form button".split())
_FURNITURE_NAMES = "cookie|consent|gdpr|footer|copyright|preload|spinner|no-?js|browser"


def _size(wrapper: Element) -> int:
    nodes = wrapper.walk(lambda inner: inner.tag in _UNREAD)
    return sum(len(node.strip()) for node in nodes if isinstance(node, str))


def _is_furniture(element: Element) -> bool:
    if element.tag in _UNREAD or element.tag == "a":
        return True
    if element.tag in _FURNITURE:
        return element.tag != "form" or not element.find("h1", "article")
    names = f"{element.attrs.get('class', '')} {element.attrs.get('id', '')}".lower()
    return re.search(_FURNITURE_NAMES, names) is not None and not element.find("h1", "article")


def _visible_paragraphs(tree: Tree, hides: Hides) -> list[int]:
    """The sizes of the stretches of visible text that are neither links nor site furniture."""
    sizes = [0]
    for node in tree.root.walk(lambda inner: hides(inner) or _is_furniture(inner)):
        if isinstance(node, str):
            sizes[-1] += len(" ".join(node.split()).encode(errors="replace"))
        elif node.tag in BLOCK_TAGS:
            sizes.append(0)
    return sizes


def _needed(subject: Element, visible_size: int) -> float:
    if subject.tag == "tr":
        return _SMALLEST_BOARD  # the menus around a board may well outweigh it
    return max(_SMALLEST_PAGE, visible_size * _LEAST_RATIOS.get(subject.tag, 1))


def page_wrappers(
    tree: Tree, hidden: dict[Element, list[Element]], hides: Hides, visible_size: int
) -> set[Element]:
    """Return the wrappers to show. `hidden` has those around the <main>, the <h1> and so on."""
    sizes = {subject: _size(wrappers[-1]) for subject, wrappers in hidden.items() if wrappers}
    large = [subject for subject in sizes if sizes[subject] > _needed(subject, visible_size)]
    if not large:
        return set()
    paragraphs = _visible_paragraphs(tree, hides)
    prose = sum(size for size in paragraphs if size >= _SENTENCE)
    has_title = any(box.end > box.start for box in tree.by_tag["h1"] + tree.by_tag["article"])
    if prose >= (_TITLED_ARTICLE if has_title else _ARTICLE):
        return set()
    return {
        wrapper
        for subject in large
        if subject.tag != "tr" or sizes[subject] > sum(paragraphs)
        for wrapper in hidden[subject]
    }
