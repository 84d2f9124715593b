"""The pages that a crawl knows of and has not read, and which of them to read next.

Every link to a page, and every entry for it in an index, is a clue: it says which words of the
question lead there. `Relevance` gives such words as the bits of one number. For "retry a job",

    <a href="workers.html">Retries</a> of a failed job

is a clue to workers.html with "retry" in its label and "job" in its context. A page's score is
mostly the share of the question that its best clue has. `url_scores` adds what the URL says.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url
from fetchlib.crawl import url_scores
from fetchlib.crawl.scope import Scope, page_key
from fetchlib.find.relevance import Relevance, dilution
from fetchlib.markdown.inline import Link

MAX_PAGES = 20_000  # from here on, only a link with a word of the question adds a page
_MAX_MATCHING_PAGES = 10_000  # of those
_TWIN_ENDINGS = ("pdf", "epub", "txt")
_MAX_CLUES = 40  # of one page
_NUMBERS_AND_VALUES = r"=[^&]*|\d+"  # without them, /day/1?x=a and /day/2?x=b look alike

# Weights in a page's score, against 1 for the whole question in one link's label.
_IN_CONTEXT = 0.7  # words beside a link, or in an index's text
_ALL_CLUES = 0.5  # the words of all clues together, on top of the best clue's
_INHERITED = 0.15  # words in the title of the page that first led to it
_OFTEN_LINKED = 0.02  # for each doubling of the pages that link to it
# What a score is divided by grows by these.
_PER_LIKE_PAGE = 0.1  # for each page read whose URL looks alike, as in a calendar
_PER_TURN_AND_CHARACTER = 4e-6  # a long page is slow, and less worth it late in the crawl
_FREE_TURNS = 9  # pages that are chosen without regard to their size

Share = Callable[[int], float]  # from the bits of some words to their share of the question


class _Clue(NamedTuple):
    in_label: int
    in_context: int
    context_weight: float


class _Lead:
    """A page, and all that is known of it before it is read."""

    def __init__(self, url: Url, scope: Scope, relevance: Relevance, inherited: int) -> None:
        self.url = url
        self.shape = re.sub(_NUMBERS_AND_VALUES, "", url.target)
        self.in_url = relevance.of_text(unquote(url.target[len(scope.folder) :]))
        self.inherited = inherited
        self.clues: set[_Clue] = set()
        self.in_labels = self.in_url
        self.in_any = self.in_url
        self.linked_from = 0  # pages
        self.label = ""  # of the first link to it that has one
        self.size = 0  # in characters, where an index tells it
        self.is_listed = False  # in one of the site's own indexes
        self.is_given = False  # by the user
        self.is_contents = url_scores.is_contents(url, "")
        self.worth = url_scores.worth(url, scope, bool(self.in_url))
        self.head_start = url_scores.head_start(url, scope)

    def note(self, clue: _Clue) -> None:
        self.in_labels |= clue.in_label
        self.in_any |= clue.in_label | clue.in_context
        if len(self.clues) < _MAX_CLUES or clue.in_label:
            self.clues.add(clue)

    def evidence(self, share: Share) -> float:
        """Return how strongly the clues point to this page."""
        best = share(self.in_url)
        for clue in self.clues:
            named = clue.in_label | self.in_url
            only_beside = clue.in_context & ~named
            best = max(best, share(named) + clue.context_weight * share(only_beside))
        together = (share(self.in_labels) + share(self.in_any)) / 2
        inherited = share(self.inherited & ~self.in_labels)
        popularity = math.log2(1 + self.linked_from)
        return best + _ALL_CLUES * together + _INHERITED * inherited + _OFTEN_LINKED * popularity


class Frontier:
    def __init__(self, scope: Scope, relevance: Relevance) -> None:
        self._scope = scope
        self._relevance = relevance
        self._known: dict[str, _Lead] = {}  # by page_key
        self._waiting: dict[str, _Lead] = {}  # those of them that were not taken yet
        self._by_address: dict[str, _Lead | None] = {}  # None for what is no page of the folder
        self._done: set[str] = set()
        self._shapes_taken: Counter[str] = Counter()
        self._turn = 0  # pages taken
        self._contents_taken = 0
        self.passed_over: set[_Lead] = set()  # not asked for: they hold a secret, act or loop
        self.has_full_index = False  # then the site's contents pages have nothing to add

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def has_folder_urls(self) -> bool:
        """Whether the pages known so far are `a/` rather than `a.html`."""
        endings = Counter(lead.url.ending for lead in self._known.values())
        return endings[""] > max(endings["html"], 1)

    def mark_done(self, url: Url) -> None:
        key = page_key(url)
        self._done.add(key)
        self._waiting.pop(key, None)

    def _lead(self, address: str, inherited: int, matches: bool) -> _Lead | None:
        """Return the address's page, which is added if it is new and there is room."""
        if address in self._by_address:
            return self._by_address[address]
        room = MAX_PAGES + _MAX_MATCHING_PAGES if matches else MAX_PAGES
        if len(self._by_address) >= room:
            return None
        url = self._scope.page_at(address)
        key = page_key(url) if url else ""
        if url and key not in self._known:
            self._known[key] = _Lead(url, self._scope, self._relevance, inherited)
            if key not in self._done:
                self._waiting[key] = self._known[key]
        self._by_address[address] = self._known.get(key)
        return self._known.get(key)

    def _add_clue(self, address: str, clue: _Clue, inherited: int = 0) -> _Lead | None:
        is_full = len(self._by_address) >= MAX_PAGES
        matches = clue.in_label or (is_full and self._relevance.of_text(unquote(address)))
        lead = self._lead(address, inherited, bool(matches))
        if lead and (clue.in_label or clue.in_context):
            lead.note(clue)
        return lead

    def _note_listed(self, lead: _Lead) -> None:
        """A page that was passed over before the index came is judged again."""
        lead.is_listed = True
        if lead in self.passed_over:
            self.passed_over.remove(lead)
            self._waiting[page_key(lead.url)] = lead

    def add_page(self, address: str, labels: set[int], in_text: int, size: int) -> None:
        """Add a page of an index that has no text, but says which words the page has."""
        for label in labels or [0]:
            lead = self._add_clue(address, _Clue(label, in_text, _IN_CONTEXT * dilution(size)))
            if lead:
                lead.size = size
                self._note_listed(lead)

    def add_given(self, url: Url) -> None:
        """Add a URL that the user gave, which is read before any other."""
        lead = self._lead(url.address, inherited=0, matches=True)
        if lead:
            lead.is_given = True

    def add(self, links: Iterable[Link], title: str = "", is_index: bool = False) -> None:
        """Add the links of one page, or the entries of one index."""
        words_in = self._relevance.of_text
        inherited = words_in(title)
        linked = set()
        for link in links:
            address, _, fragment = link.url.partition("#")
            if address in self._by_address and not self._by_address[address]:
                continue
            in_label = words_in(link.text) | words_in(unquote(fragment))
            weight = _IN_CONTEXT * dilution(len(link.context))
            clue = _Clue(in_label, words_in(link.context), weight)
            lead = self._add_clue(address, clue, inherited)
            if lead and lead not in linked:
                linked.add(lead)
                lead.linked_from += 1
                lead.label = lead.label or link.text
                lead.is_contents |= url_scores.is_contents(lead.url, link.text)
                if is_index:
                    self._note_listed(lead)

    def _share(self) -> Share:
        """Return the measure for the question whose turn it is."""
        questions = len(self._relevance.questions)
        if not questions:
            return lambda words: 0
        found = (lead.in_any for lead in self._known.values())
        return self._relevance.share_function(self._turn % questions, found)

    def _score(self, lead: _Lead, share: Share) -> float:
        if lead.is_given:
            return math.inf
        score = lead.evidence(share) + lead.head_start
        if lead.is_contents and self._relevance.questions:
            if self.has_full_index:
                return 0
            score += url_scores.contents_bonus(self._contents_taken)
        late_turns = max(self._turn - _FREE_TURNS, 0)
        score /= 1 + _PER_TURN_AND_CHARACTER * late_turns * lead.size
        score /= 1 + _PER_LIKE_PAGE * self._shapes_taken[lead.shape]
        return score * lead.worth

    def _is_twin(self, url: Url) -> bool:
        """Tell a `guide.pdf` beside `guide.html`, which has the same text and is read faster."""
        if url.ending not in _TWIN_ENDINGS or url.query:
            return False
        return page_key(url._replace(target=url.path.rpartition(".")[0])) in self._known

    def _is_unsafe(self, lead: _Lead) -> bool:
        """An index shows that `cli/logout/` is a manual's page, whatever its name suggests.

        With credentials only a search index is believed, since a robot may have made the sitemap.
        """
        if lead.is_given:
            return False
        if self._scope.is_secret_or_trap(lead.url):
            return True
        believes_index = self.has_full_index or not self._scope.has_credentials
        if lead.is_listed and believes_index and not lead.url.query:
            return False
        return self._scope.acts(lead.url, lead.label)

    def take(self, is_allowed: Callable[[Url], bool]) -> Url | None:
        """Return the best page that may be read; of equals, the one that was found first."""
        share = self._share()
        for lead in sorted(self._waiting.values(), key=lambda one: -self._score(one, share)):
            self.mark_done(lead.url)
            if self._is_unsafe(lead):
                self.passed_over.add(lead)
            elif not self._is_twin(lead.url) and is_allowed(lead.url):
                self._turn += 1
                self._shapes_taken[lead.shape] += 1
                self._contents_taken += lead.is_contents
                return lead.url
        return None
