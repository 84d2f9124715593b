"""The blocks chosen so far, which each rule then amends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import compress

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.relations import Kinship

_PEER_WEIGHT = 0.4  # blocks in one role tend to share a fate
# Where much content is sure prose, what is doubtful is mostly teasers, so recall weighs less.
_SURE, _STORY_SHARE = 0.8, 0.3
_RECALL_IN_STORY, _RECALL_ELSEWHERE = 0.75, 1.3


def _best_cut(chances: list[float], sizes: list[int]) -> list[bool]:
    """Keep blocks in order of chance, up to the point where the expected F-score peaks."""
    content = [chance * size for chance, size in zip(chances, sizes)]
    in_story = [
        own
        for own, chance, size in zip(content, chances, sizes)
        if chance > _SURE and size > SENTENCE
    ]
    is_story = sum(in_story) > sum(content) * _STORY_SHARE
    expected = sum(content) * (_RECALL_IN_STORY if is_story else _RECALL_ELSEWHERE)
    found = taken = best = least = 0.0
    for chance, size in sorted(zip(chances, sizes), reverse=True):
        found += chance * size
        taken += size
        if found / (taken + expected) < best:
            break
        best, least = found / (taken + expected), chance
    return [chance >= least for chance in chances]


class Choice:
    def __init__(self, kin: Kinship, chances: list[float]) -> None:
        self.kin = kin
        self.layout = kin.layout
        self.chances = [
            own + _PEER_WEIGHT * (of_peers - own)
            for own, of_peers in zip(chances, kin.peer_means(chances))
        ]
        self.kept = _best_cut(self.chances, kin.layout.sizes)
        # The regions that the content itself lies in say nothing against a block.
        usual = Counter(compress(kin.regions, self.kept)).most_common(1)[0][0]
        self.odd_regions = [region & ~usual for region in kin.regions]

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
