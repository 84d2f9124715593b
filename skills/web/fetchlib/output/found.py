"""--find: a page's best passages, and what the page lacks."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.find.absence import Absence
from fetchlib.find.passages import SEPARATOR, Finder
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.report import Result
from fetchlib.text.document import Document

LITTLE = 500  # characters to print when the answer is not there
_SHORT_PAGE = 3000
_MOST_WORDS, _LONGEST_WORD = 6, 80
_NEARLY_AS_GOOD, _FAR_WORSE = 0.7, 0.4  # of the best page's coverage
_LITTLE_IN_COMMON = "no passage has much of the question; to see its best, fetch this URL alone"
_CRAWL = "to search the site under this URL's folder, add --crawl"


def _quoted(words: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(words))
    shown = ", ".join(f'"{one_line(word, _LONGEST_WORD)}"' for word in distinct[:_MOST_WORDS])
    more = len(distinct) - _MOST_WORDS
    return f"{shown} and {more} more" if more > 0 else shown


def what_is_missing(absences: Sequence[Absence], lacks: str) -> str:
    """`lacks` is the start of a sentence, such as "the page lacks"."""
    unmatched = [one.question for one in absences if one.is_total]
    lacking = [word for one in absences if not one.is_total for word in one.words]
    facts = []
    if unmatched:
        facts.append(f"no match for {_quoted(unmatched)}")
    if lacking:
        facts.append(f"{lacks} {_quoted(lacking)}")
    for asked, written in dict.fromkeys(one.scripts for one in absences if one.scripts):
        facts.append(
            f"the question is in {asked} script and the text in {written} script, "
            "and nothing is translated: ask in the text's language"
        )
    return "; ".join(facts)


def is_unanswered(absence: Absence, is_budgeted: bool) -> bool:
    """Plain words may be there in other words, so a size that the user set is then filled."""
    return absence.is_total or (absence.is_decisive and (absence.lacks_name or is_budgeted))


def _whole_size(max_chars: int) -> int:
    """Text up to this size is printed whole. Without any bound, passages are still wanted."""
    return max_chars if max_chars < sys.maxsize else _SHORT_PAGE


def _advice(absences: Sequence[Absence], is_beside: bool, document: Document, missing: str) -> str:
    is_foreign = all(one.scripts for one in absences)
    if is_beside:
        unlikely = "these passages are unlikely to answer"
        return f"{missing}; {unlikely}" if is_foreign else f"{missing}, so {unlikely}; {_CRAWL}"
    hint = "best passages. To read on, use --section"
    if document.structure.has_offsets:
        size = f"the page has {len(document.text):,} characters"
        hint = f"best passages; {size}. To read on from a passage, use --offset"
    may_be_elsewhere = any(one.is_total or one.is_decisive or one.lacks_name for one in absences)
    return "; ".join(filter(None, [hint, missing, _CRAWL * (may_be_elsewhere and not is_foreign)]))


def found_in(
    document: Document, selection: Selection, within: Sequence[Section], outline: View
) -> View:
    """`outline` is shown if nothing matches."""
    finder = Finder([document], selection.find, within, expect=selection.expect)
    absences, rankings = finder.absences, finder.rankings(selection.max_chars)
    subject = "this section" if within else "the page"
    missing = what_is_missing(absences, f"{subject} lacks")
    is_beside = all(is_unanswered(one, selection.is_budgeted) for one in absences)
    spans = sorted({(one.start, one.end) for one in within}) or [(0, len(document.text))]
    text = SEPARATOR.join(document.text[start:end] for start, end in spans)
    is_all = within or document.structure.has_offsets  # a large spec is written out in part

    def part(max_chars: int) -> Part:
        if len(text) <= _whole_size(max_chars) and is_all:  # the answer may use other words
            rest = finder.left_out(max_chars - len(text) - len(SEPARATOR))
            content = SEPARATOR.join([text.rstrip("\n"), *(passage.text for passage in rest)])
            hints = [f"{subject} is short, so this is all of it", missing, _CRAWL * is_beside]
            return Part(content, content, hint="; ".join(filter(None, hints)))
        if not any(ranking.chances for ranking in rankings):
            instead = outline.part(min(max_chars, 2 * LITTLE))
            if all(one.scripts for one in absences):
                return instead._replace(
                    hint=missing + "; this is the outline" * bool(instead.content)
                )
            return instead._replace(hint="; ".join(filter(None, [missing, instead.hint, _CRAWL])))
        passages = finder.passages(min(max_chars, LITTLE) if is_beside else max_chars)
        content = SEPARATOR.join(passage.text for passage in passages)
        hint = _advice(absences, is_beside, document, missing)
        return Part(content, content, hint=hint)

    coverage = max(ranking.coverage for ranking in rankings)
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
