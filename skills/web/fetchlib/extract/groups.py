"""A page's shape: its text blocks, the nested groups they form, and the words that name them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain, compress

from fetchlib.markup.blocks.block import IMAGE, PARAGRAPH, Block
from fetchlib.markup.data.metadata import Metadata
from fetchlib.markup.parse.tree import Element, Tree

SENTENCE, SHORT_PAGE = 80, 2000  # as text_size counts
# The words of "storyBody top-AD". A generated name such as "ad016329" has none.
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_HASH = re.compile(r"(?<![a-z\d])g?(?=[a-f]{0,9}\d)[\da-f]{6,}")
_TEXT_WORD = re.compile(r"[^\W\d_]+|[0$€£%©|:?@…»→]")
_SENTENCE_END = re.compile(r"""[^.]{3}[.。।]["”’)]? ?(?:\[\^?\w{1,3}\])*$""")
_ZERO_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_NAMING_ATTRIBUTES = (
    "id role itemprop aria-label data-testid data-component data-widget_type".split()
)
_TELLING_ATTRIBUTES = frozenset({*_NAMING_ATTRIBUTES, "aria-hidden"})
# How much is read of each thing. More would cost time and tell little.
_OPENING_CHARACTERS = 130
_CLASS_CHARACTERS = 300
_NAME_CHARACTERS = 60
_INLINE_ELEMENTS = 6
_MENU_ENTRIES = 5


def text_size(text: str) -> int:
    """Length in Latin letters. A Hangul or Han character takes three bytes, and says as much."""
    return len(text) if text.isascii() else (len(text) + 3 * len(text.encode())) // 4


def opening_words(text: str) -> set[str]:
    opening = text[:_OPENING_CHARACTERS].lower()
    return set(_TEXT_WORD.findall(opening.encode().translate(_ZERO_DIGITS).decode()))


def is_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-30:]) is not None


def first_target(block: Block) -> str:
    for _, _, link in block.runs:
        if link:
            return link.attrs.get("href", "")
    return ""


def _is_menu(box: Element) -> bool:
    if box.tag in ("nav", "header", "footer") or box.attrs.get("role") in ("navigation", "menu"):
        return "footnote" not in box.attrs.get("class", "")
    return box.tag == "ul" and "menu" in box.attrs.get("class", "")


def _long_menus(blocks: list[Block], boxes: list[Element]) -> bytearray:
    """Marks the bare links of a menu, past its first few.

    They are a third of all blocks, and not worth judging one by one.
    """
    marks = bytearray(len(blocks))
    for box in reversed(boxes):
        rest = box.start + _MENU_ENTRIES
        if box.tag in ("main", "article"):
            marks[box.start : box.end] = bytes(box.end - box.start)
        elif rest < box.end and _is_menu(box):
            marks[rest : box.end] = b"\1" * (box.end - rest)
    for index in list(compress(range(len(blocks)), marks)):
        block = blocks[index]
        is_bare = all(link or text.isspace() for text, _, link in block.runs)
        marks[index] = is_bare and block.kind == PARAGRAPH
    return marks


class Group:
    """The blocks `start` to `end`. Wrappers around the same blocks are one group."""

    __slots__ = "children depth elements end images index names parent start".split()

    def __init__(self, index: int, start: int, end: int, parent: Group | None) -> None:
        self.index = index
        self.start = start
        self.end = end
        self.parent: Group = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.elements: list[Element] = []  # outermost first
        self.children = 0
        self.names: set[str] = set()
        self.images = 0

    def span(self) -> range:
        return range(self.start, self.end)


class Layout:
    """`blocks` are the text blocks that get judged, and `leaves` has a group for each alone."""

    def __init__(
        self, tree: Tree, blocks: list[Block], boxes: list[Element], metadata: Metadata, url: str
    ) -> None:
        self.tree = tree
        self.boxes = boxes
        self.metadata = metadata
        self.url = url
        in_menu = _long_menus(blocks, boxes)
        is_judged = [block.kind != IMAGE and not skip for block, skip in zip(blocks, in_menu)]
        self.all_blocks = blocks
        self.with_images = [block for block, skip in zip(blocks, in_menu) if not skip]
        self.blocks = list(compress(blocks, is_judged))
        self.sizes = [text_size(block.text) for block in self.blocks]
        self.size_before = [0, *accumulate(self.sizes)]
        self.total = self.size_before[-1]
        self._words_of: dict[str, list[str]] = {}
        self.groups = [Group(0, 0, len(self.blocks), None)]  # parents first
        self._group_of = {tree.root: self.groups[0]}
        self._add_groups([0, *accumulate(is_judged)])
        self.leaves = [self._leaf(index, block) for index, block in enumerate(self.blocks)]
        self._count_images()
        self.words = [opening_words(block.text) for block in self.blocks]
        self.word_counts = Counter(chain.from_iterable(self.words))  # of blocks
        self.inline_names = [
            self._names(block.inline[:_INLINE_ELEMENTS]) if block.inline else set()
            for block in self.blocks
        ]

    @property
    def host(self) -> str:
        return "".join(self.url.split("/")[2:3]) or "//"

    def size(self, group: Group) -> int:
        return self.size_before[group.end] - self.size_before[group.start]

    def span_of(self, element: Element) -> range:
        """The blocks inside it. There are none in a table's cell, since a table is one block."""
        group = self._group_of.get(element)
        return group.span() if group and element in group.elements else range(0)

    def group_of(self, element: Element) -> Group:
        """The innermost group around the element's text."""
        passed = []
        while element not in self._group_of and element.parent:
            passed.append(element)
            element = element.parent
        group = self._group_of[element]
        for element in passed:
            self._group_of[element] = group
        return group

    def _new_group(self, start: int, end: int, parent: Group) -> Group:
        group = Group(len(self.groups), start, end, parent)
        self.groups.append(group)
        parent.children += 1
        return group

    def _add_groups(self, judged_before: list[int]) -> None:
        for element in self.boxes[-2::-1]:  # the last is the root
            start, end = judged_before[element.start], judged_before[element.end]
            if end > start:
                group = self._group_of.get(element.parent or element) or self.group_of(element)
                if end - start < group.end - group.start or not group.index:
                    group = self._new_group(start, end, group)
                group.elements.append(element)
                self._group_of[element] = group
        for group in self.groups:
            group.names = self._names(group.elements)

    def _leaf(self, index: int, block: Block) -> Group:
        group = self.group_of(block.element)
        if group.end - group.start == 1 and group.index:
            return group
        return self._new_group(index, index + 1, group)

    def _count_images(self) -> None:
        for image in self.tree.by_tag["img"]:
            self.group_of(image).images += 1
        for group in self.groups[:0:-1]:
            group.parent.images += group.images

    def _names(self, elements: Iterable[Element]) -> set[str]:
        """Tags, written as "<div", and the words of class names and the like."""
        names = set()
        for element in elements:
            names.add("<" + element.tag)
            attrs = element.attrs
            if not attrs:
                continue
            source = attrs.get("class", "")[:_CLASS_CHARACTERS]
            if not _TELLING_ATTRIBUTES.isdisjoint(attrs):
                for name in _NAMING_ATTRIBUTES:
                    if name in attrs:
                        source += " " + attrs[name][:_NAME_CHARACTERS]
                if attrs.get("aria-hidden") == "true":
                    names.add("<unspoken")
            words = self._words_of.get(source)
            if words is None:
                words = " ".join(_NAME_WORD.findall(_HASH.sub("", source))).lower().split()
                self._words_of[source] = words
            names.update(words)
        return names
