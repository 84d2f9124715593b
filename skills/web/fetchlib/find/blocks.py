"""Split a region into its blocks: paragraphs, lists, tables and code.

Blank lines and code fences part the blocks. A list is one block, even with blank lines in it, and a
sentence right above a list or a table is a block of its own. Lines that say nothing, such as a rule
or a link to the top, are in no block.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum

from fetchlib.base.typed import NamedTuple
from fetchlib.find.regions import Region
from fetchlib.markdown import write
from fetchlib.markdown.inline import without_links, without_targets
from fetchlib.text.structure import PAGE_MARK, Span

ITEM_MARK = r"(?:[-*+•]|\d{1,3}[.)]) "  # "- " or "12. "
TABLE_HEAD = re.compile(
    r"""(?mx) (?:.*\n){0,9}?                # lines above the table
    (?P<head> (?=.*\|) .*\n                 # | Name | Size |
              [ ]* (?=.*\|)(?=.*-) [-| :]+$ # | --- | --- |
    )"""
)
_BLANK_LINE = re.compile(
    r"""(?x) \n
    # Scanned text may have a blank line in mid-sentence: after a long line that ends in a small
    # letter or a comma, and before one that starts with a small letter.
    (?! (?<=[^\n]{35}[a-z,;—-]\n) \n [a-z(] )
    \s*\n"""
)
_LIST_START = re.compile(rf"(?:[^\n]*\n *: )?{ITEM_MARK}")  # also as the definition of a term
_LIST_AFTER_COLON = re.compile(rf":\n *(?={ITEM_MARK})")
_OPENING_MARK = re.compile(r"\s*(?::(?=\s)|\[page \d+\]\n)")  # of a definition, or of a page
_LONGEST_STUB = 12  # visible characters of a link such as "top"
_LONGEST_LINE = 400  # characters that are searched for a line's start, or for a stub's link


class UnitKind(IntEnum):
    """A term's definition is PROSE: the term itself is the title of its region."""

    PROSE = 0
    LIST = 1
    TABLE = 2
    CODE = 3


class Unit(NamedTuple):
    """A part of a region: one block, a piece of a long block, or some blocks in a row."""

    region: Region
    start: int
    end: int
    kind: UnitKind = UnitKind.PROSE  # of its last block
    needs: tuple[Span, ...] = ()  # what is printed with it, such as its table's header

    @property
    def text(self) -> str:
        return self.region.structure.text[self.start : self.end]

    @property
    def indent(self) -> int:
        """The characters between the start of its line and its own."""
        text = self.region.structure.text
        return self.start - text.rfind("\n", max(self.start - _LONGEST_LINE, 0), self.start) - 1


def visible_size(text: str) -> int:
    return len(without_targets(text))


def trimmed(region: Region, start: int, end: int, kind: UnitKind) -> Unit:
    """Return the unit without the white space around it. Code keeps its indentation."""
    text = region.structure.text[start:end]
    bare = text.lstrip("\n" if kind == UnitKind.CODE else None)
    return Unit(region, end - len(bare), start + len(text.rstrip()), kind)


def as_one_block(region: Region, start: int, end: int) -> Unit:
    """Return the text between two offsets, without the mark that opens a definition or a page."""
    if not region.structure.is_prose:
        return trimmed(region, start, end, UnitKind.CODE)
    mark = _OPENING_MARK.match(region.structure.text, start, end)
    return trimmed(region, mark.end() if mark else start, end, UnitKind.PROSE)


def _says_nothing(text: str) -> bool:
    if "](" in text and len(text) <= _LONGEST_LINE:
        return len(without_links(text)) <= _LONGEST_STUB and ("#" in text or "![" in text)
    if write.may_hold_own_line(text) and (mark := re.fullmatch(write.OWN_LINE, text)):
        return bool(mark["left_out"]) or mark["mark"] == write.END_OF_TABS
    is_rule = not re.search(r"[^-:*_=\s]", text)
    return is_rule or bool(re.fullmatch(PAGE_MARK, text))


def _by_kind(block: Unit) -> list[Unit]:
    """Tell a table or a list from prose, and part it from the sentence right above it."""
    text = block.region.structure.text
    if table := TABLE_HEAD.match(text, block.start, block.end):
        start, kind = table.start("head"), UnitKind.TABLE
    elif _LIST_START.match(text, block.start, block.end):
        start, kind = block.start, UnitKind.LIST
    elif colon := _LIST_AFTER_COLON.search(text, block.start, block.end):
        start, kind = colon.end(), UnitKind.LIST
    else:
        return [block]
    above = trimmed(block.region, block.start, start, UnitKind.PROSE)
    return [above, block._replace(start=start, kind=kind)]


def _between_blank_lines(region: Region, start: int, end: int) -> Iterator[Unit]:
    cuts = [blank.end() for blank in _BLANK_LINE.finditer(region.structure.text, start, end)]
    for first, last in zip([start, *cuts], [*cuts, end]):
        block = as_one_block(region, first, last)
        yield from _by_kind(block) if block.kind == UnitKind.PROSE else [block]


def _paragraphs_and_code(region: Region) -> Iterator[Unit]:
    structure, start, end = region.structure, region.start, region.end
    around = structure.fence_around(start)
    if around:  # the description of an option, in a manual page that is all code
        yield from _between_blank_lines(region, start, min(around.code_end, end))
        start = min(around.end, end)
    for fence in structure.fences_between(start, end):
        yield from _between_blank_lines(region, start, fence.start)
        start = min(fence.end, end)
        yield trimmed(region, fence.start, start, UnitKind.CODE)
    yield from _between_blank_lines(region, start, end)


def _continues_list(before: Unit, block: Unit) -> bool:
    """Whether a block is a further item of the list before it, or a paragraph of its last item."""
    if before.kind != UnitKind.LIST:
        return False
    is_indented = block.kind == UnitKind.PROSE and block.indent > before.indent
    return is_indented or block.kind == UnitKind.LIST


def blocks_of(region: Region) -> list[Unit]:
    blocks: list[Unit] = []
    for block in _paragraphs_and_code(region):
        if _says_nothing(block.text):
            continue
        if blocks and _continues_list(blocks[-1], block):
            blocks[-1] = blocks[-1]._replace(end=block.end)
        else:
            blocks.append(block)
    return blocks
