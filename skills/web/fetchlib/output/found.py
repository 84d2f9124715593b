"""--find: a page's best passages."""

from __future__ import annotations

from fetchlib.base.sanitize import one_line
from fetchlib.find.passages import Finder
from fetchlib.output import views
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.report import Result
from fetchlib.text.document import Document


def found_in(document: Document, selection: Selection, within: tuple[int, int] | None) -> View:
    finder = Finder([document], selection.find, selection.max_chars, within)
    missed = ", ".join(f'"{one_line(query, 80)}"' for query in finder.unmatched)
    if len(finder.unmatched) == len(selection.find):
        return views.outlined(
            document, f"no match for {missed}", "this is the outline. Try other words"
        )

    def part(max_chars: int) -> Part:
        content = "\n\n".join(passage.text for passage in finder.passages(max_chars))
        hint = f"best passages; the page has {len(document.text):,} characters. To read on from a passage, use --offset"
        return Part(content, content, hint=hint + (missed and f"; no match for {missed}"))

    return View(part, coverage=finder.coverage)


def by_merit(results: list[Result], selection: Selection) -> list[Result]:
    found = [result.view for result in results if result.view]
    if not found or not selection.is_budgeted:
        return results
    best = max(found, key=lambda view: view.coverage)

    def bounded(view: View) -> View:
        most = selection.max_chars // (
            1 if view is best else 2 if view.coverage >= best.coverage * 0.7 else 4
        )
        return view._replace(part=lambda asked: view.part(min(asked, most)))

    return [result._replace(view=result.view and bounded(result.view)) for result in results]
