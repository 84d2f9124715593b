"""Write a passage under a label that says where it stands, and the lines that lead to others.

[Retries > Dead letters | offset 1295]      the label
…                                           text of the section is left out here
A failed job is kept for nine days.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.base.typed import NamedTuple
from fetchlib.find.blocks import Unit
from fetchlib.find.regions import Region
from fetchlib.markdown.inline import without_links
from fetchlib.markdown.write import END_OF_TABS
from fetchlib.text.shell import flag, shell_word
from fetchlib.text.structure import Span, Structure

GAP = "…"
_LONGEST_PREVIEW = 60  # characters
_LONGEST_SIGNATURE = 600  # characters
_LONGEST_MARGIN = 40  # characters of indentation
_FIRST_PART = 6000  # characters of a section that --section is sure to print


class Origin(NamedTuple):
    """Where one of several documents is."""

    address: str = ""
    first_line: int = 0  # of its text, if it is in a file


def _label(region: Region, start: int, origin: Origin) -> str:
    structure = region.structure
    place = structure.place(start)
    if origin.first_line:
        place = f"line {origin.first_line + structure.lines_before(start)}, offset {start}"
    if region.searched.is_left_out:
        place = f"outside the main text, --full --{place}"
    return f"[{' | '.join(filter(None, [structure.caption(region.section), place]))}]"


def _has_text(structure: Structure, start: int, end: int) -> bool:
    """Whether leaving out what is between two offsets calls for a mark."""
    return structure.marks_gaps and bool(re.search(r"[^\s:`]", structure.text[start:end]))


def _gap_line(region: Region, start: int, end: int) -> str:
    """Return the mark as a line. Code that is cut looks complete, so there it says what is gone."""
    structure = region.structure
    fence = structure.fence_around(start) or structure.fence_around(end)
    if not fence or fence.start < region.start:
        return GAP
    code = structure.text[max(start, fence.code_start) : min(end, fence.code_end)].strip("\n")
    lines = code.count("\n") + 1
    return f"{GAP} ({lines:,} more line{'s' if lines > 1 else ''} of this code)" if code else GAP


def _opening(region: Region, start: int) -> str:
    """Return the mark of a passage that starts late, or else an entry's terms if they are long."""
    structure, section = region.structure, region.section
    if _has_text(structure, region.start, start):
        line_so_far = structure.text[max(start - _LONGEST_MARGIN, 0) : start].rpartition("\n")[2]
        return f"{GAP} " if line_so_far.strip() else _gap_line(region, region.start, start) + "\n"
    if not (section and section.is_entry and structure.is_prose):
        return ""
    if section.body > start or _has_text(structure, section.body, start):
        return ""
    terms = ", ".join(section.terms)
    is_in_label = section.short_title == " ".join(terms.split())
    return "" if is_in_label else one_line(terms, _LONGEST_SIGNATURE) + "\n"


def _are_rows(structure: Structure, end: int, start: int) -> bool:
    """Whether the spans before `end` and after `start` are rows of one table."""
    between = structure.text[end : start + 1]
    return between.endswith("\n|") and "\n\n" not in between


def _between(region: Region, end: int, start: int) -> str:
    """Return what joins a span that ends at `end` to the next, which starts at `start`."""
    structure, searched = region.structure, region.searched
    if not _has_text(structure, end, start) or _are_rows(structure, end, start):
        return "\n"  # rows stay one table, and the mark follows it
    if searched.tab_at(end - 1) and not searched.tab_at(start):
        return f"\n{_gap_line(region, end, start)}\n{END_OF_TABS}\n"
    left_out = structure.text[end:start]
    is_inside_line = "\n" not in (left_out[0], left_out.rstrip(" ")[-1])
    if is_inside_line and not structure.fence_around(end):
        return f" {GAP} "
    return f"\n{_gap_line(region, end, start)}\n"


def _closing(region: Region, spans: Sequence[Span]) -> str:
    structure, end = region.structure, spans[-1][1]
    # A passage that runs on into subsections is measured against the whole section.
    limit = region.section.end if region.section and end > region.end else region.end
    gaps = [(before[1], after[0]) for before, after in zip(spans, spans[1:])]
    lacks_rows = any(_has_text(structure, *gap) and _are_rows(structure, *gap) for gap in gaps)
    if not (lacks_rows or _has_text(structure, end, limit)):
        return ""
    if structure.text[end : end + 1].strip("\n") and not structure.fence_around(end):
        return f" {GAP}"
    return "\n" + _gap_line(region, end, limit)


def passage(region: Region, spans: Sequence[Span], origin: Origin) -> str:
    """`spans` are in order and apart."""
    readable, start = region.structure.readable, spans[0][0]
    parts = [_label(region, start, origin), "\n", _opening(region, start), readable(*spans[0])]
    for before, span in zip(spans, spans[1:]):
        parts += [_between(region, before[1], span[0]), readable(*span)]
    return "".join([*parts, _closing(region, spans)])


def _flags(structure: Structure, section: Section | None, start: int, preview: str) -> str:
    """Return the flags that print a section from its top, or from `start` if that is far down."""
    if section:
        name = structure.name_for(section)
        is_near_top = start - section.start <= _FIRST_PART or not structure.has_offsets
        if name and is_near_top:
            return flag("--section", name)
        name = name or section.title
        if section in structure.named(name):  # of several with that name, the offset picks one
            return f"{flag('--section', name)} --offset {start}"
    # An interactive zsh knows no comments, so the page's words are quoted there too.
    return f"--offset {start}  # {shell_word(structure.caption(section) or preview)}"


def way_to(region: Region, section: Section | None, start: int, origin: Origin) -> str:
    """Return a line that tells how to print a section of the region's document from `start`."""
    structure = region.structure
    opening = structure.text[start : start + 10 * _LONGEST_PREVIEW]
    preview = one_line(without_links(opening), _LONGEST_PREVIEW)
    if origin.first_line:
        line = origin.first_line + structure.lines_before(start)
        return f"{origin.address}, line {line}: {structure.caption(section) or preview}"
    flags = _flags(structure, section, start, preview)
    return f"{shell_word(origin.address)} {flags}" if origin.address else flags


def map_line(unit: Unit, origin: Origin) -> str:
    region = unit.region
    section = region.section if region.titles[0] else None  # the page's own title is no help
    return way_to(region, section, unit.start, origin)
