"""Write chosen pieces as passages, each under a label that says where it stands."""

from __future__ import annotations

from collections.abc import Sequence

from fetchlib.base.sanitize import one_line
from fetchlib.find import chunks
from fetchlib.find.index import Index
from fetchlib.find.pieces import MOSTLY_LINKS, Piece, Section
from fetchlib.text import paging
from fetchlib.text.headings import Heading
from fetchlib.text.links import link_share, without_links
from fetchlib.text.outline import short_title

GAP = "…"
_LONGEST_TITLE, _LONGEST_PARENT, _LONGEST_PATH = 100, 40, 60
_LONGEST_TERMS, _LONGEST_POINTER = 600, 400
_NEARBY = 1500  # characters between two pieces under one heading that share a label
_LONGEST_SPACE = 12  # between two pieces that follow each other


def _path(section: Section) -> str:
    """The title and the one above it; more, where they are short or are entries themselves."""
    if section.pointer is not None:
        return one_line(section.pointer, _LONGEST_POINTER) or "/"
    heading = section.heading
    if not heading or not section.title:
        return ""
    path = one_line(short_title(heading), _LONGEST_TITLE)
    over = heading.lineage()[:-1][::-1][: min(len(section.above), 2)]
    for nearness, parent in enumerate(over):
        longer = f"{one_line(short_title(parent), _LONGEST_PARENT)} > {path}"
        if nearness and len(longer) > _LONGEST_PATH and not parent.is_entry:
            break
        path = longer
    return path


def _label(index: Index, section: Section, start: int) -> str:
    place = f"offset {start}"
    if index.first_lines:
        line = index.first_lines[section.document] + section.structure.lines_before(start)
        place = f"line {line}, {place}"
    if section.is_left_out:
        place = f"outside the main text, --full --{place}"
    elif section.structure.page_starts:
        place = f"page {section.structure.page_at(start)}, {place}"
    path = _path(section)
    return f"[{path} | {place}]" if path else f"[{place}]"


def _terms_line(heading: Heading, limit: int) -> str:
    """An entry's terms, if the label cannot hold them."""
    terms = ", ".join(heading.terms)
    if not heading.is_entry or short_title(heading) == " ".join(terms.split()):
        return ""
    return one_line(terms, limit) + "\n"


def _between(before: Piece, piece: Piece, is_next: bool) -> str:
    is_same_paragraph = before.chunk.paragraph == piece.chunk.paragraph
    if piece.section.pointer is not None:
        is_one_string = before.chunk.end == piece.chunk.start
        return "" if is_one_string else "\n"
    if (
        is_same_paragraph
        and piece.chunk.kind == chunks.ROW
        and piece.chunk.item == piece.chunk.start
    ):
        return "\n"
    space = piece.section.structure.text[before.chunk.end : piece.chunk.start] if is_next else GAP
    if is_next and len(space) <= _LONGEST_SPACE and not space.strip(": \n\t"):
        is_layout = piece.section.structure.page_starts and "\n" in space  # a PDF's indentation
        return space.rstrip(" ") if is_layout else space
    if is_next and space.isspace():
        return "\n\n"
    is_prose = chunks.CODE not in (before.chunk.kind, piece.chunk.kind)
    is_inline = is_prose and is_same_paragraph and piece.chunk.item != piece.chunk.start
    return f" {GAP} " if is_inline else f"\n{GAP}\n"


def _goes_on(piece: Piece) -> bool:
    """Whether its paragraph, item or row has more."""
    text, chunk = piece.section.structure.text, piece.chunk
    if chunk.kind == chunks.CODE or piece.section.pointer is not None:
        return False
    rest = text[chunk.end : min(chunk.paragraph[1], chunk.end + _LONGEST_SPACE)]
    return bool(rest.strip()) and not (chunk.item >= 0 and rest.startswith("\n"))


def _opening_mark(index: Index, place: int) -> str:
    """A list must not seem to start at a later item."""
    chunk, before = index.pieces[place].chunk, index.beside(place, -1)
    if before is None or chunk.kind != chunks.PROSE or chunk.item < 0:
        return ""
    earlier = index.pieces[before].chunk
    return f"{GAP}\n" if earlier.kind == chunks.PROSE and earlier.item >= 0 else ""


def _closing_mark(index: Index, place: int) -> str:
    """A passage without one ends where its section does."""
    piece = index.pieces[place]
    if _goes_on(piece):
        return f" {GAP}"
    if piece.section.pointer is not None or index.beside(place, 1) is None:
        return ""
    is_sentence = piece.chunk.kind == chunks.PROSE and piece.chunk.item < 0
    return f" {GAP}" if is_sentence else f"\n{GAP}"


def _body(index: Index, run: Sequence[int]) -> str:
    parts: list[str] = []
    code_start = 0
    for previous, place in zip([-2, *run], run):
        piece, is_next = index.pieces[place], previous == place - 1
        before = index.pieces[previous] if previous >= 0 else None
        is_same = before and before.chunk[2:4] == piece.chunk[2:4]  # paragraph and kind
        if is_same and is_next and piece.chunk.kind == chunks.CODE:
            parts[-1] = paging.balanced(piece.section.structure, code_start, piece.chunk.end)
            continue
        if before:
            parts.append(_between(before, piece, is_next))
        if piece.chunk.table_head and not is_same:
            parts.append(without_links(piece.chunk.table_head))
        parts.append(piece.text)
        code_start = piece.chunk.start
    body = "".join(parts).rstrip()
    return _opening_mark(index, run[0]) + body + _closing_mark(index, run[-1])


def runs(index: Index, places: Sequence[int]) -> list[list[int]]:
    """One section's pieces, in the groups that share a label."""
    found: list[list[int]] = []
    for place in sorted(places):
        piece = index.pieces[place]
        before = index.pieces[found[-1][-1]] if found else None
        page_at = piece.section.structure.page_at
        if before and page_at(before.chunk.start) == page_at(piece.chunk.start):
            reach = _NEARBY if piece.section.title else _LONGEST_SPACE
            is_near = piece.chunk.start - before.chunk.end <= reach
            if piece.section.is_entry or is_near or before.chunk.paragraph == piece.chunk.paragraph:
                found[-1].append(place)
                continue
        found.append([place])
    return found


def passage(index: Index, run: Sequence[int], with_terms: bool) -> str:
    """`with_terms` adds the whole of a signature that is too long for the label."""
    section, chunk, *_ = index.pieces[run[0]]
    start, terms = chunk.start, ""
    if section.heading and run[0] == section.pieces[0] and not section.is_left_out:
        if section.is_entry:
            start = section.heading.start
        if with_terms:
            terms = _terms_line(section.heading, _LONGEST_TERMS)
    return f"{_label(index, section, start)}\n{terms}{_body(index, run)}"


def _readable(prose: str) -> str:
    paragraphs = prose.split("\n\n")
    return "\n\n".join(p if link_share(p) > MOSTLY_LINKS else without_links(p) for p in paragraphs)


def whole_entry(index: Index, section: Section) -> str:
    """With its terms as they are written, and with the entries inside it."""
    assert section.heading
    heading, structure = section.heading, section.structure
    start = heading.start if heading.is_entry else heading.body
    parts = []
    for fence in structure.fences_between(start, heading.end):
        parts.append(_readable(structure.text[start : fence.start]))
        start = min(fence.end, heading.end)
        parts.append(paging.balanced(structure, fence.start, start))
    around = structure.fence_around(start + 1)
    end = min(around.code_end, heading.end) if around else heading.end
    parts.append(_readable(structure.text[start:end]))
    return f"{_label(index, section, heading.start)}\n{''.join(parts).strip()}"
