"""A text that was made from another by edits, and can say where each part of it came from.

plain = Mapped("a **b** c").edited([Edit(2, 4), Edit(5, 7)])
plain.text          # "a b c"
plain.origin(2, 3)  # (4, 5), where the b stood
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from fetchlib.base.typed import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""


class Mapped:
    def __init__(self, text: str, earlier: Mapped | None = None) -> None:
        self.text = text
        self._earlier = earlier
        self._edits: list[Edit] = []  # that made this text of the earlier one
        self._starts: list[int] = []  # of their replacements, in this text

    def edited(self, edits: Iterable[Edit]) -> Mapped:
        """Apply edits that are in order. One that overlaps the one before it is passed over."""
        result = Mapped("", self)
        parts: list[str] = []
        position = size = 0
        for edit in edits:
            start, end, replacement = edit
            if start >= position:
                size += start - position
                result._edits.append(edit)
                result._starts.append(size)
                parts += (self.text[position:start], replacement)
                size += len(replacement)
                position = end
        if not parts:
            return self
        result.text = "".join(parts) + self.text[position:]
        return result

    def replaced(self, pattern: str, replace: Callable[[str], str]) -> Mapped:
        matches = re.finditer(pattern, self.text)
        return self.edited(Edit(*match.span(), replace(match[0])) for match in matches)

    def _earlier_span(self, offset: int) -> tuple[int, int]:
        """Return what one character was made from."""
        index = bisect_right(self._starts, offset) - 1
        if index >= 0:
            edit = self._edits[index]
            beyond = offset - self._starts[index] - len(edit.replacement)
            if beyond < 0:
                return edit.start, edit.end
            offset = edit.end + beyond
        return offset, offset + 1

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Return where a part that is not empty stood in the first text, before any edit."""
        if not self._earlier:
            return start, end
        return self._earlier.origin(self._earlier_span(start)[0], self._earlier_span(end - 1)[1])
