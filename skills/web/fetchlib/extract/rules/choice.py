"""The blocks chosen so far, which each rule then amends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import compress

from fetchlib.extract.relations import Relations

_PEER_WEIGHT = 0.4  # blocks in one role tend to share a fate
_RECALL_WEIGHT = 0.85  # under 1, as the rules put back some of what the cut leaves out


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
