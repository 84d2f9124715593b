"""Outlines: the one that was asked for, and those that stand in for a section or a passage."""

from __future__ import annotations

from fetchlib.base.records import YAML
from fetchlib.base.sanitize import one_line
from fetchlib.markdown.headings import Heading
from fetchlib.output.parts import Part, View, listed
from fetchlib.text import outline
from fetchlib.text.document import Document

_GROUPS_SHARE = 5
ASTRAY = 'no value is at "{}"; these are the keys where that pointer goes astray'


def _headings(document: Document, within: Heading | None) -> list[Heading]:
    if within and document.form == YAML:
        from fetchlib.text.files.yaml_keys import Key, keys_under

        if isinstance(within, Key):
            return list(keys_under(document.text, within))
    span = (within.start, within.end) if within else (0, len(document.text))
    structure = document.structure
    return structure.headings_between(*span) or outline.pages_as_headings(structure)


def _rows(document: Document, headings: list[Heading], hint: str) -> View:
    return listed(lambda most: outline.rows(document.structure, headings, most), hint)


def _operations(every: list[Heading], offset: int, hint: str) -> View:
    """An API's operations in order. Where they do not fit, its groups are named too."""
    operations = [heading for heading in every if heading.start >= offset]
    groups = dict.fromkeys(h.parent.title for h in operations if h.parent and h.parent.level < 3)
    names = ", ".join(group for group in groups if not group.startswith("/"))

    def part(max_chars: int) -> Part:
        shown = outline.that_fit(operations, lambda heading: heading.label, max_chars)
        if shown == operations:
            text = "\n".join(heading.label for heading in shown)
            return Part(text, text, offset, hint=f"{len(shown):,} of {len(every):,} {hint}")
        tags = one_line(f"Tags: {names}", max_chars // _GROUPS_SHARE + 1) if names else ""
        shown = outline.that_fit(shown, lambda heading: heading.label, max_chars - len(tags) - 1)
        text = "\n".join([*(heading.label for heading in shown), tags])[:max_chars]
        end = operations[len(shown)].start
        advice = ", or list a tag's with --outline --section TAG" if names else ""
        count = f"{len(shown):,} of {len(every):,} {hint}{advice}"
        return Part(text, text, offset, end, count, f"--offset {end}")

    return View(part)


def whole(document: Document, within: Heading | None, offset: int | None) -> View:
    headings = _headings(document, within)
    operations = [heading for heading in headings if heading.is_operation]
    if operations:
        hint = "operations; read one with --section 'METHOD /path'"
        return _operations(operations, offset or 0, hint)
    name = "POINTER" if document.form == YAML else "HEADING"
    advice = f"read on with --section {name}"
    if document.structure.has_offsets:
        advice += " or --offset N"
    start = max(len(document.text) + offset, 0) if offset and offset < 0 else offset or 0
    later = [heading for heading in headings if heading.start >= start]
    return _described(document, later, f"outline of {len(document.text):,} characters", advice)


def _described(document: Document, headings: list[Heading], fact: str, advice: str) -> View:
    if not headings:
        size = f"{len(document.text):,} characters"
        advice = f"the page has no headings, so use --find or --grep, or read its {size}"
    return _rows(document, headings, f"{fact}; {advice}")


def instead_of_passages(document: Document, within: Heading | None) -> View:
    headings = _headings(document, within)
    hint = "this is the outline. Try other words" if headings else "try other words"
    return _rows(document, headings, hint)


def unknown(document: Document, name: str) -> View:
    headings = _headings(document, None)
    headings = outline.resembling(headings, name) or headings
    fact = f'no section is named "{one_line(name, 200)}"'
    return _described(document, headings, fact, "these are the candidates")


def astray(document: Document, pointer: str, reached: Heading) -> View:
    keys = _headings(document, reached) or [reached]
    return _rows(document, keys, ASTRAY.format(one_line(pointer, 200)))


def ambiguous(document: Document, name: str, found: list[Heading]) -> View:
    how = 'add --offset N or write "Parent > Child" for'
    how = how if document.structure.has_offsets else "give the full name of"
    hint = f'"{one_line(name, 80)}" is ambiguous; {how} one of these candidates'
    return listed(lambda most: outline.rows(document.structure, found, most, with_path=True), hint)
