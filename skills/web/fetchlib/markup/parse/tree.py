"""Build a tree from HTML, supplying the end tags that authors leave out.

`<ul><li>a<li>b</ul>` gives two items, as in a browser. This is not all of HTML's algorithm: no
element is moved or copied. While it builds, it lists the elements by tag, id and a few attributes,
so that later steps need not walk the tree.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from fetchlib.errors import over_limit
from fetchlib.markup.parse.tokenizer import OPAQUE, attributes, tokenize, unescape_attribute

MAX_ELEMENTS = 500_000
MAX_DEPTH = 10_000
_REACH = 100  # nodes; an unbounded search from each of many nested elements would be quadratic

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = frozenset(HEADINGS).union(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main menu nav noscript ol p pre "
    "section summary table tbody td tfoot th thead tr ul xmp".split()
)
NEVER_SHOWN = frozenset(
    "audio canvas datalist meta noembed object rp rt script style template title video".split()
)
UNPARSED = " "  # the one attribute of an <svg>, which holds the text of all the others
# An attribute that no page can write. It is on the lines that we add to a set of tabs.
TAB_LINE = " tab line"
TAB_LABEL = "label"  # its value on a label
_VOID = frozenset("area base br frame hr img input meta".split())
_SELF_CLOSING = ("/", " /", '"/')
_ROOT_TAGS = ("html", "head", "body")
_MAX_ROOT_TAGS = 10
# The rest are void, and nothing reads them.
_NO_ELEMENT = frozenset("col embed input link param source track wbr".split()).union(_ROOT_TAGS)
# These may say which version or system a passage is for.
VARIANT_ATTRIBUTES = tuple(
    f"data-{name}" for name in "moniker pivot platform os version edition sdk framework".split()
)
# `Tree.with_attribute` lists the elements that have one of these.
_LISTED = (
    *("itemprop", "aria-controls", "role", "data-cfemail", "data-checked", "data-list"),
    *VARIANT_ATTRIBUTES,
)
_INDEXED = frozenset({"id", *_LISTED})
_TABLE_PARTS = frozenset("table caption tbody thead tfoot tr td th".split())
_ENDED_BY_BLOCKS = frozenset({"p", *HEADINGS})
_CELLS = ("td", "th", "caption")
# A start tag ends an open element of the first group, unless one of the second was opened since.
_IMPLIED_ENDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "li": (("li",), ("ul", "ol", "menu", "table")),
    "a": (("a",), ("table",)),
    "button": (("button",), ("table",)),
    "tr": (("tr", "caption"), ("table",)),
    **dict.fromkeys(("dt", "dd"), (("dt", "dd"), ("dl", "table"))),
    **dict.fromkeys(("td", "th"), (_CELLS, ("table",))),
    **dict.fromkeys(
        ("tbody", "thead", "tfoot"), (("tbody", "thead", "tfoot", "caption"), ("table",))
    ),
    **dict.fromkeys(("rt", "rp", "rb"), (("rt", "rp", "rb"), ("ruby",))),
}


class Element:
    """`start` and `end` are the range of blocks inside, which flatten.py fills in."""

    __slots__ = ("attrs", "children", "end", "parent", "start", "tag")

    def __init__(self, tag: str, attrs: dict[str, str], parent: Element | None) -> None:
        self.tag = tag
        self.attrs = attrs
        self.parent = parent
        self.children: list[Element | str] = []
        self.start = self.end = 0

    def get(self, name: str) -> str:
        value = self.attrs.get(name, "")
        return unescape_attribute(value) if "&" in value else value

    def walk(self, skip: Callable[[Element], bool] | None = None) -> Iterator[Element | str]:
        """Everything below this element, in document order."""
        pending = self.children[::-1]
        while pending:
            node = pending.pop()
            if not isinstance(node, str):
                if skip and skip(node):
                    continue
                pending += node.children[::-1]
            yield node

    def text(self) -> str:
        if len(self.children) == 1 and isinstance(self.children[0], str):
            return self.children[0]
        return "".join(node for node in self.walk() if isinstance(node, str))

    def short_text(self) -> str:
        """The text near its start, at a cost that does not depend on its size."""
        if len(self.children) == 1 and isinstance(self.children[0], str):
            return self.children[0]
        return "".join(node for node in self._first_nodes() if isinstance(node, str))

    def has_own_text(self) -> bool:
        return any(isinstance(child, str) and child.strip() for child in self.children)

    def adopt(self, nodes: list[Element | str]) -> None:
        """Add them as its last children. The caller takes them from their old parent."""
        self.children += nodes
        for node in nodes:
            if not isinstance(node, str):
                node.parent = self

    def first_elements(self) -> Iterator[Element]:
        """The elements near its start."""
        return (node for node in self._first_nodes() if not isinstance(node, str))

    def find(self, *tags: str) -> Element | None:
        """The first such element, if it is near the start."""
        return next((element for element in self.first_elements() if element.tag in tags), None)

    def _first_nodes(self) -> Iterator[Element | str]:
        pending = self.children[_REACH::-1]
        for _ in range(_REACH):
            if not pending:
                return
            node = pending.pop()
            if not isinstance(node, str) and node.tag not in OPAQUE:
                pending += node.children[_REACH::-1]
            yield node

    def ancestors(self, most: int = _REACH) -> Iterator[Element]:
        """From its parent outwards."""
        element = self.parent
        while element and most:
            yield element
            element, most = element.parent, most - 1

    def child_elements(self) -> list[Element]:
        return [child for child in self.children if not isinstance(child, str)]


Hides = Callable[[Element], bool]


class Tree:
    def __init__(self) -> None:
        self.root = Element("body", {}, None)
        self.size = 0  # in elements
        self.is_repaired = False
        self.by_tag: defaultdict[str, list[Element]] = defaultdict(list)
        self.by_id: dict[str, Element] = {}
        self.with_attribute: dict[str, list[Element]] = {name: [] for name in _LISTED}

    def index(self, element: Element) -> None:
        attrs = element.attrs
        if "id" in attrs:
            self.by_id.setdefault(attrs["id"], element)
        for name in _LISTED:
            if name in attrs:
                self.with_attribute[name].append(element)

    def new(self, tag: str, attrs: dict[str, str], parent: Element) -> Element:
        """The caller gives it a place among the children of `parent`."""
        element = Element(tag, attrs, parent)
        self.by_tag[tag].append(element)
        return element

    def add(self, tag: str, parent: Element) -> Element:
        """A new last child of `parent`."""
        element = self.new(tag, {}, parent)
        parent.children.append(element)
        return element

    def release(self) -> None:
        """Break the cycles, so that the tree is freed at once, without the garbage collector."""
        for elements in self.by_tag.values():
            for element in elements:
                element.parent = None


def _may_show_text(field: str) -> bool:
    """Whether an <input> with these attributes may tell the reader something."""
    return "checkbox" in field or "readonly" in field.lower() or "disabled" in field


class _Builder:
    """Keeps the stack of open elements, and each tag's depths so that it is never searched."""

    def __init__(self) -> None:
        self.tree = Tree()
        self._stack = [self.tree.root]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._block_depths = [0]
        self._ended_early: set[Element] = set()
        self._parsed: dict[str, dict[str, str]] = {"": {}}  # pages repeat their attributes
        self._root_tags = 0

    def read(self, html: str) -> None:
        stack, depths, ended_early = self._stack, self._depths, self._ended_early
        for text, tag, inside in tokenize(html):
            if text:
                stack[-1].children.append(text)
            if inside is None:
                if stack[-1].tag == tag != "body" and not ended_early:
                    # The usual case of _pop_to, without the call.
                    stack.pop()
                    depths[tag].pop()
                    if tag in BLOCK_TAGS:
                        self._block_depths.pop()
                elif tag:
                    self._end(tag)
            elif tag not in _NO_ELEMENT or (tag == "input" and _may_show_text(inside)):
                self._start(tag, inside)
            elif tag in _ROOT_TAGS and self._root_tags < _MAX_ROOT_TAGS:
                self._root_tags += 1
                self.tree.root.attrs.update(attributes(inside))

    def _start(self, tag: str, inside: str) -> None:
        tree, stack = self.tree, self._stack
        is_block = tag in BLOCK_TAGS
        if tag in _IMPLIED_ENDS or (
            is_block and stack[self._block_depths[-1]].tag in _ENDED_BY_BLOCKS
        ):
            self._make_room_for(tag)
        attrs = {UNPARSED: inside} if tag == "svg" else self._parsed.get(inside)
        if attrs is None:
            attrs = self._parsed[inside] = attributes(inside)
        parent = stack[-1]
        element = Element(tag, attrs, parent)
        parent.children.append(element)
        tree.by_tag[tag].append(element)
        if not _INDEXED.isdisjoint(attrs):
            tree.index(element)
        tree.size += 1
        if tree.size > MAX_ELEMENTS:
            raise over_limit(f"{MAX_ELEMENTS:,} elements")
        if tag in _VOID or (not is_block and inside[-2:] in _SELF_CLOSING and "href" not in attrs):
            return
        depth = len(stack)
        if depth > MAX_DEPTH:
            raise over_limit(f"{MAX_DEPTH:,} levels of nesting")
        self._depths[tag].append(depth)
        if is_block:
            self._block_depths.append(depth)
        stack.append(element)

    def _innermost(self, tags: tuple[str, ...]) -> int:
        deepest = 0
        for tag in tags:
            depths = self._depths[tag]
            if depths and depths[-1] > deepest:
                deepest = depths[-1]
        return deepest

    def _pop_to(self, depth: int) -> None:
        stack = self._stack
        while len(stack) > depth or stack[-1] in self._ended_early:
            self._ended_early.discard(stack[-1])
            tag = stack.pop().tag
            self._depths[tag].pop()
            if tag in BLOCK_TAGS:
                self._block_depths.pop()

    def _end_at(self, depth: int) -> None:
        if self._stack[depth].tag not in BLOCK_TAGS and self._block_depths[-1] > depth:
            self._ended_early.add(self._stack[depth])  # <b><p></b>: the paragraph goes on
        else:
            self._pop_to(depth)

    def _end(self, tag: str) -> None:
        depth = self._innermost(tuple(HEADINGS) if tag in HEADINGS else (tag,))
        barrier = 0
        if tag not in ("table", "template"):
            barrier = self._innermost(("table",) if tag in _TABLE_PARTS else _CELLS)
        if depth > barrier:
            self._end_at(depth)

    def _make_room_for(self, tag: str) -> None:
        if tag in BLOCK_TAGS and tag != "noscript":
            depth = self._block_depths[-1]
            enclosing = self._stack[depth].tag
            is_ended = enclosing == "p" or (enclosing in HEADINGS and tag in HEADINGS)
            if is_ended and depth > self._innermost(("template",)):
                self._pop_to(depth)
        if tag in _IMPLIED_ENDS and (tag != "a" or self._depths["a"]):
            ended, barriers = _IMPLIED_ENDS[tag]
            depth = self._innermost(ended)
            if depth and depth > self._innermost(barriers):
                self._end_at(depth)


def parse(html: str) -> Tree:
    builder = _Builder()
    builder.read(html)
    return builder.tree
