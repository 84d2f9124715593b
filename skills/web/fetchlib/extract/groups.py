"""A page's shape as the classifier sees it: text blocks, the nested groups they form, and the words that name them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import accumulate, compress

from fetchlib.markup.blocks import IMAGE, PARAGRAPH, Block
from fetchlib.markup.metadata import Metadata
from fetchlib.markup.tree import Element, Tree

SENTENCE, SHORT_PAGE = 80, 2000  # as text_size counts
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_TEXT_WORD = re.compile(r"[^\W\d_]+|[0$€£%©|:?@…»→]")
_ZERO_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_NAMING_ATTRIBUTES = (
    "id",
    "role",
    "itemprop",
    "aria-label",
    "data-testid",
    "data-component",
    "data-widget_type",
)
_TELLING_ATTRIBUTES = frozenset({*_NAMING_ATTRIBUTES, "aria-hidden"})
_OPENING_CHARACTERS = 130
_MENU_SAMPLE = 5


def text_size(text: str) -> int:
    """Length in Latin letters. A Hangul or Han character says as much as two or three, and takes three bytes."""
    return len(text) if text.isascii() else (len(text) + 3 * len(text.encode())) // 4


def _is_menu(box: Element) -> bool:
    if box.tag in ("nav", "header", "footer") or box.attrs.get("role") in ("navigation", "menu"):
        return True
    return box.tag == "ul" and "menu" in box.attrs.get("class", "")


def _long_menus(blocks: list[Block], boxes: list[Element]) -> bytearray:
    """Marks the bare links of a menu, past its first few. They are a third of all blocks, and not worth judging one by one."""
    marks = bytearray(len(blocks))
    for box in reversed(boxes):
        if box.tag in ("main", "article"):
            marks[box.start : box.end] = bytes(box.end - box.start)
        elif box.end - box.start > _MENU_SAMPLE and _is_menu(box):
            marks[box.start + _MENU_SAMPLE : box.end] = b"\1" * (box.end - box.start - _MENU_SAMPLE)
    for index in list(compress(range(len(blocks)), marks)):
        block = blocks[index]
        marks[index] = block.kind == PARAGRAPH and all(
            link or text.isspace() for text, _, link in block.runs
        )
    return marks


class Group:
    """The blocks `start` to `end`. Wrappers around the same blocks are one group, outermost first."""

    __slots__ = (
        "children",
        "depth",
        "elements",
        "end",
        "images",
        "index",
        "names",
        "parent",
        "start",
    )

    def __init__(self, index: int, start: int, end: int, parent: Group | None) -> None:
        self.index = index
        self.start = start
        self.end = end
        self.parent: Group = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.elements: list[Element] = []
        self.children = 0
        self.names: set[str] = set()
        self.images = 0


class Layout:
    def __init__(
        self, tree: Tree, blocks: list[Block], boxes: list[Element], metadata: Metadata, url: str
    ) -> None:
        self.url = url
        self.metadata = metadata
        in_menu = _long_menus(blocks, boxes)
        self.with_images = [block for block, skipped in zip(blocks, in_menu) if not skipped]
        self.blocks = [block for block in self.with_images if block.kind != IMAGE]
        self.sizes = [text_size(block.text) for block in self.blocks]
        self.size_before = [0, *accumulate(self.sizes)]
        self.total = self.size_before[-1]
        self._words_of: dict[str, list[str]] = {}
        self.groups = [Group(0, 0, len(self.blocks), None)]  # parents first
        self._group_of = {tree.root: self.groups[0]}
        self._add_groups(
            boxes,
            [0, *accumulate([b.kind != IMAGE and not skip for b, skip in zip(blocks, in_menu)])],
        )
        self.leaves = [self._leaf(index, block) for index, block in enumerate(self.blocks)]
        for image in tree.by_tag["img"]:
            self.group_of(image).images += 1
        for group in self.groups[:0:-1]:
            group.parent.images += group.images
        self.words = [opening_words(block.text) for block in self.blocks]
        self.inline_names = [
            self._names(block.inline[:6]) if block.inline else set() for block in self.blocks
        ]

    def size(self, group: Group) -> int:
        return self.size_before[group.end] - self.size_before[group.start]

    def _new_group(self, start: int, end: int, parent: Group) -> Group:
        group = Group(len(self.groups), start, end, parent)
        self.groups.append(group)
        parent.children += 1
        return group

    def _add_groups(self, boxes: list[Element], renumbered: list[int]) -> None:
        for element in boxes[-2::-1]:
            start, end = renumbered[element.start], renumbered[element.end]
            if end > start:
                group = self._group_of.get(element.parent or element) or self.group_of(element)
                if end - start < group.end - group.start or not group.index:
                    group = self._new_group(start, end, group)
                group.elements.append(element)
                self._group_of[element] = group
        for group in self.groups:
            group.names = self._names(group.elements)

    def group_of(self, element: Element) -> Group:
        passed = []
        while element not in self._group_of and element.parent:
            passed.append(element)
            element = element.parent
        group = self._group_of[element]
        for element in passed:
            self._group_of[element] = group
        return group

    def _leaf(self, index: int, block: Block) -> Group:
        group = self.group_of(block.element)
        return (
            group
            if group.end - group.start == 1 and group.index
            else self._new_group(index, index + 1, group)
        )

    def _names(self, elements: Iterable[Element]) -> set[str]:
        """Tags, and the words of class names and the like."""
        names = set()
        for element in elements:
            names.add("<" + element.tag)
            attrs = element.attrs
            if attrs:
                source = attrs.get("class", "")[:300]
                if not _TELLING_ATTRIBUTES.isdisjoint(attrs):
                    source = " ".join(
                        [
                            source,
                            *[attrs[name][:60] for name in _NAMING_ATTRIBUTES if name in attrs],
                        ]
                    )
                    if attrs.get("aria-hidden") == "true":
                        names.add("<unspoken")
                words = self._words_of.get(source)
                if words is None:
                    words = self._words_of[source] = (
                        " ".join(_NAME_WORD.findall(source)).lower().split()
                    )
                names.update(words)
        return names


def opening_words(text: str) -> set[str]:
    return set(
        _TEXT_WORD.findall(
            text[:_OPENING_CHARACTERS].lower().encode().translate(_ZERO_DIGITS).decode()
        )
    )
