"""Read a site's most promising pages, four at a time, until a limit is reached."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from fetchlib.base import jobs
from fetchlib.base.urls import Url
from fetchlib.context import Context
from fetchlib.crawl.frontier import Frontier
from fetchlib.crawl.scope import Scope, Spelling
from fetchlib.crawl.site_indexes import SiteIndexes
from fetchlib.crawl.visitor import Elsewhere, Forbidden, Stopped, Visit, Visitor
from fetchlib.crawl.wording import Wording
from fetchlib.errors import Failure, TimedOut
from fetchlib.pipeline import Page

SPARE_REQUESTS = 10  # for robots.txt, indexes, redirects and pages that fail
_AMPLE_CHOICE = 4  # with this many indexed pages for each to be read, links add too little
_PATIENCE_SHARE = 1 / 6  # of the time; a large index page is slow, and worth waiting for
MAX_TEXT = 10_000_000  # characters of all pages together

# Why a crawl ended before the site did.
PAGE_LIMIT, REQUEST_LIMIT, TEXT_LIMIT = "page limit", "request limit", "text limit"
DEADLINE, RATE_LIMIT = "deadline", "rate limit"


class Crawl:
    """The pages that were read, and an account of those that were not."""

    def __init__(self, visitor: Visitor, scope: Scope, wording: Wording, deadline: float) -> None:
        self._visitor = visitor
        self._scope = scope
        self._deadline = deadline
        self._spelling = Spelling()
        self._numbers = count()
        self._addresses: set[str] = set()  # of all links
        self._unfinished = 0
        self.frontier = Frontier(scope, wording)
        self.indexes = SiteIndexes(scope, visitor, self.frontier, wording)
        self.pages: dict[str, Page] = {}  # by their text
        self.read = 0
        self.forbidden = 0  # by robots.txt
        self.failures: Counter[str] = Counter()  # by cause
        self.ended_by = ""  # empty if no page was left

    @property
    def unread(self) -> int:
        return len(self.frontier) + self._unfinished

    def passed_over(self) -> int:
        """Links with a secret, an action or a loop. They matter only where no page was left."""
        addresses = () if self.ended_by else self._addresses | self.indexes.addresses
        return sum(map(self._scope.passes_over, addresses))

    def note(self, visit: Visit) -> None:
        page, document = visit.page, visit.page.document
        reached = page.url.follow(page.source.final_url)
        self.read += 1
        self.frontier.mark_done(page.url)
        self.frontier.mark_done(reached)
        self._spelling.note(page.url, reached)
        self.frontier.add(document.links, document.title)
        self._addresses.update(link.url.partition("#")[0] for link in document.links)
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
        elif not isinstance(outcome, Elsewhere):
            self.failures[outcome.cause] += 1

    def _is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def _is_allowed(self, url: Url) -> bool:
        if self._is_late():
            raise TimedOut
        is_allowed = self._visitor.allows(url)
        self.forbidden += not is_allowed
        return is_allowed

    def _limit(self, under_way: int, max_pages: int) -> str:
        """What keeps another page from being asked for."""
        tally = self._visitor.tally
        if tally.is_rate_limited:
            return RATE_LIMIT
        if self.read + under_way >= max_pages:
            return PAGE_LIMIT
        if self._is_late():
            return DEADLINE
        if tally.left <= 0:
            return REQUEST_LIMIT
        return TEXT_LIMIT if sum(map(len, self.pages)) >= MAX_TEXT else ""

    def _fill(self, pool: jobs.Pool[Visit], max_pages: int) -> None:
        while len(pool) < jobs.PER_HOST and not self._limit(len(pool), max_pages):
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
        pool: jobs.Pool[Visit] = jobs.Pool((self._deadline - time.monotonic()) * _PATIENCE_SHARE)
        tally = self._visitor.tally
        while True:
            self._fill(pool, max_pages)
            if pool and (ended := pool.next_outcome(self._deadline)):
                self._note_outcome(ended[1])
                on_page(self.read)
            elif self._limit(0, max_pages) or not self.indexes.read_sitemaps(tally.left - 1):
                break
        self._unfinished += len(pool)
        if self.unread or tally.is_rate_limited or max_pages == 1:  # one page asks no index
            self.ended_by = self._limit(0, max_pages)


def crawl(
    asked: Url,
    questions: Sequence[str],
    max_pages: int,
    context: Context,
    on_page: Callable[[int], None],
) -> Crawl:
    """Raises the first page's failure, unless other pages make up for its having no text."""
    deadline = context.request.deadline
    visitor = Visitor(context, asked, max_pages + SPARE_REQUESTS)
    first = jobs.run_one(partial(visitor.visit, asked, None), deadline)
    scope = Scope.around(asked, asked.follow(first.page.source.final_url))
    walk = Crawl(visitor, scope, Wording(questions), deadline)
    walk.note(first)
    if max_pages > 1:
        walk.indexes.gather(first.generator, max_pages)
    if walk.frontier.has_full_index and len(walk.frontier) > _AMPLE_CHOICE * max_pages:
        visitor.wants_links = False
    walk.run(max_pages, on_page)
    if first.unreadable and not walk.pages:
        raise first.unreadable
    return walk
