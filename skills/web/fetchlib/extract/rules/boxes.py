"""Questions about a box: a group inside the extent that has no likely block.

Boxes nest, so each answer comes from sums made once, and costs the same for a box of any size.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from fetchlib.extract.groups import SENTENCE, Group, first_target, is_sentence
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import ALL_LINKS, MOSTLY_LINKS
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent
from fetchlib.markup.blocks.block import CODE, TABLE, Block

_LISTS = frozenset({"<ul", "<ol", "<dl"})
_PARTS = frozenset({"<li", "<dt", "<dd", "<td", "<th", "<tr"})
_TEXT_SHARE = 0.5  # of an element's text that must be likely, for its other lines to count as text
_FEW_LINES = 3
_SHORTEST_SENTENCE = 20  # text size


def _is_statement(block: Block, size: int) -> bool:
    if block.kind in (CODE, TABLE) or size > SENTENCE:
        return True
    return size > _SHORTEST_SENTENCE and is_sentence(block.text)


def _leads_to_anchor(block: Block) -> bool:
    target = first_target(block)
    return target.startswith("#") and target != "#"


class Boxes:
    def __init__(self, choice: Choice, extent: Extent) -> None:
        self.choice = choice
        self.extent = extent
        self.layout = choice.layout
        self._relations = relations = choice.relations
        self._likely = choice.kept.copy()
        self._likely_shares = relations.group_means(choice.kept)
        self._homes = relations.nearest([share > 0 for share in self._likely_shares])
        self._link_shares = relations.group_means(relations.link_shares)
        self._chances = relations.group_means(choice.chances)

    @cached_property
    def _statements_before(self) -> list[int]:
        return [0, *accumulate(map(_is_statement, self.layout.blocks, self.layout.sizes))]

    @cached_property
    def _prices_before(self) -> list[int]:
        return [0, *accumulate(has_price(block.text) for block in self.layout.blocks)]

    @cached_property
    def _signposts_before(self) -> list[int]:
        """A signpost is a link to a place in this page."""
        pairs = zip(self.layout.blocks, self._relations.link_shares)
        flags = (share > ALL_LINKS and _leads_to_anchor(block) for block, share in pairs)
        return [0, *accumulate(flags)]

    def in_extent(self) -> Iterator[Group]:
        """Yield the boxes, parents first. A heading alone is none: it follows its section."""
        span, title = self.extent.span, self.extent.title
        for group in self.layout.groups[1:]:
            is_inside = span.start <= group.start and group.end <= span.stop
            if self._likely_shares[group.index] or not is_inside:
                continue
            is_heading = group.end - group.start == 1 and self.layout.blocks[group.start].level
            # A post or an ad of one line is outweighed by any list, but it has the title over it.
            is_last = group.start == title + 1 >= self.extent.text.stop
            is_the_text = is_last and self.is_simple(group)
            if not (is_heading or is_the_text or group.start <= title < group.end):
                yield group

    def chance(self, box: Group) -> float:
        return self._chances[box.index]

    def regions(self, box: Group) -> int:
        """Return the regions that it lies in, and the nearest likely text does not.

        So the lines of <section id=subscribe> are no promotion, if its paragraphs are likely.
        """
        masks = self._relations.group_regions
        home = self._homes[box.start]
        return masks[box.index] & ~masks[home.index] & ~self.choice.usual_regions

    def is_links(self, box: Group) -> bool:
        return self._link_shares[box.index] > MOSTLY_LINKS

    def says_something(self, box: Group) -> bool:
        """Whether it holds a sentence, code or a table."""
        return self._statements_before[box.end] > self._statements_before[box.start]

    def has_price(self, box: Group) -> bool:
        return self._prices_before[box.end] > self._prices_before[box.start]

    def is_simple(self, box: Group) -> bool:
        """Whether it is a few lines or a list of plain items, and no widget or row of cards."""
        count = box.end - box.start
        return count <= _FEW_LINES or (count == box.children and not _LISTS.isdisjoint(box.names))

    def is_table_of_contents(self, box: Group) -> bool:
        """Whether it is a list of nothing but links to places in this page."""
        count = box.end - box.start
        if count == 1 or _LISTS.isdisjoint(box.names):
            return False
        above = self.layout.blocks[box.start - 1].text
        if above.endswith(":") and len(above) > _SHORTEST_SENTENCE:
            return False  # the list completes a sentence
        return self._signposts_before[box.end] - self._signposts_before[box.start] == count

    def lists_chapters(self, box: Group) -> bool:
        """Whether it lies in a table of contents below the title, as the parts of a book do."""
        return box.start > self.extent.title >= 0 and self._in_contents[box.start]

    @cached_property
    def _in_contents(self) -> list[bool]:
        named = ["toc" in group.names and "<nav" not in group.names for group in self.layout.groups]
        return [group.index > 0 for group in self._relations.nearest(named)]

    def is_line_of_text(self, box: Group) -> bool:
        """Whether it is simple, and shares its element with likely blocks. A list may end them."""
        is_placed = box.start in self.extent.text or not _LISTS.isdisjoint(box.names)
        is_in_text = is_placed and self._likely_shares[box.parent.index] > _TEXT_SHARE
        return is_in_text and self.is_simple(box)

    def is_part(self, box: Group) -> bool:
        """Whether it is an item, term or cell of something that would seem whole without it."""
        if _PARTS.isdisjoint(box.names) or not _LISTS.isdisjoint(box.names):
            return False
        return self._likely_shares[box.parent.index] > 0 or self.is_simple(box.parent)

    def opens_section(self, box: Group) -> bool:
        """Whether it is simple, and comes right after a likely heading."""
        above = box.start - 1
        if above < 0 or above == self.extent.title or not self.layout.blocks[above].level:
            return False
        return self._likely[above] and self.is_simple(box) and not self.choice.is_link(above)
