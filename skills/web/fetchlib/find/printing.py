"""Write passages, each under a label that says where it stands, and the lines of the map."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from textwrap import dedent

from fetchlib.base.sanitize import one_line
from fetchlib.find.sections import Section, Span
from fetchlib.find.units import Unit
from fetchlib.markdown.inline import link_share, without_links
from fetchlib.text import outline, paging
from fetchlib.text.files import json_tree
from fetchlib.text.outline import short_title
from fetchlib.text.structure import Structure

GAP = "…"
_LONGEST_TITLE, _LONGEST_PARENT, _LONGEST_PATH, _LONGEST_POINTER = 100, 40, 60, 400
_MOSTLY_LINKS = 0.6
_FIRST_PART = 6000  # characters of a section that --section is sure to print


def _path(section: Section) -> str:
    """The title and the one above it; more, where they are short or are entries themselves."""
    if section.pointer is not None:
        return one_line(section.pointer, _LONGEST_POINTER) or "/"
    if not section.path:
        return ""
    path = one_line(short_title(section.path[0]), _LONGEST_TITLE)
    for nearness, parent in enumerate(section.path[1:3]):
        title = short_title(parent)
        if len(title) > _LONGEST_PARENT:  # the end of a dotted name tells it from others
            title = f"{title[: _LONGEST_PARENT // 3]}…{title[-2 * _LONGEST_PARENT // 3 :]}"
        longer = f"{title} > {path}"
        if nearness and len(longer) > _LONGEST_PATH and not parent.is_entry:
            break
        path = longer
    return path


def _label(section: Section, start: int, first_line: int) -> str:
    structure = section.structure
    place = (
        f"offset {start}" if first_line or section.pointer is not None else structure.place(start)
    )
    if first_line:
        place = f"line {first_line + structure.lines_before(start)}, {place}"
    if section.is_left_out:
        place = f"outside the main text, --full --{place}"
    return f"[{' | '.join(filter(None, [_path(section), place]))}]"


def _prose(structure: Structure, start: int, end: int) -> str:
    """Link targets would take much of the budget, so they stay only where links are the point."""
    text = structure.text
    margin = text[max(text.rfind("\n", 0, start) + 1, start - 80) : start]
    lines = dedent(" " * len(margin) * (not margin.strip(": ")) + text[start:end]).split("\n")
    for number, line in enumerate(lines):
        if "](" in line and (
            link_share(line) < _MOSTLY_LINKS or line.count("](") > 2 or "#" in line
        ):
            lines[number] = without_links(line)
    return "\n".join(lines)


def _readable(section: Section, start: int, end: int) -> str:
    structure = section.structure
    if section.pointer is not None:
        return json_tree.readable(structure.text[start:end])
    if not structure.is_prose:
        return structure.text[start:end]
    parts = []
    around = structure.fence_around(start)
    if around and around.start < section.start:  # an option of a manual page that is all code
        return _prose(structure, start, min(end, around.code_end)).strip("\n")
    for fence in [*filter(None, [around]), *structure.fences_between(start, end)]:
        code = paging.balanced(structure, max(fence.start, start), min(fence.end, end))
        parts += [_prose(structure, start, max(fence.start, start)), code]
        start = min(fence.end, end)
    return "".join([*parts, _prose(structure, start, end)]).strip("\n").rstrip()


def _gap(section: Section, start: int, end: int) -> str:
    """The mark for what is left out between two offsets, if that is anything."""
    left_out = section.structure.text[start:end]
    if section.pointer is not None or not re.search(r"[^\s:`]", left_out):
        return ""
    is_inline = "\n" not in (left_out[0], left_out.rstrip(" ")[-1])
    return f" {GAP} " if is_inline and not section.structure.fence_around(start) else f"\n{GAP}\n"


def _are_rows(structure: Structure, end: int, start: int) -> bool:
    between = structure.text[end : start + 1]
    return between.endswith("\n|") and "\n\n" not in between


def _signature(section: Section, start: int) -> str:
    """An entry's terms, if the passage opens it and the label cannot hold them."""
    heading = section.heading
    if not (heading and section.is_entry and section.structure.is_prose):
        return ""
    if heading.body > start or _gap(section, heading.body, start):
        return ""
    terms = ", ".join(heading.terms)
    is_in_label = short_title(heading) == " ".join(terms.split())
    return "" if is_in_label else one_line(terms, 600) + "\n"


def passage(section: Section, spans: Sequence[Span], first_line: int) -> str:
    """`spans` are in order and apart. `first_line` is the document's in its file, or 0."""
    start, end = spans[0][0], spans[-1][1]
    text = section.structure.text
    opening = _gap(section, section.start, start).lstrip()
    if opening and text[max(start - 40, 0) : start].rsplit("\n", 1)[-1].strip():
        opening = f"{GAP} "
    parts = [_signature(section, start), opening, _readable(section, *spans[0])]
    closing = _gap(section, end, section.end)
    for before, span in zip(spans, spans[1:]):
        gap = _gap(section, before[1], span[0])
        if gap and _are_rows(section.structure, before[1], span[0]):
            gap, closing = "", closing or gap  # the rows stay one table, and the mark follows it
        parts += [gap or "\n", _readable(section, *span)]
    if closing and text[end : end + 1].strip("\n") and not section.structure.fence_around(end):
        closing = f" {GAP}"
    return f"{_label(section, start, first_line)}\n{''.join(parts)}{closing.rstrip()}"


def _flag(unit: Unit) -> str:
    """The shortest --section that prints a unit, if one does. Titles are quoted for the shell."""
    section = unit.section
    if section.pointer is not None:
        return f"--section {shlex.quote(section.pointer)}" if section.pointer.isprintable() else ""
    if section.path and not section.structure.has_offsets:
        return f"--section {shlex.quote(section.path[0].title)}"
    if not section.path or unit.end - section.path[0].start > _FIRST_PART:
        return ""
    heading, *above = section.path
    name = max(heading.names, key=len, default="")
    if not (name and (heading.is_entry or heading.title.startswith(f"{name}("))):
        name = heading.title
    for spelling in [name, *(f"{parent.title} > {name}" for parent in above[:1])]:
        if len(spelling) <= _LONGEST_TITLE and outline.named(section.structure, spelling) == [
            heading
        ]:
            return f"--section {shlex.quote(spelling)}"
    return ""


def map_line(unit: Unit, address: str, first_line: int, is_begun: bool) -> str:
    """How to print a unit that there was no room for. `address` names its document, if need be."""
    section = unit.section
    title = _path(section) or one_line(without_links(unit.text), _LONGEST_PATH)
    if first_line:
        return f"{address}, line {first_line + section.structure.lines_before(unit.start)}: {title}"
    flag = _flag(unit)
    flag = flag + "  # the rest" * is_begun if flag else f"--offset {unit.start}  # {title}"
    return f"{shlex.quote(address)} {flag}" if address else flag
