"""A stretch of a document as it is written, and several of them in one budget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from fetchlib.base.sections import Section
from fetchlib.output.parts import Part, View
from fetchlib.text import outline, paging, shell
from fetchlib.text.document import Document
from fetchlib.text.structure import Span

_REST_OUTLINE, _REST_SHARE = 700, 6


def pages(document: Document, span: Span, what: str = "page", with_rest: bool = False) -> View:
    """`with_rest` outlines what a cut leaves, for a reader who has not chosen a place yet."""
    structure, text, (start, stop) = document.structure, document.text, span

    def part(max_chars: int) -> Part:
        end = paging.cut(structure, start, stop, max_chars) if max_chars else start
        content = text[start:end]
        if len(content) == len(text):
            return Part(text, text)
        printed, size = paging.balanced(structure, start, end), structure.extent(start, end)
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
    """A negative offset counts from the end, and then goes on to the start of a line."""
    start, stop = span
    if not offset or offset > 0:
        return max(offset or 0, start)
    if stop + offset <= start:
        return start
    return text.find("\n", stop + offset - 1, stop - 1) + 1 or stop + offset


def from_offset(document: Document, offset: int | None, section: Span | None) -> View:
    span = section or (0, len(document.text))
    start, stop = start_at(document.text, offset, span), span[1]
    with_rest = offset is None and not section
    view = pages(document, (min(start, stop), stop), "section" if section else "page", with_rest)
    if offset is not None and offset >= stop:
        return view._replace(notes=(f"--offset {offset} is past the end, which is at {stop}",))
    return view


def _hint_among_others(part: Part) -> str:
    more = f"; for more, give it alone with --offset {part.next_offset}" if part.next_flags else ""
    return part.hint + more


def together(views: Mapping[str, View]) -> View:
    """Sections by the user's names for them. The short ones are whole, and the others share."""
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


def followed_by(view: View, document: Document, others: Sequence[Section]) -> View:
    """After the view, each of the others that fits whole. The rest are named."""

    def part(max_chars: int) -> Part:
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
        return first._replace(
            content=first.content + added, printed=first.printed + added, hint=hint
        )

    return view._replace(part=part)
