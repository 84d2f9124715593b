"""--find on one page: its best passages, and what it lacks."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import cache

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import Section
from fetchlib.find.absence import Absence
from fetchlib.find.passages import SEPARATOR, Finder
from fetchlib.output.parts import Part, Selection, View
from fetchlib.output.report import Result
from fetchlib.text.document import Document

_LITTLE = 1200  # characters to print when the answer is unlikely to be there
_VERY_LITTLE = 500  # characters, when the name that is asked about is not there
_SHORT_PAGE = 3000  # characters
_MOST_WORDS = 6  # that a note names
_LONGEST_WORD = 80  # characters
_NEARLY_AS_GOOD = 0.7  # of the share of the question that the best page's best unit has
_FAR_WORSE = 0.4  # of the same
_LITTLE_IN_COMMON = "no passage has much of the question; to see its best, fetch this URL alone"
_CRAWL = "to search the site under this URL's folder, add --crawl"
_EXPECT = "add --expect with the words that the answer would use"


def quoted(words: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(words))
    shown = ", ".join(f'"{one_line(word, _LONGEST_WORD)}"' for word in distinct[:_MOST_WORDS])
    more = len(distinct) - _MOST_WORDS
    return f"{shown} and {more} more" if more > 0 else shown


def joined(*facts: str) -> str:
    return "; ".join(filter(None, facts))


def is_unanswered(absence: Absence) -> bool:
    return absence.is_total or absence.is_weak or absence.lacks_name


def what_is_missing(absences: Sequence[Absence], lacks: str) -> str:
    """`lacks` is the start of a sentence, such as "the page lacks"."""
    unmatched = [one.question for one in absences if one.is_total]
    lacking = [word for one in absences if not one.is_total for word in one.words]
    doubted = [one.question for one in absences if is_unanswered(one)]
    facts = []
    if unmatched:
        facts.append(f"no match for {quoted(unmatched)}")
    if lacking:
        facts.append(f"{lacks} {quoted(lacking)}")
    if doubted:
        which = f" to {quoted(doubted)}" if len(absences) > 1 else ""
        facts.append(f"the answer{which} is unlikely to be here")
    for asked, written in dict.fromkeys(one.scripts for one in absences if one.scripts):
        facts.append(
            f"the question is in {asked} script and the text in {written} script, and nothing is "
            "translated: add --expect with the words of the answer in the text's language"
        )
    return joined(*facts)


def what_is_cut(finder: Finder, max_chars: int) -> str:
    """Say where the passages are less than the question names."""
    facts = []
    if cut := finder.named_but_cut(max_chars):
        count = "a section" if cut == 1 else f"{cut} sections"
        facts.append(f"{count} that the question names did not fit whole; raise --max-chars")
    if any(ranking.has_left_out_releases for ranking in finder.rankings(max_chars)):
        facts.append("only the question's releases were searched; --section A..B gives a range")
    return joined(*facts)


def size_worth_printing(absences: Sequence[Absence], is_budgeted: bool) -> int:
    """Plain words may be there in other words, so for those a size that the user set holds."""
    if all(one.is_total or one.lacks_name for one in absences):
        return _VERY_LITTLE
    if is_budgeted and all(one.is_very_weak or one.lacks_name for one in absences):
        return _LITTLE
    return sys.maxsize


def not_searched(documents: Sequence[Document]) -> str:
    """Say so if the text outside the main text is not at hand, as the replies to a post may be."""
    omitted = [one.omitted for one in documents if one.omitted and not one.left_out]
    if not omitted:
        return ""
    more = f" (and more on {len(omitted) - 1} other pages)" if omitted[1:] else ""
    return f"{omitted[0]} outside the main text were not searched{more}; --full shows them"


def _next_steps(finder: Finder, document: Document, selection: Selection) -> str:
    """Say what to try, if any question may be answered elsewhere."""
    doubted = [one for one in finder.absences if is_unanswered(one) and not one.scripts]
    if not doubted:
        return ""
    steps = [not_searched([document])]
    if document.next_page:
        steps.append("the next page was not searched")
    if document.omitted and document.left_out and not selection.sections:
        steps.append(f"--full also shows {document.omitted} outside the main text")
    if not any(selection.expect):
        steps.append(_EXPECT)
    return joined(*steps, _CRAWL)


def _how_to_read_on(document: Document) -> str:
    if not document.structure.has_offsets:
        return "best passages. To read on, use --section"
    size = f"the page has {len(document.text):,} characters"
    return f"best passages; {size}. To read on from a passage, use --offset"


def found_in(
    document: Document, selection: Selection, within: Sequence[Section], outline: View
) -> View:
    """`outline` is shown if nothing matches. Units are ranked only once a part is asked for."""
    finder = Finder([document], selection.find, within, expect=selection.expect)
    subject = "this section" if within else "the page"
    missing = what_is_missing(finder.absences, f"{subject} lacks")
    advice = joined(missing, _next_steps(finder, document, selection))
    spans = sorted({(one.start, one.end) for one in within}) or [(0, len(document.text))]
    text = SEPARATOR.join(document.text[start:end] for start, end in spans)
    is_all = within or document.structure.has_offsets  # a large spec is written out in part
    most = size_worth_printing(finder.absences, selection.is_budgeted)

    @cache
    def part(max_chars: int) -> Part:
        # The answer may use other words. Without any bound, though, passages are still wanted.
        if is_all and len(text) <= (max_chars if max_chars < sys.maxsize else _SHORT_PAGE):
            rest = finder.left_out(max_chars - len(text) - len(SEPARATOR))
            content = SEPARATOR.join([text.rstrip("\n"), *(passage.text for passage in rest)])
            hint = joined(f"{subject} is short, so this is all of it", advice)
            return Part(content, content, hint=hint)
        size = min(max_chars, most)
        rankings = finder.rankings(size)
        if not any(ranking.chances or ranking.named for ranking in rankings):
            instead = outline.part(min(max_chars, _LITTLE))
            what = "this is the outline" if instead.content else ""
            return instead._replace(hint=joined(advice, what))
        content = SEPARATOR.join(passage.text for passage in finder.passages(size))
        opening = _how_to_read_on(document) if most == sys.maxsize else ""
        return Part(content, content, hint=joined(opening, what_is_cut(finder, size), advice))

    coverage = max(one.strength.in_best_unit for one in finder.absences)
    return View(part, coverage=coverage, beside_the_point=missing if most < sys.maxsize else "")


def _bounded(view: View, most: int) -> View:
    return view._replace(part=lambda max_chars: view.part(min(max_chars, most)))


def by_merit(results: list[Result], selection: Selection) -> list[Result]:
    """Of several pages, the best keeps its size, and the others get a half, a quarter or a line."""
    views = [result.view for result in results if result.view]
    if not views:
        return results
    best = max(views, key=lambda view: (not view.beside_the_point, view.coverage))

    def share(view: View | None) -> View | None:
        if view is best:  # shown even if it is weak, unless it has nothing of the question
            reason = joined(best.beside_the_point, _CRAWL) if not best.coverage else ""
            return best._replace(beside_the_point=reason)
        if not view or not selection.is_budgeted:
            return view
        if view.coverage < best.coverage * _FAR_WORSE and not view.beside_the_point:
            view = view._replace(beside_the_point=_LITTLE_IN_COMMON)
        is_nearly_as_good = view.coverage >= best.coverage * _NEARLY_AS_GOOD
        return _bounded(view, selection.max_chars // (2 if is_nearly_as_good else 4))

    return [result._replace(view=share(result.view)) for result in results]
