"""Split a section into units: the shortest runs of blocks that a reader could act on.

Code, a list or a table stays with the sentence that introduces it, and code with its output and
callouts. Only a long block is cut, and its later parts remember how it opened.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from fetchlib.find.question import LINK_TARGET
from fetchlib.find.sections import Section, Span, owner, sections_between
from fetchlib.markdown.inline import without_links
from fetchlib.text.files.json_tree import readable
from fetchlib.text.structure import PAGE_MARK
from fetchlib.text.words import SENTENCE_END

PROSE, LIST, TABLE, CODE = "prose", "list", "table", "code"
_PART_SHARE = 0.4  # of the size up to which a block stays whole
_CODE_SHARE = 2  # code stays whole up to this many times that size
_SHORT, _STUB = 45, 12  # characters of a line that says nothing alone, and of a link like "top"
_LONGEST_LINE = 400  # a shorter sentence or line is never cut
_LONGEST_RUN = 4000  # characters of text in which each colon leads to another
# Scanned text may have a blank line after every line, even in the middle of a sentence.
_BLANK_LINE = re.compile(r"\n(?!(?<=[^\n]{35}[a-z,;—-]\n)\n(?!\d+[.)] )[a-z(])\s*\n")
_ITEM = r"(?:[-*+•]|\d{1,3}[.)]) "
_LIST_START = re.compile(rf"(?:[^\n]*\n *: )?{_ITEM}")
_AFTER_LEAD_IN = re.compile(rf":\n *(?={_ITEM})")
_TABLE_HEAD = re.compile(r"(?m)(?:.*\n){0,9}?((?=.*\|).*\n *(?=.*\|)(?=.*-)[-| :]+$)")
_OPENING_MARK = re.compile(r"\s*(?::(?=\s)|\[page \d+\]\n)")  # of a definition, or of a page
_SENTENCE_END = re.compile(rf"(?:{SENTENCE_END})(?<!\s\d\.)")  # but not the number of an item
_LINE_END, _WORD_END = re.compile(r"(?<!:)\n"), re.compile(r"(?<!:) |,|(?s:.){80}")
_ITEM_END = re.compile(rf"\n(?= *{_ITEM})")
_EDGES = {  # where a long block is cut, the best first
    PROSE: (_ITEM_END, _SENTENCE_END, _LINE_END, _WORD_END),
    LIST: (_ITEM_END, _SENTENCE_END, _LINE_END, _WORD_END),
    TABLE: (_LINE_END, _SENTENCE_END, _WORD_END),
    CODE: (re.compile(r"(?<!:)\n\n(?=\S)"), _LINE_END, _WORD_END),
}
_FIRST_SENTENCE = re.compile(r"(?:[^\n]|\n(?!\n)){10,250}?\.(?=\s+[^a-z\s]|$)")
_FIRST_LINE = re.compile(r"(?:.*:\n+){0,3}(?:.{0,200}(?<!:)(?=\s|$)|)")
_END_OF_TABS = re.compile(r"\n *---\n")
_LABEL = re.compile(r"^ *(?:\w+\. )?\*\*[^\n*]{1,100}\*\*$", re.MULTILINE)  # of a tab, or a title


class Unit(NamedTuple):
    section: Section
    start: int
    end: int
    kind: str = PROSE  # of its last block
    leads: tuple[Span, ...] = ()  # what it cannot be read without, such as its table's header

    @property
    def text(self) -> str:
        return self.section.structure.text[self.start : self.end]


def visible_size(text: str) -> int:
    return len(LINK_TARGET.sub("", text) if "](" in text else text)


def _trimmed(section: Section, start: int, end: int, kind: str) -> Unit:
    text = section.structure.text[start:end]
    bare = text.lstrip("\n" if kind == CODE else None)
    return Unit(section, end - len(bare), start + len(text.rstrip()), kind)


def _is_stub(text: str) -> bool:
    if "](" not in text or len(text) > 400:
        return not re.search(r"[^-:*_=\s]", text) or bool(re.fullmatch(PAGE_MARK, text))
    return len(without_links(text)) <= _STUB and ("#" in text or "![" in text)


def _paragraphs(section: Section, start: int, end: int) -> Iterator[Unit]:
    text = section.structure.text
    blanks = [blank.end() for blank in _BLANK_LINE.finditer(text, start, end)]
    for first, last in zip([start, *blanks], [*blanks, end]):
        if not section.structure.is_prose:
            yield _trimmed(section, first, last, CODE)
            continue
        mark = _OPENING_MARK.match(text, first, last)
        block = _trimmed(section, mark.end() if mark else first, last, PROSE)
        start, kind = block.start, PROSE
        if table := _TABLE_HEAD.match(text, start, block.end):
            start, kind = table.start(1), TABLE
        elif _LIST_START.match(text, start, block.end):
            kind = LIST
        elif lead_in := _AFTER_LEAD_IN.search(text, start, block.end):
            start, kind = lead_in.end(), LIST
        yield _trimmed(section, block.start, start, PROSE)  # a lead-in with no blank line after it
        yield block._replace(start=start, kind=kind)


def _blocks(section: Section) -> Iterator[Unit]:
    structure, start, end = section.structure, section.start, section.end
    around = structure.fence_around(start)
    if around:  # the description of an option, in a manual page that is all code
        yield from _paragraphs(section, start, min(around.code_end, end))
        start = min(around.end, end)
    for fence in structure.fences_between(start, end):
        yield from _paragraphs(section, start, fence.start)
        start = min(fence.end, end)
        yield _trimmed(section, fence.start, start, CODE)
    yield from _paragraphs(section, start, end)


def _indent(unit: Unit) -> int:
    text = unit.section.structure.text
    return unit.start - text.rfind("\n", max(unit.start - _LONGEST_LINE, 0), unit.start) - 1


def _whole_lists(blocks: Iterator[Unit]) -> list[Unit]:
    """Blank lines may part the items of a list, and the paragraphs of an item."""
    joined: list[Unit] = []
    for block in (block for block in blocks if not _is_stub(block.text)):
        last = joined[-1] if joined else None
        is_inside = last and block.kind == PROSE and _indent(block) > _indent(last)
        if last and last.kind == LIST and (block.kind == LIST or is_inside):
            joined[-1] = last._replace(end=block.end)
        else:
            joined.append(block)
    return joined


def _cut(block: Unit, size: float, edges: tuple[re.Pattern[str], ...]) -> Iterator[Unit]:
    """Rows and items stand alone. Sentences and lines gather to parts of about `size`."""
    section, start = block.section, block.start
    text = section.structure.text
    least = _STUB if edges[0] is _ITEM_END or block.kind == TABLE else size / 2
    for end in [*(edge.end() for edge in edges[0].finditer(text, start, block.end)), block.end]:
        part = _trimmed(section, start, end, block.kind)
        found = visible_size(part.text)
        is_open = part.text.endswith(":") and found < _LONGEST_RUN
        if end < block.end and (found < least or is_open):
            continue
        if edges[1:] and found > max(2 * size, _LONGEST_LINE * (edges[1] is _WORD_END)):
            yield from _cut(part, size, edges[1:])
        elif found:
            yield part
        start = end


def _parts(block: Unit, whole: int) -> list[Unit]:
    is_fenced = block.kind == CODE and block.section.structure.is_prose
    if visible_size(block.text) <= whole * (_CODE_SHARE if is_fenced else 1):
        return [block]
    return list(_cut(block, whole * _PART_SHARE, _EDGES[block.kind]))


def _head(block: Unit) -> Span:
    """A table's header, a list's first sentence or the first line of code."""
    text, start = block.section.structure.text, block.start
    if block.kind == CODE:
        start = text.find("\n", start, block.end) + 1 or start
    head = (_TABLE_HEAD if block.kind == TABLE else _FIRST_LINE).match(text, start, block.end)
    end = head.end() if head else start
    sentence = _FIRST_SENTENCE.match(text, start, end) if block.kind == LIST else None
    return block.start, sentence.end() if sentence else end


def _with_leads(parts: list[Unit], opening: tuple[Span, ...]) -> Iterator[Unit]:
    """Each part with the opening of its block, and of the items or the row that it is inside."""
    items: list[tuple[int, Span]] = []  # each with its indentation
    for part in parts:
        is_item = part.text.startswith("|") if part.kind == TABLE else re.match(_ITEM, part.text)
        if is_item:
            indent = _indent(part)
            items = [item for item in items if item[0] < indent]
        yield part._replace(leads=(*opening, *(head for _, head in items)))
        if is_item and part.kind != CODE:
            items.append((indent, _head(part._replace(kind=LIST))))


def _is_lead_in(block: Unit) -> bool:
    """It ends with a colon or a line in bold, or is a caption such as "Warning"."""
    last_line = block.text.rpartition("\n")[2]
    if _LABEL.match(last_line) or last_line.rstrip("*_").endswith((":", "：")):
        return True
    return block.kind == PROSE and bool(re.fullmatch(r"[\w ]{1,20}", block.text))


def _follows(before: Unit, block: Unit, run: int, whole: int) -> bool:
    """Whether a block belongs with the one before it, which ends a run of that size."""
    if not block.section.structure.is_prose:
        return run < _SHORT
    if before.kind != CODE and _is_lead_in(before):
        return run < _LONGEST_RUN
    page_at = block.section.structure.page_at
    if page_at(before.start) != page_at(block.start):
        return False
    if run < _SHORT or (block.kind == CODE and before.kind in (PROSE, LIST)):
        return run < whole * _CODE_SHARE
    if before.kind != CODE or run + visible_size(block.text) > whole * _CODE_SHARE:
        return False
    is_short = len(block.text) < _SHORT and block.text.endswith((".", ":"))
    return is_short or block.kind == CODE or bool(re.match(r"[a-z]|1\. ", block.text))


def _into_next(last: Unit, whole: int) -> Unit:
    """What a section's last sentence introduces may be the entries under it."""
    structure = last.section.structure
    following = owner(structure, last.section.end)
    if not following or following.parent is not last.section.heading or not following.parent:
        return last
    if visible_size(structure.text[last.start : following.parent.end]) <= whole:
        return _trimmed(last.section, last.start, following.parent.end, last.kind)
    inner = next(sections_between(last.section.document, structure, following.start, following.end))
    return next((last._replace(end=first.end) for first in units_of(inner, whole)), last)


def _with_definition(units: list[Unit]) -> list[Unit]:
    """An entry's first sentence says what the others are about."""
    first = units[0].kind == PROSE and _FIRST_SENTENCE.match(units[0].text)
    if not first:
        return units
    lead = units[0].start, units[0].start + first.end()
    return [units[0], *(unit._replace(leads=(*unit.leads, lead)) for unit in units[1:])]


def _with_labels(units: list[Unit]) -> Iterator[Unit]:
    """Each with the last line in bold before it, which may name the tab that it is in."""
    label: tuple[Span, ...] = ()
    for before, unit in zip([*units[:1], *units], units):
        text = unit.section.structure.text
        if label and _END_OF_TABS.search(text, max(before.start, label[0][1]), unit.start):
            label = ()
        line_start = unit.start - min(_indent(unit), _SHORT)
        own = [found.span() for found in _LABEL.finditer(text, line_start, unit.end)]
        yield unit if _LABEL.match(unit.text) else unit._replace(leads=unit.leads + label)
        label = tuple(own[-1:]) or label


def _of_blocks(section: Section, whole: int) -> list[Unit]:
    units: list[Unit] = []
    before = None
    for block in _whole_lists(_blocks(section)):
        parts = _parts(block, whole)
        joins = before and _follows(before, parts[0], visible_size(units[-1].text), whole)
        opening: tuple[Span, ...] = (_head(block),) if block.kind == TABLE else ()
        is_introduced = block.kind == LIST or (joins and block.kind != PROSE)
        if before and before.kind == PROSE and is_introduced:
            opening = ((before.start, _head(block)[1]),)
        if block.kind == TABLE:  # the header is no row
            parts = [part for part in parts if part.end > opening[0][1]] or parts[-1:]
        first, *others = _with_leads(parts, opening)
        first = first._replace(start=block.start, leads=opening if others else ())
        if joins:
            first = units.pop()._replace(end=first.end, kind=first.kind)
        units += [first, *others]
        before = parts[-1]
    return units


def units_of(section: Section, whole: int) -> list[Unit]:
    """`whole` is the size up to which a block is not cut."""
    heading, structure = section.heading, section.structure
    if section.pointer is not None:
        value = Unit(section, section.start, section.end, CODE)
        return [value] if len(readable(value.text)) <= whole else _parts(value, whole)
    if header := structure.header:  # CSV
        rows = (Unit(section, *row, TABLE, (header,)) for row in structure.rows)
        return [row._replace(leads=()) if row.start <= header[0] else row for row in rows]
    units = _of_blocks(section, whole)
    if not units and heading and heading.end == section.end and heading.body >= section.start:
        return [_trimmed(section, heading.start, heading.body, PROSE)]  # it is its own text
    if not (units and structure.is_prose):
        return units
    if units[-1].text.endswith(":"):
        units[-1] = _into_next(units[-1], whole)
    return list(_with_labels(_with_definition(units) if section.is_entry else units))


def with_subsections(section: Section) -> Unit:
    """All that stands under its heading."""
    structure, end = section.structure, section.path[0].end
    mark = structure.is_prose and _OPENING_MARK.match(structure.text, section.start, end)
    kind = PROSE if structure.is_prose else CODE
    return _trimmed(section, mark.end() if mark else section.start, end, kind)
