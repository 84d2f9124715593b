"""Say what was left out, where it may matter. Menus, footers and repeats never do.

The words are all ours, since a note stands outside the frame around untrusted text.
"""

from __future__ import annotations

from collections import Counter

from fetchlib.extract.groups import SENTENCE
from fetchlib.extract.model.scores import Scores
from fetchlib.extract.relations import CHROME, MOSTLY_LINKS, REGIONS, Relations
from fetchlib.markup.blocks.block import CODE, TABLE, Block

_DOUBTFUL = 0.1  # the chance from which even a link or a short line may be content
_LEAST_SIZE = 300  # characters
_LEAST_SHARE = 0.15  # of the text that is shown
_COMMENTS = "comments"
_KINDS_NAMED = 2


def _kind(relations: Relations, index: int, chance: float) -> str:
    """Return our word for such blocks, or an empty string for one that is unlikely to matter."""
    block, region = relations.layout.blocks[index], relations.regions[index]
    if region & ~relations.regions[relations.title] & (CHROME | REGIONS["form"]):
        return ""
    if relations.link_shares[index] > MOSTLY_LINKS:
        return "links" if chance > _DOUBTFUL else ""
    if block.kind in (CODE, TABLE):
        return "code" if block.kind == CODE else "tables"
    if relations.layout.sizes[index] < SENTENCE:
        return "short lines" if chance > _DOUBTFUL else ""
    if region & REGIONS["comments"]:
        return _COMMENTS
    return "" if region & REGIONS["byline"] else "paragraphs"


def summary(scores: Scores, visible: list[Block], shown: list[Block]) -> str:
    """Return such as "2,300 characters of comments and tables"."""
    relations, left_out = scores.relations, set(visible).difference(shown)
    if not relations:
        return ""
    said = {block.text for block in shown}
    least = max(_LEAST_SIZE, sum(map(len, said)) * _LEAST_SHARE)
    sizes: Counter[str] = Counter()
    for index, block in enumerate(relations.layout.blocks):
        is_lost = block in left_out and block.text not in said
        if is_lost and (kind := _kind(relations, index, scores.chances[index])):
            said.add(block.text)
            sizes[kind] += len(block.text)
    total = sum(sizes.values())
    if total < least and max(sizes[_COMMENTS], sizes["code"], sizes["tables"]) < _LEAST_SIZE:
        return ""
    kinds = [kind for kind, size in sizes.most_common(_KINDS_NAMED) if size > total * _LEAST_SHARE]
    return f"{sum(sizes[kind] for kind in kinds):,} characters of {' and '.join(kinds)}"
