"""The pages that are known and not yet read, and which of them promises most."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from fetchlib.base.urls import Url
from fetchlib.crawl import url_scores
from fetchlib.crawl.scope import Scope, page_key
from fetchlib.crawl.wording import Wording
from fetchlib.markdown.inline import Link

MAX_PAGES = 20_000  # from here on, only a link with a word of the question adds a page
_MAX_MATCHING_PAGES = 10_000
_TWIN_ENDINGS = ("pdf", "epub", "txt")
_MAX_CLUES = 40  # of one page

# A page's promise is about the share of the question's words that are known to lead to it.
_IN_CONTEXT = 0.7  # a word beside a link or in an index's text, against one in its label or URL
_SHORT_CONTEXT = 300  # characters; a word in a longer text says less
_DILUTION = 0.15  # for each doubling of that length
_ALL_CLUES = 0.5  # what all clues to a page count together, on top of its best
_INHERITED = 0.15  # a word in the title of the page that first led to it
# A long page takes long to convert, and is less worth it the more pages have been read.
_FREE_TURNS, _PER_TURN_AND_SIZE = 9, 4e-6
_OFTEN_LINKED = 0.02
_PER_LIKE_PAGE = 0.1  # for each page read whose URL differs only in numbers or query values


class _Clue(NamedTuple):
    """The questions' words in one link to a page, or in one entry of an index."""

    in_label: int
    in_context: int
    context_weight: float


def _context_weight(size: int) -> float:
    doublings = math.log2(max(size / _SHORT_CONTEXT, 1))
    return _IN_CONTEXT / (1 + _DILUTION * round(doublings))


class _Candidate:
    def __init__(self, url: Url, scope: Scope, wording: Wording, inherited: int) -> None:
        self.url = url
        self.shape = re.sub(r"=[^&]*|\d+", "", url.target)
        self.in_url = wording.of_text(unquote(url.target[len(scope.folder) :]))
        self.inherited = inherited
        self.clues: set[_Clue] = set()
        self.in_labels = self.in_url
        self.in_any = self.in_url
        self.linked_from = 0
        self.size = 0  # in characters, where an index tells it
        self.is_contents = url_scores.is_contents(url, "")
        self.worth = url_scores.worth(url, scope, bool(self.in_url))
        self.start = url_scores.head_start(url, scope)

    def note(self, clue: _Clue) -> None:
        self.in_labels |= clue.in_label
        self.in_any |= clue.in_label | clue.in_context
        if len(self.clues) < _MAX_CLUES or clue.in_label:
            self.clues.add(clue)


class Frontier:
    def __init__(self, scope: Scope, wording: Wording) -> None:
        self._scope = scope
        self._wording = wording
        self._known: dict[str, _Candidate] = {}
        self._waiting: dict[str, _Candidate] = {}
        self._by_address: dict[str, _Candidate | None] = {}
        self._done: set[str] = set()
        self._shapes: Counter[str] = Counter()
        self._turn = 0
        self._contents_taken = 0
        self.has_full_index = False  # then the site's contents pages have nothing to add

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def has_folder_urls(self) -> bool:
        """Whether the pages known so far are `a/` rather than `a.html`."""
        endings = Counter(candidate.url.ending for candidate in self._known.values())
        return endings[""] > max(endings["html"], 1)

    def mark_done(self, url: Url) -> None:
        key = page_key(url)
        self._done.add(key)
        self._waiting.pop(key, None)

    def _candidate(self, address: str, inherited: int, matches: bool) -> _Candidate | None:
        if address in self._by_address:
            return self._by_address[address]
        if len(self._by_address) >= MAX_PAGES + (_MAX_MATCHING_PAGES if matches else 0):
            return None
        url = self._scope.page_at(address)
        key = page_key(url) if url else ""
        if url and key not in self._known:
            self._known[key] = _Candidate(url, self._scope, self._wording, inherited)
            if key not in self._done:
                self._waiting[key] = self._known[key]
        self._by_address[address] = self._known.get(key)
        return self._known.get(key)

    def _add_clue(self, address: str, clue: _Clue, inherited: int = 0) -> _Candidate | None:
        is_full = len(self._by_address) >= MAX_PAGES
        matches = clue.in_label or (is_full and self._wording.of_text(unquote(address)))
        candidate = self._candidate(address, inherited, bool(matches))
        if candidate and (clue.in_label or clue.in_context):
            candidate.note(clue)
        return candidate

    def add_page(self, address: str, labels: set[int], in_text: int, size: int) -> None:
        """From an index that has no text, but says which words a page has."""
        for label in labels or [0]:
            candidate = self._add_clue(address, _Clue(label, in_text, _context_weight(size)))
            if candidate:
                candidate.size = size

    def add(self, links: Iterable[Link], title: str = "") -> None:
        """The links of one page, or the entries of one index."""
        words_in = self._wording.of_text
        inherited = words_in(title)
        linked = set()
        for link in links:
            address, _, fragment = link.url.partition("#")
            if self._by_address.get(address, True) is None:
                continue
            in_label = words_in(link.text) | words_in(unquote(fragment))
            clue = _Clue(in_label, words_in(link.context), _context_weight(len(link.context)))
            candidate = self._add_clue(address, clue, inherited)
            if candidate and candidate not in linked:
                linked.add(candidate)
                candidate.linked_from += 1
                candidate.is_contents |= url_scores.is_contents(candidate.url, link.text)

    def _coverage(self) -> Callable[[int], float]:
        """The share of the question that some words are, the rare ones counting most.

        Several questions take turns.
        """
        questions = self._wording.questions or [{}]
        bits = questions[self._turn % len(questions)]
        matches = Counter(candidate.in_any for candidate in self._known.values())
        rarity = {}
        for bit in bits:
            spread = sum(count for words, count in matches.items() if words & bit)
            rarity[bit] = bits[bit] * math.log(1 + len(self._known) / (spread + 1))
        total = sum(rarity.values()) or 1
        return cache(lambda words: sum(rarity[bit] for bit in bits if words & bit) / total)

    def _promise(self, candidate: _Candidate, share: Callable[[int], float]) -> float:
        best = share(candidate.in_url)
        for clue in candidate.clues:
            named = clue.in_label | candidate.in_url
            best = max(best, share(named) + clue.context_weight * share(clue.in_context & ~named))
        together = (share(candidate.in_labels) + share(candidate.in_any)) / 2
        promise = best + _ALL_CLUES * together + candidate.start
        promise += _INHERITED * share(candidate.inherited & ~candidate.in_labels)
        promise += _OFTEN_LINKED * math.log2(1 + candidate.linked_from)
        if candidate.is_contents and self._wording.questions:
            if self.has_full_index:
                return 0
            promise += url_scores.contents_bonus(self._contents_taken)
        promise /= 1 + _PER_TURN_AND_SIZE * max(self._turn - _FREE_TURNS, 0) * candidate.size
        return promise * candidate.worth / (1 + _PER_LIKE_PAGE * self._shapes[candidate.shape])

    def _is_twin(self, url: Url) -> bool:
        """Such as `guide.pdf` beside `guide.html`, which has the same text and is read faster."""
        if url.ending not in _TWIN_ENDINGS or url.query:
            return False
        return page_key(url._replace(target=url.path.rpartition(".")[0])) in self._known

    def take(self, is_allowed: Callable[[Url], bool]) -> Url | None:
        """The best page that may be read. Of equals, the one that was found first."""
        share = self._coverage()
        waiting = self._waiting.values()
        for candidate in sorted(waiting, key=lambda page: -self._promise(page, share)):
            self.mark_done(candidate.url)
            if not self._is_twin(candidate.url) and is_allowed(candidate.url):
                self._turn += 1
                self._shapes[candidate.shape] += 1
                self._contents_taken += candidate.is_contents
                return candidate.url
        return None
