"""The part of a document that was asked for. The slow work is done once; then the part can be cut to any size."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from typing import NamedTuple

from fetchlib.base.sanitize import one_line
from fetchlib.text import outline, paging
from fetchlib.text.document import Document
from fetchlib.text.scan import Heading

_REST_OUTLINE = 700


class Part(NamedTuple):
    content: str
    printed: str  # the content as text output shows it
    offset: int = 0
    next_offset: int | None = None
    hint: str = ""
    coverage: float = 0  # of the question, under --find


View = Callable[[int], Part]


def _page(document: Document, start: int, stop: int, again: str = "") -> View:
    structure, text = document.structure, document.text

    def view(room: int) -> Part:
        end = paging.cut(structure, start, stop, room) if room else start
        printed = paging.balanced(structure, start, end) if (start, end) != (0, len(text)) else text
        if end == stop:
            whole = "section" if again else "page"
            hint = f"{end - start:,} of {len(text):,} characters, from offset {start}; the {whole} ends here"
            return Part(text[start:end], printed, start, None, hint if end - start < len(text) else "")
        rest = outline.listing(structure.headings_between(end, stop), min(room // 6, _REST_OUTLINE))
        printed = printed.rstrip("\n") + (f"\n\n[The rest holds:]\n{rest}" if rest else "")
        return Part(
            text[start:end],
            printed,
            start,
            end,
            f"{end - start:,} of {len(text):,} characters; for more, add {again}--offset {end}",
        )

    return view


def _outline(document: Document, hint: str, candidates: list[Heading] | None = None) -> View:
    headings = candidates or document.structure.headings
    if not headings:
        hint = f"{hint.partition(';')[0]}; the page has no headings, so use --find, or read its {len(document.text):,} characters"

    def view(room: int) -> Part:
        listing = outline.listing(headings, room, with_path=bool(candidates))
        return Part(listing, listing, hint=hint)

    return view


def _found(document: Document, options: Namespace, within: tuple[int, int] | None) -> View:
    from fetchlib.find.passages import Finder

    finder = Finder(document, options.find, options.room, within)
    missed = ", ".join(f'"{one_line(query, 80)}"' for query in finder.unmatched).replace(";", ",")
    if len(finder.unmatched) == len(options.find):
        return _outline(document, f"no match for {missed}; this is the outline. Try other words, or --section HEADING")

    def view(room: int) -> Part:
        passages = finder.passages(room)
        content = "\n\n".join(passages)
        hint = f"best passages; the page has {len(document.text):,} characters. To read on from a passage, use --offset"
        return Part(content, content, hint=hint + (missed and f"; no match for {missed}"), coverage=finder.coverage)

    return view


def by_merit(found: list[View], room: int) -> list[View]:
    """Of several pages searched at once, the one that answers best keeps its room, and those beside the point get little."""
    coverages = [view(room).coverage for view in found]
    best = max(coverages, default=0)

    def bounded(index: int) -> View:
        most = room if index == coverages.index(best) else room // 2 if coverages[index] >= best * 0.7 else room // 4
        return lambda asked: found[index](min(asked, most))

    return list(map(bounded, range(len(found))))


def _anchor_offset(document: Document, anchor: str) -> int | None:
    for name in (anchor, f"user-content-{anchor}"):
        if name in document.anchors:
            return document.anchors[name]
    return outline.anchor_offset(document.structure, anchor)


def choose(document: Document, options: Namespace, anchor: str, notes: list[str]) -> View:
    start, stop, again = 0, len(document.text), ""
    if document.omitted_size and not options.find:
        notes.append(f"{document.omitted_size:,} characters outside the main text were left out; --full shows them")
    if options.section:
        name = one_line(options.section, 80).replace(";", ",")
        found = outline.named(document.structure, options.section)
        if options.offset is not None and len(found) > 1:
            found = [heading for heading in found if heading.start <= options.offset < heading.end][-1:] or found
        if not found:
            return _outline(document, f'no section is named "{name}"; these are the candidates')
        if len(found) > 1:
            return _outline(
                document, f'"{name}" is ambiguous; add --offset N or write "Parent > Child" for one of these candidates', found
            )
        start, stop, again = found[0].start, found[0].end, "the same --section and "
    if options.find:
        return _found(document, options, (start, stop) if options.section else None)
    if options.outline:
        below = document.structure.headings_between(start, stop) if options.section else None
        return _outline(
            document, f"outline of {len(document.text):,} characters; read on with --section HEADING or --offset N", below
        )
    if options.offset is not None:
        if options.offset >= stop:
            notes.append(f"--offset {options.offset} is past the end, which is at {stop}")
        start = min(max(options.offset, start), stop)
    elif anchor and not options.section and not anchor.startswith((":~:", "/", "!")):
        offset = _anchor_offset(document, anchor)
        if offset is None:
            notes.append(f"the text has no anchor #{one_line(anchor, 80)}, so this is its start")
        start = offset or 0
    return _page(document, start, stop, again)
