"""Find the body of each post: the part that its author wrote, without the frame around it.

A site puts all bodies in one role, such as `div.content` inside `div.post`. So the role is chosen
that, summed over all posts, holds the most likely text and the least else. A post of one word
then has its body too, which the model alone would take for a button.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import accumulate

from fetchlib.extract.threads.posts import PARTS_OF_A_TEXT, Post
from fetchlib.extract.threads.signs import LIKELY, Role, Signs, count_in, outwards, role
from fetchlib.markup.parse.tree import Element

_KINDS_OF_BODY = 2  # answers and comments may each have their own


def _candidates(signs: Signs, post: Post, usual_series: list[set[int]]) -> list[Element]:
    """The elements that could be its body: parts of it that hold neither its name nor its date."""
    own = set(post.own)
    marks = sorted(min(own & series) for series in usual_series if own & series)
    marks = marks or sorted(own.intersection(signs.marks))[:1]
    parts: dict[Element, None] = {}
    for index in post.own:
        for element in outwards(signs.blocks[index].element):
            is_part = element.end - element.start < len(own) and element.end - 1 in own
            if element in parts or not is_part or count_in(element, marks):
                break
            parts[element] = None
    return [part for part in parts if part.tag not in PARTS_OF_A_TEXT]


def find_bodies(signs: Signs, posts: list[Post]) -> None:
    """Set `body` on each post that has none yet, where one can be told."""
    lengths = [len(block.text) for block in signs.blocks]
    length_before = [0, *accumulate(lengths)]
    likely_before = [0.0, *accumulate(n * chance for n, chance in zip(lengths, signs.chances))]

    def likely_text(part: Element) -> float:
        return likely_before[part.end] - likely_before[part.start]

    def gain(part: Element) -> float:
        """Above 0 if its characters are, on average, likelier than LIKELY to be content."""
        return likely_text(part) - LIKELY * (length_before[part.end] - length_before[part.start])

    usual = [set(series) for series in signs.series if len(series) > len(posts) * 2 / 3]
    # Of a post's parts in one role, the one with the most likely text stands for that role.
    parts = {
        post: {role(one): one for one in sorted(_candidates(signs, post, usual), key=likely_text)}
        for post in posts
    }
    uses = Counter(its_role for by_role in parts.values() for its_role in by_role)
    gains: defaultdict[Role, float] = defaultdict(float)
    for by_role in parts.values():
        for its_role, part in by_role.items():
            if uses[its_role] > 1:
                gains[its_role] += gain(part)

    for _ in range(_KINDS_OF_BODY):
        roles = [its_role for by_role in parts.values() for its_role in by_role]
        best = max(roles, key=gains.__getitem__, default=None)
        if best is None or gains[best] <= 0:
            return
        for post in [post for post in parts if best in parts[post]]:
            body = parts.pop(post)[best]
            post.body = post.body or body
