"""In a thread every post counts, however short, and needs its author."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import accumulate
from operator import mul

from fetchlib.extract.relations import CHROME, REGIONS, Relations, sums_by
from fetchlib.extract.rules.choice import Choice

_AUTHOR_NAMES = frozenset(
    "author username user creator poster nick nickname writer member commenter hnuser fn".split()
)
_PROFILE = re.compile(r"/(?:users?|members?|profiles?|people|u)[/.?]|/[~@]|[?&;]u=\d")
_FIGURE = re.compile(r"(?:[A-Z][a-z]+:? )?\d+(?:[,.: ]|$)")  # a count or a date
_AUTHOR_LINE_SIZES = range(2, 90)
_OPENING_RUNS = 6
_REACH = 25  # blocks between a post and its author
_NO_AUTHOR, _BY_CLASS, _BY_PROFILE = range(3)  # how surely a block names a person
_SMALLEST_WHOLE_POST = 4  # blocks
# A role holds posts if this much of it is kept, and that is this much of the most in any role.
_KEPT_SHARE, _SHARE_OF_LARGEST = 0.5, 0.2
_SURE = 0.7
_ARTICLE_SIZE = 1200  # under a shorter text, the comments may be what the page is for
# The share of the kept text that must lie in posts, on a page that says it is a thread or not.
_IN_STATED_THREAD, _IN_OTHER_THREAD = 0.1, 0.5


def _roles(relations: Relations) -> list[int]:
    """Looser than Relations.peers, since replies are nested to any depth."""
    shapes = relations.group_shapes
    numbers: dict[Hashable, int] = {}
    roles = []
    for leaf in relations.layout.leaves:
        shape = shapes[leaf.index]
        role = shape if shape[1] else (shape, shapes[leaf.parent.index])
        roles.append(numbers.setdefault(role, len(numbers)))
    return roles


def _bodies(choice: Choice, roles: list[int]) -> list[bool]:
    """The blocks in a role that holds the text of posts."""
    sizes = choice.layout.sizes
    in_role = sums_by(roles, sizes)
    kept_in_role = sums_by(roles, list(map(mul, sizes, choice.kept)))
    largest = max(kept_in_role)
    return [
        (size == largest or size > max(whole * _KEPT_SHARE, largest * _SHARE_OF_LARGEST))
        and (keep or not region & CHROME)
        for size, whole, keep, region in zip(
            kept_in_role, in_role, choice.kept, choice.relations.regions
        )
    ]


def _naming(relations: Relations, index: int) -> int:
    layout = relations.layout
    if layout.sizes[index] not in _AUTHOR_LINE_SIZES:
        return _NO_AUTHOR
    if relations.link_shares[index]:
        links = (link for _, _, link in layout.blocks[index].runs[:_OPENING_RUNS] if link)
        link = next(links, None)
        if link and _PROFILE.search(link.attrs.get("href", "")):
            return _BY_PROFILE
    leaf = layout.leaves[index]
    names = [leaf.names, layout.inline_names[index]]
    if index == leaf.parent.start:
        names.append(leaf.parent.names)
    return _NO_AUTHOR if all(map(_AUTHOR_NAMES.isdisjoint, names)) else _BY_CLASS


def _author_lines(relations: Relations, roles: list[int], is_body: list[bool]) -> list[int]:
    """One line for each post, all in the role that parts the text into the most posts.

    Likes and quotes name people too, but come less often.
    """
    blocks = relations.layout.blocks
    bodies_before = [0, *accumulate(is_body)]
    if not bodies_before[-1]:
        return []
    first, last = bodies_before.index(1), bodies_before.index(bodies_before[-1])
    lines: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for index in range(max(first - _REACH, 0), min(last + _REACH, len(roles))):
        naming = _NO_AUTHOR if is_body[index] else _naming(relations, index)
        if naming and not _FIGURE.match(blocks[index].text):
            # Of two with no text between them, such as an editor and the author, the last stays.
            lines[roles[index], naming][bodies_before[index]] = index
    merits = Counter({key: (1 + key[1]) * len(own) for key, own in lines.items()})
    for (role, naming), _ in merits.most_common():
        indexes = list(lines[role, naming].values())
        # Names vary, which sets them apart from a label.
        if naming == _BY_PROFILE or len({blocks[index].text for index in indexes}) > 1:
            return indexes
    return []


def _posts(relations: Relations, authors: list[int]) -> list[range]:
    """For each author line, the largest group that holds no other."""
    posts = []
    count = len(relations.layout.blocks)
    for previous, index, following in zip([-1, *authors], authors, [*authors[1:], count]):
        group = relations.layout.leaves[index]
        while group.parent.index and previous < group.parent.start <= group.parent.end <= following:
            group = group.parent
        # A post with nested replies has no group of its own; it runs up to the next author.
        is_whole = len(group.span()) >= _SMALLEST_WHOLE_POST or following == count
        posts.append(group.span() if is_whole else range(group.start, following))
    return posts


def _is_thread(choice: Choice, posts: list[range]) -> bool:
    sizes = [size for size in map(choice.kept_size, posts) if size]
    if "thread" in choice.relations.kinds:
        return sum(sizes) >= choice.kept_size() * _IN_STATED_THREAD
    return len(sizes) > 1 and sum(sizes) >= choice.kept_size() * _IN_OTHER_THREAD


def drop_comments(choice: Choice) -> None:
    """Comments under an article are no thread."""
    relations = choice.relations
    if "article" not in relations.kinds or "thread" in relations.kinds:
        return
    article = [
        keep and not mask & REGIONS["comments"]
        for keep, mask in zip(choice.kept, relations.regions)
    ]
    size = sum(
        size
        for size, keep, chance in zip(choice.layout.sizes, article, choice.chances)
        if keep and chance > _SURE
    )
    if size > _ARTICLE_SIZE:
        choice.kept[:] = article


def keep_posts(choice: Choice) -> None:
    roles = _roles(choice.relations)
    is_body = _bodies(choice, roles)
    authors = _author_lines(choice.relations, roles, is_body)
    posts = _posts(choice.relations, authors)
    if not _is_thread(choice, posts):
        return
    for post, author in zip(posts, authors):
        choice.keep(index for index in post if is_body[index])
        if choice.has_kept(post):
            choice.kept[author] = True
