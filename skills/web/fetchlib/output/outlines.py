"""Outlines: the one that was asked for, and those that stand in for a section or a passage."""

from __future__ import annotations

from bisect import bisect_left
from functools import partial

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.output.parts import Part, View, listed
from fetchlib.text import names, outline
from fetchlib.text.document import Document
from fetchlib.text.structure import SectionSet, Structure

_AFTER_A_MISS = 1200  # characters of candidates for a name that no section has
_NEIGHBOURS = 3  # releases on either side
_OPERATION_LEVEL = 3
_GROUPS_SHARE = 5  # the names of an API's tags take at most one part in so many


def _operations(every: list[Section], offset: int, hint: str) -> View:
    """List an API's operations in order. Where they do not fit, its groups are named too."""
    operations = [heading for heading in every if heading.start >= offset]
    parents = filter(None, (operation.parent for operation in operations))
    groups = dict.fromkeys(parent.title for parent in parents if parent.level < _OPERATION_LEVEL)
    tag_names = ", ".join(group for group in groups if not group.startswith("/"))

    def part(max_chars: int) -> Part:
        shown = outline.that_fit(operations, lambda heading: heading.label, max_chars)
        if shown == operations:
            text = "\n".join(heading.label for heading in shown)
            return Part(text, text, offset, hint=f"{len(shown):,} of {len(every):,} {hint}")
        tags = one_line(f"Tags: {tag_names}", max_chars // _GROUPS_SHARE + 1) if tag_names else ""
        shown = outline.that_fit(shown, lambda heading: heading.label, max_chars - len(tags) - 1)
        text = "\n".join([*(heading.label for heading in shown), tags])[:max_chars]
        end = operations[len(shown)].start
        advice = ", or list a tag's with --outline --section TAG" if tag_names else ""
        count = f"{len(shown):,} of {len(every):,} {hint}{advice}"
        return Part(text, text, offset, end, count, f"--offset {end}")

    return View(part)


def _without_headings(document: Document) -> str:
    size = f"{len(document.text):,} characters"
    return f"the page has no headings, so use --find or --grep, or read its {size}"


def whole(document: Document, within: Section | None, offset: int | None) -> View:
    structure, size = document.structure, len(document.text)
    operations = [section for section in structure.listed(within) if section.is_operation]
    if operations:
        hint = "operations; read one with --section 'METHOD /path'"
        return _operations(operations, offset or 0, hint)
    start = offset or 0
    if start < 0:
        start = max(size + start, 0)
    advice = structure.how_to_read
    if not structure.has_outline(within, start):
        advice = _without_headings(document)
    hint = f"outline of {size:,} characters; {advice}"
    return listed(partial(structure.outline, within, start=start), hint)


def instead_of_passages(document: Document, within: Section | None) -> View:
    structure = document.structure
    has_outline = structure.has_outline(within)
    hint = "this is the outline. Try other words" if has_outline else "try other words"
    return listed(partial(structure.outline, within), hint)


def _nearest_releases(structure: Structure, name: str) -> list[Section]:
    """Return the releases just before and after a version that the page lacks."""
    from fetchlib.text.versions import version_of, versions_in

    found = versions_in(name)
    if not found:
        return []
    ordered = sorted(structure.releases, key=lambda release: release.version)
    at = bisect_left([release.version for release in ordered], version_of(found[0]))
    return [release.section for release in ordered[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]]


def of_group(document: Document, group: SectionSet) -> View:
    return listed(partial(outline.rows, group.sections, document.structure.row), group.summary)


def unknown(document: Document, name: str) -> View:
    structure, quoted = document.structure, f'"{one_line(name, 200)}"'
    reached = structure.nearest_value(name)
    if reached:
        hint = f"no value is at {quoted}; these are the keys where that pointer goes astray"
        return listed(partial(structure.outline, reached), hint)
    every = structure.listed(None)
    is_idle_range = ".." in name and not structure.releases  # its digits resemble nothing of use
    nearest = _nearest_releases(structure, name)
    if not (nearest or is_idle_range):
        nearest = names.resembling(every, name)
    if nearest:
        advice = "these are the nearest; --outline lists all"
    elif every:
        advice = "none is near it, so this is the outline in short; --find searches the text"
    else:
        advice = _without_headings(document)
    if is_idle_range:
        advice = f"a range needs a changelog, and no series of versions heads this text; {advice}"

    def rows(max_chars: int) -> str:
        row = partial(structure.row, with_path=bool(nearest))
        return outline.rows(nearest or every, row, min(max_chars, _AFTER_A_MISS))

    return listed(rows, f"no section is named {quoted}; {advice}")


def ambiguous(document: Document, name: str, found: list[Section]) -> View:
    how = 'add --offset N or write "Parent > Child" for'
    how = how if document.structure.has_offsets else "give the full name of"
    hint = f'"{one_line(name, 80)}" is ambiguous; {how} one of these candidates'
    row = partial(document.structure.row, with_path=True)
    return listed(partial(outline.rows, found, row), hint)
