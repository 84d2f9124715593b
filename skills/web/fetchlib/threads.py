"""In a thread every post counts, however short, and needs its author. Comments under an article are no thread."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable

from .features import page_kinds
from .kinship import REGIONS, Kinship
from .layout import Group

_AUTHOR_NAMES = frozenset("author username user creator poster nick nickname writer member commenter hnuser fn".split())
_LONGEST_AUTHOR_LINE = 90


def _role(kin: Kinship, index: int) -> Hashable:
    """Looser than kin.peers, since replies are nested to any depth."""
    leaf = kin.layout.leaves[index]
    return kin.group_shapes[leaf.index], kin.group_shapes[leaf.parent.index] if not kin.group_shapes[leaf.index][1] else None


def _author_lines(kin: Kinship) -> list[int]:
    """The first block in each post that names a person. Their texts vary, which sets them apart from a label."""
    layout = kin.layout
    by_role = defaultdict(list)
    for index, leaf in enumerate(layout.leaves):
        is_named = not (_AUTHOR_NAMES.isdisjoint(leaf.names) and _AUTHOR_NAMES.isdisjoint(layout.inline_names[index]))
        opens_named = index == leaf.parent.start and not _AUTHOR_NAMES.isdisjoint(leaf.parent.names)
        if (is_named or opens_named) and 1 < layout.sizes[index] < _LONGEST_AUTHOR_LINE:
            by_role[_role(kin, index)].append(index)
    varied = [lines for lines in by_role.values() if len({layout.blocks[index].text for index in lines}) > 1]
    most = max(map(len, varied), default=0)
    return next((lines for lines in varied if len(lines) * 3 > most), [])


def _posts(kin: Kinship, authors: list[int]) -> list[Group]:
    """For each author line, the largest group that holds no earlier one and reaches no sibling's."""
    posts = []
    for previous, index, following in zip([-1, *authors], authors, [*authors[1:], len(kin.peers)]):
        group = kin.layout.leaves[index]
        while group.parent.index and group.parent.start > previous and group.parent.end <= following:
            group = group.parent
        posts.append(group)
    return posts


def keep_posts(kin: Kinship, kept: list[bool]) -> None:
    layout, kinds = kin.layout, page_kinds(kin)
    total = sum([size for size, keep in zip(layout.sizes, kept) if keep])
    says_thread = kinds["page_says_thread"] or kinds["url_says_thread"]
    is_comment = [region & REGIONS["comments"] > 0 for region in kin.regions]
    article = sum([size for size, keep, comment in zip(layout.sizes, kept, is_comment) if keep and not comment])
    if kinds["page_says_article"] and not says_thread and article > max(1200, total * 0.15):
        kept[:] = [keep and not comment for keep, comment in zip(kept, is_comment)]
        return
    authors = _author_lines(kin)
    spans = []
    for post, author, following in zip(_posts(kin, authors), authors, [*authors[1:], len(kept)]):
        # A post with nested replies has no group of its own; it runs up to the next author.
        spans.append(
            range(post.start, post.end) if post.end - post.start > 3 or following == len(kept) else range(author, following)
        )
    sizes: Counter[Hashable] = Counter()
    kept_sizes: Counter[Hashable] = Counter()
    for span in spans:
        for index in span:
            role = _role(kin, index)
            sizes[role] += layout.sizes[index]
            kept_sizes[role] += layout.sizes[index] * kept[index]
    if sum(kept_sizes.values()) < total * (0.1 if says_thread else 0.5) or sum(any(kept[i] for i in span) for span in spans) < 2:
        return
    largest = max(kept_sizes.values())
    bodies = {role for role, size in kept_sizes.items() if size == largest or (size * 2 > sizes[role] and size * 5 > largest)}
    for span, author in zip(spans, authors):
        for index in span:
            kept[index] = kept[index] or _role(kin, index) in bodies
        kept[author] = kept[author] or any(kept[index] for index in span)
