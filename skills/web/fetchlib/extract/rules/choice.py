"""The blocks chosen so far. The model makes the first choice, and each rule then amends it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress

from fetchlib.extract.groups import SHORT_PAGE, first_target
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS, REGIONS, Relations, regions_named
from fetchlib.extract.rules.reasons import Reason

_PEER_WEIGHT = 0.4  # blocks in one role tend to share a fate
# How many stray characters one lost character is worth, in the first cut and in a wider one.
_RECALL_WEIGHT = 0.85
_WIDE_RECALL_WEIGHT = 3.0
_MENUS = regions_named("nav footer aside")


def _best_cut(chances: list[float], sizes: list[int], recall_weight: float) -> list[bool]:
    """Keep blocks in order of chance, up to the point where the expected F-score peaks."""
    expected = sum(chance * size for chance, size in zip(chances, sizes)) * recall_weight
    found = taken = best = least = 0.0
    for chance, size in sorted(zip(chances, sizes), reverse=True):
        found += chance * size
        taken += size
        if found / (taken + expected) < best:
            break
        best, least = found / (taken + expected), chance
    return [chance >= least for chance in chances]


def _site_frame(relations: Relations) -> Iterator[int]:
    """Yield the blocks that are the site's, however likely the model finds them.

    It may prefer menus and small print to a line or two of content, a privacy policy in a dialog
    to a product, and a menu of a thousand links to the list below it.
    """
    layout, regions, title = relations.layout, relations.regions, relations.title
    above = range(title if layout.blocks[title].level == 1 else 0)
    in_menu = [index for index in above if regions[index] & REGIONS["nav"]]
    if sum(layout.sizes[index] for index in in_menu) * 2 > layout.total:
        yield from in_menu
    plain = [index for index, region in enumerate(regions) if not region & CHROME]
    has_main = any(regions[index] & REGIONS["main"] for index in plain)
    if not (has_main or 0 < sum(layout.sizes[index] for index in plain) < SHORT_PAGE):
        return
    for index, region in enumerate(regions):
        if region & REGIONS["main"]:
            continue
        is_dialog = has_main and region & ~regions[title] & REGIONS["overlay"]
        is_small_print = layout.total < SHORT_PAGE and not region & REGIONS["aside"]
        is_link = relations.link_shares[index] > MOSTLY_LINKS
        if is_dialog or (region & _MENUS and (is_small_print or is_link)):
            yield index


class Choice:
    """Each list has an entry for each block of the layout."""

    def __init__(self, relations: Relations, chances: list[float]) -> None:
        self.relations = relations
        self.layout = relations.layout
        self.chances = [
            own + _PEER_WEIGHT * (of_peers - own)
            for own, of_peers in zip(chances, relations.peer_means(chances))
        ]
        for index in _site_frame(relations):
            self.chances[index] = 0.0
        self.kept = _best_cut(self.chances, self.layout.sizes, _RECALL_WEIGHT)
        # The regions that the content itself lies in say nothing against a block.
        self.usual_regions = Counter(compress(relations.regions, self.kept)).most_common(1)[0][0]
        self.odd_regions = [region & ~self.usual_regions for region in relations.regions]
        self.reasons = [Reason.LIKELY if is_kept else Reason.OUTSIDE for is_kept in self.kept]

    def widen(self) -> None:
        """Also take the less likely blocks, except where the markup names furniture."""
        plausible = _best_cut(self.chances, self.layout.sizes, _WIDE_RECALL_WEIGHT)
        indexes = compress(range(len(plausible)), plausible)
        self.keep([i for i in indexes if not self.odd_regions[i] & CHROME], Reason.LIKELY)

    def keep(self, indexes: Iterable[int], reason: Reason) -> None:
        """A block that is kept already holds on to its first reason."""
        for index in indexes:
            if not self.kept[index]:
                self.kept[index] = True
                self.reasons[index] = reason

    def drop(self, indexes: Iterable[int], reason: Reason) -> None:
        for index in indexes:
            self.kept[index] = False
            self.reasons[index] = reason

    def has_kept(self, span: range) -> bool:
        return True in self.kept[span.start : span.stop]

    def kept_indexes(self) -> list[int]:
        return list(compress(range(len(self.kept)), self.kept))

    def kept_size(self, span: range | None = None) -> int:
        if span is None:
            return sum(compress(self.layout.sizes, self.kept))
        part = slice(span.start, span.stop)
        return sum(compress(self.layout.sizes[part], self.kept[part]))

    def is_link(self, index: int) -> bool:
        """Whether the block is mostly a link. A heading's link to itself does not count."""
        block = self.layout.blocks[index]
        is_anchor = block.level and first_target(block).startswith("#")
        return self.relations.link_shares[index] > MOSTLY_LINKS and not is_anchor
