"""What is known about each block of a page before its posts are looked for.

Four kinds of block matter. Each is kept as a sorted list of indexes into `blocks`:

    marks   a line with a name or a date, which each post has once    ann, 1 March
    remarks what may be content, less the marks                       +1
    texts   the remarks that the model finds likely                   Thanks!
    prose   the texts that have at least a sentence outside links     The pump stops after ...

An element holds the blocks from its `start` to its `end`, so `count_in` can count any of them.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.relations import REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.threads.marks import Mark
from fetchlib.markup.blocks.block import HEADING, IMAGE, Block
from fetchlib.markup.parse.tree import Element

LIKELY = 0.4  # the chance above which a block counts as text
REACH = 30  # levels between a block and its post
_LEAST_CHANCE = 0.5  # of a block that was kept, or that is a reply
_LEAST_PROSE = 40  # bytes, so that a sentence in any script will do
_MOST_SERIES = 12  # that are tried
_TEASERS = REGIONS["related"] | REGIONS["promotion"]
_REPLY_OR_FORM = REGIONS["comments"] | REGIONS["form"] | REGIONS["byline"]


class Look(NamedTuple):
    """What the like parts of all posts share: `<div class="post odd" id=p17>` is (div, post)."""

    tag: str
    name: str  # its first class, or else its id, without digits


Role = tuple[Look, Look]  # of an element, and of its parent


@lru_cache(maxsize=2000)
def _look(tag: str, names: str) -> Look:
    return Look(tag, re.sub(r"\d+", "", names.strip().partition(" ")[0][:80]))


def look(element: Element) -> Look:
    return _look(element.tag, element.attrs.get("class") or element.attrs.get("id", ""))


def role(element: Element) -> Role:
    return look(element), look(element.parent or element)


def outwards(element: Element) -> list[Element]:
    return [element, *element.ancestors(REACH)]


def is_prose(block: Block) -> bool:
    unlinked = "".join(run.text for run in block.runs if not run.link)
    return block.kind not in (HEADING, IMAGE) and len(unlinked.encode()) >= _LEAST_PROSE


def count_in(element: Element, indexes: list[int]) -> int:
    """How many of these blocks the element holds."""
    return bisect_left(indexes, element.end) - bisect_left(indexes, element.start)


def _chances(blocks: list[Block], choice: Choice, says_thread: bool) -> list[float]:
    """The model's chance for each block, raised where it is known to be too low."""
    chance_of = {}
    for index, block in enumerate(choice.layout.blocks):
        # The model takes a thread's replies for the comments under an article.
        is_comment = choice.relations.regions[index] & _REPLY_OR_FORM == REGIONS["comments"]
        is_reply = says_thread and is_comment and is_prose(block)
        least = _LEAST_CHANCE if choice.kept[index] or is_reply else 0.0
        chance_of[block] = max(choice.chances[index], least)
    return [chance_of.get(block, 0.0) for block in blocks]


def _series(blocks: list[Block], marks: list[Mark]) -> list[list[int]]:
    """Group the marks that look alike, such as all names of class "nick". The largest is first."""
    by_look = defaultdict(set)
    for mark in marks:
        by_look[look(mark.element), look(blocks[mark.place].element)].add(mark.place)
    return sorted(map(sorted, by_look.values()), key=len, reverse=True)[:_MOST_SERIES]


class Signs:
    def __init__(
        self, blocks: list[Block], choice: Choice, marks: list[Mark], says_thread: bool
    ) -> None:
        judged = choice.layout.blocks  # the model does not see every block
        title = judged[choice.relations.title]
        self.blocks = blocks
        self.title = blocks.index(title)
        self.chances = _chances(blocks, choice, says_thread)
        self.marks = sorted({mark.place for mark in marks})
        self.series = _series(blocks, marks)

        others = {block for block, odd in zip(judged, choice.odd_regions) if odd & _TEASERS}
        others.update(blocks[index] for index in self.marks)
        others.update(block for block in judged if block.text == title.text)
        plausible = [index for index, chance in enumerate(self.chances) if chance > LIKELY / 2]
        self.remarks = [index for index in plausible if blocks[index] not in others]
        self.texts = [index for index in self.remarks if self.chances[index] > LIKELY]
        self.prose = [index for index in self.texts if is_prose(blocks[index])]

        self.prose_sizes = [0] * len(blocks)  # characters, or 0 for a block that is no prose
        for index in self.prose:
            self.prose_sizes[index] = len(blocks[index].text)
        self._prose_before = [0, *accumulate(self.prose_sizes)]

    def prose_between(self, start: int, end: int) -> int:
        """The characters of prose in the blocks from `start` up to `end`."""
        return self._prose_before[end] - self._prose_before[start]

    def could_be_a_post(self, element: Element) -> bool:
        has_prose = self.prose_between(element.start, element.end) > 0
        return has_prose and count_in(element, self.marks) > 0
