"""Keep the footnotes that kept text points to, wherever on the page they stand."""

from __future__ import annotations

import re
from itertools import accumulate

from fetchlib.extract.groups import PageLayout
from fetchlib.extract.relations import REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.extent import Extent
from fetchlib.extract.rules.reasons import Reason

# Such as "1", "[12]", "(a)", "iv", "†" and "[note 3]".
_MARK = r"\W{0,2}(?:(?:[^\W\d]{1,4}\W?)?\d{1,3}|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})\W{0,2}"
_LONGEST_MARK = 10  # characters
_MOST_BLOCKS = 12  # in one note


def _marks(choice: Choice) -> dict[str, int]:
    """Map each anchor that a note mark in kept text points to, to the block after the mark."""
    layout = choice.layout
    kept_before = [0, *accumulate(choice.kept)]
    marks: dict[str, int] = {}
    for link in layout.tree.by_tag["a"]:
        if "#" not in link.attrs.get("href", ""):
            continue
        group = layout.group_of(link)
        has_kept = kept_before[group.end] > kept_before[group.start]
        if has_kept and choice.relations.link_shares[group.start] < 1:
            text = link.short_text().strip()
            if 0 < len(text) <= _LONGEST_MARK and re.fullmatch(_MARK, text):
                marks.setdefault(link.get("href").partition("#")[2], group.start + 1)
    return marks


def _note(layout: PageLayout, name: str, start: int) -> range:
    """The note's blocks, given the one that carries its anchor."""
    element = layout.tree.by_id.get(name)
    if element and element.end - element.start > 1:
        whole = layout.group_of(element).span()
        return whole if len(whole) <= _MOST_BLOCKS else range(0)
    if layout.sizes[start] > _LONGEST_MARK:
        return range(start, start + 1)
    # The anchor is on the note's number. Its text runs up to the next number.
    end = min(layout.leaves[start].parent.end, start + _MOST_BLOCKS)
    numbers = (
        i
        for i in range(start + 1, end)
        if layout.blocks[i].anchors and layout.sizes[i] <= _LONGEST_MARK
    )
    return range(start, next(numbers, end))


def keep_footnotes(choice: Choice, extent: Extent) -> None:
    marks = _marks(choice)
    if not marks:
        return
    for index, block in enumerate(choice.layout.blocks):
        for name in block.anchors:
            is_note = name in marks and index >= marks[name]
            if is_note and not choice.odd_regions[index] & REGIONS["comments"]:
                choice.keep(_note(choice.layout, name, index), Reason.FOOTNOTE)
