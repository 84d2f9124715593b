"""--find over many documents: one index, one ranking and one budget. For --crawl and --saved."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from fetchlib.find.passages import SEPARATOR, Finder
from fetchlib.output.found import LITTLE, is_unanswered, what_is_missing
from fetchlib.output.parts import Part, View
from fetchlib.text.document import Document


class Found(NamedTuple):
    views: list[tuple[int, View]]  # a document's place in the list given, and its passages
    note: str  # names the telling words that every document lacks; "" if there are none


def found_across(
    documents: Sequence[Document],
    questions: Sequence[str],
    max_chars: int,
    first_lines: Sequence[int] = (),
) -> Found:
    """The documents that have a passage among the best, the best document first.

    `max_chars` bounds the passages of all documents together, labels included. So does the
    argument of each view's `part`: give every view the same number, as `output.report` does, and
    each gives its own share. The views carry no notes and no hint. The note holds only our words
    and the user's, has no brackets, and offers no next step, since that depends on the command.
    Without any match, `views` is empty and the note says so.

    For documents in files, `first_lines` has the line at which each starts; labels then give lines.
    """
    finder = Finder(documents, questions, max_chars, first_lines=first_lines)
    if all(is_unanswered(answer, is_budgeted=False) for answer in finder.answers):
        max_chars = min(max_chars, LITTLE)
    passages = cache(finder.passages)

    def part(document: int, in_all: int) -> Part:
        chosen = passages(min(in_all, max_chars))
        content = SEPARATOR.join(one.text for one in chosen if one.document == document)
        return Part(content, content)

    answering = dict.fromkeys(passage.document for passage in passages(max_chars))
    views = [(document, View(partial(part, document))) for document in answering]
    return Found(views, what_is_missing(finder.answers, "no page has"))
