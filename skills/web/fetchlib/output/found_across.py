"""--find over many documents: one index, one ranking and one budget. For --crawl and --saved."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from fetchlib.base.sanitize import one_line
from fetchlib.find.passages import Finder
from fetchlib.output.parts import Part, View
from fetchlib.text.document import Document


class Found(NamedTuple):
    views: list[tuple[int, View]]  # a document's place in the list given, and its passages
    note: str  # names the telling words that every document lacks; "" if there are none


def found_across(documents: Sequence[Document], questions: Sequence[str], max_chars: int) -> Found:
    """The documents that have a passage among the best, the best document first.

    `max_chars` bounds the passages of all documents together, labels included. So does the
    argument of each view's `part`: give every view the same number, as `output.report` does, and
    each gives its own share. The views carry no notes and no hint. The note holds only our words
    and the user's, has no brackets, and offers no next step, since that depends on the command.
    Without any match, `views` is empty and the note says so.
    """
    finder = Finder(documents, questions, max_chars)
    passages = cache(finder.passages)

    def part(document: int, in_all: int) -> Part:
        own = [passage.text for passage in passages(in_all) if passage.document == document]
        content = "\n\n".join(own)
        return Part(content, content)

    answering = dict.fromkeys(passage.document for passage in passages(max_chars))
    views = [(document, View(partial(part, document))) for document in answering]
    missed = ", ".join(f'"{one_line(words, 80)}"' for words in finder.unmatched or finder.lacking)
    return Found(views, f"no page has a match for {missed}" if missed else "")
