"""--find over many documents: one index, one ranking and one budget. For --crawl and --saved."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from fetchlib.base.typed import NamedTuple
from fetchlib.find.absence import lacking_where_named
from fetchlib.find.passages import SEPARATOR, Finder, Origin
from fetchlib.output.found import (
    is_unanswered,
    joined,
    not_searched,
    quoted,
    size_worth_printing,
    what_is_cut,
    what_is_missing,
)
from fetchlib.output.parts import Part, View
from fetchlib.text.document import Document


class Findings(NamedTuple):
    views: list[tuple[int, View]]  # a document's place in the list given, and its passages
    note: str  # says what every document lacks, if anything


def found_across(
    documents: Sequence[Document],
    questions: Sequence[str],
    max_chars: int,
    origins: Sequence[Origin] = (),
    elsewhere: str = "other pages",
    expect: Sequence[str] = (),
    is_budgeted: bool = True,
) -> Findings:
    """Return the documents that have a passage among the best, the best document first.

    `max_chars` bounds the passages of all documents together, with their labels and the map. So
    does the argument of each view's `part`: give every view the same number, as `output.report`
    does, and each gives its own share. The note holds only our words and the user's.
    `elsewhere` ends its advice to "try other words, or ...". `expect` is parallel to `questions`.
    """
    finder = Finder(documents, questions, origins=origins, expect=expect)
    max_chars = min(max_chars, size_worth_printing(finder.absences, is_budgeted))
    passages = cache(finder.passages)

    def part(document: int, in_all: int) -> Part:
        chosen = passages(min(in_all, max_chars))
        content = SEPARATOR.join(one.text for one in chosen if one.document == document)
        return Part(content, content)

    answering = dict.fromkeys(passage.document for passage in passages(max_chars))
    views = [(document, View(partial(part, document))) for document in answering]
    note = what_is_missing(finder.absences, "no page has")
    if note and not all(one.scripts for one in finder.absences):
        note = f"{note}; try other words, or {elsewhere}"
    if any(map(is_unanswered, finder.absences)):
        note = joined(note, not_searched(documents))
    for matches in finder.matches:
        for name, words in lacking_where_named(matches).items():
            note = joined(note, f"no page named {quoted([name])} has {quoted(words)}")
    return Findings(views, joined(what_is_cut(finder, max_chars), note))
