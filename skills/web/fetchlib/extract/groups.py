"""A page's layout: its text blocks, the nested groups they form, and the words that name them.

A *group* is a range of blocks that some element holds. Wrappers around the same blocks count once,
so the groups form a much smaller tree than the elements do:

    <div class=post><section><h2>A</h2><p>B</p></section></div>

    group 1: blocks 0 to 2, names {"<div", "post", "<section"}
      group 2: block 0, names {"<h2"}
      group 3: block 1, names {"<p"}

Group 0 is the whole page. *Text size* is a length in Latin letters (see `text_size`).
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain, compress

from fetchlib.markup.blocks.block import IMAGE, PARAGRAPH, Block
from fetchlib.markup.data.metadata import Metadata
from fetchlib.markup.parse.tree import Element, Tree
from fetchlib.text.words import FULL_STOPS

SENTENCE = 80  # text size
SHORT_PAGE = 2000  # text size
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")  # the four words of "storyBody top-AD"
# A generated name, such as "ad016329". Its letters are no word.
_HASH = re.compile(r"(?<![a-z\d])g?(?=[a-f]{0,9}\d)[\da-f]{6,}")
# A word, or a sign that tells something of its line. Every digit has been made a 0.
_TEXT_WORD = re.compile(r"[^\W\d_]+|[0$€£%©|:?@…»→]")
# A full stop but no ellipsis, then perhaps a closing mark and note marks: `said.” [1][2]`
_SENTENCE_END = re.compile(rf"""[^.]{{3}}[{FULL_STOPS}]["”’)]? ?(?:\[\^?\w{{1,3}}\])*$""")
_ZERO_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_NAMING_ATTRIBUTES = (
    "id role itemprop aria-label data-testid data-component data-widget_type".split()
)
_READ_ATTRIBUTES = frozenset({*_NAMING_ATTRIBUTES, "aria-hidden"})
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


def letters(text: str) -> str:
    """What two copies of a text share, however each is set."""
    return "".join(filter(str.isalnum, text))


def is_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-30:]) is not None


def first_target(block: Block) -> str:
    for run in block.runs:
        if run.link:
            return run.link.attrs.get("href", "")
    return ""


def _is_menu(box: Element) -> bool:
    if box.tag in ("nav", "header", "footer") or box.attrs.get("role") in ("navigation", "menu"):
        return "footnote" not in box.attrs.get("class", "")
    return box.tag == "ul" and "menu" in box.attrs.get("class", "")


def _long_menus(blocks: list[Block], boxes: list[Element]) -> bytearray:
    """Return 1 for each block that is a bare link of a menu, past its first few.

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
        is_bare = all(run.link or run.text.isspace() for run in block.runs)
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


class PageLayout:
    """`blocks` are the text blocks that the model judges, and `leaves` has a group for each alone.

    `with_images` has the images among them, and `all_blocks` also the later links of long menus.
    `url` is the address that the page states for itself.
    """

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

    def size(self, group: Group) -> int:
        return self.size_before[group.end] - self.size_before[group.start]

    def follows_label(self, index: int) -> bool:
        """Whether the block above is a term, or ends in a colon."""
        above = self.blocks[index - 1]
        return index > 0 and (above.is_term or above.text[-1] in ":：")

    def is_second_of_pair(self, index: int) -> bool:
        """Whether it shares an element with the block above, and with no other."""
        return self.leaves[index].parent.span() == range(index - 1, index + 1)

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
            if not _READ_ATTRIBUTES.isdisjoint(attrs):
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
