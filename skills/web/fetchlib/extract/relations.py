"""The ways in which blocks belong together. The model's features and the rules both ask here.

    <ul class=related>
      <li><h3>Lamps</h3><p>$5</p></li>
      <li><h3>Horns</h3><p>$7</p></li>
      <li><h3>Flags</h3><p>$9</p></li>
    </ul>

All six blocks lie in the *region* "related", which is one bit of a mask. Each <li> is a *card*: a
group with siblings of its own shape. The three prices are *peers*, or have one *role*: the same
tags and classes lead to them. A block's *section* is the heading above it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate
from operator import mul, truediv

from fetchlib.extract.groups import Group, PageLayout
from fetchlib.extract.headline import headline_index
from fetchlib.extract.model.kinds import stated_kinds, url_kinds
from fetchlib.markup.blocks.block import Block

# By the tags and class words of any enclosing element. gnb, lnb, snb and cmt are Korean usage.
_REGION_WORDS = {
    "nav": "<nav nav navbar navigation menu menubar breadcrumb breadcrumbs gnb lnb snb "
    "pagination pager paging toc",
    "header": "<header masthead topbar",
    "footer": "<footer footer contentinfo copyright colophon",
    "aside": "<aside sidebar aside complementary rail",
    "comments": "comment comments cmt reply replies disqus respond",
    "related": "related relate recommended recommendations recommend popular trending similar "
    "upsell recirc recent ranking",
    "promotion": "share sharing social sns newsletter subscribe signup promo ad ads advert "
    "advertisement sponsored cta",
    "overlay": "modal popup dialog cookie cookies consent gdpr drawer overlay tooltip dropdown",
    "filters": "filter filters facet facets sort refinement",
    "byline": "author byline bio meta signature",
    "caption": "<figcaption caption credit",
    "form": "<form <button <label",
    "main": "<main",
    "article": "<article",
}
REGIONS = {name: 1 << bit for bit, name in enumerate(_REGION_WORDS)}


def regions_named(names: str) -> int:
    """Return the mask of the regions whose names are given, with spaces between them."""
    return sum(REGIONS[name] for name in names.split())


CHROME = regions_named("nav footer aside related promotion overlay filters")
SUSPECT = regions_named("nav comments related promotion overlay filters form")
MOSTLY_LINKS = 0.5  # a share of a block's text
ALL_LINKS = 0.7
_REGION_OF_WORD = {
    word: REGIONS[name] for name, words in _REGION_WORDS.items() for word in words.split()
}
_ALL_REGION_WORDS = frozenset(_REGION_OF_WORD)
_LANDMARKS = frozenset({"<main", "<article"})  # these mean something even around the whole page
# From this share of the page's text, a group named "has-sidebar" is a wrapper, not the sidebar.
_WRAPPER = 0.8
_WRAPPER_AROUND_TITLE = 0.2
_FEWEST_CARDS = 3
_SMALL_AREA = 400  # text size
_TRUNK = 1 / 2  # a share of the page's text


def _shape(group: Group) -> tuple[str, str]:
    """The tag and first class of its outermost element."""
    if not group.elements:
        return "", ""
    element = group.elements[0]
    first_class = element.attrs.get("class", "").strip().partition(" ")[0]
    return element.tag, first_class.rstrip("0123456789")


def link_share(block: Block) -> float:
    """Return the share of the block's text that lies in links."""
    linked = sum([len(run.text.strip()) for run in block.runs if run.link])
    return min(linked / len(block.text), 1)


def sums_by(keys: Sequence[Hashable], values: Sequence[float]) -> list[float]:
    """For each block, the sum over the blocks that share its key."""
    sums = dict.fromkeys(keys, 0.0)
    for key, value in zip(keys, values):
        sums[key] += value
    return list(map(sums.__getitem__, keys))


class Relations:
    """Each list here has an entry for each block, or for each group if its name says so."""

    def __init__(self, layout: PageLayout) -> None:
        self.layout = layout
        self.stated_kinds, self.url_kinds = stated_kinds(layout), url_kinds(layout)
        self.kinds = self.stated_kinds | self.url_kinds
        self.group_sizes = list(map(layout.size, layout.groups))
        self.group_shapes = list(map(_shape, layout.groups))
        self.link_shares = list(map(link_share, layout.blocks))
        self.title = headline_index(layout, self.link_shares)  # the index of its block
        headings = [index if block.level else 0 for index, block in enumerate(layout.blocks)]
        self.sections = list(accumulate(headings, max))  # the index of the heading above
        self.group_regions = self._regions()
        self.regions = [self.group_regions[leaf.index] for leaf in layout.leaves]
        self.peers = self._roles()
        self.peer_sizes = sums_by(self.peers, layout.sizes)
        siblings = [(group.parent, shape) for group, shape in zip(layout.groups, self.group_shapes)]
        self.group_twins = list(map(Counter(siblings).__getitem__, siblings))
        self.cards = self._nearest_wide([twins >= _FEWEST_CARDS for twins in self.group_twins])
        self.scopes = self._scopes()

    def nearest(self, qualifies: list[bool]) -> list[Group]:
        """For each block, the innermost group around it that qualifies, else the whole page."""
        found = self.layout.groups[:1]
        for group in self.layout.groups[1:]:
            found.append(group if qualifies[group.index] else found[group.parent.index])
        return [found[leaf.index] for leaf in self.layout.leaves]

    def running_total(self, values: Sequence[float]) -> list[float]:
        """Return the sum of value times size over the blocks before each block, and over all."""
        return [0.0, *accumulate(map(mul, values, self.layout.sizes))]

    def holder(self, totals: list[float], share: float) -> Group:
        """Return the innermost group of several blocks with this share (over half) of a total."""
        least = share * totals[-1]
        for group in reversed(self.layout.groups):
            if totals[group.end] - totals[group.start] >= least and group.end - group.start > 1:
                return group
        return self.layout.groups[0]

    def group_means(self, values: Sequence[float]) -> list[float]:
        sums = self.running_total(values)
        return [
            (sums[group.end] - sums[group.start]) / size
            for group, size in zip(self.layout.groups, self.group_sizes)
        ]

    def peer_means(self, values: Sequence[float]) -> list[float]:
        sums = sums_by(self.peers, list(map(mul, values, self.layout.sizes)))
        return list(map(truediv, sums, self.peer_sizes))

    def _nearest_wide(self, qualifies: list[bool]) -> list[Group]:
        pairs = zip(qualifies, self.layout.groups)
        return self.nearest([fits and group.end - group.start > 1 for fits, group in pairs])

    def _own_regions(self, group: Group) -> int:
        has_title = self.title in group.span()
        widest = _WRAPPER_AROUND_TITLE if has_title else _WRAPPER
        is_wrapper = self.group_sizes[group.index] > self.layout.total * widest
        if is_wrapper and group.end <= self.title:  # a shop's menu may be most of the page
            is_wrapper = (
                sum(self.link_shares[group.start : group.end]) < len(group.span()) * ALL_LINKS
            )
        mask = 0
        for name in group.names & (_LANDMARKS if is_wrapper else _ALL_REGION_WORDS):
            mask |= _REGION_OF_WORD[name]
        if has_title:
            mask &= ~REGIONS["promotion"]  # on a site of classifieds, the ad is the page
        return mask

    def _regions(self) -> list[int]:
        layout = self.layout
        masks = [0]
        for group in layout.groups[1:]:
            mask = masks[group.parent.index]
            if not _ALL_REGION_WORDS.isdisjoint(group.names):
                mask |= self._own_regions(group)
            masks.append(mask)
        return masks

    def _roles(self) -> list[int]:
        numbers: dict[Hashable, int] = {}
        roles = [0]
        for group in self.layout.groups[1:]:
            path = roles[group.parent.index], self.group_shapes[group.index]
            roles.append(numbers.setdefault(path, len(numbers) + 1))
        return [roles[leaf.index] for leaf in self.layout.leaves]

    def _scopes(self) -> dict[str, list[int]]:
        """For each kind of surrounding group, the index of each block's."""
        layout, sizes = self.layout, self.group_sizes
        trunk = layout.total * _TRUNK
        scopes = {
            "parent": [leaf.parent for leaf in layout.leaves],
            "small_area": self._nearest_wide([size > _SMALL_AREA for size in sizes]),
            "branch": self.nearest([sizes[group.parent.index] > trunk for group in layout.groups]),
            "card_list": [card.parent for card in self.cards],
        }
        return {name: [group.index for group in around] for name, around in scopes.items()}
