"""Read a site's most promising pages, four at a time, until a limit is reached."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import count

from fetchlib.base import jobs
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.crawl.frontier import Frontier
from fetchlib.crawl.scope import Scope, Spelling
from fetchlib.crawl.site_indexes import SiteIndexes
from fetchlib.crawl.visitor import Acts, Elsewhere, Forbidden, Stopped, Visit, Visitor
from fetchlib.errors import Failure, TimedOut
from fetchlib.find.relevance import Relevance
from fetchlib.pipeline import Page

SPARE_REQUESTS = 10  # for robots.txt, indexes, redirects and pages that fail
_AMPLE_CHOICE = 4  # with this many indexed pages for each to be read, links add too little
_PATIENCE_SHARE = 1 / 6  # of the time; a large index page is slow, and worth waiting for
_PAGES_TO_SPARE = 20  # from here on, the first few may be chosen before the indexes have come
_CAUSES_SHOWN = 2
_SLOW_START = 4  # seconds for robots.txt and the first page
MAX_TEXT = 10_000_000  # characters of all pages together


class Limit(Enum):
    """Why a crawl ended before the site did."""

    PAGES = "pages"
    REQUESTS = "requests"
    TEXT = "text"
    DEADLINE = "deadline"
    RATE = "rate"


_ENDINGS = {
    Limit.REQUESTS: "redirects and failures used up the requests",
    Limit.TEXT: f"stopped at the limit of {MAX_TEXT:,} characters",
    Limit.DEADLINE: "stopped at the deadline, which --timeout sets",
    Limit.RATE: "stopped because the site answered HTTP 429, so wait before asking it again",
}


class Crawl:
    """The pages that were read, and an account of those that were not."""

    def __init__(
        self, visitor: Visitor, scope: Scope, relevance: Relevance, deadline: float
    ) -> None:
        self._visitor = visitor
        self._scope = scope
        self._deadline = deadline
        self._spelling = Spelling()
        self._pool: jobs.Pool[Visit] = jobs.Pool((deadline - time.monotonic()) * _PATIENCE_SHARE)
        self._numbers = count()
        self._unfinished = 0
        self.frontier = Frontier(scope, relevance)
        self.indexes = SiteIndexes(scope, visitor, self.frontier, relevance)
        self.pages: dict[str, Page] = {}  # by their text
        self.read = 0
        self.is_slow = False  # the site took long over the first page
        self.forbidden = 0  # by robots.txt
        self.failures: Counter[str] = Counter()  # by cause
        self.led_out = 0  # links that redirected out of the folder
        self.led_to_action = 0  # links that redirected to one that acts
        self.ended_by: Limit | None = None  # None if no page was left

    @property
    def unread(self) -> int:
        return len(self.frontier) + self._unfinished

    def note(self, visit: Visit) -> None:
        page, document = visit.page, visit.page.document
        reached = page.url.follow(page.source.final_url)
        self.read += 1
        self.frontier.mark_done(page.url)
        self.frontier.mark_done(reached)
        self._spelling.note(page.url, reached)
        self.frontier.add(document.links, document.title)
        if visit.unreadable:
            self.failures[visit.unreadable.cause] += 1
        else:
            self.pages.setdefault(
                document.text, page._replace(document=document._replace(links=()))
            )

    def _note_outcome(self, outcome: Visit | Failure) -> None:
        if not isinstance(outcome, Failure):
            self.note(outcome)
        elif isinstance(outcome, Forbidden):
            self.forbidden += 1
        elif isinstance(outcome, Stopped) or self._is_late():
            self._unfinished += 1
        elif isinstance(outcome, Elsewhere):
            self.led_out += 1
        elif isinstance(outcome, Acts):
            self.led_to_action += 1
        else:
            self.failures[outcome.cause] += 1

    def _is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def _is_allowed(self, url: Url) -> bool:
        if self._is_late():
            raise TimedOut
        is_allowed = self._visitor.allows(url)
        self.forbidden += not is_allowed
        return is_allowed

    def _limit(self, under_way: int, max_pages: int) -> Limit | None:
        """Return what keeps another page from being asked for."""
        allowance = self._visitor.allowance
        if allowance.is_rate_limited:
            return Limit.RATE
        if self.read + under_way >= max_pages:
            return Limit.PAGES
        if self._is_late():
            return Limit.DEADLINE
        if allowance.left <= 0:
            return Limit.REQUESTS
        return Limit.TEXT if sum(map(len, self.pages)) >= MAX_TEXT else None

    def _rounds_ahead(self) -> int:
        """Return how many rounds of requests may be chosen at once.

        Choosing ahead lets pages arrive while others are converted, but is blind to their links.
        """
        if self.is_slow:  # a page would spend its own time limit in the queue
            return 1
        if self.frontier.has_full_index:  # links add little to it
            return 4
        return 2 if self.indexes.used or self.read > jobs.PER_HOST else 1

    def start_visits(self, max_pages: int) -> None:
        """Start on the best pages, as many as may be under way."""
        pool = self._pool
        most_under_way = self._rounds_ahead() * jobs.PER_HOST
        while len(pool) < most_under_way and not self._limit(len(pool), max_pages):
            try:
                url = self.frontier.take(self._is_allowed)
            except TimedOut:
                return
            if url is None:
                return
            visit = partial(self._visitor.visit, self._spelling.usual(url), self._scope)
            if not pool.start(next(self._numbers), visit):
                self._note_outcome(jobs.outcome_of(visit))

    def run(self, max_pages: int, on_page: Callable[[int], None]) -> None:
        pool = self._pool
        allowance = self._visitor.allowance
        while True:
            self.start_visits(max_pages)
            if pool and (ended := pool.next_outcome(self._deadline)):
                self._note_outcome(ended[1])
                on_page(self.read)
            elif self._limit(0, max_pages) or not self.indexes.read_sitemaps(allowance.left - 1):
                break
        self._unfinished += len(pool)
        if self.unread or allowance.is_rate_limited or max_pages == 1:  # one page asks no index
            self.ended_by = self._limit(0, max_pages)

    def _skipped(self) -> Iterator[str]:
        if self.failures:
            causes = "; ".join(cause for cause, _ in self.failures.most_common(_CAUSES_SHOWN))
            yield f"{sum(self.failures.values())} gave no text ({causes})"
        if self.forbidden:
            yield f"robots.txt forbids {self.forbidden:,} more"
        if self.led_out:
            advice = "so crawl from higher up for those"
            yield f"{self.led_out:,} redirected out of the folder, {advice}"
        if unsafe := len(self.frontier.passed_over) + self.led_to_action:
            yield f"links skipped for a secret, an action or a loop: {unsafe:,}"
        if self.indexes.unread and self.ended_by != Limit.RATE:
            yield f"sitemaps or indexes not read in full: {self.indexes.unread:,}"

    def account(self, could_read_more: bool) -> str:
        """Say in one line, in our own words, what was read and skipped, and why it stopped.

        `could_read_more` means that --max-pages may be raised.
        """
        read = "read 1 page" if self.read == 1 else f"read {self.read:,} pages"
        if self.indexes.used:
            read += f", chosen with the site's {' and '.join(self.indexes.used)}"
        facts = list(self._skipped())
        if self.ended_by in _ENDINGS:
            facts.append(_ENDINGS[self.ended_by])
        rest = [f"at least {self.unread:,} more were not read"] if self.unread else []
        if self.ended_by == Limit.PAGES and could_read_more:
            rest.append("--max-pages N reads more")
        if rest:
            facts.append(", and ".join(rest))
        if not (facts or self.ended_by):
            facts.append("no other page under the URL's folder was found")
        return "; ".join([read, *facts])


def crawl(
    given: Sequence[Url],
    relevance: Relevance,
    max_pages: int,
    context: Context,
    on_page: Callable[[int], None],
) -> Crawl:
    """Read the folder of the first URL, starting with all that are given.

    Raises the first page's failure, unless other pages make up for its having no text.
    """
    asked, *others = given
    deadline = context.request.deadline
    visitor = Visitor(context, asked, max_pages + SPARE_REQUESTS)
    started = time.monotonic()
    first = jobs.run_one(partial(visitor.visit, asked, None), deadline)
    scope = Scope.around(asked, asked.follow(first.page.source.final_url))
    scope = scope._replace(has_credentials=bool(context.request.headers) or asked.has_credentials)
    walk = Crawl(visitor, scope, relevance, deadline)
    walk.is_slow = time.monotonic() - started > _SLOW_START
    walk.note(first)
    for url in others:
        walk.frontier.add_given(url)
    if max_pages >= _PAGES_TO_SPARE and not first.generator.name:
        walk.start_visits(max_pages)  # the site may have no index, so do not wait for one
    if max_pages > 1:
        walk.indexes.gather(first.generator, max_pages)
    if walk.frontier.has_full_index and len(walk.frontier) > _AMPLE_CHOICE * max_pages:
        visitor.wants_links = False
    walk.run(max_pages, on_page)
    if first.unreadable and not walk.pages:
        raise first.unreadable
    return walk
