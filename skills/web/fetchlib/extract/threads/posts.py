"""Where each post starts and ends.

A post is the smallest element around both a name and some kept prose. Its like are posts too,
even without a name, or a guest's words would be credited to the author above.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from fetchlib.extract.threads.names import Name
from fetchlib.markup.blocks.block import HEADING, IMAGE, Block
from fetchlib.markup.parse.tree import Element

_LEAST_PROSE = 40  # bytes
_REACH = 30  # levels between a block and its post

Shape = tuple[str, str]


class Post(NamedTuple):
    start: int  # the range of its blocks, with those of any replies inside it
    end: int
    element: Element | None  # None where the page gives a post no element of its own


@lru_cache(maxsize=500)
def _first_class(names: str) -> str:
    return re.sub(r"\d+", "", names.strip().partition(" ")[0][:80])


def shape(element: Element) -> Shape:
    return element.tag, _first_class(element.attrs.get("class", ""))


def ancestors(element: Element | None) -> Iterator[Element]:
    """The element itself first."""
    for _ in range(_REACH):
        if element is None:
            return
        yield element
        element = element.parent


def role(name: Name, blocks: list[Block]) -> tuple[Shape, Shape]:
    return shape(name.element), shape(blocks[name.place].element)


def _prose_size(block: Block) -> int:
    if block.kind in (HEADING, IMAGE):
        return 0
    size = len(block.text.encode()) - sum([len(run[0].encode()) for run in block.runs if run[2]])
    return size if size >= _LEAST_PROSE else 0


class Thread:
    def __init__(self, blocks: list[Block], kept: list[bool], names: list[Name]) -> None:
        self._blocks, self._kept, self._names = blocks, kept, names
        named = {name.place for name in names}
        sizes = [
            _prose_size(block) if kept[index] and index not in named else 0
            for index, block in enumerate(blocks)
        ]
        self._prose_before = [0, *accumulate(sizes)]
        self.total = self._prose_before[-1]

    def prose(self, start: int, end: int) -> int:
        return self._prose_before[end] - self._prose_before[start]

    def _around(self, name: Name) -> Element | None:
        above = ancestors(self._blocks[name.place].element)
        return next((e for e in above if self.prose(e.start, e.end)), None)

    def _innermost(self, names: list[Name]) -> list[Element]:
        """The elements around these names that hold no other such element."""
        found = {element for name in names if (element := self._around(name))}
        outer = {above for element in found for above in ancestors(element.parent)}
        return sorted(found - outer, key=lambda element: element.start)

    def _by_role(self) -> list[list[Name]]:
        groups = defaultdict(list)
        for name in self._names:
            groups[role(name, self._blocks)].append(name)
        return list(groups.values())

    def _like(self, examples: list[Element]) -> list[Post]:
        shapes = {shape(element) for element in examples}
        parents = {element.parent for element in examples}
        found = {}
        for block, keep in zip(self._blocks, self._kept):
            for element in ancestors(block.element if keep else None):
                tag, name = shape(element)
                if (tag, name) in shapes and (name or element.parent in parents):
                    found[element] = Post(element.start, element.end, element)
                    break
        return sorted(found.values(), key=lambda post: (post.start, -post.end))

    def _runs(self) -> list[Post]:
        """Without elements of their own, posts run from each name to the next."""
        best: list[Post] = []
        for names in self._by_role():
            starts = sorted({name.place for name in names})
            ends = [*starts[1:], len(self._blocks)]
            runs = [Post(start, end, None) for start, end in zip(starts, ends)]
            with_prose = sum(self.prose(run.start, run.end) > 0 for run in runs)
            if not self.prose(0, starts[0]) and with_prose * 2 > len(runs) > len(best):
                best = runs
        return best

    def _opening(self, first_reply: int) -> list[Post]:
        """The first post often has a form of its own."""
        votes = Counter(self._around(name) for name in self._names if name.place < first_reply)
        posts = [Post(e.start, min(e.end, first_reply), e) for e in votes if e]
        whole = self.prose(0, first_reply)
        fitting = [post for post in posts if self.prose(post.start, post.end) * 2 > whole]
        return sorted(fitting, key=lambda post: post.end - post.start)[:1]

    def _merit(self, elements: list[Element]) -> tuple[bool, float]:
        size = sum(self.prose(element.start, element.end) for element in elements)
        return len(elements) > 1, size * len(elements) ** 0.5

    def posts(self) -> list[Post]:
        examples = max(map(self._innermost, self._by_role()), key=self._merit)
        if len(examples) < 2 and len(runs := self._runs()) > 1:
            return runs
        posts = self._like(examples)
        return self._opening(posts[0].start) + posts if posts else []
