"""The part of a document that was asked for."""

from __future__ import annotations

from collections.abc import Callable

from fetchlib.base.records import DATA
from fetchlib.base.sanitize import one_line
from fetchlib.output.parts import Part, Selection, View
from fetchlib.text import outline, paging
from fetchlib.text.document import Document
from fetchlib.text.headings import Heading

_REST_OUTLINE, _REST_SHARE = 700, 6
_NOT_ANCHORS = (":~:", "/", "!")  # a text fragment, or an application's route

Span = tuple[int, int]


def pages(document: Document, start: int, stop: int, in_section: bool = False) -> View:
    structure, text = document.structure, document.text

    def part(max_chars: int) -> Part:
        end = paging.cut(structure, start, stop, max_chars) if max_chars else start
        content = text[start:end]
        if len(content) == len(text):
            return Part(text, text)
        printed = paging.balanced(structure, start, end)
        size = f"{len(content):,} of {len(text):,} characters"
        if structure.page_starts and start not in structure.page_starts:
            size += f", starting on page {structure.page_at(start)}"
        if end == stop:
            hint = (
                f"{size}, from offset {start}; the {'section' if in_section else 'page'} ends here"
            )
            return Part(content, printed, start, None, hint)
        room = min(max_chars // _REST_SHARE, _REST_OUTLINE)
        rest = outline.preview(structure, structure.headings_between(end, stop), room)
        printed = printed.rstrip("\n") + (f"\n\n[The rest holds:]\n{rest}" if rest else "")
        again = "the same --section and " if in_section else ""
        return Part(content, printed, start, end, size, f"{again}--offset {end}")

    return View(part)


def listed(rows: Callable[[int], str], hint: str) -> View:
    def part(max_chars: int) -> Part:
        text = rows(max_chars)
        return Part(text, text, hint=hint)

    return View(part)


def _headings(document: Document, within: Span | None) -> list[Heading]:
    headings = document.structure.headings_between(*within or (0, len(document.text)))
    return headings or outline.pages_as_headings(document.structure)


def _outlined(document: Document, fact: str, advice: str, within: Span | None = None) -> View:
    structure, headings = document.structure, _headings(document, within)
    if not headings:
        size = f"{len(document.text):,} characters"
        advice = f"the page has no headings, so use --find, or read its {size}"
    return listed(lambda most: outline.rows(structure, headings, most), f"{fact}; {advice}")


def _instead_of_passages(document: Document, within: Span | None) -> View:
    headings = _headings(document, within)
    hint = "this is the outline. Try other words" if headings else "try other words"
    return listed(lambda most: outline.rows(document.structure, headings, most), hint)


def _sections_named(document: Document, selection: Selection) -> list[Heading]:
    found = outline.named(document.structure, selection.section)
    if selection.offset is None:
        return found
    around = [heading for heading in found if heading.start <= selection.offset < heading.end]
    return around[-1:] or found


def _unclear_section(document: Document, section: str, found: list[Heading]) -> View:
    name = one_line(section, 80)
    if not found:
        return _outlined(document, f'no section is named "{name}"', "these are the candidates")
    hint = (
        f'"{name}" is ambiguous; '
        'add --offset N or write "Parent > Child" for one of these candidates'
    )
    return listed(lambda most: outline.rows(document.structure, found, most, with_path=True), hint)


def _anchor_offset(document: Document, anchor: str) -> int | None:
    for name in (anchor, f"user-content-{anchor}"):
        if name in document.anchors:
            return document.anchors[name]
    return outline.anchor_offset(document.structure, anchor)


def from_offset(document: Document, offset: int | None, section: Span | None) -> View:
    start, stop = section or (0, len(document.text))
    view = pages(document, min(max(offset or 0, start), stop), stop, section is not None)
    if offset is not None and offset >= stop:
        return view._replace(notes=(f"--offset {offset} is past the end, which is at {stop}",))
    return view


def _from_anchor(document: Document, anchor: str) -> View:
    offset = _anchor_offset(document, anchor)
    view = pages(document, offset or 0, len(document.text))
    is_setting = "=" in anchor and not anchor.startswith("page=")  # it may also hold a secret
    if offset is None and not is_setting:
        note = f"the text has no anchor #{one_line(anchor.partition('&')[0], 80)}"
        return view._replace(notes=(f"{note}, so this is its start",))
    return view


def _of_prose(document: Document, selection: Selection, anchor: str) -> View:
    heading = None
    if selection.section:
        found = _sections_named(document, selection)
        if len(found) != 1:
            return _unclear_section(document, selection.section, found)
        heading = found[0]
    section = (heading.start, heading.end) if heading else None
    if selection.find:
        from fetchlib.output.found import found_in

        return found_in(document, selection, heading, _instead_of_passages(document, section))
    if selection.outline:
        fact = f"outline of {len(document.text):,} characters"
        return _outlined(document, fact, "read on with --section HEADING or --offset N", section)
    if anchor and not anchor.startswith(_NOT_ANCHORS) and not section and selection.offset is None:
        return _from_anchor(document, anchor)
    return from_offset(document, selection.offset, section)


def choose(document: Document, selection: Selection, anchor: str = "") -> View:
    if selection.list_links:
        from fetchlib.output.link_list import links_of

        return links_of(document, selection)
    if document.form == DATA and (selection.find or selection.outline or selection.section):
        from fetchlib.output.json_views import of_json

        view = of_json(document, selection)
        if view:
            return view
    view = _of_prose(document, selection, anchor)
    if document.omitted_size and not (selection.find or selection.section):
        size = f"{document.omitted_size:,} characters"
        note = f"{size} outside the main text were left out; --full shows them"
        return view._replace(notes=(note, *view.notes))
    return view
