"""Every link of a page, in menus and folded panels too, with the words that say where it leads."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urljoin

from fetchlib.base.sanitize import is_clean, one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import over_limit
from fetchlib.markdown.inline import Link
from fetchlib.markup.parse.tokenizer import OPAQUE
from fetchlib.markup.parse.tree import BLOCK_TAGS, Element, Tree

_SCHEMES = ("http://", "https://", "ftp://", "mailto:", "tel:")
_ROUTES = ("#/", "#!")
_LONGEST_TEXT = 200
_BEFORE = 100  # characters of context before a link
_AFTER = 160
_LEAD = 80  # characters of the item that a link is listed under
_MAX_URL_CHARS = 20_000_000  # of all links together, each of which may repeat a long base
_SAME_LINE = ("td", "th", "dd")  # a row describes its link, and a definition its term
_LINKING = ("a", "area", "iframe", "frame")
_LISTS = ("ul", "ol", "dl")
_BREAK = "\0"  # between blocks


def _reference(element: Element) -> str:
    """Return its target, or an empty string if that is only a place in this page."""
    reference = element.get("href" if element.tag in ("a", "area") else "src").strip()
    return "" if reference.startswith("#") and not reference.startswith(_ROUTES) else reference


def _events(root: Element) -> Iterator[tuple[Element | str, bool]]:
    """Each node in order, and each element again when it ends."""
    path = [(root, iter(root.children))]
    while path:
        for node in path[-1][1]:
            yield node, False
            if not isinstance(node, str):
                path.append((node, iter(() if node.tag in OPAQUE else node.children)))
                break
        else:
            yield path.pop()[0], True


class _Place(NamedTuple):
    """Offsets in the page's text."""

    start: int
    end: int
    lead_end: int  # where the words of the item end, under which the link is listed


class _PageText:
    """The page as one text, and where each link stands in it."""

    def __init__(self, root: Element) -> None:
        self.places: dict[Element, _Place] = {}
        self._pieces: list[str] = []
        self._size = 0
        self._words_end = 0
        self._leads = [0]  # where the words end that each open list belongs to
        self._held_break = False
        for node, has_ended in _events(root):
            if isinstance(node, str):
                self._add(node)
            elif has_ended:
                self._end(node)
            else:
                self._start(node)
        self.text = "".join(self._pieces)

    def _add(self, text: str) -> None:
        if text.isspace():
            text = " "
        else:
            if self._held_break:
                text = _BREAK + text
                self._held_break = False
            self._words_end = self._size + len(text)
        self._pieces.append(text)
        self._size += len(text)

    def _start(self, element: Element) -> None:
        tag = element.tag
        if tag in _LINKING:
            self.places[element] = _Place(self._size, self._size, self._leads[-1])
        elif tag == "tr":
            self._add(_BREAK)
        elif tag in _SAME_LINE:
            self._held_break = False
            self._add(" ")
        elif tag in BLOCK_TAGS:
            parent = element.parent
            opens_cell = tag == "p" and parent is not None and parent.tag in _SAME_LINE
            self._held_break = self._held_break or not opens_cell
            if tag in _LISTS:
                is_nested = parent is not None and parent.tag in ("li", "dd")
                self._leads.append(self._words_end if is_nested else 0)
        elif tag == "img":
            self._add(f" {element.get('alt')} ")
        elif tag == "br":
            self._held_break = True

    def _end(self, element: Element) -> None:
        if element.tag == "a":
            self.places[element] = self.places[element]._replace(end=self._size)
        elif element.tag in BLOCK_TAGS:
            self._held_break = True
            if element.tag in _LISTS:
                self._leads.pop()

    def _before(self, position: int, size: int) -> str:
        return self.text[max(position - size, 0) : position].rpartition(_BREAK)[2]

    def words(self, element: Element) -> tuple[str, str]:
        """A link's own text, and the rest of its line after the item that it is listed under."""
        start, end, lead = self.places[element]
        own = self.text[start : min(end, start + 10 * _LONGEST_TEXT)]
        before = "" if own.lstrip().startswith(_BREAK) else self._before(start, _BEFORE)
        after = self.text[end : end + _AFTER].partition(_BREAK)[0]
        context = f"{self._before(lead, _LEAD)} {before} {after}"
        return own.replace(_BREAK, " "), " ".join(context.split())


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT and is_clean(line) else one_line(line, _LONGEST_TEXT)


def _label(element: Element) -> str:
    return element.get("aria-label") or element.get("title") or element.get("alt")


def _joined(base: str, address: str) -> str:
    try:
        url = urljoin(base, address).replace(" ", "%20")
    except ValueError:
        return ""
    return url if url[:8].lower().startswith(_SCHEMES) else ""


def links_of(tree: Tree, base: str) -> list[Link]:
    """In the page's order, with whole URLs. A frame counts as a link to what it shows."""
    page = _PageText(tree.root)
    joined: dict[str, str] = {}  # an index names each page many times
    links, size = [], 0
    for element in page.places:
        reference = _reference(element)
        if not reference:
            continue
        address, mark, fragment = reference.partition("#")
        if address not in joined:
            joined[address] = _joined(base.partition("#")[0], address)
        size += len(joined[address])
        if size > _MAX_URL_CHARS:
            raise over_limit("20 MB of link targets")
        if joined[address]:
            own, context = page.words(element)
            text = _line(own) or _line(_label(element))
            fragment = "%20".join(fragment.split())
            links.append(Link(joined[address] + mark + fragment, text, context))
    return links
