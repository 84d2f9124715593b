"""Search many pages as one, for --crawl and --saved: one budget, and notes on them all."""

from __future__ import annotations

from collections.abc import Sequence

from fetchlib.base.sanitize import defused, one_line
from fetchlib.commands import terminal
from fetchlib.find.passages import Origin
from fetchlib.output import report, views
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.report import Result
from fetchlib.text.document import Document

_LEAST_SHARE = 400  # characters; with less, a page gets one line that names it


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _without_seen_menus(document: Document, seen: set[str]) -> Document:
    """Leave a line outside the main text to the first page that has it, or --grep repeats it."""
    ranges = []
    for start, end in document.left_out:
        lines = document.full_text[start:end].split("\n")
        for line in lines:
            if line not in seen:
                seen.add(line)
                ranges.append((start, start + len(line)))
            start += len(line) + 1
    return document._replace(left_out=ranges)


def _release_pages(results: Sequence[Result], ranges: Sequence[str]) -> list[Result]:
    """Return the pages whose titles have a version in one of the ranges, the oldest first."""
    from fetchlib.text.release_ranges import version_within

    versions = {
        place: version
        for place, result in enumerate(results)
        for name in ranges
        if result.document and (version := version_within(name, result.document.title))
    }
    return [results[place] for place in sorted(versions, key=versions.__getitem__)]


def _own_views(results: Sequence[Result], selection: Selection) -> list[Result]:
    """Ask each page by itself, and return those that have the section or a matching line."""
    answering = []
    seen: set[str] = set()
    releases = _release_pages(results, selection.sections) if selection.sections else []
    for result in [*releases, *(one for one in results if one not in releases)]:
        assert result.document
        names = tuple(
            name for name in selection.sections if views.has_section(result.document, name)
        )
        if selection.sections and not names and result not in releases:
            continue
        document = _without_seen_menus(result.document, seen)
        view = views.choose(document, selection._replace(sections=names))
        answering.append(result._replace(view=view))
    return answering


def _cut_to(view: View, share: int) -> View:
    def part(max_chars: int) -> Part:
        return view.part(min(max_chars, share))

    return view._replace(part=part)


def _within_budget(results: list[Result], max_chars: int) -> list[Result]:
    """Share the characters evenly. What a short answer leaves over goes to the longer ones."""
    own = {place: result.view for place, result in enumerate(results) if result.view}
    sizes = {place: len(view.part(max_chars).content) for place, view in own.items()}
    fitting: list[int] = []
    left = max_chars
    for place, size in sizes.items():
        left -= min(size, _LEAST_SHARE)
        if left >= 0 or not fitting:
            fitting.append(place)
    shared = {}
    left = max_chars
    for done, place in enumerate(sorted(fitting, key=sizes.__getitem__)):
        share = left // (len(fitting) - done)
        shared[place] = _cut_to(own[place], share)
        left -= min(sizes[place], share)
    for place in own.keys() - shared.keys():
        has = counted(own[place].matches or 0, "line") if own[place].matches else "the section"
        reason = f"it has {has}; read it alone, or raise --max-chars"
        shared[place] = _cut_to(own[place], 0)._replace(beside_the_point=reason)
    return [result._replace(view=shared[place]) for place, result in enumerate(results)]


def _quoted(texts: Sequence[str]) -> str:
    return " or ".join(one_line(f'"{text}"', 80) for text in texts)


def _lines_or_sections(
    results: list[Result], selection: Selection, noun: str
) -> tuple[list[Result], list[str]]:
    searched = counted(len(results), noun)
    answering = _own_views(results, selection)
    notes = []
    if selection.sections:
        notes.append(
            f"the section {_quoted(selection.sections)} is in {len(answering)} of {searched}"
        )
        if not answering:
            return [], [f"{notes[0]}; --grep finds a name wherever it stands"]
        searched = f"those {len(answering)}"
    if selection.grep:
        answering = [one for one in answering if one.view and one.view.matches]
        lines = sum(one.view.matches or 0 for one in answering if one.view)
        wanted = _quoted(selection.grep)
        if lines:
            notes.append(
                f"{wanted} is on {counted(lines, 'line')}, in {len(answering)} of {searched}"
            )
        else:
            has_capital = any(map(str.isupper, wanted))
            advice = "; a capital makes case matter, so try lower case" if has_capital else ""
            notes.append(f"no line holds {wanted} in {searched}{advice}")
    return _within_budget(answering, selection.max_chars), notes


def answers_in(
    results: list[Result], origins: list[Origin], selection: Selection, noun: str, elsewhere: str
) -> tuple[list[Result], list[str]]:
    """Return the results that hold an answer, each with its view, and the notes on them all.

    `noun` says what a result is, and `elsewhere` what to try when --find has no answer.
    """
    if selection.grep or selection.sections:
        return _lines_or_sections(results, selection, noun)
    from fetchlib.output.found_across import found_across

    documents = [result.document for result in results if result.document]
    found = found_across(
        documents,
        selection.find,
        selection.max_chars,
        origins,
        elsewhere,
        selection.expect,
        selection.is_budgeted,
    )
    shown = [results[place]._replace(view=view) for place, view in found.views]
    return shown, [found.note] if found.note else []


def print_answers(
    results: list[Result], notes: list[str], selection: Selection, as_json: bool
) -> None:
    if as_json:
        terminal.show(report.as_json(results, selection))
        for note in notes:
            terminal.say(note)
    else:
        pages = [report.as_text(results, selection)] if results else []
        terminal.show("\n".join([*pages, *(f"[{defused(note)}]" for note in notes)]))
