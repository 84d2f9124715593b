"""Build a tree from HTML, supplying the end tags that authors leave out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from fetchlib.errors import over_limit
from fetchlib.markup.tokenizer import attributes, tokenize, unescape_attribute

MAX_ELEMENTS = 500_000
MAX_DEPTH = 10_000
_REACH = 100

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = frozenset(HEADINGS).union(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form header hgroup hr legend li main menu nav noscript ol p pre section summary table tbody td tfoot th "
    "thead tr ul xmp".split()
)
_VOID = frozenset("base br hr img meta".split())
_UNUSED = frozenset(
    "area col embed frame input link param source track wbr".split()
)  # void too, and nothing reads them
_TABLE_PARTS = frozenset("table caption tbody thead tfoot tr td th".split())
_ENDED_BY_BLOCKS = frozenset({"p", *HEADINGS})
_CELLS = ("td", "th", "caption")
# A start tag ends an open element of the first group, unless one of the second group was opened since.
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
    """`start` and `end` are the range of blocks inside, which blocks.py fills in."""

    __slots__ = ("attrs", "children", "end", "parent", "start", "tag")

    def __init__(self, tag: str, attrs: dict[str, str], parent: Element | None) -> None:
        self.tag = tag
        self.attrs = attrs
        self.parent = parent
        self.children: list[Element | str] = []
        self.start = self.end = 0

    def get(self, name: str) -> str:
        return unescape_attribute(self.attrs.get(name, ""))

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
        return "".join(node for node in self.walk() if isinstance(node, str))

    def short_text(self) -> str:
        """The text near its start, at a cost that does not depend on its size."""
        return "".join(node for node in islice(self.walk(), _REACH) if isinstance(node, str))

    def adopt(self, nodes: list[Element | str]) -> None:
        """Add them as its last children. The caller takes them from their old parent."""
        self.children += nodes
        for node in nodes:
            if not isinstance(node, str):
                node.parent = self

    def find(self, *tags: str) -> Element | None:
        """The first such element, if it is near the start. An unbounded search from each of many nested elements is quadratic."""
        return next(
            (
                node
                for node in islice(self.walk(), _REACH)
                if not isinstance(node, str) and node.tag in tags
            ),
            None,
        )


class Tree:
    def __init__(self) -> None:
        self.root = Element("body", {}, None)
        self.by_tag: defaultdict[str, list[Element]] = defaultdict(list)
        self.by_id: dict[str, Element] = {}
        self.with_attribute: dict[str, list[Element]] = {
            "itemprop": [],
            "aria-controls": [],
            "role": [],
        }

    def add(self, tag: str, parent: Element) -> Element:
        """A new last child of `parent`."""
        element = Element(tag, {}, parent)
        parent.children.append(element)
        self.by_tag[tag].append(element)
        return element

    def release(self) -> None:
        """Break the cycles, so that the tree is freed at once and the garbage collector need not walk it."""
        for elements in self.by_tag.values():
            for element in elements:
                element.parent = None


class _OpenElements:
    """The stack of open elements. Each tag's depths are listed, so that no question needs a search of the stack."""

    def __init__(self, root: Element) -> None:
        self.stack = [root]
        self.depths: defaultdict[str, list[int]] = defaultdict(list)
        self.block_depths = [0]
        self.ended_early: set[Element] = set()

    def innermost(self, tags: tuple[str, ...]) -> int:
        deepest = 0
        for tag in tags:
            if self.depths[tag] and self.depths[tag][-1] > deepest:
                deepest = self.depths[tag][-1]
        return deepest

    def pop_to(self, depth: int) -> None:
        stack = self.stack
        while len(stack) > depth or stack[-1] in self.ended_early:
            self.ended_early.discard(stack[-1])
            tag = stack.pop().tag
            self.depths[tag].pop()
            if tag in BLOCK_TAGS:
                self.block_depths.pop()

    def end_at(self, depth: int) -> None:
        if self.stack[depth].tag not in BLOCK_TAGS and self.block_depths[-1] > depth:
            self.ended_early.add(self.stack[depth])  # <b><p></b>: the paragraph goes on
        else:
            self.pop_to(depth)

    def end(self, tag: str) -> None:
        depth = self.innermost(tuple(HEADINGS) if tag in HEADINGS else (tag,))
        barrier = (
            0
            if tag in ("table", "template")
            else self.innermost(("table",) if tag in _TABLE_PARTS else _CELLS)
        )
        if depth > barrier:
            self.end_at(depth)

    def make_room_for(self, tag: str) -> None:
        if tag in BLOCK_TAGS and tag != "noscript":
            enclosing = self.stack[self.block_depths[-1]].tag
            if enclosing == "p" or (enclosing in HEADINGS and tag in HEADINGS):
                self.pop_to(self.block_depths[-1])
        if tag in _IMPLIED_ENDS and (tag != "a" or self.depths["a"]):
            ended, barriers = _IMPLIED_ENDS[tag]
            depth = self.innermost(ended)
            if depth and depth > self.innermost(barriers):
                self.end_at(depth)


def parse(html: str) -> Tree:
    tree = Tree()
    opened = _OpenElements(tree.root)
    stack, depths, block_depths = opened.stack, opened.depths, opened.block_depths
    parsed: dict[str, dict[str, str]] = {"": {}}  # pages repeat the same attributes over and over
    count = 0
    for text, name, inside in tokenize(html):
        if text:
            stack[-1].children.append(text)
        if inside is None:
            if (
                stack[-1].tag == name != "body" and not opened.ended_early
            ):  # the usual case of pop_to, without the call
                stack.pop()
                depths[name].pop()
                if name in BLOCK_TAGS:
                    block_depths.pop()
            elif name:
                opened.end(name)
        elif name in ("html", "head", "body"):
            tree.root.attrs = (
                {**tree.root.attrs, **attributes(inside)} if count < 1000 else tree.root.attrs
            )
            count += 1
        elif name not in _UNUSED:
            is_block = name in BLOCK_TAGS
            if name in _IMPLIED_ENDS or (
                is_block and stack[block_depths[-1]].tag in _ENDED_BY_BLOCKS
            ):
                opened.make_room_for(name)
            attrs = parsed.get(inside)
            if attrs is None:
                attrs = parsed[inside] = attributes(inside)
            parent = stack[-1]
            element = Element(name, attrs, parent)
            parent.children.append(element)
            tree.by_tag[name].append(element)
            if "id" in attrs:
                tree.by_id.setdefault(attrs["id"], element)
            if "itemprop" in attrs:
                tree.with_attribute["itemprop"].append(element)
            if "role" in attrs:
                tree.with_attribute["role"].append(element)
            if "aria-controls" in attrs:
                tree.with_attribute["aria-controls"].append(element)
            count += 1
            if count > MAX_ELEMENTS:
                raise over_limit(f"{MAX_ELEMENTS:,} elements")
            if name in _VOID or (
                not is_block and inside[-2:] in ("/", " /", '"/') and "href" not in attrs
            ):
                continue
            depth = len(stack)
            if depth > MAX_DEPTH:
                raise over_limit(f"{MAX_DEPTH:,} levels of nesting")
            depths[name].append(depth)
            if is_block:
                block_depths.append(depth)
            stack.append(element)
    return tree
