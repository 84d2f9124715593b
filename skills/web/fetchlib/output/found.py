"""--find: a page's best passages, and what the page lacks."""

from __future__ import annotations

from collections.abc import Sequence

from fetchlib.base.sanitize import one_line
from fetchlib.find.passages import SEPARATOR, Answer, Finder
from fetchlib.find.pieces import Scope
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.report import Result
from fetchlib.text.document import Document

LITTLE = 500  # characters to print when the answer is not there
_MOST_WORDS, _LONGEST_WORD = 6, 80
_NEARLY_AS_GOOD, _FAR_WORSE = 0.7, 0.4  # of the best page's coverage
_LITTLE_IN_COMMON = "no passage has much of the question; to see its best, fetch this URL alone"
_CRAWL = "to search the site under this URL's folder, add --crawl"


def _quoted(words: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(words))
    shown = ", ".join(f'"{one_line(word, _LONGEST_WORD)}"' for word in distinct[:_MOST_WORDS])
    more = len(distinct) - _MOST_WORDS
    return f"{shown} and {more} more" if more > 0 else shown


def what_is_missing(answers: Sequence[Answer], lacks: str) -> str:
    """`lacks` is the start of a sentence, such as "the page lacks"."""
    unmatched = [answer.question for answer in answers if not answer.wishes]
    lacking = [word for answer in answers if answer.wishes for word in answer.absence.words]
    facts = []
    if unmatched:
        facts.append(f"no match for {_quoted(unmatched)}")
    if lacking:
        facts.append(f"{lacks} {_quoted(lacking)}")
    return "; ".join(facts)


def is_unanswered(answer: Answer, is_budgeted: bool) -> bool:
    """Plain words may be there in other words, so a size that the user set is then filled."""
    absence = answer.absence
    return not answer.wishes or (absence.is_decisive and (absence.lacks_name or is_budgeted))


def _without_a_match(view: View, missing: str) -> View:
    def part(max_chars: int) -> Part:
        whole = view.part(min(max_chars, 2 * LITTLE))
        return whole._replace(hint=f"{missing}; {whole.hint}; {_CRAWL}")

    return View(part, beside_the_point=missing)


def found_in(document: Document, selection: Selection, within: Scope, outline: View) -> View:
    """`outline` is shown if nothing matches."""
    finder = Finder([document], selection.find, selection.max_chars, within)
    answers = finder.answers
    missing = what_is_missing(answers, "this section lacks" if within else "the page lacks")
    if not any(answer.wishes for answer in answers):
        return _without_a_match(outline, missing)
    unanswered = [answer for answer in answers if is_unanswered(answer, selection.is_budgeted)]
    is_beside = len(unanswered) == len(answers)
    if is_beside:
        hint = f"{missing}, so these passages are unlikely to answer; {_CRAWL}"
    else:
        size = f"best passages; the page has {len(document.text):,} characters"
        hint = f"{size}. To read on from a passage, use --offset"
        may_be_elsewhere = unanswered or any(answer.absence.lacks_name for answer in answers)
        hint = "; ".join(filter(None, [hint, missing, _CRAWL if may_be_elsewhere else ""]))

    def part(max_chars: int) -> Part:
        passages = finder.passages(min(max_chars, LITTLE) if is_beside else max_chars)
        content = SEPARATOR.join(passage.text for passage in passages)
        return Part(content, content, hint=hint)

    coverage = max(answer.coverage for answer in answers)
    return View(part, coverage=coverage, beside_the_point=missing if is_beside else "")


def _bounded(view: View, most: int) -> View:
    return view._replace(part=lambda max_chars: view.part(min(max_chars, most)))


def by_merit(results: list[Result], selection: Selection) -> list[Result]:
    """Of several pages, the best keeps its size, and the others get a half or a quarter."""
    views = [result.view for result in results if result.view]
    if not views:
        return results
    best = max(views, key=lambda view: (not view.beside_the_point, view.coverage))

    def share(view: View | None) -> View | None:
        if view is best and best.beside_the_point:
            return best._replace(beside_the_point=f"{best.beside_the_point}; {_CRAWL}")
        if not view or view is best or not selection.is_budgeted:
            return view
        if view.coverage < best.coverage * _FAR_WORSE and not view.beside_the_point:
            view = view._replace(beside_the_point=_LITTLE_IN_COMMON)
        is_nearly_as_good = view.coverage >= best.coverage * _NEARLY_AS_GOOD
        return _bounded(view, selection.max_chars // (2 if is_nearly_as_good else 4))

    return [result._replace(view=share(result.view)) for result in results]
