"""The ways in which blocks belong together: by region, section, role, repeated card and enclosing area."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate
from operator import mul

from fetchlib.extract.groups import Group, Layout
from fetchlib.markup.blocks import HEADING

# By the tags and class words of any enclosing element. gnb, lnb, snb and cmt are Korean usage.
_REGION_WORDS = {
    "nav": "<nav nav navbar navigation menu menubar breadcrumb breadcrumbs gnb lnb snb pagination pager paging toc",
    "header": "<header masthead topbar",
    "footer": "<footer footer contentinfo copyright colophon",
    "aside": "<aside sidebar aside complementary rail",
    "comments": "comment comments cmt reply replies disqus respond",
    "related": "related relate recommended recommendations recommend popular trending similar upsell recirc recent ranking",
    "promotion": "share sharing social sns newsletter subscribe signup promo ad ads advert advertisement sponsored cta",
    "overlay": "modal popup dialog cookie cookies consent gdpr drawer overlay tooltip dropdown",
    "filters": "filter filters facet facets sort refinement",
    "byline": "author byline bio meta signature",
    "caption": "<figcaption caption credit",
    "form": "<form <button <label",
    "main": "<main",
    "article": "<article",
}
REGIONS = {name: 1 << bit for bit, name in enumerate(_REGION_WORDS)}
_REGION_OF_WORD = {
    word: REGIONS[name] for name, words in _REGION_WORDS.items() for word in words.split()
}
_ALL_REGION_WORDS = frozenset(_REGION_OF_WORD)
_LANDMARKS = {"<main", "<article"}  # these mean something even around the whole page
CHROME = sum(
    REGIONS[name]
    for name in ("nav", "footer", "aside", "related", "promotion", "overlay", "filters")
)


def _shape(group: Group) -> tuple[str, str]:
    if not group.elements:
        return "", ""
    element = group.elements[0]
    return element.tag, element.attrs.get("class", "").strip().partition(" ")[0].rstrip(
        "0123456789"
    )


class Kinship:
    """Each list here has an entry for each block, unless its name says group."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        blocks, groups, total = layout.blocks, layout.groups, layout.total
        self.group_sizes = sizes = [layout.size(group) for group in groups]
        self.group_shapes = shapes = list(map(_shape, groups))
        self.link_shares = [
            min(sum([len(run[0].strip()) for run in b.runs if run[2]]) / len(b.text), 1.0)
            for b in blocks
        ]
        self.title = self._title()
        self.sections = list(
            accumulate([index * (block.kind == HEADING) for index, block in enumerate(blocks)], max)
        )
        self.regions = self._regions()
        roles: dict[Hashable, int] = {}
        group_roles = [0]
        for group in groups[1:]:
            group_roles.append(
                roles.setdefault(
                    (group_roles[group.parent.index], shapes[group.index]), len(roles) + 1
                )
            )
        self.peers = [
            group_roles[leaf.index] for leaf in layout.leaves
        ]  # equal for blocks in one role, such as all prices
        self.peer_sizes = self.sums_by(self.peers, layout.sizes)
        siblings = [(group.parent, shape) for group, shape in zip(groups, shapes)]
        self.group_twins = list(map(Counter(siblings).__getitem__, siblings))
        wide = [group.end - group.start > 1 for group in groups]
        self.cards = self.nearest(
            [is_wide and twins > 2 for is_wide, twins in zip(wide, self.group_twins)]
        )
        scopes = {
            "parent": [leaf.parent for leaf in layout.leaves],
            "grandparent": [leaf.parent.parent for leaf in layout.leaves],
            "small_area": self.nearest(
                [is_wide and size > 400 for is_wide, size in zip(wide, sizes)]
            ),
            "large_area": self.nearest(
                [is_wide and size * 8 > total for is_wide, size in zip(wide, sizes)]
            ),
            "branch": self.nearest([sizes[group.parent.index] * 2 > total for group in groups]),
            "card_list": [card.parent for card in self.cards],
        }
        self.scopes = {name: [group.index for group in around] for name, around in scopes.items()}

    def nearest(self, qualifies: list[bool]) -> list[Group]:
        """For each block, the innermost group around it that qualifies, else the whole page."""
        found = self.layout.groups[:1]
        for group in self.layout.groups[1:]:
            found.append(group if qualifies[group.index] else found[group.parent.index])
        return [found[leaf.index] for leaf in self.layout.leaves]

    def _title(self) -> int:
        metadata = self.layout.metadata
        stated = f"{metadata.window_title} {metadata.tags.get('og:title', '')[:300]}".lower()
        merits = [
            (block.level == 1) + (block.level > 0) * 0.2 - links * 0.3
            + (min(len(block.text) / len(stated) * 4, 1) if 3 < len(block.text) < 700 and block.text.lower() in stated else 0)
            for block, links in zip(self.layout.blocks, self.link_shares)
        ]  # fmt: skip
        return merits.index(max(merits))

    def _regions(self) -> list[int]:
        layout = self.layout
        bits = [0]
        for group in layout.groups[1:]:
            mask = bits[group.parent.index]
            if not _ALL_REGION_WORDS.isdisjoint(group.names):
                # A wrapper named "has-sidebar" around the title and much of the text is not the sidebar.
                is_wrapper = self.group_sizes[group.index] > layout.total * (
                    0.2 if group.start <= self.title < group.end else 0.8
                )
                for name in group.names & (_LANDMARKS if is_wrapper else _ALL_REGION_WORDS):
                    mask |= _REGION_OF_WORD[name]
            bits.append(mask)
        return [bits[leaf.index] for leaf in layout.leaves]

    def running_total(self, values: Sequence[float]) -> list[float]:
        """Of the values, each weighed by its block's size; one longer than the blocks."""
        return [0.0, *accumulate(map(mul, values, self.layout.sizes))]

    def holder(self, totals: list[float], share: float) -> Group:
        """The innermost group of several blocks that holds this share, over a half, of a running total."""
        groups = (
            group
            for group in reversed(self.layout.groups)
            if group.end - group.start > 1 or not group.index
        )
        return next(
            group
            for group in groups
            if totals[group.end] - totals[group.start] >= share * totals[-1]
        )

    def group_means(self, values: Sequence[float]) -> list[float]:
        sums = self.running_total(values)
        return [
            (sums[group.end] - sums[group.start]) / size
            for group, size in zip(self.layout.groups, self.group_sizes)
        ]

    @staticmethod
    def sums_by(keys: Sequence[Hashable], values: Sequence[float]) -> list[float]:
        """For each block, the sum over the blocks that share its key."""
        sums = dict.fromkeys(keys, 0.0)
        for key, value in zip(keys, values):
            sums[key] += value
        return list(map(sums.__getitem__, keys))

    def peer_means(self, values: Sequence[float]) -> list[float]:
        sums = self.sums_by(self.peers, list(map(mul, values, self.layout.sizes)))
        return [total / size for total, size in zip(sums, self.peer_sizes)]
