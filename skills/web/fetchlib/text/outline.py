"""List a page's headings, and find the one that a name or an anchor means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from fetchlib.text.headings import ENTRY_LEVEL, Heading
from fetchlib.text.scan import Structure

_COUNT_ROW = 30  # room for the row that counts what is not shown
_LEAST_HEADINGS = 3
_LONGEST_ENTRY_TITLE = 50


def short_title(heading: Heading) -> str:
    """A long signature gives up its parameters."""
    title = heading.title
    if heading.is_entry and len(title) > _LONGEST_ENTRY_TITLE and "(" in title[1:]:
        return title[: title.index("(", 1)] + "(…)"
    return title


def _row(structure: Structure, heading: Heading, with_path: bool) -> str:
    lineage = heading.lineage()
    title = " > ".join(map(short_title, lineage[-3:] if with_path else [heading]))
    mark = "#" * heading.level
    if heading.is_entry:
        mark = "  " * sum(above.is_entry for above in lineage[:-1]) + "-"
    page = structure.page_at(heading.start)
    place = f"page {page}, offset {heading.start}" if page else f"offset {heading.start}"
    return f"{mark} {title} ({place}, {heading.end - heading.start:,} chars)"


def _that_fit(
    headings: list[Heading], row: Callable[[Heading], str], max_chars: int
) -> list[Heading]:
    size = -1
    for count, heading in enumerate(headings):
        size += len(row(heading)) + 1
        if size > max_chars:
            return headings[:count]
    return headings


def _upper_levels(
    headings: list[Heading], row: Callable[[Heading], str], max_chars: int
) -> list[Heading]:
    """As many whole levels as fit, so that the outline still reaches the end of the page."""
    for level in sorted({heading.level for heading in headings}, reverse=True):
        if _that_fit(headings, row, max_chars) == headings:
            break
        fewer = [heading for heading in headings if heading.level < level]
        if len(fewer) < (1 if level >= ENTRY_LEVEL else _LEAST_HEADINGS):
            break
        headings = fewer
    return headings


def rows(
    structure: Structure, headings: list[Heading], max_chars: int, with_path: bool = False
) -> str:
    """Headings come first. Entries take what room is left."""

    def row(heading: Heading) -> str:
        return _row(structure, heading, with_path)

    if _that_fit(headings, row, max_chars) == headings:
        return "\n".join(map(row, headings))
    room = max_chars - _COUNT_ROW
    wanted = _upper_levels(headings, row, room)
    taken = set(wanted)
    wanted = wanted + [h for h in headings if h.is_entry and h.parent in taken and h not in taken]
    shown = sorted(_that_fit(wanted, row, room), key=lambda heading: heading.start)
    lines = list(map(row, shown))
    if max_chars >= _COUNT_ROW:
        lines.append(f"(+{len(headings) - len(shown):,} more headings)")
    return "\n".join(lines)


def preview(structure: Structure, headings: list[Heading], max_chars: int) -> str:
    """As `rows`, but empty if there is room only for their count."""
    text = rows(structure, headings, max_chars)
    return "" if text.startswith("(+") else text


def pages_as_headings(structure: Structure) -> list[Heading]:
    """For a PDF that has no others."""
    starts, text = structure.page_starts, structure.text
    pages = []
    for start, end in zip(starts, [*starts[1:], len(text)]):
        opening = text[start : min(start + 400, end)].split()[2:10]
        pages.append(Heading(1, " ".join(opening) or "(no text)", start, start, end))
    return pages


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|(?<=\w)[+#]+", text.casefold()))


def _unnumbered(words: str) -> str:
    return re.sub(r"^(?:\d+ )+", "", words)


def is_member(name: str, heading: Heading) -> bool:
    """`run` finds `subprocess.run`, and `Popen.wait` finds a `wait` under `Popen`."""
    owner, _, member = name.replace("::", ".").rpartition(".")
    if owner and member in heading.names:
        return owner.rpartition(".")[2] in " ".join(heading.path()[:-1])
    return any(own.endswith(("." + name, "::" + name)) for own in heading.names)


def _best_matches(headings: list[Heading], name: str) -> list[Heading]:
    wanted, bare = _words(name), name.strip("`").removesuffix("()")
    tests: tuple[Callable[[Heading], bool], ...] = (
        lambda heading: heading.title == name and not heading.is_entry,
        lambda heading: bare in heading.names or name in heading.terms,
        lambda heading: _words(heading.title) == wanted,
        lambda heading: _unnumbered(_words(heading.title)) == wanted,
        lambda heading: is_member(bare, heading),
        lambda heading: wanted in _words(heading.title) and not heading.is_entry,
        lambda heading: wanted in _words(heading.title),
    )
    matches = (list(filter(test, headings)) for test in tests[: None if wanted else 2])
    return next(filter(None, matches), [])


def named(structure: Structure, name: str) -> list[Heading]:
    """The headings that match best: exactly, or but for a number, or in part.

    `Parent > Child` narrows.
    """
    found = _best_matches(structure.headings, name.strip())
    if found or ">" not in name:
        return found
    *parents, child = name.split(">")
    within = [
        heading
        for heading in structure.headings
        if all(_words(parent) in _words(" ".join(heading.path()[:-1])) for parent in parents)
    ]
    return _best_matches(within, child.strip())


def _line_offset(text: str, number: int) -> int | None:
    lines = text.split("\n", max(number - 1, 0))
    return len(text) - len(lines[-1]) if len(lines) == number else None


def anchor_offset(structure: Structure, anchor: str) -> int | None:
    """Where an anchor points in text without ids: to a page, a line, or a heading by its slug."""
    page = re.search(r"(?:^|&)page=([0-9]{1,7})", anchor)
    if page:
        starts = dict(enumerate(structure.page_starts, 1))
        return starts.get(int(page[1]))
    line = re.fullmatch(r"L([0-9]{1,7})(?:-L\d+)?", anchor)
    if line:
        return _line_offset(structure.text, int(line[1]))
    seen: Counter[str] = Counter()
    wanted = _words(anchor).replace(" ", "")
    for heading in structure.headings:
        words = _words(heading.title)
        slug = words.replace(" ", "")
        spellings = (slug + str(seen[slug] or ""), _unnumbered(words).replace(" ", ""))
        if wanted and wanted in spellings:
            return heading.start
        if any(f"#{anchor}{end}" in heading.source for end in ") }"):
            return heading.start
        seen[slug] += 1
    return None
