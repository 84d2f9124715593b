"""The blocks chosen so far. The model makes the first choice, and each rule then amends it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import compress

from fetchlib.extract.groups import SHORT_PAGE, first_target
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS, REGIONS, Relations, regions_named
from fetchlib.extract.rules.reasons import Reason

_PEER_WEIGHT = 0.4  # blocks in one role tend to share a fate
# How many stray characters one lost character is worth. The model knows an article's bounds
# best. On other pages the cut is made wider, except where the markup names furniture.
_RECALL_WEIGHT = 0.85
_WIDE_RECALL_WEIGHT = 3.0
_MENUS = regions_named("nav footer")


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


def _site_frame(relations: Relations) -> list[int]:
    """Return the menus and footers outside <main>, or anywhere if the page has little else.

    Where the content is a line or two, the model may prefer them to it.
    """
    regions = relations.regions
    plain = [index for index, region in enumerate(regions) if not region & CHROME]
    has_main = any(regions[index] & REGIONS["main"] for index in plain)
    is_short = 0 < sum(relations.layout.sizes[index] for index in plain) < SHORT_PAGE
    if not (has_main or is_short):
        return []
    indexes = []
    for index, (region, links) in enumerate(zip(regions, relations.link_shares)):
        is_menu = region & _MENUS or (region & REGIONS["aside"] and links > MOSTLY_LINKS)
        if is_menu and not region & REGIONS["main"]:
            indexes.append(index)
    return indexes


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
        if "article" not in relations.kinds:
            plausible = _best_cut(self.chances, self.layout.sizes, _WIDE_RECALL_WEIGHT)
            for index in compress(range(len(plausible)), plausible):
                if not self.odd_regions[index] & CHROME:
                    self.kept[index] = True
        self.reasons = [Reason.LIKELY if is_kept else Reason.OUTSIDE for is_kept in self.kept]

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
