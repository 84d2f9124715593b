"""List a page's headings, and find the one that a name or an anchor means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from fetchlib.markdown.headings import ENTRY_LEVEL, Heading
from fetchlib.text.structure import Structure

_COUNT_ROW = 30  # room for the row that counts what is not shown
_LEAST_HEADINGS = 3
_GOES_ON = r"\w|[.+-]\w|\W{1,3}(?:alpha|beta|rc|pre|dev)(?![a-z])"  # 5.6 in 5.6.1, or in 5.6 beta
_LONGEST_ENTRY_TITLE = 50


def short_title(heading: Heading) -> str:
    """A long signature gives up its parameters."""
    title = heading.title
    if not heading.is_entry or len(title) <= _LONGEST_ENTRY_TITLE:
        return title
    name_start = title.find(heading.names[-1]) if len(heading.terms) == 1 and heading.names else 0
    opening = title.find("(", max(name_start, 1))  # in Go, a receiver's brackets come first
    return title if opening < 0 else f"{title[:opening]}(…)"


def _row(structure: Structure, heading: Heading, with_path: bool) -> str:
    lineage = heading.lineage()
    title = " > ".join(map(short_title, lineage[-3:] if with_path else [heading]))
    title = heading.label or title
    mark = "#" * heading.level
    if heading.is_entry:
        mark = "  " * sum(above.is_entry for above in lineage[:-1]) + "-"
    if not structure.has_offsets:
        return f"{mark} {title}"
    size = heading.end - heading.start
    return f"{mark} {title} ({structure.place(heading.start)}, {size:,} chars)"


def that_fit(
    headings: list[Heading], row: Callable[[Heading], str], max_chars: int
) -> list[Heading]:
    size = -1
    for count, heading in enumerate(headings):
        size += len(row(heading)) + 1
        if size > max_chars:
            return headings[:count]
    return headings


def _upper_levels(
    headings: list[Heading], row: Callable[[Heading], str], max_chars: int
) -> list[Heading]:
    """As many whole levels as fit, so that the outline still reaches the end of the page."""
    for level in sorted({heading.level for heading in headings}, reverse=True):
        if that_fit(headings, row, max_chars) == headings:
            break
        fewer = [heading for heading in headings if heading.level < level]
        if len(fewer) < (1 if level >= ENTRY_LEVEL else _LEAST_HEADINGS):
            break
        headings = fewer
    return headings


def rows(
    structure: Structure, headings: list[Heading], max_chars: int, with_path: bool = False
) -> str:
    """Headings come first. Entries take what room is left."""

    def row(heading: Heading) -> str:
        return _row(structure, heading, with_path)

    if that_fit(headings, row, max_chars) == headings:
        return "\n".join(map(row, headings))
    room = max_chars - _COUNT_ROW
    wanted = _upper_levels(headings, row, room)
    taken = set(wanted)
    wanted = wanted + [h for h in headings if h.is_entry and h.parent in taken and h not in taken]
    shown = sorted(that_fit(wanted, row, room), key=lambda heading: heading.start)
    lines = list(map(row, shown))
    if max_chars >= _COUNT_ROW:
        lines.append(f"(+{len(headings) - len(shown):,} more headings)")
    return "\n".join(lines)


def preview(structure: Structure, headings: list[Heading], max_chars: int) -> str:
    """As `rows`, but empty if there is room only for their count."""
    text = rows(structure, headings, max_chars)
    return "" if text.startswith("(+") else text


def pages_as_headings(structure: Structure) -> list[Heading]:
    """For a PDF that has no others."""
    starts, text = structure.page_starts, structure.text
    pages = []
    for start, end in zip(starts, [*starts[1:], len(text)]):
        opening = text[start : min(start + 400, end)].split()[2:10]
        pages.append(Heading(1, " ".join(opening) or "(no text)", start, start, end))
    return pages


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|(?<=\w)[+#]+", text.casefold()))


def _unnumbered(words: str) -> str:
    return re.sub(r"^(?:\d+ )+", "", words)


def is_member(name: str, heading: Heading) -> bool:
    """`run` finds `subprocess.run`, and `Popen.wait` finds a `wait` under `Popen`."""
    owner, _, member = name.replace("::", ".").rpartition(".")
    if owner and member in heading.names:
        return owner.rpartition(".")[2] in " ".join(heading.path()[:-1])
    return any(own.endswith(("." + name, "::" + name)) for own in heading.names)


def _outermost(found: list[Heading]) -> list[Heading]:
    """A section is not ambiguous with what it holds."""
    return found[:1] if all(heading.start < found[0].end for heading in found) else found


def _best_matches(headings: list[Heading], name: str, in_part: bool) -> list[Heading]:
    wanted, bare = _words(name), name.strip("`").removesuffix("()")
    is_number = bool(re.fullmatch(r"v?\d[\w.+-]*", name))
    token = re.escape(name.removeprefix("v").rstrip(".") if is_number else name)
    whole = re.compile(rf"(?i)(?<![\w.-])v?{token}(?!{_GOES_ON})")
    opening = f" {wanted}" if is_number else wanted  # 5.0 is no part of 15.0
    exact: list[Callable[[Heading], object]] = [
        lambda heading: heading.title == name and not heading.is_entry,
        lambda heading: is_number and whole.match(heading.title.lstrip("[")),
        lambda heading: name in heading.title.split(" · ")[1:],  # a post's fact, as "accepted" is
        lambda heading: bare in heading.names or name in heading.terms,
    ]
    close: list[Callable[[Heading], object]] = [
        lambda heading: _words(heading.title) == wanted,
        lambda heading: _unnumbered(_words(heading.title)) == wanted,
        lambda heading: is_member(bare, heading),
    ]
    partial: list[Callable[[Heading], object]] = [
        lambda heading: whole.search(heading.title) and not heading.is_entry,
        lambda heading: opening in f" {_words(heading.title)}" and not heading.is_entry,
        lambda heading: opening in f" {_words(heading.title)}",
    ]
    tests = [*exact, *(close if wanted else ()), *(partial if wanted and in_part else ())]
    return _outermost(next(filter(None, (list(filter(test, headings)) for test in tests)), []))


def named(structure: Structure, name: str) -> list[Heading]:
    """The headings that match best: exactly, or but for a number, or in prose in part.

    `Parent > Child` narrows.
    """
    in_part = structure.is_prose and structure.has_offsets
    found = _best_matches(structure.headings, name.strip(), in_part)
    if found or ">" not in name:
        return found
    *parents, child = name.split(">")
    within = [
        heading
        for heading in structure.headings
        if all(_words(parent) in _words(" ".join(heading.path()[:-1])) for parent in parents)
    ]
    return _best_matches(within, child.strip(), in_part)


def operation_named(structure: Structure, questions: Sequence[str]) -> Heading | None:
    """The operation of an API, if the only question is the name of just one."""
    found = named(structure, questions[0]) if len(questions) == 1 else []
    return found[0] if len(found) == 1 and found[0].is_operation else None


def resembling(headings: list[Heading], name: str) -> list[Heading]:
    """Candidates for a name that none has: those with most of its words, or with it as a part."""
    wanted = set(_words(name).split())
    texts = [_words(" ".join([heading.label, *heading.terms])) for heading in headings]
    shared = [sum(word in text for word in wanted) for text in texts]
    most = max(shared, default=0)
    found = [h for h, count in zip(headings, shared) if count == most and 2 * most > len(wanted)]
    return sorted(found, key=lambda heading: len(heading.title))


def _line_offset(text: str, number: int) -> int | None:
    lines = text.split("\n", max(number - 1, 0))
    return len(text) - len(lines[-1]) if len(lines) == number else None


def anchor_offset(structure: Structure, anchor: str) -> int | None:
    """Where an anchor points in text without ids: to a page, a line, or a heading by its slug."""
    page = re.search(r"(?:^|&)page=([0-9]{1,7})", anchor)
    if page:
        starts = dict(enumerate(structure.page_starts, 1))
        return starts.get(int(page[1]))
    line = re.fullmatch(r"L([0-9]{1,7})(?:-L\d+)?", anchor)
    if line:
        return _line_offset(structure.text, int(line[1]))
    seen: Counter[str] = Counter()
    wanted = _words(anchor).replace(" ", "")
    for heading in structure.headings:
        words = _words(heading.title)
        slug = words.replace(" ", "")
        spellings = (slug + str(seen[slug] or ""), _unnumbered(words).replace(" ", ""))
        if wanted and wanted in spellings:
            return heading.start
        if any(f"#{anchor}{end}" in heading.source for end in ") }"):
            return heading.start
        seen[slug] += 1
    return None
