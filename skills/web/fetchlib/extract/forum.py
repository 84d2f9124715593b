"""In a thread every post counts, however short, and needs its author. Comments under an article are no thread."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import accumulate
from operator import mul

from fetchlib.extract.features import page_kinds
from fetchlib.extract.relations import CHROME, REGIONS, Kinship

_AUTHOR_NAMES = frozenset(
    "author username user creator poster nick nickname writer member commenter hnuser fn".split()
)
_PROFILE = re.compile(r"/(?:users?|members?|profiles?|people|u)[/.?]|/[~@]|[?&;]u=\d")
_FIGURE = re.compile(r"(?:[A-Z][a-z]+:? )?\d+(?:[,.: ]|$)")  # a count or a date
_LONGEST_AUTHOR_LINE = 90
_REACH = 25  # blocks between a post and its author


def _roles(kin: Kinship) -> list[int]:
    """Looser than kin.peers, since replies are nested to any depth."""
    shapes = kin.group_shapes
    numbers: dict[Hashable, int] = {}
    found = [
        (shapes[leaf.index], None if shapes[leaf.index][1] else shapes[leaf.parent.index])
        for leaf in kin.layout.leaves
    ]
    return [numbers.setdefault(role, len(numbers)) for role in found]


def _in_body_role(kin: Kinship, roles: list[int], kept: list[bool]) -> list[bool]:
    sizes = kin.sums_by(roles, kin.layout.sizes)
    kept_sizes = kin.sums_by(roles, list(map(mul, kin.layout.sizes, kept)))
    largest = max(kept_sizes)
    return [
        size == largest or (size * 2 > whole and size * 5 > largest)
        for size, whole in zip(kept_sizes, sizes)
    ]


def _naming(kin: Kinship, index: int) -> int:
    """How surely a short block names a person: 2 by a link to a profile, 1 by class names alone."""
    layout = kin.layout
    leaf = layout.leaves[index]
    link = kin.link_shares[index] and next(
        (run[2] for run in layout.blocks[index].runs[:6] if run[2]), None
    )
    if link and _PROFILE.search(link.attrs["href"]):
        return 2
    is_named = not (
        _AUTHOR_NAMES.isdisjoint(leaf.names)
        and _AUTHOR_NAMES.isdisjoint(layout.inline_names[index])
    )
    return is_named or (
        index == leaf.parent.start and not _AUTHOR_NAMES.isdisjoint(leaf.parent.names)
    )


def _author_lines(kin: Kinship, roles: list[int], is_body: list[bool]) -> list[int]:
    """One line for each post, all in the role that parts the text into the most posts. Likes and quotes come less often."""
    layout = kin.layout
    bodies_before = [0, *accumulate(is_body)]
    lines: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    merits: Counter[tuple[int, int]] = Counter()
    start = max(bodies_before.index(1) - _REACH, 0) if bodies_before[-1] else 0
    for index in range(start, min(bodies_before.index(bodies_before[-1]) + _REACH, len(roles))):
        block, size = layout.blocks[index], layout.sizes[index]
        is_short = 1 < size < _LONGEST_AUTHOR_LINE and not is_body[index]
        if is_short and (naming := _naming(kin, index)) and not _FIGURE.match(block.text):
            role = roles[index], naming
            merits[role] += (1 + naming) * (bodies_before[index] not in lines[role])
            lines[role][bodies_before[index]] = (
                index  # of two with no text between, such as editor and author, the last
            )
    for role, _ in merits.most_common():
        # Names vary, which sets them apart from a label.
        if role[1] == 2 or len({layout.blocks[index].text for index in lines[role].values()}) > 1:
            return list(lines[role].values())
    return []


def _posts(kin: Kinship, authors: list[int]) -> list[range]:
    """For each author line, the largest group that holds no other."""
    posts = []
    for previous, index, following in zip([-1, *authors], authors, [*authors[1:], len(kin.peers)]):
        group = kin.layout.leaves[index]
        while (
            group.parent.index and group.parent.start > previous and group.parent.end <= following
        ):
            group = group.parent
        # A post with nested replies has no group of its own; it runs up to the next author.
        is_whole = group.end - group.start > 3 or following == len(kin.peers)
        posts.append(range(group.start, group.end) if is_whole else range(group.start, following))
    return posts


def keep_posts(kin: Kinship, kept: list[bool]) -> None:
    sizes, kinds = kin.layout.sizes, page_kinds(kin)
    total = sum([size for size, keep in zip(sizes, kept) if keep])
    says_thread = kinds["page_says_thread"] or kinds["url_says_thread"]
    is_comment = [region & REGIONS["comments"] > 0 for region in kin.regions]
    article = sum(
        [size for size, keep, comment in zip(sizes, kept, is_comment) if keep and not comment]
    )
    if kinds["page_says_article"] and not says_thread and article > max(1200, total * 0.15):
        kept[:] = [keep and not comment for keep, comment in zip(kept, is_comment)]
        return
    roles = _roles(kin)
    in_role = _in_body_role(kin, roles, kept)
    is_body = [
        fits and (keep or not region & CHROME)
        for fits, keep, region in zip(in_role, kept, kin.regions)
    ]
    authors = _author_lines(kin, roles, is_body)
    posts = _posts(kin, authors)
    in_posts = [sum([sizes[index] for index in post if kept[index]]) for post in posts]
    if sum(in_posts) < total * (0.1 if says_thread else 0.5) or sum(map(bool, in_posts)) < (
        1 if says_thread else 2
    ):
        return
    for post, author in zip(posts, authors):
        for index in post:
            kept[index] = kept[index] or is_body[index]
        kept[author] = kept[author] or any(kept[index] for index in post)
