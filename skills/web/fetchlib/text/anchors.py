"""Find where the part of a URL after `#` points."""

from __future__ import annotations

import re
from collections import Counter

from fetchlib.text.document import Document
from fetchlib.text.names import unnumbered, words_of
from fetchlib.text.structure import Structure


def _line_offset(text: str, number: int) -> int | None:
    lines = text.split("\n", max(number - 1, 0))
    return len(text) - len(lines[-1]) if len(lines) == number else None


def _slug_offset(structure: Structure, anchor: str) -> int | None:
    """Sites make an anchor of a heading's words, and number those that come again."""
    seen: Counter[str] = Counter()
    wanted = words_of(anchor).replace(" ", "")
    for section in structure.sections:
        words = words_of(section.title)
        slug = words.replace(" ", "")
        spellings = (slug + str(seen[slug] or ""), unnumbered(words).replace(" ", ""))
        if wanted and wanted in spellings:
            return section.start
        if any(f"#{anchor}{end}" in section.source for end in ") }"):
            return section.start
        seen[slug] += 1
    return None


def offset_of(document: Document, anchor: str) -> int | None:
    """Return the offset of an element's id, a page (`page=3`), a line (`L30`) or a heading."""
    for name in (anchor, f"user-content-{anchor}"):
        if name in document.anchors:
            return document.anchors[name]
    page = re.search(r"(?:^|&)page=([0-9]{1,7})", anchor)
    if page:
        return dict(enumerate(document.structure.page_starts, 1)).get(int(page[1]))
    line = re.fullmatch(r"L([0-9]{1,7})(?:-L\d+)?", anchor)
    if line:
        return _line_offset(document.text, int(line[1]))
    return _slug_offset(document.structure, anchor)
