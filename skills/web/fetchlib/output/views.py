"""The part of a document that was asked for."""

from __future__ import annotations

import re

from fetchlib.base.records import API, CODE, DATA, YAML
from fetchlib.base.sanitize import one_line
from fetchlib.markdown.headings import Heading
from fetchlib.output import outlines, ranges
from fetchlib.output.parts import Part, Selection, View
from fetchlib.text import outline
from fetchlib.text.document import Document

_NOT_ANCHORS = (":~:", "/", "!")  # a text fragment, or an application's route
_SPEC = r"""(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?[23]"""
_SPEC_NOTE = (
    "this is an OpenAPI spec: --outline lists its operations, "
    "and --find or --section 'METHOD /path' prints one"
)
_YAML_SPEC_NOTE = (
    "YAML is cut by indentation, not parsed: an operation is followed by the values that its "
    "local $refs name, as written; a JSON copy of the spec gives merged fields"
)


def _is_spec(document: Document) -> bool:
    text = document.text
    may_be = document.form in (DATA, YAML) and ("openapi" in text or "swagger" in text)
    return may_be and "paths" in text and re.search(_SPEC, text) is not None


def _as_one(document: Document, found: list[Heading]) -> list[Heading]:
    """Overloads, or a getter and its setter, stand together and are read together."""
    first, last = found[0], found[-1]
    between = document.structure.headings_between(first.start, last.end)
    are_adjacent = found == [heading for heading in between if heading.parent is first.parent]
    if document.form != CODE or not are_adjacent or first is last:
        return found
    return [Heading(first.level, first.source, first.start, first.body, last.end)]


def _section(document: Document, name: str, offset: int | None) -> Heading | View:
    """The one that the name means, or else a list of candidates."""
    is_pointer = document.form == YAML and "/" in name and " /" not in name
    found = [] if is_pointer else outline.named(document.structure, name)
    if document.form == YAML and (is_pointer or any(h.names == [name] for h in found)):
        from fetchlib.text.files.yaml_keys import YamlTree

        key, is_there = YamlTree(document.text).descend(name)
        if is_there:
            return key
        if not found and not (_is_spec(document) and not key.level):
            return outlines.astray(document, name, key)
    if not found:
        return outlines.unknown(document, name)
    around = [heading for heading in found if heading.start <= (offset or -1) < heading.end]
    found = _as_one(document, found)
    if len(found) > 1 and not around:
        return outlines.ambiguous(document, name, found)
    return found[0] if len(found) == 1 else around[-1]


def _anchor_offset(document: Document, anchor: str) -> int | None:
    for name in (anchor, f"user-content-{anchor}"):
        if name in document.anchors:
            return document.anchors[name]
    return outline.anchor_offset(document.structure, anchor)


def _from_anchor(document: Document, anchor: str) -> View:
    offset = _anchor_offset(document, anchor)
    view = ranges.pages(document, (offset or 0, len(document.text)), with_rest=not offset)
    is_setting = "=" in anchor and not anchor.startswith("page=")  # it may also hold a secret
    if offset is None and not is_setting:
        note = f"the text has no anchor #{one_line(anchor.partition('&')[0], 80)}"
        return view._replace(notes=(f"{note}, so this is its start",))
    return view


def _read(document: Document, heading: Heading, offset: int | None) -> View:
    view = ranges.from_offset(document, offset, (heading.start, heading.end))
    if not (heading.is_operation and document.form == YAML):
        return view
    from fetchlib.text.files.yaml_keys import YamlTree

    view = ranges.followed_by(view, document, YamlTree(document.text).used_by(heading))
    return view._replace(notes=(*view.notes, _YAML_SPEC_NOTE))


def _as_answer(view: View) -> View:
    """A section that --find named in full."""

    def part(max_chars: int) -> Part:
        whole = view.part(max_chars)
        flags = f"--offset {whole.next_offset}, and write --section for --find"
        return whole._replace(next_flags=flags) if whole.next_flags else whole

    return view._replace(part=part, coverage=1)


def _by_headings(document: Document, selection: Selection, anchor: str) -> View:
    headings = []
    for name in selection.sections:
        found = _section(document, name, selection.offset)
        if isinstance(found, View):
            return found
        headings.append(found)
    first = headings[0] if headings else None
    if selection.grep:
        from fetchlib.output.grep import lines_with

        return lines_with(document, selection, [(one.start, one.end) for one in headings])
    if selection.find and not first and (document.form == API or _is_spec(document)):
        operation = outline.operation_named(document.structure, selection.find)
        if operation:
            return _as_answer(_read(document, operation, None))
    if selection.find:
        from fetchlib.output.found import found_in

        return found_in(
            document, selection, headings, outlines.instead_of_passages(document, first)
        )
    if selection.outline:
        return outlines.whole(document, first, selection.offset)
    if first:
        return _read(document, first, selection.offset)
    if anchor and not anchor.startswith(_NOT_ANCHORS) and selection.offset is None:
        return _from_anchor(document, anchor)
    return ranges.from_offset(document, selection.offset, None)


def _of_data(document: Document, selection: Selection) -> View | None:
    """None unless the document is JSON."""
    if _is_spec(document):
        from fetchlib.text.files.openapi import reference

        written_out = reference(document.text, selection.sections, selection.find)
        if written_out:
            return _by_headings(written_out, selection, "")
    from fetchlib.output.json_views import of_json

    return of_json(document, selection)


def choose(document: Document, selection: Selection, anchor: str = "") -> View:
    if selection.list_links:
        from fetchlib.output.link_list import links_of

        return links_of(document, selection)
    is_search = bool(selection.find or selection.grep)
    if len(selection.sections) > 1 and not is_search:
        each = {name: selection._replace(sections=(name,)) for name in selection.sections}
        return ranges.together({name: choose(document, one) for name, one in each.items()})
    if document.form == DATA and (selection.find or selection.outline or selection.sections):
        view = _of_data(document, selection)
        if view:
            return view
    view = _by_headings(document, selection, anchor)
    if is_search or selection.sections:
        return view
    if document.omitted:
        note = f"{document.omitted} outside the main text were left out; --full shows them"
        return view._replace(notes=(note, *view.notes))
    if not selection.outline and selection.offset is None and _is_spec(document):
        return view._replace(notes=(_SPEC_NOTE, *view.notes))
    return view
