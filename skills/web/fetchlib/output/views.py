"""Choose the part of a document that was asked for."""

from __future__ import annotations

import re

from fetchlib.base.records import Form
from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.output import outlines, ranges, rewritings
from fetchlib.output.parts import Part, Selection, View
from fetchlib.text.document import Document, Wanted

_NOT_ANCHORS = (":~:", "/", "!")  # a text fragment, or an application's route
_SPEC_NOTE = (
    "this is an OpenAPI spec: --outline lists its operations, "
    "and --find or --section 'METHOD /path' prints one"
)
_GUIDE_TITLE = r"(?i)migrat|upgrad|porting|what.s new|release notes|changes|마이그레이션|업그레이드"
_GUIDE_NOTE = (
    "the page lists no series of releases, so all of it counts: check which versions it covers. "
    "Where releases have a page each, --crawl with the same --section reads them"
)
_YAML_SPEC_NOTE = (
    "YAML is cut by indentation, not parsed: an operation is followed by what it inherits and "
    "what its local $refs name, as written; a JSON copy of the spec gives merged fields"
)


def _section(document: Document, name: str, offset: int | None) -> Section | View:
    """Return the section that a name means, or else a list of candidates."""
    found = document.structure.named(name)
    if not found:
        return outlines.unknown(document, name)
    if len(found) == 1:
        return found[0]
    around = [section for section in found if section.start <= (offset or -1) < section.end]
    return around[-1] if around else outlines.ambiguous(document, name, found)


def _from_anchor(document: Document, anchor: str) -> View:
    from fetchlib.text.anchors import offset_of

    offset = offset_of(document, anchor)
    view = ranges.pages(document, (offset or 0, len(document.text)), with_rest=not offset)
    is_setting = "=" in anchor and not anchor.startswith("page=")  # it may also hold a secret
    if offset is None and not is_setting:
        note = f"the text has no anchor #{one_line(anchor.partition('&')[0], 80)}"
        return view._replace(notes=(f"{note}, so this is its start",))
    return view


def _read(document: Document, section: Section, offset: int | None) -> View:
    view = ranges.from_offset(document, offset, (section.start, section.end))
    if not (section.is_operation and section.pointer):
        return view
    view = ranges.followed_by(view, document, section, document.structure.used_by(section))
    notes = [_YAML_SPEC_NOTE] if document.form == Form.YAML else []
    return view._replace(notes=(*view.notes, *notes))


def _as_answer(view: View) -> View:
    """Present a section that --find named in full."""

    def part(max_chars: int) -> Part:
        whole = view.part(max_chars)
        flags = f"--offset {whole.next_offset}, and write --section for --find"
        return whole._replace(next_flags=flags) if whole.next_flags else whole

    return view._replace(part=part, coverage=1)


def _of_sections(document: Document, selection: Selection, sections: list[Section]) -> View:
    """With no sections, the whole document is meant."""
    first = sections[0] if sections else None
    if selection.grep:
        from fetchlib.output.grep import lines_with

        used = [other for one in sections for other in document.structure.used_by(one)]
        return lines_with(document, selection, [(one.start, one.end) for one in sections + used])
    if selection.find:
        operation = None if first else document.structure.operation_named(selection.find)
        if operation:
            return _as_answer(_read(document, operation, None))
        from fetchlib.output.found import found_in

        instead = outlines.instead_of_passages(document, first)
        return found_in(document, selection, sections, instead)
    if selection.outline:
        return outlines.whole(document, first, selection.offset)
    assert first
    return _read(document, first, selection.offset)


def _rewritten(document: Document, selection: Selection) -> Document:
    """--grep searches a spec's own JSON, which has its examples, unless only we name the part."""
    structure, names = document.structure, selection.sections
    if selection.grep and all(structure.group(name) or structure.named(name) for name in names):
        return document
    wanted = Wanted(names=names, questions=selection.find, expected=selection.expect)
    return rewritings.as_asked(document, wanted)


def _is_upgrade_guide(document: Document, name: str) -> bool:
    """Tell whether `name` is a range, and the page a guide such as "V5 Migration"."""
    if ".." not in name or not document.structure.is_prose or document.structure.releases:
        return False
    from fetchlib.text.release_ranges import range_of, version_within

    if range_of(name) and re.search(_GUIDE_TITLE, document.title):
        return True
    return version_within(name, document.title) is not None


def _asked_for(document: Document, selection: Selection) -> View:
    document = _rewritten(document, selection)
    is_search = bool(selection.find or selection.grep)
    sections: list[Section] = []
    notes: list[str] = []
    for name in selection.sections:
        group = document.structure.group(name)
        if not group:
            found = _section(document, name, selection.offset)
            if isinstance(found, View):
                return found
            sections.append(found)
        elif is_search and group.sections:
            sections += group.sections
            notes += [f"searched {group.summary}", *group.notes]
        elif selection.outline:
            return outlines.of_group(document, group)._replace(notes=group.notes)
        else:
            return ranges.in_turn(document, group, selection.offset)._replace(notes=group.notes)
    view = _of_sections(document, selection, sections)
    return view._replace(notes=(*notes, *view.notes))


def _plain_read(document: Document, offset: int | None, anchor: str) -> View:
    if anchor and not anchor.startswith(_NOT_ANCHORS) and offset is None:
        view = _from_anchor(document, anchor)
    else:
        view = ranges.from_offset(document, offset, None)
    may_be_spec = offset is None and document.form in (Form.DATA, Form.YAML)
    if may_be_spec and rewritings.is_spec(document.text):
        return view._replace(notes=(_SPEC_NOTE, *view.notes))
    return view


def has_section(document: Document, name: str) -> bool:
    """Tell whether --section would print a part of this document, or offer several that match."""
    structure = rewritings.as_asked(document, Wanted(names=[name])).structure
    group = structure.group(name)
    return bool(group.sections if group else structure.named(name))


def choose(document: Document, selection: Selection, anchor: str = "") -> View:
    if selection.list_links:
        from fetchlib.output.link_list import links_of

        return links_of(document, selection)
    if len(selection.sections) == 1 and _is_upgrade_guide(document, selection.sections[0]):
        view = choose(document, selection._replace(sections=()))
        return view._replace(notes=(_GUIDE_NOTE, *view.notes))
    is_search = bool(selection.find or selection.grep)
    if len(selection.sections) > 1 and not is_search:
        each = {name: selection._replace(sections=(name,)) for name in selection.sections}
        return ranges.together({name: choose(document, one) for name, one in each.items()})
    if is_search or selection.sections:
        return _asked_for(document, selection)
    if selection.outline:
        view = _asked_for(document, selection)
    else:
        view = _plain_read(document, selection.offset, anchor)
    if document.omitted:
        note = f"{document.omitted} outside the main text were left out; --full shows them"
        return view._replace(notes=(note, *view.notes))
    return view
