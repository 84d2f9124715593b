"""A stretch of a document as it is written, and several of them in one budget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.output.parts import Part, View
from fetchlib.text import outline, paging
from fetchlib.text.document import Document
from fetchlib.text.structure import SectionSet, Span, Structure

_REST_OUTLINE = 700  # characters that list the headings after a cut
_REST_SHARE = 6  # they take at most one part in so many of the size
_LONGEST_LIST = 300  # characters of versions in a hint
_NEAR = 200  # characters of a broken line that a tail may drop


def _with_tab(structure: Structure, start: int, printed: str) -> str:
    """A part that starts inside a tab holds only for that tab."""
    label = structure.tab_over(start)
    return f"{label}\n\n{printed}" if label and printed else printed


def pages(document: Document, span: Span, what: str = "page", with_rest: bool = False) -> View:
    """Give a span from its start. With `with_rest`, a part that is cut lists the later headings."""
    structure, text, (start, stop) = document.structure, document.text, span

    def part(max_chars: int) -> Part:
        end = paging.cut(structure, start, stop, max_chars) if max_chars else start
        content = text[start:end]
        if len(content) == len(text):
            return Part(text, text)
        printed, size = paging.balanced(structure, start, end), structure.extent(start, end)
        printed = _with_tab(structure, start, printed)
        if end == stop:
            origin = f", from offset {start}" if structure.has_offsets else ""
            return Part(content, printed, start, None, f"{size}{origin}; the {what} ends here")
        room = min(max_chars // _REST_SHARE, _REST_OUTLINE)
        headings = structure.sections_between(end, stop) if with_rest else []
        rest = outline.rows(headings, structure.row, room)
        if rest.startswith("(+"):  # only their count fits
            rest = ""
        printed = printed.rstrip("\n") + (f"\n\n[The rest holds:]\n{rest}" if rest else "")
        again = "the same --section and " if what == "section" else ""
        return Part(content, printed, start, end, size, f"{again}--offset {end}")

    return View(part)


def start_at(text: str, offset: int | None, span: Span) -> int:
    """A negative offset counts from the end, and goes on to the start of a line if one is near."""
    start, stop = span
    if not offset or offset > 0:
        return max(offset or 0, start)
    if stop + offset <= start:
        return start
    exact = stop + offset
    return text.find("\n", exact - 1, exact + min(-offset // 4, _NEAR)) + 1 or exact


def from_offset(document: Document, offset: int | None, section: Span | None) -> View:
    span = section or (0, len(document.text))
    start, stop = start_at(document.text, offset, span), span[1]
    with_rest = offset is None and not section
    view = pages(document, (min(start, stop), stop), "section" if section else "page", with_rest)
    if offset is not None and offset >= stop:
        return view._replace(notes=(f"--offset {offset} is past the end, which is at {stop}",))
    return view


def _unshown(structure: Structure, sections: Sequence[Section]) -> str:
    """Name the releases that a cut leaves out."""
    starts = {section.start for section in sections}
    versions = [one.written for one in structure.releases if one.section.start in starts]
    return f"; not yet shown: {one_line(', '.join(versions), _LONGEST_LIST)}" if versions else ""


def in_turn(document: Document, group: SectionSet, offset: int | None) -> View:
    """Give the sections of a group one after the other, from an offset on."""
    structure = document.structure
    first = start_at(document.text, offset, (0, len(document.text)))
    sections = [section for section in group.sections if section.end > first]

    def part(max_chars: int) -> Part:
        content = ""
        for count, section in enumerate(sections):
            start, opening = max(section.start, first), structure.opening(section)
            left = max_chars - len(content) - len(opening) - 1
            end = section.end
            if end - start > left:  # only one that cannot start a part of its own is cut
                is_first_half = len(content) <= max_chars // 2 and max_chars > 0
                end = paging.cut(structure, start, end, max(left, 1)) if is_first_half else start
            if end > start:
                text = structure.legible(paging.balanced(structure, start, end))
                content += opening + text + ("" if text.endswith("\n") else "\n")
            if end < section.end:
                hint = group.summary + _unshown(structure, sections[count + (end > start) :])
                flags = f"the same --section and --offset {end}"
                return Part(content[:max_chars], content, first, end, hint, flags)
        is_whole = sections and not first
        hint = f"{group.summary}; {'this is all' if is_whole else 'they end here'}"
        return Part(content[:max_chars], content, first, hint=hint if sections else group.summary)

    return View(part)


def _hint_among_others(part: Part) -> str:
    more = f"; for more, give it alone with --offset {part.next_offset}" if part.next_flags else ""
    return part.hint + more


def together(views: Mapping[str, View]) -> View:
    """Give several sections, each under its name. The short ones are whole; the others share."""
    from fetchlib.text import shell

    flags = {name: shell.flag("--section", name) for name in views}

    def part(max_chars: int) -> Part:
        left = max_chars - sum(len(flag) + len("[]\n\n\n") for flag in flags.values())
        parts = {name: view.part(max(left, 0)) for name, view in views.items()}
        for done, name in enumerate(sorted(views, key=lambda name: len(parts[name].content))):
            parts[name] = views[name].part(max(left, 0) // (len(views) - done))
            left -= len(parts[name].content)
        hints = [f"{flags[name]}: {_hint_among_others(part)}" for name, part in parts.items()]
        content = "\n\n".join(f"[{flags[n]}]\n{p.content.rstrip()}" for n, p in parts.items())
        printed = "\n\n".join(f"[{flags[n]}]\n{p.printed.rstrip()}" for n, p in parts.items())
        return Part(content[:max_chars], printed, hint=". ".join(hints))

    notes = dict.fromkeys(note for view in views.values() for note in view.notes)
    return View(part, tuple(notes))


def followed_by(view: View, document: Document, own: Section, others: Sequence[Section]) -> View:
    """Add to an operation each of the other sections that fits whole, and name the rest."""
    title = f"# {own.title}\n"  # its own text starts below its path

    def part(max_chars: int) -> Part:
        max_chars = max(max_chars - len(title), 1)
        first = view.part(max_chars)
        if others and first.next_offset is not None:
            first = view.part(max_chars // 2)  # it is cut anyway
        left, added, unshown = max_chars - len(first.content), "", 0
        for other in others:
            label = f"\n[{other.label} | {document.structure.place(other.start)}"
            forms = (f"{label}]\n{document.text[other.start : other.end]}", f"{label} | not shown]")
            form = next((form for form in forms if len(added) + len(form) <= left), "")
            added += form
            unshown += form != forms[0]
        hint = f"no room for {unshown} of its $refs; {first.hint}" if unshown else first.hint
        content, printed = (title + text + added for text in (first.content, first.printed))
        return first._replace(content=content, printed=printed, hint=hint)

    return view._replace(part=part)
