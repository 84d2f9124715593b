"""Cut text into parts that join to exactly the whole.

`cut` chooses where a part ends: between paragraphs if it can, else after a line, a sentence or a
word, and before a code block rather than inside it. Where a block must be cut, `balanced` closes
it in the one part and opens it again in the next, for printing only.
"""

from __future__ import annotations

from fetchlib.text.structure import Structure

_SEPARATORS = ("\n\n", "\n", ". ", "。", " ")  # the best first
_SLACK = 4  # characters: the line breaks after a heading


def _boundary(structure: Structure, earliest: int, end: int) -> int:
    """Return the best place for a cut between two offsets."""
    for separator in _SEPARATORS:
        found = structure.text.rfind(separator, earliest, end)
        if found >= 0:
            boundary = found + len(separator)
            passed = structure.fence_around(boundary)
            if passed and passed != structure.fence_around(end):
                return min(passed.end + 1, end)
            return boundary
    return end


def cut(structure: Structure, start: int, stop: int, max_chars: int) -> int:
    """Return the end of the part from `start`: a block's edge, if its second half has one."""
    end = start + max_chars
    if end >= stop:
        return stop
    # An operation's lists of fields are long, and as good to cut as the text between them.
    earliest = start + max_chars // 2 if structure.has_offsets else end - max_chars // 6
    fence = structure.fence_around(end)
    fits_next_part = fence and fence.end - fence.start <= max_chars
    if fence and fence.start > start and (fence.start > earliest or fits_next_part):
        end = fence.start
    else:
        end = _boundary(structure, earliest, end)
    heading = structure.section_at(end - 1)
    if heading and heading.start > earliest and end <= heading.body + _SLACK:
        return heading.start  # a heading belongs with what follows it
    return end


def balanced(structure: Structure, start: int, end: int) -> str:
    """Return the part, with a code block that was cut opened again or closed."""
    text = structure.text
    first, last = structure.fence_around(start), structure.fence_around(end)
    opening = ""
    if first and start >= first.code_end:  # inside the closing mark
        start = min(first.end, end)
        last = None if last == first else last
    elif first:
        opening = text[first.start : first.code_start]
        start = max(start, first.code_start)
    if not last:
        return opening + text[start:end]
    if end < last.code_start:  # inside the opening mark
        return "" if last == first else opening + text[start : last.start]
    part = opening + text[start : min(end, last.code_end)]
    return part.removesuffix("\n") + "\n" + last.mark
