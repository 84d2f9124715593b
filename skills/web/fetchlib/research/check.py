"""Judge a report's quotations and figures by the pages that it cites."""

from __future__ import annotations

import re
from bisect import bisect_left

from fetchlib.base import urls
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.errors import Failure
from fetchlib.markdown.inline import without_links
from fetchlib.research import figures, negation, other_figure, words
from fetchlib.research.citations import Citations, Claim, Quotation
from fetchlib.research.library import Library
from fetchlib.research.matching import CitedPage, Placing
from fetchlib.research.report_links import ReportLink

PROBLEMS = {
    # failures
    "unsaved": "cites a page that was never saved",
    "absent": "the quotation is not in",
    "cut": "the quotation starts or ends inside a word or number in",
    # warnings
    "negation": "the quotation leaves out a negation in",
    "struck": "the quoted text is struck out in",
    "distant": "the quotation joins distant parts of",
    "figure": "a figure or date of this sentence is not in",
    "other figure": "these words have another figure in",
    # not checked
    "unlinked": "not checked, since no link follows",
    "unpaired": "not checked, since a quotation mark has no partner",
    "wordless": "not checked, since it has no words",
}
_FARTHEST = 800  # characters between two parts of a quotation
_UNCHECKED_SHOWN = 50  # characters
_MOST_FIGURES = 50  # of one sentence that are looked for in their place


class Problem(NamedTuple):
    line: int
    kind: str
    link: str = ""
    quotation: str = ""  # or the cited sentence
    nearest: str = ""  # the page's own sentences
    figures: str = ""


class Outcome(NamedTuple):
    checked: int
    failures: list[Problem]
    warnings: list[Problem]
    unchecked: list[Problem]


class _CitedSource(NamedTuple):
    link: str  # as it is shown
    page: CitedPage


class _Doubted(NamedTuple):
    kinds: list[str]  # keys of PROBLEMS
    link: str
    placing: Placing


def _doubts(placing: Placing, quotation: str) -> list[str]:
    token_text, spans = placing
    kinds = []
    if negation.is_left_out(token_text.text, spans):
        kinds.append("negation")
    if "~~" not in quotation and any(map(token_text.is_struck, spans)):
        kinds.append("struck")
    for (_, end), (start, _) in zip(spans, spans[1:]):
        if start - end > _FARTHEST or words.HEADING in token_text.text[end:start]:
            return [*kinds, "distant"]
    return kinds


class _Check:
    def __init__(self, report: str, library: Library) -> None:
        self._library = library
        self._line_ends = [match.start() for match in re.finditer("\n", report)]
        self.checked = 0
        self.failures: list[Problem] = []
        self.warnings: list[Problem] = []
        self.unchecked: list[Problem] = []

    def _line(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def _sources(self, links: list[ReportLink]) -> list[_CitedSource]:
        return [
            _CitedSource(urls.shown(link.target), page)
            for link in links
            for page in self._library.pages(link.target)
        ]

    def link(self, link: ReportLink) -> None:
        if _is_citation(link) and not link.is_note_mark and not self._library.paths(link.target):
            line = self._line(link.start)
            self.failures.append(Problem(line, "unsaved", urls.shown(link.target)))

    def quotation(self, quotation: Quotation) -> None:
        line, links = self._line(quotation.start), list(filter(_is_citation, quotation.links))
        if not quotation.text.strip():
            return
        if links and words.parts_of(quotation.text):
            self.checked += 1
            self._compare(quotation.text, line, self._sources(links))
            return
        kind = "wordless" if links else "unlinked"
        shown = one_line(quotation.text, _UNCHECKED_SHOWN)
        self.unchecked.append(Problem(line, kind if quotation.is_paired else "unpaired", "", shown))

    def _compare(self, text: str, line: int, sources: list[_CitedSource]) -> None:
        """A quotation passes if any of its pages has it in any place that raises no doubt."""
        doubted: _Doubted | None = None
        for link, page in sources:
            for placing in page.placings(text):
                kinds = _doubts(placing, text)
                if not kinds:
                    return
                if not doubted or ("distant" in doubted.kinds and "distant" not in kinds):
                    doubted = _Doubted(kinds, link, placing)
        if doubted:
            kinds, link, (token_text, spans) = doubted
            nearest = token_text.sentences(spans)
            self.warnings += [Problem(line, kind, link, one_line(text), nearest) for kind in kinds]
        elif sources:
            (link, page), nearest = _nearest(text, sources)
            kind = "cut" if page.has_inside_words(text) else "absent"
            self.failures.append(Problem(line, kind, link, one_line(text), nearest))

    def claim(self, claim: Claim) -> None:
        text = words.plain(claim.text)
        stated = figures.stated_in(text)
        links = list(filter(_is_citation, claim.links))
        if not (stated and links and all(self._library.paths(link.target) for link in links)):
            return
        try:
            sources = self._sources(links)
        except Failure:  # a link may also name a picture or a PDF
            return
        line, said = self._line(claim.start), one_line(without_links(claim.sentence))
        held = [page.figures for _, page in sources]
        if absent := [each for each in stated if all(map(each.readings.isdisjoint, held))]:
            (link, _), nearest = _nearest(text, sources)
            shown = one_line("; ".join(text[figure.start : figure.end] for figure in absent))
            self.warnings.append(Problem(line, "figure", link, said, nearest, shown))
        elif len(sources) == 1:
            link, token_text = sources[0].link, sources[0].page.token_text
            for figure in stated[:_MOST_FIGURES]:
                if span := other_figure.in_place_of(figure, text, said, token_text):
                    nearest, shown = token_text.sentences([span]), text[figure.start : figure.end]
                    self.warnings.append(Problem(line, "other figure", link, said, nearest, shown))
                    return


def _is_citation(link: ReportLink) -> bool:
    return not re.match(r"(?i)#|mailto:", link.target)


def _nearest(text: str, sources: list[_CitedSource]) -> tuple[_CitedSource, str]:
    """Return the source that has the sentences most like a text, and those sentences."""
    nearest = {source: source.page.nearest(text) for source in sources}
    best = max(sources, key=lambda source: nearest[source].likeness)
    return best, nearest[best].sentences


def check(report: str, library: Library) -> Outcome:
    citations, judge = Citations(report), _Check(report, library)
    for link in citations.links:
        judge.link(link)
    for quotation in citations.quotations:
        judge.quotation(quotation)
    for claim in citations.claims():
        judge.claim(claim)
    return Outcome(judge.checked, sorted(judge.failures), sorted(judge.warnings), judge.unchecked)
