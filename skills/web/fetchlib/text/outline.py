"""List a page's headings, and find the one that a name or an anchor means."""

from __future__ import annotations

import re
from collections import Counter

from fetchlib.text.scan import Heading, Structure


def row(heading: Heading, with_path: bool = False) -> str:
    title = " > ".join(heading.path()[-3:]) if with_path else heading.title
    return f"{'#' * heading.level} {title} (offset {heading.start}, {heading.end - heading.start:,} chars)"


def listing(headings: list[Heading], room: int, with_path: bool = False) -> str:
    """As many levels as fit in `room` characters, so that the outline still reaches the end of the page."""
    levels = Counter(heading.level for heading in headings)
    shown = headings
    for level in sorted(levels, reverse=True):
        fits = len(shown) * 30 <= room and sum(len(row(heading, with_path)) + 1 for heading in shown) <= room + 1
        fewer = [heading for heading in shown if heading.level < level]
        if fits or len(fewer) < 3:
            break
        shown = fewer
    rows: list[str] = []
    size = 0
    for heading in shown:
        line = row(heading, with_path)
        size += len(line) + 1
        if size > room + 1 - (30 if heading is not headings[-1] or len(shown) < len(headings) else 0):
            break
        rows.append(line)
    if len(rows) < len(headings) and room >= 30:
        rows.append(f"(+{len(headings) - len(rows):,} more headings)")
    return "\n".join(rows)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|(?<=\w)[+#]+", text.casefold()))


def _unnumbered(words: str) -> str:
    return re.sub(r"^(?:\d+ )+", "", words)


def named(structure: Structure, name: str) -> list[Heading]:
    """The headings that match best: exactly, or but for their number, or in part. `Parent > Child` narrows."""
    titles = [(heading, _words(heading.title)) for heading in structure.headings]
    for *parents, wanted in ([_words(name)], [_words(part) for part in name.split(">")]):
        within = [(h, title) for h, title in titles if not parents or all(p in _words(" ".join(h.path()[:-1])) for p in parents)]
        found = (
            [heading for heading, _ in within if heading.title == name.strip()]
            or [heading for heading, title in within if title == wanted]
            or [heading for heading, title in within if _unnumbered(title) == wanted]
            or [heading for heading, title in within if wanted and wanted in title]
        )
        if found:
            return found
    return []


def anchor_offset(structure: Structure, anchor: str) -> int | None:
    """Where an anchor points in text that has no ids: a heading's slug or permalink, or GitHub's line number."""
    line = re.fullmatch(r"L([0-9]{1,7})(?:-L\d+)?", anchor)
    if line:
        lines = structure.text.split("\n", max(int(line[1]) - 1, 0))
        return len(structure.text) - len(lines[-1]) if len(lines) == int(line[1]) else None
    seen: Counter[str] = Counter()
    wanted = _words(anchor).replace(" ", "")
    for heading in structure.headings:
        slug = _words(heading.title).replace(" ", "")
        spellings = (slug + str(seen[slug] or ""), _unnumbered(_words(heading.title)).replace(" ", ""))
        if (wanted and wanted in spellings) or any(f"#{anchor}{end}" in heading.source for end in ") }"):
            return heading.start
        seen[slug] += 1
    return None
