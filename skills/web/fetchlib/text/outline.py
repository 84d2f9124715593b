"""Fit a list of sections into a number of characters."""

from __future__ import annotations

from collections.abc import Callable

from fetchlib.base.sections import ENTRY_LEVEL, Section

_COUNT_ROW = 30  # characters for the row that counts what is not shown
_LEAST_HEADINGS = 3

Row = Callable[[Section], str]


def that_fit(sections: list[Section], row: Row, max_chars: int) -> list[Section]:
    size = -1
    for count, section in enumerate(sections):
        size += len(row(section)) + 1
        if size > max_chars:
            return sections[:count]
    return sections


def _upper_levels(sections: list[Section], row: Row, max_chars: int) -> list[Section]:
    """Return as many whole levels as fit, so that the outline still reaches the page's end."""
    for level in sorted({section.level for section in sections}, reverse=True):
        if that_fit(sections, row, max_chars) == sections:
            break
        fewer = [section for section in sections if section.level < level]
        if len(fewer) < (1 if level >= ENTRY_LEVEL else _LEAST_HEADINGS):
            break
        sections = fewer
    return sections


def rows(sections: list[Section], row: Row, max_chars: int) -> str:
    """Where not all fit, headings come first, and entries take the space that is left."""
    if that_fit(sections, row, max_chars) == sections:
        return "\n".join(map(row, sections))
    space = max_chars - _COUNT_ROW
    upper = _upper_levels(sections, row, space)
    taken = set(upper)
    entries = [one for one in sections if one.is_entry and one.parent in taken and one not in taken]
    shown = sorted(that_fit(upper + entries, row, space), key=lambda section: section.start)
    lines = list(map(row, shown))
    if max_chars >= _COUNT_ROW:
        lines.append(f"(+{len(sections) - len(shown):,} more headings)")
    return "\n".join(lines)
