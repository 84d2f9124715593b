"""The blocks chosen so far, which each rule then amends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress

from fetchlib.extract.groups import Group, first_target
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS, REGIONS, Relations

_PEER_WEIGHT = 0.4  # blocks in one role tend to share a fate
_RECALL_WEIGHT = 0.85  # under 1, as the rules put back some of what the cut leaves out
_CONTAINED = 0.8  # the share of the kept text that its container holds
_LEVELS_TO_TITLE = 3
_FURNITURE = CHROME | REGIONS["comments"] | REGIONS["form"]
_LINKS_SAMPLED = 5
_TEASERS = 0.4  # the chance up to which a list of links may be teasers


def _best_cut(chances: list[float], sizes: list[int]) -> list[bool]:
    """Keep blocks in order of chance, up to the point where the expected F-score peaks."""
    expected = sum(chance * size for chance, size in zip(chances, sizes)) * _RECALL_WEIGHT
    found = taken = best = least = 0.0
    for chance, size in sorted(zip(chances, sizes), reverse=True):
        found += chance * size
        taken += size
        if found / (taken + expected) < best:
            break
        best, least = found / (taken + expected), chance
    return [chance >= least for chance in chances]


class Choice:
    def __init__(self, relations: Relations, chances: list[float]) -> None:
        self.relations = relations
        self.layout = relations.layout
        self.chances = [
            own + _PEER_WEIGHT * (of_peers - own)
            for own, of_peers in zip(chances, relations.peer_means(chances))
        ]
        self.kept = _best_cut(self.chances, relations.layout.sizes)
        # The regions that the content itself lies in say nothing against a block.
        usual = Counter(compress(relations.regions, self.kept)).most_common(1)[0][0]
        self.odd_regions = [region & ~usual for region in relations.regions]

    def keep(self, indexes: Iterable[int]) -> None:
        for index in indexes:
            self.kept[index] = True

    def set_span(self, span: range, is_kept: bool) -> None:
        self.kept[span.start : span.stop] = [is_kept] * len(span)

    def has_kept(self, span: range) -> bool:
        return True in self.kept[span.start : span.stop]

    def kept_indexes(self) -> list[int]:
        return list(compress(range(len(self.kept)), self.kept))

    def kept_size(self, span: range | None = None) -> int:
        if span is None:
            return sum(compress(self.layout.sizes, self.kept))
        part = slice(span.start, span.stop)
        return sum(compress(self.layout.sizes[part], self.kept[part]))

    def container(self) -> Group:
        """The element around most of the content: its <article>, or the one with the title too."""
        relations = self.relations
        around = [relations.holder(relations.running_total(self.kept), _CONTAINED)]
        while around[-1].parent.index:
            around.append(around[-1].parent)
        articles = [group for group in around if "<article" in group.names]
        titled = [group for group in around[:_LEVELS_TO_TITLE] if relations.title in group.span()]
        return (articles or titled or around)[0]

    def is_furniture(self, index: int, but: int = 0) -> bool:
        """By the regions that it lies in, `but` these."""
        return bool(self.odd_regions[index] & _FURNITURE & ~but)

    def is_link(self, index: int) -> bool:
        """A heading's link to itself is none."""
        block = self.layout.blocks[index]
        is_anchor = block.level and first_target(block).startswith("#")
        return self.relations.link_shares[index] > MOSTLY_LINKS and not is_anchor

    def are_signposts(self, indexes: Sequence[int]) -> bool:
        """A table of contents, or the links that a news site puts in a story to its other ones."""
        targets = [first_target(self.layout.blocks[index]) for index in indexes[:_LINKS_SAMPLED]]
        if all(target.startswith("#") for target in targets):
            return True
        kinds, host = self.relations.kinds, self.layout.host
        if "article" not in kinds or "manual" in kinds or self.chances[indexes[0]] > _TEASERS:
            return False
        return all(target and ("//" not in target or host in target) for target in targets)
