"""Cut text into parts that join to exactly the whole."""

from __future__ import annotations

from fetchlib.text.scan import Structure


def cut(structure: Structure, start: int, stop: int, room: int) -> int:
    """Where the part that begins at `start` ends: at a block boundary if one lies in the second half of the room."""
    text = structure.text
    end = start + room
    if end >= stop:
        return stop
    earliest = start + room // 2
    fence = structure.fence_around(end)
    if fence and fence.start > start and (fence.start > earliest or fence.end - fence.start <= room):
        end = fence.start
    else:
        for separator in ("\n\n", "\n", ". ", "。", " "):
            found = text.rfind(separator, earliest, end)
            if found >= 0:
                boundary = found + len(separator)
                passed = structure.fence_around(boundary)
                end = min(passed.end + 1, end) if passed and passed != fence else boundary
                break
    heading = structure.heading_over(end - 1)
    if heading and heading.start > earliest and end - heading.start <= len(heading.source) + 10:
        return heading.start  # a heading belongs with what follows it
    return end


def balanced(structure: Structure, start: int, end: int) -> str:
    """The part, with a listing that was cut opened again or closed."""
    text = structure.text
    first, last = structure.fence_around(start), structure.fence_around(end)
    opening = closing = ""
    if first and start >= first.code_end:
        start, last = min(first.end, end), None if last == first else last
    elif first:
        opening, start = text[first.start : first.code_start], max(start, first.code_start)
    if last and end < last.code_start:
        return text[start : last.start] if last != first else ""
    if last:
        end, closing = min(end, last.code_end), last.mark
    part = opening + text[start:end]
    return part + ("\n" if closing and not part.endswith("\n") else "") + closing
